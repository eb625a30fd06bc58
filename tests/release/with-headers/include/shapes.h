#define MAX_SIDES WIDTH
struct big { long a, b, c; };
struct point { float x, y; };
struct range { long low, high; };
struct style { int colour; int width; };
struct pen { long id; long ink; };

void draw(struct big shape, int layer);
float length(struct point from, struct point to, float scale);
int widen(signed char c);
struct big make(int kind);
void clip(struct range *range);
void restyle(struct style *style);
void refill(struct pen *pen);
void each(void (*visit)(int, void *), void *data);
long count(unsigned long *total);
