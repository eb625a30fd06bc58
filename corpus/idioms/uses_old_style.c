struct S { long a[5]; };

int promoted(), puts();
double takes_struct();
struct S gives_struct();
void nothing(), *malloc();

int use_old_style(char c, float x) {
  struct S s = gives_struct(1, x);
  nothing();
  puts("a");
  malloc(sizeof s);
  return promoted(c, x, &s) + takes_struct(2.0, s);
}
