#include <stdint.h>

struct box { double left, top, right, bottom; };
struct point { float x, y; };
struct range { int64_t start, end; };
struct rgb { uint8_t r, g, b; };

int32_t widen(int8_t offset) { return offset; }

double area(struct box b) { return (b.right - b.left) * (b.bottom - b.top); }

struct box square(struct point corner, double side) {
    return (struct box){corner.x, corner.y, corner.x + side, corner.y + side};
}

int64_t length(struct range r) { return r.end - r.start; }

uint8_t red(struct rgb colour) { return colour.r; }
