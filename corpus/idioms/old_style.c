struct S { long a[5]; };

int promoted(c, x, p) char c; float x; struct S *p; { return c + x; }
double takes_struct(double d, struct S s) { return d; }
struct S gives_struct(int i, double d) { struct S s = {i}; return s; }
void nothing(void) {}
