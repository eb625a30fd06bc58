#include "classes.h"

void (*address_only)(Incomplete) = complete;

static int plus(char c) { return c; }
static int minus(char c) { return -c; }
static int (*const table[])(char) = {plus, minus};

int use(int index) {
  Both both(1);
  Owned owned;
  Wrapper wrapper;
  auto log = &Left::log;
  auto pass = &Right::pass;
  (both.*log)(1, 2.0);
  (both.*pass)(mixed({}, owned, 1, 2, both.grow(owned, 1)), true, owned);
  try {
    delete new Both;
    throw owned;
  } catch (Owned &) {
  }
  short (*lambda)(short) = [](short s) { return s; };
  return table[index](lambda(2)) + both.narrow(3);
}
