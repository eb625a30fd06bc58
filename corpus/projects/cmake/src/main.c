#include "box.h"

#ifdef PLANT
int widen(unsigned char level);
#else
int widen(signed char level);
#endif

int main(int count, char **arguments) {
  struct Box box = {0, 0, count, 2};
  int level = widen(-count); /* the call at issue */
  return level + area(box) != 1;
}
