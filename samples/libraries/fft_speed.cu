// Times cuFFT on signals of 1,024. The same file builds with nvcc and with cuport-cc:
//   cuport-cc -O3 -std=c++17 fft_speed.cu -lcufft -o fft_speed && ./fft_speed [SIGNALS]
// With -DWITH_DIRECT -lOpenCL it also times VkFFT called without cuport's layer.
#include "timing.h"

#include <cufft.h>
#include <vector>

constexpr int kLength = 1024;

#if defined(WITH_DIRECT) && !defined(__CUDA_ARCH__)
#include "direct.h"

#define VKFFT_BACKEND 3
#include <vkFFT.h>

void timeVkFft(cl_command_queue queue, size_t batch) {
  auto context = askQueue<cl_context>(queue, CL_QUEUE_CONTEXT);
  auto device = askQueue<cl_device_id>(queue, CL_QUEUE_DEVICE);
  uint64_t bytes = batch * kLength * sizeof(cufftComplex);
  cl_mem signals = zeros(queue, bytes);
  VkFFTConfiguration settings = {};
  settings.FFTdim = settings.useLUT = 1;
  settings.size[0] = kLength;
  settings.numberBatches = batch;
  settings.device = &device;
  settings.context = &context;
  settings.buffer = &signals;
  settings.bufferSize = &bytes;
  VkFFTApplication application = {};
  VkFFTLaunchParams launch = {};
  launch.commandQueue = &queue;
  require(initializeVkFFT(&application, settings) == VKFFT_SUCCESS, "initializeVkFFT");
  report("VkFFT C2C", [] {}, [&] { VkFFTAppend(&application, -1, &launch), clFinish(queue); });
}
#endif

int main(int count, char **arguments) {
  const int batch = count > 1 ? std::max(std::atoi(arguments[1]), 1) : 16384;
  const std::vector<cufftComplex> ones(size_t(batch) * kLength, {1, 0});
  const size_t bytes = ones.size() * sizeof(cufftComplex);
  cufftComplex *in, *out;
  for (auto each : {&in, &out}) require(cudaMalloc(each, bytes) == cudaSuccess, "cudaMalloc");
  auto time = [&](const char *name, cufftType type, cufftComplex *result, auto call) {
    cufftHandle plan;
    require(cufftPlan1d(&plan, kLength, type, batch) == CUFFT_SUCCESS, "cufftPlan1d");
    cudaMemcpy(in, ones.data(), bytes, cudaMemcpyHostToDevice);
    call(plan);
    float first;
    cudaMemcpy(&first, result, sizeof first, cudaMemcpyDeviceToHost);
    // As a real signal, every second number is zero.
    require(std::abs(first - (type == CUFFT_R2C ? kLength / 2 : kLength)) < 0.01f, name);
    reportCuda(name, [] {}, [&] { require(call(plan) == CUFFT_SUCCESS, name); });
    cufftDestroy(plan);
  };
  time("C2C", CUFFT_C2C, in, [&](cufftHandle plan) { return cufftExecC2C(plan, in, in, CUFFT_FORWARD); });
  time("C2C, out of place", CUFFT_C2C, out, [&](cufftHandle plan) { return cufftExecC2C(plan, in, out, CUFFT_FORWARD); });
  time("R2C, out of place", CUFFT_R2C, out, [&](cufftHandle plan) { return cufftExecR2C(plan, &in->x, out); });
  time("C2R, out of place", CUFFT_C2R, out, [&](cufftHandle plan) { return cufftExecC2R(plan, in, &out->x); });
#if defined(WITH_DIRECT) && !defined(__CUDA_ARCH__)
  withQueue([&](cl_command_queue queue) { timeVkFft(queue, batch); });
#endif
}
