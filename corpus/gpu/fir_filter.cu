// One FIR filter written four ways; two of them pay for a per-thread copy.
#include "prelude.h"

struct Filter { // 264 bytes
  int count;
  float gain;
  float taps[64];
};

// Defined in another translation unit.
__device__ float convolve(const Filter &filter, const float *window);

// Loads only, with a run-time index: read in place.
extern "C" __global__ void fir_inline(Filter filter, const float *in, float *out) {
  const int i = thread_index();
  float sum = 0;
  for (int t = 0; t < filter.count; ++t)
    sum += filter.taps[t] * in[i + t];
  out[i] = sum * filter.gain;
}

// The address goes to a callee the compiler cannot see: copied.
extern "C" __global__ void fir_outlined(Filter filter, const float *in, float *out) {
  const int i = thread_index();
  out[i] = convolve(filter, in + i);
}

// The fix for fir_outlined, given a clang that knows the attribute (19 does not).
extern "C" __global__ void fir_grid_constant(GRID_CONSTANT const Filter filter,
                                             const float *in, float *out) {
  const int i = thread_index();
  out[i] = convolve(filter, in + i);
}

// A single store to one tap copies the whole filter.
extern "C" __global__ void fir_notch(Filter filter, int muted, const float *in, float *out) {
  const int i = thread_index();
  filter.taps[muted] = 0;
  float sum = 0;
  for (int t = 0; t < filter.count; ++t)
    sum += filter.taps[t] * in[i + t];
  out[i] = sum * filter.gain;
}
