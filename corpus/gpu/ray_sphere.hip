// Out-arguments on AMDGPU. HIP references are flat pointers; only the function
// that spells out the private address space qualifies for rewriting by default.
#include "prelude.h"

using PrivateFloat = __attribute__((address_space(5))) float;

struct Sphere {
  float x, y, z, radius;
};

// Flat out-argument.
__device__ bool hit_flat(float b, float c, float &distance) {
  const float discriminant = b * b - c;
  distance = -b - __builtin_sqrtf(discriminant);
  return discriminant >= 0;
}

// Private out-arguments, stored on the only path out. The rewrite pass accepts
// both, and then delivers each value to the wrong pointer.
__device__ void roots(float b, float c, PrivateFloat *near, PrivateFloat *far) {
  const float root = __builtin_sqrtf(b * b - c);
  *near = -b - root;
  *far = -b + root;
}

// Private out-argument, but left untouched on a miss.
__device__ bool hit_early_exit(float b, float c, PrivateFloat *distance) {
  const float discriminant = b * b - c;
  if (discriminant < 0)
    return false;
  *distance = -b - __builtin_sqrtf(discriminant);
  return true;
}

// The by-value struct arrives as `ptr addrspace(4) byref(%struct.Sphere)`.
extern "C" __global__ void trace(Sphere sphere, const float *offsets, float *depth) {
  const int i = thread_index();
  const float dx = sphere.x - offsets[i];
  const float c = dx * dx + sphere.y * sphere.y + sphere.z * sphere.z -
                  sphere.radius * sphere.radius;
  float distance;
  depth[i] = hit_flat(-sphere.z, c, distance) ? distance : -1;
}
