// Thrust's element-wise algorithms. Nothing runs: the calls only instantiate the kernels.
#include "functors.h"
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/tabulate.h>
#include <thrust/transform.h>

template <class F> void apply(float *in, float *out, int n) {
  thrust::transform(thrust::device, in, in + n, out, F{});
  thrust::for_each_n(thrust::device, thrust::counting_iterator<int>(0), n, Storing<F>{{}, out});
}

template <class... F> void apply_all(float *in, float *out, int n) { (apply<F>(in, out, n), ...); }

void instantiate(float *in, float *out, int n) {
  apply_all<Polynomial, Cubic, Lookup<4>, Lookup<64>, Affine, Smoother, Recent, Outlined, Either>(
      in, out, n);
  apply_all<Palette, Indirect>(in, out, n);
  const double weights[12] = {in[0], in[1]};
  thrust::transform(thrust::device, in, in + n, out,
                    [=] __device__(float x) -> float { return weights[int(x)]; });
  thrust::tabulate(thrust::device, out, out + n, Lookup<48>{});
  thrust::tabulate(thrust::device, out, out + n, Affine{});
}
