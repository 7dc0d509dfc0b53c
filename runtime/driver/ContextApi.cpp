// Errors, devices and contexts. Every context of a device is its primary one under another name.
#include "runtime/device/Properties.h"
#include "runtime/driver/DriverCall.h"
#include "runtime/support/HandleTable.h"
#include "runtime/support/Immortal.h"

#include <cstdio>

using namespace cuport::runtime;

namespace {

/// Each holds its device's ordinal.
auto &contexts() { return immortal<HandleTable<CUcontext, int, cudaErrorDeviceUninitialized>>(); }

CUcontext primaryContext(int ordinal) {
  struct Primaries : std::vector<CUcontext> {
    Primaries() {
      for (int each = 0; each < deviceCount(); ++each)
        push_back(contexts().add(std::make_shared<int>(each)));
    }
  };
  deviceAt(ordinal);
  return immortal<Primaries>()[ordinal];
}

/// An array, because a thread's vector would be destroyed before static destructors run.
constexpr size_t kDeepestStack = 64;
thread_local CUcontext stack[kDeepestStack];
thread_local size_t depth = 0;

void push(CUcontext context) {
  require(depth < kDeepestStack, "too many contexts are pushed");
  currentOrdinal() = *contexts().at(context);
  stack[depth++] = context;
}

CUcontext pop() {
  require(depth > 0, "no context is current", cudaErrorDeviceUninitialized);
  CUcontext popped = stack[--depth];
  if (depth > 0) currentOrdinal() = *contexts().at(stack[depth - 1]);
  return popped;
}

const char *nameOf(CUresult error) {
  switch (error) {
#define CUPORT_DRIVER_ERROR(name, value)                                                           \
  case name: return #name;
#include <cuport/driver/errors.def>
#undef CUPORT_DRIVER_ERROR
  }
  return nullptr;
}

CUresult giveText(const char **out, CUresult error, const char *text) {
  if (out) *out = nameOf(error) ? text : nullptr;
  return out && *out ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

} // namespace

int cuport::runtime::ordinalOf(CUcontext context) {
  int ordinal = -1;
  driverCall(__func__, [&] { ordinal = *contexts().at(context); });
  return ordinal;
}

CUresult cuGetErrorName(CUresult error, const char **name) {
  return giveText(name, error, nameOf(error));
}

CUresult cuGetErrorString(CUresult error, const char **text) {
  return giveText(text, error, errorText(static_cast<cudaError_t>(error)));
}

CUresult cuInit(unsigned flags) {
  return driverCall(__func__, [&] {
    require(flags == 0, "unknown flags");
    deviceCount();
  });
}

CUresult cuDriverGetVersion(int *version) {
  return viaRuntime([&] { return cudaDriverGetVersion(version); });
}

CUresult cuDeviceGetCount(int *count) {
  return viaRuntime([&] { return cudaGetDeviceCount(count); });
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  return driverCall(__func__, [&] {
    deviceInfoAt(ordinal);
    deref(device) = ordinal;
  });
}

CUresult cuDeviceGetName(char *name, int length, CUdevice device) {
  return driverCall(__func__, [&] {
    require(name && length > 0, "there is no room for the text");
    std::snprintf(name, length, "%s", deviceInfoAt(device).name.c_str());
  });
}

CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice device) {
  return driverCall(__func__,
                    [&] { deref(uuid) = propertiesOf(deviceInfoAt(device), device).uuid; });
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  return viaRuntime([&] {
    const cudaError_t code =
        cudaDeviceGetAttribute(value, static_cast<cudaDeviceAttr>(attribute), device);
    // The runtime API has no name for this one.
    if (!code && attribute == CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED) *value = 1;
    return code;
  });
}

CUresult cuDeviceComputeCapability(int *major, int *minor, CUdevice device) {
  return driverCall(__func__, [&] {
    deviceInfoAt(device);
    deref(major) = kCapabilityMajor;
    deref(minor) = kCapabilityMinor;
  });
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device) {
  return driverCall(__func__, [&] { deref(bytes) = deviceInfoAt(device).memoryBytes; });
}

CUresult cuDeviceCanAccessPeer(int *canAccess, CUdevice device, CUdevice peer) {
  return viaRuntime([&] { return cudaDeviceCanAccessPeer(canAccess, device, peer); });
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
  return driverCall(__func__, [&] { deref(context) = primaryContext(device); });
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  return driverCall(__func__, [&] { deviceAt(device).quiesce(); });
}

CUresult cuCtxCreate(CUcontext *context, CUctxCreateParams *parameters, unsigned /*flags*/,
                     CUdevice device) {
  return driverCall(__func__, [&] {
    if (parameters && (parameters->execAffinityParams || parameters->cigParams))
      failAndExplain(cudaErrorNotSupported, "a context always has the whole device");
    deref(context) = nullptr;
    push(*context = contexts().add(std::make_shared<int>(deviceAt(device).context.ordinal)));
  });
}

CUresult cuCtxDestroy(CUcontext context) {
  return driverCall(__func__, [&] {
    const int ordinal = *contexts().at(context);
    require(context != primaryContext(ordinal), "it is a primary context",
            cudaErrorDeviceUninitialized);
    deviceAt(ordinal).quiesce();
    if (depth > 0 && stack[depth - 1] == context) pop();
    contexts().remove(context);
  });
}

CUresult cuCtxPushCurrent(CUcontext context) {
  return driverCall(__func__, [&] { push(context); });
}

CUresult cuCtxPopCurrent(CUcontext *context) {
  return driverCall(__func__, [&] {
    CUcontext popped = pop();
    if (context) *context = popped;
  });
}

CUresult cuCtxSetCurrent(CUcontext context) {
  return driverCall(__func__, [&] {
    if (context) contexts().at(context);
    if (depth > 0) pop();
    if (context) push(context);
  });
}

CUresult cuCtxGetCurrent(CUcontext *context) {
  return driverCall(__func__, [&] {
    deref(context) = nullptr;
    // The runtime API makes a primary context current without pushing it.
    if (depth > 0 && *contexts().at(stack[depth - 1]) == currentOrdinal())
      *context = stack[depth - 1];
    else if (!startedDevices().empty())
      *context = primaryContext(currentOrdinal());
  });
}

CUresult cuCtxGetDevice(CUdevice *device) {
  return viaRuntime([&] { return cudaGetDevice(device); });
}

CUresult cuCtxSynchronize() { return viaRuntime(cudaDeviceSynchronize); }

CUresult cuCtxGetApiVersion(CUcontext context, unsigned *version) {
  return driverCall(__func__, [&] {
    if (context) contexts().at(context);
    // The release that last changed what a context is.
    deref(version) = 3020;
  });
}

/// Nothing can attach to a context, so its count of users is one.
CUresult cuCtxDetach(CUcontext context) { return cuCtxDestroy(context); }
