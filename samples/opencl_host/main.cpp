// The kernels of vector_add.cu and histogram.cu in a program that links only OpenCL.
//   cuport-translate samples/vector_add.cu -o vector_add.hpp
//   cuport-translate samples/histogram.cu --form=block -o histogram.hpp
//   c++ -I. samples/opencl_host/main.cpp -lOpenCL -o opencl_host && ./opencl_host
// The histogram relies on how a warp's lanes interleave, which the block form keeps on any device.
#include "histogram.hpp"
#include "vector_add.hpp"

#include <cstdio>

namespace {

template <class T> cl::Buffer upload(const cl::CommandQueue &queue, std::vector<T> &values) {
  return {queue, values.begin(), values.end(), /*readOnly=*/false};
}

bool addsVectors(const cl::CommandQueue &queue) {
  constexpr int kCount = 5000;
  constexpr int kThreads = 256;
  std::vector<float> a(kCount);
  std::vector<float> b(kCount);
  std::vector<float> expected(kCount);
  for (int i = 0; i < kCount; ++i) expected[i] = (a[i] = 0.5F * i) + (b[i] = 1.0F / (i + 1));

  std::vector<float> sum(kCount);
  const cl::Buffer deviceSum = upload(queue, sum);
  VectorAddKernels kernels(queue);
  kernels.vectorAdd({(kCount + kThreads - 1) / kThreads, kThreads}, upload(queue, a),
                    upload(queue, b), deviceSum, kCount);
  cl::copy(queue, deviceSum, sum.begin(), sum.end());
  return sum == expected;
}

bool countsBytes(const cl::CommandQueue &queue) {
  constexpr cl_uint kBins = 256;
  constexpr cl_uint kBlocks = 8;
  constexpr cl_uint kThreads = 192;
  std::vector<cl_uchar> bytes(40000);
  std::vector<cl_uint> expected(kBins);
  for (size_t i = 0; i < bytes.size(); ++i) ++expected[bytes[i] = i * i / 1000 % kBins];

  std::vector<cl_uint> histogram(kBins);
  std::vector<cl_uint> blockBins(size_t{kBlocks} * kBins);
  const cl::Buffer deviceHistogram = upload(queue, histogram);
  const cl::Buffer deviceBlockBins = upload(queue, blockBins);
  HistogramKernels kernels(queue);
  kernels.countBytes({kBlocks, kThreads}, deviceBlockBins, upload(queue, bytes),
                     cl_uint(bytes.size() / 4));
  kernels.mergeBlocks({1, kBins}, deviceHistogram, deviceBlockBins);
  cl::copy(queue, deviceHistogram, histogram.begin(), histogram.end());
  return histogram == expected;
}

} // namespace

int main() try {
  std::vector<cl::Device> devices;
  cl::Platform::get().getDevices(CL_DEVICE_TYPE_ALL, &devices);
  const cl::Context context(devices.at(0));
  const cl::CommandQueue queue(context, devices.at(0));
  const bool isSumRight = addsVectors(queue);
  const bool isHistogramRight = countsBytes(queue);
  std::printf("vector add: %s\nhistogram: %s\n", isSumRight ? "right" : "WRONG",
              isHistogramRight ? "right" : "WRONG");
  return isSumRight && isHistogramRight ? 0 : 1;
} catch (const std::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
