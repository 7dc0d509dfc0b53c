// The recorder for programs that nvcc built. NVIDIA's driver loads this library into any program
// started with CUDA_INJECTION64_PATH set, and CUPTI then calls it around each driver call.
#include "runtime/trace/Names.h"
#include "runtime/trace/Recorder.h"
#include "runtime/trace/cupti/CubinSymbols.h"

#include <cupti.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <set>

namespace cuport::trace {
namespace {

void check(CUresult result, const char *action) {
  if (result == CUDA_SUCCESS) return;
  const char *name = "an unknown error";
  cuGetErrorName(result, &name);
  throw Error(std::string(action) + " failed with " + name);
}

/// What the several launch calls have in common.
struct Request {
  CUfunction function = nullptr;
  Shape shape;
  CUstream stream = nullptr;
  void **arguments = nullptr;
  void **extra = nullptr;
};

template <typename Configuration> Request requestOf(CUfunction function, const Configuration &c) {
  return {function,
          {{c.gridDimX, c.gridDimY, c.gridDimZ},
           {c.blockDimX, c.blockDimY, c.blockDimZ},
           c.sharedMemBytes},
          c.hStream};
}

/// The per-thread-stream (`_ptsz`) form of each call has the same parameters as the plain one.
template <typename Parameters> const Parameters &parametersOf(const CUpti_CallbackData &call) {
  return *static_cast<const Parameters *>(call.functionParams);
}

std::optional<Request> requestOf(CUpti_CallbackId id, const CUpti_CallbackData &call) {
  Request request;
  switch (id) {
  case CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel:
  case CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel_ptsz: {
    const auto &parameters = parametersOf<cuLaunchKernel_params>(call);
    request = requestOf(parameters.f, parameters);
    request.arguments = parameters.kernelParams;
    request.extra = parameters.extra;
    break;
  }
  case CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx:
  case CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx_ptsz: {
    const auto &parameters = parametersOf<cuLaunchKernelEx_params>(call);
    if (!parameters.config) return std::nullopt;
    request = requestOf(parameters.f, *parameters.config);
    request.arguments = parameters.kernelParams;
    request.extra = parameters.extra;
    for (const CUlaunchAttribute &attribute :
         std::span(parameters.config->attrs, parameters.config->numAttrs))
      if (attribute.id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE)
        request.shape.isCooperative = attribute.value.cooperative != 0;
    break;
  }
  case CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel:
  case CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel_ptsz: {
    const auto &parameters = parametersOf<cuLaunchCooperativeKernel_params>(call);
    request = requestOf(parameters.f, parameters);
    request.arguments = parameters.kernelParams;
    request.shape.isCooperative = true;
    break;
  }
  default: return std::nullopt;
  }
  if (!request.stream && std::string_view(call.functionName).ends_with("_ptsz"))
    request.stream = CU_STREAM_PER_THREAD;
  return request;
}

Recorder &recorder() {
  static Recorder &instance = []() -> Recorder & {
    int version = 0;
    CUdevice device = 0;
    std::array<char, 256> name = {};
    cuDriverGetVersion(&version);
    cuCtxGetDevice(&device);
    cuDeviceGetName(name.data(), name.size() - 1, device);
    return Recorder::instance("CUDA " + std::to_string(version / 1000) + "." +
                                  std::to_string(version % 1000 / 10),
                              name.data(), /*seesGraphs=*/false);
  }();
  return instance;
}

class Session {
public:
  /// Held from a launch call's start to its end, so that no other thread launches in between.
  std::recursive_mutex mutex;

  void noteModule(const CUpti_ModuleResourceData &module) {
    const std::lock_guard lock(moduleMutex);
    for (std::string &name : variablesIn({module.pCubin, module.cubinSize}))
      variableNames.insert(std::move(name));
    ++moduleCount;
  }

  void forgetContext() {
    allocations.clear();
    modules.clear();
  }

  void trackMemory(CUpti_CallbackId id, const CUpti_CallbackData &call);
  void beforeLaunch(const Request &request, const char *symbolName);
  void afterLaunch(CUresult result);

private:
  struct Module {
    uint64_t moduleCount = 0; ///< Its value when the variables were looked up.
    std::vector<DeviceMemory::Allocation> variables;
  };

