// A pointer table passed by value: 6,152 bytes of kernel parameters.
// ptxas rejects it below PTX 8.1 and accepts it from PTX 8.1 on sm_70 or later.
#include "prelude.h"

struct Batch {
  const float *from[256];
  float *to[256];
  long length[256];
};

extern "C" __global__ void batch_scale(bool negate, Batch batch) {
  const int tensor = __nvvm_read_ptx_sreg_ctaid_y();
  const int i = thread_index();
  if (i < batch.length[tensor]) {
    const float value = batch.from[tensor][i];
    batch.to[tensor][i] = negate ? -value : value;
  }
}
