#include <memory>

namespace cuport_launcher {

/// Makes the buffers behind `__device__` variables and the heap. For kernels that follow pointers
/// kept in memory, it puts them in shared virtual memory, where addresses stay valid.
class Memory {
public:
  Memory(const Program &program, bool isShared) : program(program), isShared(isShared) {}

  /// Starts with `initial`, and then zeros.
  cl::Buffer allocate(std::size_t bytes, std::string initial = {}) {
    bytes = std::max<std::size_t>(bytes, 1);
    const cl::Buffer buffer =
        isShared ? sharedBuffer(bytes) : cl::Buffer(program.context, CL_MEM_READ_WRITE, bytes);
    initial.resize(bytes);
    program.queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, bytes, initial.data());
    return buffer;
  }

  /// The heap behind `malloc`, which starts with its own size.
  cl::Buffer heap(cl_ulong bytes) {
    return allocate(bytes, std::string(reinterpret_cast<const char *>(&bytes), sizeof bytes));
  }

  /// Where kernels see a buffer from `allocate`.
  cl_ulong addressOf(const cl::Buffer &buffer) {
    if (isShared) return reinterpret_cast<std::uintptr_t>(buffer.getInfo<CL_MEM_HOST_PTR>());
    if (!probe())
      probe = cl::Program(program.context,
                          "__kernel void probe(__global char *buffer, __global ulong *address) {"
                          "  *address = (ulong)buffer;"
                          "}",
                          /*build=*/true);
    cl_ulong address = 0;
    const cl::Buffer answer(program.context, CL_MEM_READ_WRITE, sizeof address);
    cl::Kernel kernel(probe, "probe");
    kernel.setArg(0, buffer);
    kernel.setArg(1, answer);
    program.queue.enqueueNDRangeKernel(kernel, cl::NullRange, 1);
    program.queue.enqueueReadBuffer(answer, CL_TRUE, 0, sizeof address, &address);
    return address;
  }

  void storeAddress(const cl::Buffer &holder, std::size_t offset, const cl::Buffer &target,
                    cl_long addend = 0) {
    const cl_ulong address = addressOf(target) + addend;
    program.queue.enqueueWriteBuffer(holder, CL_TRUE, offset, sizeof address, &address);
  }

#if CL_HPP_TARGET_OPENCL_VERSION >= 200
  /// Lets `kernel` reach every buffer from `allocate`, whether or not it is an argument.
  void expose(cl::Kernel &kernel) const {
    std::vector<void *> starts;
    for (const std::shared_ptr<void> &region : regions) starts.push_back(region.get());
    if (!starts.empty()) kernel.setSVMPointers(starts);
  }

private:
  cl::Buffer sharedBuffer(std::size_t bytes) {
    cl_device_svm_capabilities capabilities = 0;
    clGetDeviceInfo(program.device(), CL_DEVICE_SVM_CAPABILITIES, sizeof capabilities,
                    &capabilities, nullptr);
    if (!capabilities) throw std::runtime_error("these kernels need shared virtual memory");
    void *start = clSVMAlloc(program.context(), CL_MEM_READ_WRITE, bytes, 0);
    if (!start) throw std::bad_alloc();
    const cl::CommandQueue queue = program.queue;
    const cl::Context context = program.context;
    regions.emplace_back(start, [queue, context](void *region) {
      clFinish(queue());
      clSVMFree(context(), region);
    });
    return cl::Buffer(context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, bytes, start);
  }
#else
private:
  cl::Buffer sharedBuffer(std::size_t) {
    throw std::logic_error("these kernels need CL_HPP_TARGET_OPENCL_VERSION 200 or later");
  }
#endif

  Program program;
  bool isShared;
  cl::Program probe;
  std::vector<std::shared_ptr<void>> regions;
};

} // namespace cuport_launcher
