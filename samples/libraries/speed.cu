// Times the libraries through their CUDA names. The same file builds with nvcc and with cuport-cc:
//   cuport-cc -O3 -std=c++17 speed.cu -lcublas -lcufft -o speed && ./speed [DIVISOR OF THE SIZES]
// With -DWITH_DIRECT -lclblast -lOpenCL it also times CLBlast and VkFFT called without cuport's layer.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cublas_v2.h>
#include <cufft.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>

/// The best of several runs after a first, in milliseconds. `prepare` is not timed.
template <class Prepare, class Run> void report(const char *name, Prepare prepare, Run run) {
  double best = 1e30;
  for (int round = 0; round <= 10; round++) {
    prepare();
    const auto start = std::chrono::steady_clock::now();
    run();
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    if (round > 0) best = std::min(best, time.count());
  }
  std::printf("%-16s %9.3f ms\n", name, best);
}

template <class Prepare, class Run> void reportCuda(const char *name, Prepare prepare, Run run) {
  auto finish = [] {
    if (cudaDeviceSynchronize() != cudaSuccess) std::exit(EXIT_FAILURE);
  };
  report(name, [&] { prepare(), finish(); }, [&] { run(), finish(); });
}

void require(bool holds, const char *what) {
  if (holds) return;
  std::fprintf(stderr, "%s failed\n", what);
  std::exit(EXIT_FAILURE);
}

struct Scatter {
  __host__ __device__ unsigned operator()(unsigned i) const { return i * 2654435761u; }
};

constexpr int kSignalLength = 1024;

#if defined(WITH_DIRECT) && !defined(__CUDA_ARCH__)
#define CL_TARGET_OPENCL_VERSION 120
#define VKFFT_BACKEND 3
#include <clblast.h>
#include <cuport_opencl.h>
#include <vkFFT.h>

// The stream lends its queue, so that the device is the same.
const char *timeDirectly(void *sizes, cl_command_queue queue, const cuportBuffer *) {
  const size_t n = static_cast<int *>(sizes)[0], batch = static_cast<int *>(sizes)[1];
  cl_context context;
  cl_device_id device;
  clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, nullptr);
  clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, nullptr);
  auto zeros = [&](size_t bytes) {
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, nullptr, nullptr);
    const int zero = 0;
    clEnqueueFillBuffer(queue, buffer, &zero, sizeof zero, 0, bytes, 0, nullptr, nullptr);
    return buffer;
  };
  uint64_t signalBytes = batch * kSignalLength * 8;
  cl_mem a = zeros(n * n * 4), c = zeros(n * n * 4), signals = zeros(signalBytes);
  report("CLBlast sgemm", [] {}, [&] {
    const auto plain = clblast::Transpose::kNo;
    require(clblast::Gemm<float>(clblast::Layout::kColMajor, plain, plain, n, n, n, 1, a, 0, n, a, 0, n, 0, c, 0, n, &queue) == clblast::StatusCode::kSuccess, "Gemm");
    clFinish(queue);
  });
  VkFFTConfiguration settings = {};
  settings.FFTdim = settings.useLUT = 1;
  settings.size[0] = kSignalLength;
  settings.numberBatches = batch;
  settings.device = &device;
  settings.context = &context;
  settings.buffer = &signals;
  settings.bufferSize = &signalBytes;
  VkFFTApplication application = {};
  VkFFTLaunchParams launch = {};
  launch.commandQueue = &queue;
  require(initializeVkFFT(&application, settings) == VKFFT_SUCCESS, "initializeVkFFT");
  report("VkFFT", [] {}, [&] { VkFFTAppend(&application, -1, &launch), clFinish(queue); });
  return nullptr;
}
#endif

int main(int count, char **arguments) {
  const int divisor = count > 1 ? std::max(std::atoi(arguments[1]), 1) : 1;
  const int length = (1 << 26) / divisor / divisor, n = 4096 / divisor, batch = length / 4 / kSignalLength;
  thrust::device_vector<unsigned> keys(length), sums(length);
  auto fill = [&] { thrust::tabulate(keys.begin(), keys.end(), Scatter()); };
  reportCuda("thrust::sort", fill, [&] { thrust::sort(keys.begin(), keys.end()); });
  require(thrust::is_sorted(keys.begin(), keys.end()), "sort");
  unsigned total = 0;
  reportCuda("thrust::reduce", [] {}, [&] { total = thrust::reduce(keys.begin(), keys.end()); });
  reportCuda("thrust::scan", [] {}, [&] { thrust::inclusive_scan(keys.begin(), keys.end(), sums.begin()); });
  require(total == sums.back() && total == Scatter()(length * (length - 1ull) / 2), "reduce or scan");

  const thrust::device_vector<float> a(n * n, 1);
  thrust::device_vector<float> c(n * n), signals(2 * batch * kSignalLength);
  const float one = 1, zero = 0;
  cublasHandle_t handle;
  require(cublasCreate(&handle) == CUBLAS_STATUS_SUCCESS, "cublasCreate");
  reportCuda("cublasSgemm", [] {}, [&] {
    cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a.data().get(), n, a.data().get(), n, &zero, c.data().get(), n);
  });
  require(c.back() == n, "cublasSgemm");
  cufftHandle plan;
  require(cufftPlan1d(&plan, kSignalLength, CUFFT_C2C, batch) == CUFFT_SUCCESS, "cufftPlan1d");
  auto *numbers = reinterpret_cast<cufftComplex *>(signals.data().get());
  reportCuda("cufftExecC2C", [&] { thrust::fill(signals.begin(), signals.end(), 1); },
             [&] { cufftExecC2C(plan, numbers, numbers, CUFFT_FORWARD); });
  require(signals[0] == kSignalLength, "cufftExecC2C");
#if defined(WITH_DIRECT) && !defined(__CUDA_ARCH__)
  int sizes[] = {n, batch};
  cuportLaunchOpenCl(nullptr, {timeDirectly, nullptr, sizes, true}, nullptr, 0);
  cudaDeviceSynchronize();
#endif
}
