#include "samples/benchmarks/harness/Backend.h"
#include "samples/benchmarks/harness/Register.h"

#include <cuda_runtime_api.h>

#include <map>
#include <stdexcept>

namespace cuport::bench {
namespace {

std::map<std::string, const void *> &kernelsByName() {
  static std::map<std::string, const void *> kernels;
  return kernels;
}

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

dim3 toDim3(Extent extent) {
  return {static_cast<unsigned>(extent.x), static_cast<unsigned>(extent.y),
          static_cast<unsigned>(extent.z)};
}

class CudaInstance final : public Instance {
public:
  explicit CudaInstance(const Plan &plan) : plan(plan), launches(plan.launches) {
    for (const Buffer &buffer : plan.buffers)
      check(cudaMalloc(&pointers.emplace_back(), buffer.initial.size()));
    for (Launch &launch : launches) {
      BoundLaunch &bound = boundLaunches.emplace_back();
      bound.kernel = kernelsByName().at(launch.kernel);
      bound.shape = launch.shape;
      for (Argument &argument : launch.arguments)
        bound.arguments.push_back(
            argument.isBuffer ? static_cast<void *>(&pointers[argument.buffer]) : &argument.bits);
    }
  }

  ~CudaInstance() override {
    for (void *pointer : pointers) cudaFree(pointer);
  }

  void reset(size_t buffer) override {
    const Bytes &initial = plan.buffers[buffer].initial;
    check(cudaMemcpy(pointers[buffer], initial.data(), initial.size(), cudaMemcpyHostToDevice));
    check(cudaDeviceSynchronize());
  }

  Bytes read(size_t buffer) override {
    Bytes bytes(plan.buffers[buffer].initial.size());
    check(cudaMemcpy(bytes.data(), pointers[buffer], bytes.size(), cudaMemcpyDeviceToHost));
    return bytes;
  }

  void run() override {
    for (BoundLaunch &launch : boundLaunches)
      check(cudaLaunchKernel(launch.kernel, toDim3(launch.shape.grid), toDim3(launch.shape.block),
                             launch.arguments.data(), launch.shape.sharedBytes, nullptr));
    check(cudaDeviceSynchronize());
  }

private:
  struct BoundLaunch {
    const void *kernel = nullptr;
    Shape shape;
    std::vector<void *> arguments;
  };

  const Plan &plan;
  std::vector<Launch> launches; ///< A copy, as CUDA wants writable pointers to the scalars.
  std::vector<void *> pointers;
  std::vector<BoundLaunch> boundLaunches;
};

} // namespace

bool registerKernel(const char *name, const void *kernel) {
  return kernelsByName().emplace(name, kernel).second;
}

std::string cudaDeviceName() {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, 0));
  return properties.name;
}

std::unique_ptr<Instance> makeCudaInstance(const Plan &plan) {
  return std::make_unique<CudaInstance>(plan);
}

} // namespace cuport::bench
