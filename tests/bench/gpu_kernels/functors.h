// Functors that hold tables, for the library algorithms beside this file.
#pragma once
#include <cuda/std/array>

#define CALLABLE __host__ __device__

// Indexed by a loop whose length is known only at run time.
struct Polynomial {
  float coefficients[32];
  int degree;
  CALLABLE float operator()(float x) const {
    float sum = 0;
    for (int i = 0; i < degree; ++i)
      sum = sum * x + coefficients[i];
    return sum;
  }
};

// Indexed by a loop that is unrolled.
struct Cubic {
  float coefficients[4];
  float unused[28];
  CALLABLE float operator()(float x) const {
    float sum = 0;
    for (int i = 0; i < 4; ++i)
      sum = sum * x + coefficients[i];
    return sum;
  }
};

// Indexed by the data.
template <int N> struct Lookup {
  float table[N];
  CALLABLE float operator()(float x) const { return table[unsigned(x) % N]; }
};

// Never indexed.
struct Affine {
  double scale, shift, low, high, spare[8];
  CALLABLE float operator()(float x) const {
    const double y = x * scale + shift;
    return y < low ? low : y > high ? high : y;
  }
};

// Written at fixed places.
struct Smoother {
  float last, weight, history[14];
  CALLABLE float operator()(float x) {
    history[3] = last;
    last = weight * x + history[2];
    return last + history[3];
  }
};

// Written at a place that the data chooses.
struct Recent {
  float seen[24];
  CALLABLE float operator()(float x) {
    seen[unsigned(x) % 24] = x;
    return seen[0] + seen[unsigned(x * 3) % 24];
  }
};

// Gives its address to a function that stays out of line.
struct Outlined {
  float knots[20];
  __attribute__((noinline)) CALLABLE float at(unsigned i) const { return knots[i % 20]; }
  CALLABLE float operator()(float x) const { return at(x) + at(x + 1); }
};

// Chooses between two of its fields.
struct Either {
  float below, above, spare[14];
  CALLABLE float operator()(float x) const { return x * (x < 0 ? below : above); }
};

// Keeps its table in a library's container.
struct Palette {
  cuda::std::array<float, 40> colours;
  CALLABLE float operator()(float x) const { return colours[unsigned(x) % 40]; }
};

// Keeps its table in device memory, which is the cure.
struct Indirect {
  const float *table;
  unsigned count;
  CALLABLE float operator()(float x) const { return table[unsigned(x) % count]; }
};

template <class F> struct Storing {
  F f;
  float *data;
  CALLABLE void operator()(int i) { data[i] = f(data[i]); }
};

template <class F> struct Positive {
  F f;
  CALLABLE bool operator()(float x) const { return f(x) > 0; }
};

template <class F> struct Combining {
  F f;
  CALLABLE float operator()(float a, float b) const { return a + f(b); }
};
