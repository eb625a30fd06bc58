#include "classes.h"

Owned::Owned() : id(0) {}
Owned::Owned(const Owned &other) : id(other.id) {}
Owned::~Owned() {}

Left::Left() {}
Left::~Left() {}
Big Left::grow(Owned, char) { return {}; }
int Left::log(int, ...) { return 1; }

Right::~Right() {}
Owned Right::pass(Big, bool, Owned owned) { return owned; }
Right *Right::self() { return this; }
short Right::narrow(unsigned char c) { return c; }

Both::Both() {}
Both::Both(short) : Both() {}
Both::~Both() {}
Big Both::grow(Owned, char) { return {}; }
Owned Both::pass(Big, bool, Owned owned) { return owned; }
Both *Both::self() { return this; }
short Both::narrow(unsigned char) { return 1; }

Wrapper::Wrapper() : member(make()) {}
__attribute__((noinline)) Big Wrapper::make() const { return {{1, 2}}; }

Big mixed(Empty, Owned, float _Complex, long double, Big big) { return big; }
struct Incomplete { long words[9]; };
void complete(Incomplete) {}
