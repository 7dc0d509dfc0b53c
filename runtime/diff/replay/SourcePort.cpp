#include "runtime/diff/replay/SourcePort.h"

#include "runtime/opencl/DeviceInfo.h"
#include "runtime/trace/File.h"
#include "runtime/trace/Names.h"

#include <filesystem>

namespace cuport::diff {
namespace {

using runtime::queryText;
using runtime::queryValue;

constexpr uint64_t kMaxSourceBytes = 64 << 20;
/// Programs read a little out of bounds, which a GPU forgives.
constexpr uint64_t kMargin = 64 << 10;

void check(cl_int result, const std::string &action) {
  if (result != CL_SUCCESS)
    throw Error(action + " failed with " + runtime::openClErrorName(result));
}

template <typename Handle> using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

/// Calls `create(arguments..., &error)`.
template <typename Handle, typename Create, typename... Arguments>
Owned<Handle> make(const std::string &action, cl_int (*release)(Handle), Create create,
                   Arguments... arguments) {
  cl_int result = CL_SUCCESS;
  Handle handle = create(arguments..., &result);
  check(result, action);
  return {handle, release};
}

cl_device_id chosenDevice() try {
  const std::vector<runtime::DeviceInfo> devices = runtime::findDevices();
  const std::vector<size_t> chosen = selectDevices(devices, runtime::settings());
  if (chosen.empty()) throw Error("no OpenCL device was found; cuport-info says more");
  return devices[chosen.front()].id;
} catch (const runtime::Error &error) {
  throw Error(error.cause);
}

std::string readSource(const std::string &path) {
  const trace::File file(path, trace::File::Mode::Read);
  if (file.size() > kMaxSourceBytes)
    throw Error("'" + path + "' is over the 64 MB limit for a source");
  std::string source = file.readAll();
  if (source.find('\0') != std::string::npos)
    throw Error("'" + path + "' is not OpenCL C in ASCII or UTF-8");
  return source.erase(0, source.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

class OpenClPort final : public Port {
public:
  explicit OpenClPort(SourceRequest wanted)
      : request(std::move(wanted)), source(readSource(request.path)), device(chosenDevice()),
        context(make("opening the device", clReleaseContext, clCreateContext, nullptr, 1, &device,
                     nullptr, nullptr)),
        queue(make("opening the device", clReleaseCommandQueue, clCreateCommandQueue, context.get(),
                   device, 0)),
        hasSvm(queryValue<cl_bitfield>(clGetDeviceInfo, device, CL_DEVICE_SVM_CAPABILITIES) != 0),
        ownKernel(build(original())) {
    const auto count = queryValue<cl_uint>(clGetKernelInfo, ownKernel.get(), CL_KERNEL_NUM_ARGS);
    for (cl_uint i = 0; i < count; ++i) {
      const auto space = queryValue<cl_uint>(clGetKernelArgInfo, ownKernel.get(), i,
                                             CL_KERNEL_ARG_ADDRESS_QUALIFIER);
      if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) {
        localIndices.push_back(i);
        continue;
      }
      slots.push_back({i, space != CL_KERNEL_ARG_ADDRESS_PRIVATE});
      parameters.push_back(
          {queryText(clGetKernelArgInfo, ownKernel.get(), i, CL_KERNEL_ARG_NAME),
           queryText(clGetKernelArgInfo, ownKernel.get(), i, CL_KERNEL_ARG_TYPE_NAME)});
    }
  }
  ~OpenClPort() override { release(); }

  std::string deviceName() const { return queryText(clGetDeviceInfo, device, CL_DEVICE_NAME); }

  std::string obstacle(const TypedLaunch &typed) const override {
    const trace::Launch &launch = typed.launch;
    for (size_t i = 0; i < std::max(slots.size(), launch.arguments.size()); ++i)
      if (i >= slots.size() ||
          (i >= launch.arguments.size() && !findSymbol(launch, parameters[i].name)))
        return "the CUDA kernel takes " + std::to_string(launch.arguments.size()) +
               " arguments, and the port " + std::to_string(slots.size()) + " besides __local ones";
    if (!localIndices.empty() && request.localBytes.value_or(launch.shape.sharedBytes) == 0)
      return "the launch has no dynamic shared memory, so --local must give the size of the "
             "port's __local arguments";
    if (std::ranges::any_of(launch.buffers, &trace::Buffer::isOfTexture))
      return "it gets a texture or a surface";
    for (const trace::Buffer &buffer : launch.buffers)
      if (!hasSvm && buffer.origin.kind == trace::Origin::Kind::Buffer)
        return "its buffers hold pointers, and the device has no shared virtual memory";
    return typed.unportableInput();
  }

  Variation original() const override {
    return {source, request.buildOptions.find(kFlush) != std::string::npos,
            request.buildOptions.find(kExact) != std::string::npos};
  }

  std::vector<std::string> positions() const override {
    std::vector<std::string> result(std::ranges::count(source, '\n') + 1);
    for (size_t i = 0; i < result.size(); ++i)
      result[i] = request.path + ":" + std::to_string(i + 1);
    return result;
  }

  void release() override {
    clFinish(queue.get());
    memories.clear();
  }

  std::vector<trace::Parameter> parameters;

private:
  static constexpr std::string_view kFlush = "-cl-denorms-are-zero";
  static constexpr std::string_view kExact = "-cl-fp32-correctly-rounded-divide-sqrt";

  struct Slot {
    cl_uint index = 0;
    bool isPointer = false;
  };
  /// Shared virtual memory where the device has it, as only there are pointers plain addresses.
  struct Memory {
    std::shared_ptr<void> shared;
    Owned<cl_mem> buffer;

    uint8_t *start() const {
      return shared ? static_cast<uint8_t *>(shared.get()) + kMargin : nullptr;
    }
  };

  Owned<cl_kernel> build(const Variation &variation) const {
    std::string options = request.buildOptions + " -cl-kernel-arg-info";
    for (const auto &[option, isWanted] :
         {std::pair(kFlush, variation.flushesDenormals), {kExact, variation.dividesExactly}}) {
      if (const size_t at = options.find(option); at != std::string::npos)
        options.erase(at, option.size());
      if (isWanted) (options += ' ') += option;
    }
    // Drivers disagree on how to quote a path, so only a plain one can be searched for headers.
    const std::string folder = std::filesystem::absolute(request.path).parent_path();
    if (folder.find_first_of(" \t\n\"'\\") == std::string::npos) options += " -I " + folder;
    const char *text = variation.source.c_str();
    const auto program = make("reading the source", clReleaseProgram, clCreateProgramWithSource,
                              context.get(), 1, &text, nullptr);
    if (const cl_int result =
            clBuildProgram(program.get(), 1, &device, options.c_str(), nullptr, nullptr))
      throw Error("'" + request.path + "' does not build (" + runtime::openClErrorName(result) +
                  ")\n" +
                  queryText(clGetProgramBuildInfo, program.get(), device, CL_PROGRAM_BUILD_LOG));
    const std::string names = queryText(clGetProgramInfo, program.get(), CL_PROGRAM_KERNEL_NAMES);
    std::string entry = request.entry;
    if (entry.empty()) entry = names.find(';') == std::string::npos ? names : request.cudaName;
    if (names.empty() || (";" + names + ";").find(";" + entry + ";") == std::string::npos)
      throw Error(
          "'" + request.path + "' has no kernel " +
          (names.empty() ? "at all" : "'" + entry + "'; choose one of " + names + " with --entry"));
    return make("creating the kernel", clReleaseKernel, clCreateKernel, program.get(),
                entry.c_str());
  }

  std::vector<uint64_t> prepare(const Inputs &inputs, const Variation *variation) override {
    kernel = variation ? build(*variation) : ownKernel;
    std::vector<uint64_t> addresses;
    for (const Inputs::Buffer &buffer : inputs.buffers) {
      Memory &memory = memories.emplace_back();
      if (hasSvm) {
        void *start = clSVMAlloc(context.get(), CL_MEM_READ_WRITE, buffer.size + 2 * kMargin, 0);
        if (!start) throw Error("the device has no room for the launch's buffers");
        memory.shared = {start, [owner = context](void *each) { clSVMFree(owner.get(), each); }};
      } else {
        memory.buffer = make("allocating a buffer", clReleaseMemObject, clCreateBuffer,
                             context.get(), CL_MEM_READ_WRITE, buffer.size, nullptr);
      }
      addresses.push_back(reinterpret_cast<uint64_t>(memory.start()));
    }
    return addresses;
  }

  void write(size_t buffer, uint64_t offset, std::span<const uint8_t> bytes) override {
    const Memory &memory = memories[buffer];
    check(hasSvm ? clEnqueueSVMMemcpy(queue.get(), CL_TRUE, memory.start() + offset, bytes.data(),
                                      bytes.size(), 0, nullptr, nullptr)
                 : clEnqueueWriteBuffer(queue.get(), memory.buffer.get(), CL_TRUE, offset,
                                        bytes.size(), bytes.data(), 0, nullptr, nullptr),
          "writing a buffer");
  }

  void read(size_t buffer, uint64_t offset, std::span<uint8_t> bytes) override {
    const Memory &memory = memories[buffer];
    check(hasSvm ? clEnqueueSVMMemcpy(queue.get(), CL_TRUE, bytes.data(), memory.start() + offset,
                                      bytes.size(), 0, nullptr, nullptr)
                 : clEnqueueReadBuffer(queue.get(), memory.buffer.get(), CL_TRUE, offset,
                                       bytes.size(), bytes.data(), 0, nullptr, nullptr),
          "reading a buffer");
  }

  void bindPointer(size_t slot, const Inputs &inputs, uint64_t address) {
    const std::string action = "passing " + parameters[slot].name;
    const trace::AddressMap addresses = addressesOf(inputs);
    const trace::AddressMap::Range *range = addresses.find(address);
    cl_mem handle = nullptr;
    if (range) {
      const cl_buffer_region region{address - range->address,
                                    range->address + range->size - address};
      if (hasSvm)
        return check(clSetKernelArgSVMPointer(kernel.get(), slots[slot].index,
                                              memories[range->index].start() + region.origin),
                     action);
      handle = memories[range->index].buffer.get();
      if (region.origin != 0) {
        memories.push_back(
            {nullptr, make(action + " as a part of a buffer", clReleaseMemObject, clCreateSubBuffer,
                           handle, 0, CL_BUFFER_CREATE_TYPE_REGION, &region)});
        handle = memories.back().buffer.get();
      }
    } else if (address != 0) {
      throw Error(parameters[slot].name +
                  " is a pointer, and the recorded argument leads to no buffer");
    }
    check(clSetKernelArg(kernel.get(), slots[slot].index, sizeof(cl_mem), &handle), action);
  }

  void bind(size_t slot, const Inputs &inputs, const std::vector<Bytes> &arguments) {
    const trace::Parameter &parameter = parameters[slot];
    if (slot >= arguments.size()) {
      const auto symbol = std::ranges::find(inputs.buffers, parameter.name, [](const auto &buffer) {
        return trace::sourceName(buffer.symbol);
      });
      if (slots[slot].isPointer) return bindPointer(slot, inputs, symbol->address);
      Bytes value;
      symbol->contents(0, value);
      return bindValue(slot, value);
    }
    if (!slots[slot].isPointer) return bindValue(slot, arguments[slot]);
    if (arguments[slot].size() != sizeof(uint64_t))
      throw Error(parameter.name + " is a pointer, and the recorded argument is not");
    bindPointer(slot, inputs, load<uint64_t>(inputs.arguments[slot].bytes.data()));
  }

  void bindValue(size_t slot, const Bytes &value) {
    check(clSetKernelArg(kernel.get(), slots[slot].index, value.size(), value.data()),
          "passing " + std::to_string(value.size()) + " bytes as '" + parameters[slot].type + " " +
              parameters[slot].name + "'");
  }

  void launch(const Inputs &inputs, std::vector<Bytes> &arguments) override {
    for (size_t slot = 0; slot < slots.size(); ++slot) bind(slot, inputs, arguments);
    // A run in double precision needs twice the room.
    const uint64_t localBytes = request.localBytes
                                    ? *request.localBytes * (kernel == ownKernel ? 1 : 2)
                                    : inputs.shape.sharedBytes;
    for (const cl_uint index : localIndices)
      check(clSetKernelArg(kernel.get(), index, localBytes, nullptr), "passing __local memory");
    std::vector<void *> reachable;
    for (const Memory &memory : memories)
      if (memory.shared) reachable.push_back(memory.shared.get());
    if (!reachable.empty())
      clSetKernelExecInfo(kernel.get(), CL_KERNEL_EXEC_INFO_SVM_PTRS,
                          reachable.size() * sizeof(void *), reachable.data());
    std::array<size_t, 3> global = {}, local = {};
    cl_uint dimensions = 1;
    for (cl_uint axis = 0; axis < 3; ++axis) {
      local[axis] = inputs.shape.block[axis];
      global[axis] = local[axis] * inputs.shape.grid[axis];
      if (global[axis] > 1) dimensions = axis + 1;
    }
    check(clEnqueueNDRangeKernel(queue.get(), kernel.get(), dimensions, nullptr, global.data(),
                                 local.data(), 0, nullptr, nullptr),
          "the launch");
    check(clFinish(queue.get()), "the kernel");
  }

  SourceRequest request;
  std::string source;
  cl_device_id device;
  Owned<cl_context> context;
  Owned<cl_command_queue> queue;
  bool hasSvm;
  Owned<cl_kernel> ownKernel;
  Owned<cl_kernel> kernel; ///< That of the current run.
  std::vector<Slot> slots; ///< By parameter.
  std::vector<cl_uint> localIndices;
  std::vector<Memory> memories;
};

} // namespace

SourcePort loadSourcePort(const SourceRequest &request) {
  const auto port = std::make_shared<OpenClPort>(request);
  return {port, port->deviceName(), port->parameters};
}

} // namespace cuport::diff
