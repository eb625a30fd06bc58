#include "box.h"

long area(struct Box box) { return box.width * box.height; }
