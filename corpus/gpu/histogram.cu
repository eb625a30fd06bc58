// Valid kernels whose by-value parameters LLVM lowers incorrectly.
#include "prelude.h"

struct Job {
  const unsigned char *pixels;
  int *bins;
  int count;
};

// Defined in another translation unit; may point job.bins at `scratch`.
__device__ void choose_bins(Job &job, int *scratch);

// job.bins may now be a shared-memory address, yet it is accessed as global.
extern "C" __global__ void histogram(Job job) {
  __shared__ int scratch[256];
  choose_bins(job, scratch);
  const int i = thread_index();
  if (i < job.count)
    __nvvm_atom_add_gen_i(&job.bins[job.pixels[i]], 1);
}

struct Range {
  float low, high;
  __device__ Range &operator=(const Range &other) {
    if (this != &other) {
      low = other.low;
      high = other.high;
    }
    return *this;
  }
};

struct Presets {
  Range ranges[8];
};

// The self-assignment test compares an address inside the parameter, a use
// that nvptx-lower-args does not handle: code generation crashes in LLVM 22.
extern "C" __global__ void reset_ranges(Presets presets, Range *ranges) {
  const int i = thread_index();
  ranges[i] = presets.ranges[i & 7];
}
