// Makes a CPU device report, and keep to, the limits of a small OpenCL 1.2 GPU of no known vendor.
// LIMITS holds `gpu` for that, and any of `no-double`, `no-denormals` and `32-bit`.
#include "tools/test-layer/Layer.h"

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

namespace cuport::layer {
namespace {

constexpr size_t kGroupItems = 256;
constexpr cl_ulong kLocalBytes = 32 << 10;
constexpr cl_ulong kBufferBytes = 32 << 20;
constexpr cl_ulong kMemoryBytes = 1 << 30;

cl_icd_dispatch driver;

bool isLimitedTo(const char *word) {
  const char *words = std::getenv("LIMITS");
  return words && std::strstr(words, word);
}

/// Where an info query wants its answer.
struct Reply {
  size_t room;
  void *value;
  size_t *bytes;

  cl_int give(const void *start, size_t size) const {
    if (value && room < size) return CL_INVALID_VALUE;
    if (value) std::memcpy(value, start, size);
    if (bytes) *bytes = size;
    return CL_SUCCESS;
  }
  template <class T> cl_int number(T number) const { return give(&number, sizeof number); }
  cl_int text(const std::string &text) const { return give(text.c_str(), text.size() + 1); }
};

cl_int platformInfo(cl_platform_id platform, cl_platform_info name, size_t room, void *value,
                    size_t *bytes) {
  if (name == CL_PLATFORM_NAME) return Reply{room, value, bytes}.text("Limited");
  return driver.clGetPlatformInfo(platform, name, room, value, bytes);
}

cl_int deviceInfo(cl_device_id device, cl_device_info name, size_t room, void *value,
                  size_t *bytes) {
  const Reply reply{room, value, bytes};
  switch (name) {
  case CL_DEVICE_NAME: return reply.text("small GPU");
  case CL_DEVICE_TYPE: return reply.number<cl_device_type>(CL_DEVICE_TYPE_GPU);
  case CL_DEVICE_VERSION: return reply.text("OpenCL 1.2 limited");
  case CL_DEVICE_EXTENSIONS:
    return reply.text(isLimitedTo("no-double")
                          ? ""
                          : "cl_khr_fp64 cl_khr_int64_base_atomics cl_khr_int64_extended_atomics");
  case CL_DEVICE_SINGLE_FP_CONFIG:
    return reply.number<cl_device_fp_config>(CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN |
                                             (isLimitedTo("no-denormals") ? 0 : CL_FP_DENORM));
  case CL_DEVICE_ADDRESS_BITS: return reply.number<cl_uint>(isLimitedTo("32-bit") ? 32 : 64);
  case CL_DEVICE_MAX_WORK_GROUP_SIZE: return reply.number(kGroupItems);
  case CL_DEVICE_MAX_WORK_ITEM_SIZES:
    return reply.number(std::array{kGroupItems, kGroupItems, kGroupItems});
  case CL_DEVICE_LOCAL_MEM_SIZE: return reply.number(kLocalBytes);
  case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return reply.number(kBufferBytes);
  case CL_DEVICE_GLOBAL_MEM_SIZE: return reply.number(kMemoryBytes);
  case CL_DEVICE_SVM_CAPABILITIES:
  case CL_DEVICE_IL_VERSION: return CL_INVALID_VALUE;
  default: return driver.clGetDeviceInfo(device, name, room, value, bytes);
  }
}

cl_int kernelInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name,
                  size_t room, void *value, size_t *bytes) {
  if (name == CL_KERNEL_WORK_GROUP_SIZE) return Reply{room, value, bytes}.number(kGroupItems);
  return driver.clGetKernelWorkGroupInfo(kernel, device, name, room, value, bytes);
}

cl_mem createBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host,
                    cl_int *status) {
  if (bytes <= kBufferBytes) return driver.clCreateBuffer(context, flags, bytes, host, status);
  if (status) *status = CL_INVALID_BUFFER_SIZE;
  return nullptr;
}

/// The source sees no processor's macros, and its roots are as far off as OpenCL allows.
cl_program createProgram(cl_context context, cl_uint count, const char **texts,
                         const size_t *lengths, cl_int *status) {
  std::string source = R"(#undef __AVX512F__
#undef __AVX2__
#undef __AVX__
#undef __FMA__
#undef __x86_64__
#undef sqrt
#define sqrt(x) ({ __auto_type limited = (x); limited = _cl_sqrt(limited); \
  sizeof limited / vec_step(limited) == 4 ? limited * (1 - 0x1p-23f) : limited; })
)";
  if (isLimitedTo("no-double"))
    source += "#undef cl_khr_fp64\n#undef cl_khr_int64_base_atomics\n"
              "#pragma GCC poison double double2 double4 double8 double16\n";
  for (cl_uint index = 0; index < count; ++index)
    source.append(texts[index],
                  lengths && lengths[index] ? lengths[index] : std::strlen(texts[index]));
  const char *whole = source.c_str();
  return driver.clCreateProgramWithSource(context, 1, &whole, nullptr, status);
}

cl_int buildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                    const char *options, void (*notify)(cl_program, void *), void *data) {
  if (options && std::strstr(options, "correctly-rounded")) return CL_INVALID_BUILD_OPTIONS;
  return driver.clBuildProgram(program, count, devices, options, notify, data);
}

cl_int enqueueKernel(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t *offset,
                     const size_t *global, const size_t *local, cl_uint waitCount,
                     const cl_event *waits, cl_event *event) {
  size_t items = 1;
  for (cl_uint axis = 0; local && axis < axes; ++axis) items *= local[axis];
  if (items > kGroupItems) return CL_INVALID_WORK_GROUP_SIZE;
  cl_ulong localBytes = 0;
  driver.clGetKernelWorkGroupInfo(kernel, nullptr, CL_KERNEL_LOCAL_MEM_SIZE, sizeof localBytes,
                                  &localBytes, nullptr);
  if (localBytes > kLocalBytes) return CL_OUT_OF_RESOURCES;
  return driver.clEnqueueNDRangeKernel(queue, kernel, axes, offset, global, local, waitCount, waits,
                                       event);
}

/// An OpenCL 1.2 driver has nothing at these entries of its table.
template <class Result, class... Parameters> void forbid(Result (*&entry)(Parameters...)) {
  entry = [](Parameters...) -> Result {
    std::fputs("a function of OpenCL 2 was called on an OpenCL 1.2 device\n", stderr);
    std::abort();
  };
}

} // namespace

void addLimits(cl_icd_dispatch &table) {
  if (!isLimitedTo("gpu")) return;
  driver = table;
  table.clGetPlatformInfo = platformInfo;
  table.clGetDeviceInfo = deviceInfo;
  table.clGetKernelWorkGroupInfo = kernelInfo;
  table.clCreateBuffer = createBuffer;
  table.clCreateProgramWithSource = createProgram;
  table.clBuildProgram = buildProgram;
  table.clEnqueueNDRangeKernel = enqueueKernel;
  forbid(table.clSVMAlloc);
  forbid(table.clSetKernelArgSVMPointer);
  forbid(table.clSetKernelExecInfo);
  forbid(table.clCreateProgramWithIL);
  forbid(table.clCreateCommandQueueWithProperties);
}

} // namespace cuport::layer