  const std::vector<DeviceMemory::Allocation> &variablesOf(CUfunction function);
  void readArguments(const Request &request, CUfunction function, const std::string &name);

  std::map<uint64_t, uint64_t> allocations;
  std::map<CUmodule, Module> modules;
  std::map<std::string, std::shared_ptr<const Kernel>> kernels;
  std::optional<Launch> launch;
  DeviceMemory memory;

  /// Modules may load on a thread of the driver's, while a launch waits for them.
  std::mutex moduleMutex;
  std::set<std::string> variableNames;
  uint64_t moduleCount = 1;
};

void Session::trackMemory(CUpti_CallbackId id, const CUpti_CallbackData &call) {
  const auto addDevice = [&](const auto &parameters) {
    if (parameters.bytesize != 0) allocations[*parameters.dptr] = parameters.bytesize;
  };
  const auto addHost = [&](const auto &parameters) {
    if (parameters.bytesize != 0)
      allocations[reinterpret_cast<uint64_t>(*parameters.pp)] = parameters.bytesize;
  };
  switch (id) {
  case CUPTI_DRIVER_TRACE_CBID_cuMemAlloc_v2:
    return addDevice(parametersOf<cuMemAlloc_v2_params>(call));
  case CUPTI_DRIVER_TRACE_CBID_cuMemAllocManaged:
    return addDevice(parametersOf<cuMemAllocManaged_params>(call));
  case CUPTI_DRIVER_TRACE_CBID_cuMemAllocAsync:
  case CUPTI_DRIVER_TRACE_CBID_cuMemAllocAsync_ptsz:
    return addDevice(parametersOf<cuMemAllocAsync_params>(call));
  case CUPTI_DRIVER_TRACE_CBID_cuMemAllocFromPoolAsync:
  case CUPTI_DRIVER_TRACE_CBID_cuMemAllocFromPoolAsync_ptsz:
    return addDevice(parametersOf<cuMemAllocFromPoolAsync_params>(call));
  case CUPTI_DRIVER_TRACE_CBID_cuMemHostAlloc:
    return addHost(parametersOf<cuMemHostAlloc_params>(call));
  case CUPTI_DRIVER_TRACE_CBID_cuMemAllocHost_v2:
    return addHost(parametersOf<cuMemAllocHost_v2_params>(call));
  case CUPTI_DRIVER_TRACE_CBID_cuMemAllocPitch_v2: {
    const auto &parameters = parametersOf<cuMemAllocPitch_v2_params>(call);
    allocations[*parameters.dptr] = *parameters.pPitch * parameters.Height;
    break;
  }
  case CUPTI_DRIVER_TRACE_CBID_cuMemHostRegister_v2: {
    const auto &parameters = parametersOf<cuMemHostRegister_v2_params>(call);
    allocations[reinterpret_cast<uint64_t>(parameters.p)] = parameters.bytesize;
    break;
  }
  case CUPTI_DRIVER_TRACE_CBID_cuMemFree_v2:
    allocations.erase(parametersOf<cuMemFree_v2_params>(call).dptr);
    break;
  case CUPTI_DRIVER_TRACE_CBID_cuMemFreeAsync:
  case CUPTI_DRIVER_TRACE_CBID_cuMemFreeAsync_ptsz:
    allocations.erase(parametersOf<cuMemFreeAsync_params>(call).dptr);
    break;
  case CUPTI_DRIVER_TRACE_CBID_cuMemFreeHost:
    allocations.erase(reinterpret_cast<uint64_t>(parametersOf<cuMemFreeHost_params>(call).p));
    break;
  case CUPTI_DRIVER_TRACE_CBID_cuMemHostUnregister:
    allocations.erase(reinterpret_cast<uint64_t>(parametersOf<cuMemHostUnregister_params>(call).p));
    break;
  case CUPTI_DRIVER_TRACE_CBID_cuMemMap:
    recorder().note("memory mapped with cuMemMap is not recorded");
    break;
  case CUPTI_DRIVER_TRACE_CBID_cuGraphLaunch:
  case CUPTI_DRIVER_TRACE_CBID_cuGraphLaunch_ptsz:
    recorder().note("kernels launched through CUDA graphs are not recorded");
    break;
  default: break;
  }
}

const std::vector<DeviceMemory::Allocation> &Session::variablesOf(CUfunction function) {
  CUmodule handle = nullptr;
  check(cuFuncGetModule(&handle, function), "finding a kernel's module");
  Module &module = modules[handle];
  std::set<std::string> names;
  {
    const std::lock_guard lock(moduleMutex);
    if (module.moduleCount == moduleCount) return module.variables;
    module = {moduleCount, {}};
    names = variableNames;
  }
  for (const std::string &name : names) {
    CUdeviceptr address = 0;
    size_t size = 0;
    if (cuModuleGetGlobal(&address, &size, handle, name.c_str()) == CUDA_SUCCESS)
      module.variables.push_back({address, size, name});
  }
  return module.variables;
}

void Session::readArguments(const Request &request, CUfunction function, const std::string &name) {
  const uint8_t *packed = nullptr;
  for (void **option = request.extra; option && *option != CU_LAUNCH_PARAM_END; option += 2)
    if (*option == CU_LAUNCH_PARAM_BUFFER_POINTER) packed = static_cast<const uint8_t *>(option[1]);
  Kernel kernel{name};
  size_t offset = 0;
  size_t size = 0;
  for (size_t i = 0; cuFuncGetParamInfo(function, i, &offset, &size) == CUDA_SUCCESS; ++i) {
    if (!request.arguments && !packed) throw Error("it has no arguments");
    const auto *bytes =
        request.arguments ? static_cast<const uint8_t *>(request.arguments[i]) : packed + offset;
    launch->arguments.emplace_back(bytes, bytes + size);
    kernel.parameters.push_back({.size = static_cast<uint32_t>(size)});
  }
  // Modules may each hold a kernel of this name.
  std::shared_ptr<const Kernel> &known = kernels[name];
  if (!known || !std::ranges::equal(known->parameters, kernel.parameters, {}, &Parameter::size,
                                    &Parameter::size))
    known = std::make_shared<Kernel>(std::move(kernel));
  launch->kernel = known;
}

void Session::beforeLaunch(const Request &request, const char *symbolName) {
  launch.reset();
  CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
  if (!symbolName || cuStreamIsCapturing(request.stream, &capture) != CUDA_SUCCESS ||
      capture != CU_STREAM_CAPTURE_STATUS_NONE)
    return;
  const std::string name = symbolName;
  const std::optional<uint64_t> number = recorder().count(name);
  if (!number) return;
  try {
    check(cuCtxSynchronize(), "earlier work");
    // The runtime passes a CUkernel where the call is declared to take a CUfunction.
    CUfunction function = nullptr;
    if (cuKernelGetFunction(&function, reinterpret_cast<CUkernel>(request.function)) !=
        CUDA_SUCCESS)
      function = request.function;
    check(cuFuncLoad(function), "loading the kernel");
    launch = Launch{.number = *number, .shape = request.shape};
    readArguments(request, function, name);
    memory.allocations = variablesOf(function);
    for (const auto &[address, size] : allocations) memory.allocations.push_back({address, size});
    memory.read = [](uint64_t address, std::span<uint8_t> target) {
      check(cuMemcpy(reinterpret_cast<CUdeviceptr>(target.data()), address, target.size()),
            "reading device memory");
    };
    recorder().recordInputs(*launch, memory);
  } catch (const Error &error) {
    launch.reset();
    recorder().note("a launch of " + sourceName(name) + " is not recorded: " + error.what());
  }
}

void Session::afterLaunch(CUresult result) {
  if (!launch) return;
  try {
    check(result, "it");
    check(cuCtxSynchronize(), "it");
    recorder().recordOutputs(*launch, memory);
  } catch (const Error &error) {
    recorder().note("a launch of " + sourceName(launch->kernel->name) +
                    " is not recorded: " + error.what());
  }
  launch.reset();
}

void onDriverCall(Session &session, CUpti_CallbackId id, const CUpti_CallbackData &call) {
  const std::optional<Request> request = requestOf(id, call);
  if (call.callbackSite == CUPTI_API_ENTER) {
    if (!request) return;
    session.mutex.lock();
    return session.beforeLaunch(*request, call.symbolName);
  }
  const CUresult result = *static_cast<const CUresult *>(call.functionReturnValue);
  if (request) {
    session.afterLaunch(result);
    session.mutex.unlock();
  } else if (result == CUDA_SUCCESS) {
    const std::lock_guard lock(session.mutex);
    session.trackMemory(id, call);
  }
}

void CUPTIAPI onCallback(void *state, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                         const void *data) {
  Session &session = *static_cast<Session *>(state);
  if (domain == CUPTI_CB_DOMAIN_DRIVER_API)
    return onDriverCall(session, id, *static_cast<const CUpti_CallbackData *>(data));
  if (id == CUPTI_CBID_RESOURCE_MODULE_LOADED) {
    const auto &resource = *static_cast<const CUpti_ResourceData *>(data);
    session.noteModule(*static_cast<const CUpti_ModuleResourceData *>(resource.resourceDescriptor));
  } else {
    const std::lock_guard lock(session.mutex);
    session.forgetContext();
  }
}

/// The recorder makes none of these calls itself, so it is never entered from within.
constexpr std::array kDriverCalls = {
    CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel,
    CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel_ptsz,
    CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx,
    CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx_ptsz,
    CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel,
    CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel_ptsz,
    CUPTI_DRIVER_TRACE_CBID_cuGraphLaunch,
    CUPTI_DRIVER_TRACE_CBID_cuGraphLaunch_ptsz,
    CUPTI_DRIVER_TRACE_CBID_cuMemAlloc_v2,
    CUPTI_DRIVER_TRACE_CBID_cuMemAllocManaged,
    CUPTI_DRIVER_TRACE_CBID_cuMemAllocPitch_v2,
    CUPTI_DRIVER_TRACE_CBID_cuMemAllocAsync,
    CUPTI_DRIVER_TRACE_CBID_cuMemAllocAsync_ptsz,
    CUPTI_DRIVER_TRACE_CBID_cuMemAllocFromPoolAsync,
    CUPTI_DRIVER_TRACE_CBID_cuMemAllocFromPoolAsync_ptsz,
    CUPTI_DRIVER_TRACE_CBID_cuMemHostAlloc,
    CUPTI_DRIVER_TRACE_CBID_cuMemAllocHost_v2,
    CUPTI_DRIVER_TRACE_CBID_cuMemHostRegister_v2,
    CUPTI_DRIVER_TRACE_CBID_cuMemHostUnregister,
    CUPTI_DRIVER_TRACE_CBID_cuMemFree_v2,
    CUPTI_DRIVER_TRACE_CBID_cuMemFreeAsync,
    CUPTI_DRIVER_TRACE_CBID_cuMemFreeAsync_ptsz,
    CUPTI_DRIVER_TRACE_CBID_cuMemFreeHost,
    CUPTI_DRIVER_TRACE_CBID_cuMemMap,
};

CUptiResult subscribe() {
  CUpti_SubscriberHandle subscriber = nullptr;
  // Never destroyed, as the driver calls back until the process is gone.
  CUptiResult result = cuptiSubscribe(&subscriber, onCallback, new Session);
  const auto enable = [&](CUpti_CallbackDomain domain, CUpti_CallbackId id) {
    if (result == CUPTI_SUCCESS) result = cuptiEnableCallback(1, subscriber, domain, id);
  };
  for (const CUpti_CallbackId id : kDriverCalls) enable(CUPTI_CB_DOMAIN_DRIVER_API, id);
  enable(CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_MODULE_LOADED);
  enable(CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING);
  return result;
}

} // namespace
} // namespace cuport::trace

extern "C" __attribute__((visibility("default"))) int InitializeInjection() {
  if (!cuport::trace::Recorder::isRequested()) return 1;
  static const CUptiResult result = cuport::trace::subscribe();
  if (result == CUPTI_SUCCESS) return 1;
  const char *reason = "an unknown error";
  cuptiGetResultString(result, &reason);
  std::fprintf(stderr, "cuport-diff: CUPTI cannot record this program: %s\n", reason);
  return 0;
}
