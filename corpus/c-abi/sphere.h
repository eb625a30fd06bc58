typedef struct { float x, y, z; } Vector3;

void DrawSphere(Vector3 centre, float radius);
