#include "samples/benchmarks/harness/Backend.h"

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <fstream>
#include <iterator>
#include <stdexcept>

namespace cuport::bench {
namespace {

cl::Device findTwinDevice() {
  const std::string wanted = cudaDeviceName();
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  for (const cl::Platform &platform : platforms) {
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    for (const cl::Device &device : devices)
      if (device.getInfo<CL_DEVICE_NAME>().starts_with(wanted)) return device;
  }
  throw std::runtime_error("no OpenCL device is named " + wanted);
}

const cl::Device &twinDevice() {
  static const cl::Device device = findTwinDevice();
  return device;
}

const cl::Context &twinContext() {
  static const cl::Context context(twinDevice());
  return context;
}

cl::Program buildProgram(const std::string &path) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot read " + path);
  cl::Program program(twinContext(), std::string(std::istreambuf_iterator<char>(file), {}));
  try {
    program.build();
  } catch (const cl::BuildError &) {
    throw std::runtime_error(path + ": " +
                             program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(twinDevice()));
  }
  return program;
}

cl::NDRange toRange(Extent extent, Extent scale = {}) {
  return {static_cast<size_t>(extent.x) * scale.x, static_cast<size_t>(extent.y) * scale.y,
          static_cast<size_t>(extent.z) * scale.z};
}

class TwinInstance final : public Instance {
public:
  TwinInstance(const Plan &plan, const cl::Program &program)
      : plan(plan), queue(twinContext(), twinDevice()) {
    for (const Buffer &buffer : plan.buffers)
      buffers.emplace_back(twinContext(), CL_MEM_READ_WRITE, buffer.initial.size());
    for (const Launch &launch : plan.launches) {
      cl::Kernel &kernel = kernels.emplace_back(program, launch.kernel);
      cl_uint position = 0;
      for (const Argument &argument : launch.arguments) {
        if (argument.isBuffer)
          kernel.setArg(position++, buffers[argument.buffer]);
        else
          kernel.setArg(position++, argument.bits);
      }
      if (launch.shape.sharedBytes != 0)
        kernel.setArg(position, cl::Local(launch.shape.sharedBytes));
    }
  }

  void reset(size_t buffer) override {
    const Bytes &initial = plan.buffers[buffer].initial;
    queue.enqueueWriteBuffer(buffers[buffer], CL_TRUE, 0, initial.size(), initial.data());
    queue.finish();
  }

  Bytes read(size_t buffer) override {
    Bytes bytes(plan.buffers[buffer].initial.size());
    queue.enqueueReadBuffer(buffers[buffer], CL_TRUE, 0, bytes.size(), bytes.data());
    return bytes;
  }

  void run() override {
    for (size_t i = 0; i < kernels.size(); ++i) {
      const Shape &shape = plan.launches[i].shape;
      queue.enqueueNDRangeKernel(kernels[i], cl::NullRange, toRange(shape.grid, shape.block),
                                 toRange(shape.block));
    }
    queue.finish();
  }

private:
  const Plan &plan;
  cl::CommandQueue queue;
  std::vector<cl::Buffer> buffers;
  std::vector<cl::Kernel> kernels;
};

} // namespace

bool isTwinDeviceGpu() {
  return (twinDevice().getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) == 0;
}

std::unique_ptr<Instance> makeTwinInstance(const Plan &plan, const std::string &sourcePath) {
  return std::make_unique<TwinInstance>(plan, buildProgram(sourcePath));
}

} // namespace cuport::bench
