#include <stddef.h>

struct options { int level, window; };

int encode(const struct options *options, size_t *written);
