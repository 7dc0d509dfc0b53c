#ifndef CL_HPP_TARGET_OPENCL_VERSION
#define CL_HPP_TARGET_OPENCL_VERSION 200
// Some releases of the bindings do not compile with 120 here.
#define CL_HPP_MINIMUM_OPENCL_VERSION 110
#endif
#ifndef CL_HPP_ENABLE_EXCEPTIONS
#ifdef CL_HPP_
#error "define CL_HPP_ENABLE_EXCEPTIONS before including CL/opencl.hpp"
#endif
#define CL_HPP_ENABLE_EXCEPTIONS
#endif
#include <CL/opencl.hpp>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

namespace cuport_launcher {

/// CUDA's `dim3`.
struct Size {
  Size(cl_uint x = 1, cl_uint y = 1, cl_uint z = 1) : x(x), y(y), z(z) {}
  std::uint64_t count() const { return std::uint64_t{x} * y * z; }
  cl_uint x, y, z;
};

/// What CUDA writes as `<<<grid, block, sharedBytes>>>`.
struct Launch {
  Launch(Size grid, Size block, cl_uint sharedBytes = 0)
      : grid(grid), block(block), sharedBytes(sharedBytes) {}
  Size grid;
  Size block;
  cl_uint sharedBytes;
};

/// An argument of a type that only the CUDA source declares: any value with the same bytes.
template <std::size_t Count> struct Bytes {
  template <class T> Bytes(const T &value) {
    static_assert(sizeof(T) == Count && std::is_trivially_copyable<T>::value,
                  "this argument must have the layout that it has in CUDA");
    std::memcpy(bytes, &value, Count);
  }
  unsigned char bytes[Count];
};

/// The kernels, built for the device of an in-order queue.
class Program {
public:
  enum Need : unsigned { ExactDivide = 1, WarpOperations = 2 };

  Program(const cl::CommandQueue &queue, const std::string &source, const std::string &options,
          unsigned needs)
      : queue(queue), context(queue.getInfo<CL_QUEUE_CONTEXT>()),
        device(queue.getInfo<CL_QUEUE_DEVICE>()), program(context, source) {
    if (queue.getInfo<CL_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
      throw std::invalid_argument("CUDA kernels need an in-order queue");
    try {
      program.build({device}, (options + deviceOptions(needs)).c_str());
    } catch (const cl::Error &) {
      throw std::runtime_error("the kernels do not build on " + device.getInfo<CL_DEVICE_NAME>() +
                               ":\n" + program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device));
    }
  }

  template <class... Arguments>
  cl::Kernel bind(const char *name, const Arguments &...arguments) const {
    cl::Kernel kernel(program, name);
    cl_uint index = 0;
    (void)std::initializer_list<cl_int>{0, kernel.setArg(index++, arguments)...};
    return kernel;
  }

  /// A work-item for each thread, and a work-group for each block.
  cl::Event runThreads(const cl::Kernel &kernel, const Launch &launch) const {
    const Size &grid = launch.grid;
    const Size &block = launch.block;
    const cl::NDRange threads(std::size_t{grid.x} * block.x, std::size_t{grid.y} * block.y,
                              std::size_t{grid.z} * block.z);
    cl::Event done;
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, threads, {block.x, block.y, block.z}, nullptr,
                               &done);
    return done;
  }

  cl_uint computeUnits() const { return device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(); }

  cl::CommandQueue queue;
  cl::Context context;
  cl::Device device;
  cl::Program program;

private:
  std::string deviceOptions(unsigned needs) const {
    const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
    const bool hasIntelSubGroups = platform.getInfo<CL_PLATFORM_NAME>().find("Intel") == 0;
    const bool isCpu = device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU;
    std::string options = isCpu ? " -DCUPORT_CPU" : "";
    // A CPU divides exactly, whether or not its driver takes the option.
    if (device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)
      options += " -cl-fp32-correctly-rounded-divide-sqrt";
    else if ((needs & ExactDivide) && !isCpu)
      throw std::runtime_error("this device cannot round float division and roots as CUDA does");
    // The source knows NVIDIA's driver by itself. On any other, the build fails with a message.
    if ((needs & WarpOperations) && hasIntelSubGroups) options += " -DCUPORT_SUBGROUPS";
    return options;
  }
};

/// Throws where CUDA would refuse the launch, or if the kernel was not written for such a block.
inline void check(const Launch &launch, cl_uint maxThreads, bool isBlockAllowed = true) {
  const Size &grid = launch.grid;
  const Size &block = launch.block;
  if (!grid.count() || grid.x > 0x7FFFFFFF || grid.y > 65535 || grid.z > 65535)
    throw std::invalid_argument("the grid is empty, or larger than CUDA allows");
  if (!block.count() || std::max(block.x, block.y) > 1024 || block.z > 64 ||
      block.count() > maxThreads)
    throw std::invalid_argument("a block has 1 to " + std::to_string(maxThreads) + " threads");
  if (!isBlockAllowed) throw std::invalid_argument("this kernel cannot run blocks of this shape");
}

/// OpenCL has no empty `__local` argument.
inline cl::LocalSpaceArg dynamicShared(const Launch &launch) {
  return cl::Local(std::max<std::size_t>(launch.sharedBytes, 16));
}

} // namespace cuport_launcher
