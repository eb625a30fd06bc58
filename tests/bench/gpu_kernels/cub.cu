// CUB's device-wide algorithms. Nothing runs: the calls only instantiate the kernels.
#include "functors.h"
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

void instantiate(void *work, size_t bytes, float *in, float *out, int *counts, int n) {
  using namespace cub;
  const cuda::std::plus<> sum;
  DeviceReduce::Sum(work, bytes, in, out, n);
  DeviceReduce::Reduce(work, bytes, in, out, n, Combining<Lookup<16>>{}, 0.0f);
  DeviceReduce::Reduce(work, bytes, in, out, n, Combining<Affine>{}, 0.0f);
  DeviceReduce::TransformReduce(work, bytes, in, out, n, sum, Polynomial{}, 0.0f);
  DeviceReduce::TransformReduce(work, bytes, in, out, n, sum, Cubic{}, 0.0f);
  DeviceScan::InclusiveSum(work, bytes, in, out, n);
  DeviceScan::InclusiveScan(work, bytes, in, out, Combining<Lookup<16>>{}, n);
  DeviceSelect::If(work, bytes, in, out, counts, n, Positive<Lookup<64>>{});
  DeviceSelect::If(work, bytes, in, out, counts, n, Positive<Either>{});
  DeviceHistogram::HistogramEven(work, bytes, in, counts, 65, 0.0f, 1.0f, n);
}
