// NVML's device queries. A handle is the device's ordinal plus one.
#include "runtime/driver/DriverCall.h"

#include <cstdio>
#include <nvml.h>

using namespace cuport::runtime;

namespace {

int ordinalOf(nvmlDevice_t device) {
  return static_cast<int>(reinterpret_cast<uintptr_t>(device) - 1);
}

} // namespace

nvmlReturn_t nvmlInit() { return cuInit(0) ? NVML_ERROR_DRIVER_NOT_LOADED : NVML_SUCCESS; }
nvmlReturn_t nvmlShutdown() { return NVML_SUCCESS; }

const char *nvmlErrorString(nvmlReturn_t result) {
  switch (result) {
  case NVML_SUCCESS: return "no error";
  case NVML_ERROR_INVALID_ARGUMENT: return "invalid argument";
  case NVML_ERROR_NOT_SUPPORTED: return "OpenCL has no such sensor";
  case NVML_ERROR_INSUFFICIENT_SIZE: return "there is too little room";
  case NVML_ERROR_NOT_FOUND: return "no such device";
  case NVML_ERROR_DRIVER_NOT_LOADED: return "no OpenCL device";
  }
  return "unrecognized error code";
}

nvmlReturn_t nvmlDeviceGetHandleByIndex(unsigned index, nvmlDevice_t *device) {
  CUdevice ordinal = 0;
  if (!device || cuDeviceGet(&ordinal, static_cast<int>(index))) return NVML_ERROR_INVALID_ARGUMENT;
  *device = reinterpret_cast<nvmlDevice_t>(uintptr_t{index} + 1);
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetHandleByPciBusId(const char *busId, nvmlDevice_t *device) {
  unsigned bus = 0;
  if (!device || !busId || std::sscanf(busId, "%*x:%x:", &bus) != 1)
    return NVML_ERROR_INVALID_ARGUMENT;
  // A device's bus number is its ordinal.
  return nvmlDeviceGetHandleByIndex(bus, device) ? NVML_ERROR_NOT_FOUND : NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetClockInfo(nvmlDevice_t device, nvmlClockType_t clock,
                                    unsigned *megahertz) {
  int kilohertz = 0;
  const CUdevice_attribute attribute = clock == NVML_CLOCK_MEM
                                           ? CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE
                                           : CU_DEVICE_ATTRIBUTE_CLOCK_RATE;
  if (!megahertz || cuDeviceGetAttribute(&kilohertz, attribute, ordinalOf(device)))
    return NVML_ERROR_INVALID_ARGUMENT;
  *megahertz = kilohertz / 1000;
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetMaxClockInfo(nvmlDevice_t device, nvmlClockType_t clock,
                                       unsigned *megahertz) {
  return nvmlDeviceGetClockInfo(device, clock, megahertz);
}

nvmlReturn_t nvmlDeviceGetCount(unsigned *count) {
  return cuDeviceGetCount(reinterpret_cast<int *>(count)) ? NVML_ERROR_INVALID_ARGUMENT
                                                          : NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t device, char *name, unsigned length) {
  return cuDeviceGetName(name, static_cast<int>(length), ordinalOf(device))
             ? NVML_ERROR_INVALID_ARGUMENT
             : NVML_SUCCESS;
}

#define ABSENT(name, ...)                                                                          \
  nvmlReturn_t nvmlDeviceGet##name(nvmlDevice_t, __VA_ARGS__) { return NVML_ERROR_NOT_SUPPORTED; }
CUPORT_NVML_SENSORS(ABSENT)
