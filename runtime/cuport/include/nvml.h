/* The part of NVML with which programs describe their device. It repeats cudaDeviceProp.
 * OpenCL has no sensors, so those answer as on a card that lacks them. */
#pragma once
#define __nvml_nvml_h__

#ifdef __cplusplus
extern "C" {
#endif

typedef struct nvmlDevice_st *nvmlDevice_t;

typedef enum nvmlReturn_enum {
  NVML_SUCCESS = 0,
  NVML_ERROR_INVALID_ARGUMENT = 2,
  NVML_ERROR_NOT_SUPPORTED = 3,
  NVML_ERROR_NOT_FOUND = 6,
  NVML_ERROR_INSUFFICIENT_SIZE = 7,
  NVML_ERROR_DRIVER_NOT_LOADED = 9
} nvmlReturn_t;

typedef enum nvmlClockType_enum {
  NVML_CLOCK_GRAPHICS = 0,
  NVML_CLOCK_SM = 1,
  NVML_CLOCK_MEM = 2
} nvmlClockType_t;

typedef enum { NVML_TEMPERATURE_GPU } nvmlTemperatureSensors_t;
typedef enum {
  NVML_TEMPERATURE_THRESHOLD_SHUTDOWN,
  NVML_TEMPERATURE_THRESHOLD_SLOWDOWN
} nvmlTemperatureThresholds_t;
typedef enum {
  NVML_TOTAL_POWER_SAMPLES,
  NVML_GPU_UTILIZATION_SAMPLES,
  NVML_MEMORY_UTILIZATION_SAMPLES
} nvmlSamplingType_t;
typedef enum { NVML_VALUE_TYPE_DOUBLE, NVML_VALUE_TYPE_UNSIGNED_INT } nvmlValueType_t;

typedef struct {
  unsigned int gpu, memory;
} nvmlUtilization_t;

typedef struct {
  unsigned long long timeStamp;
  union {
    double dVal;
    unsigned int uiVal;
    unsigned long long ullVal;
  } sampleValue;
} nvmlSample_t;

#define NVML_DEVICE_NAME_BUFFER_SIZE 64
#define NVML_DEVICE_NAME_V2_BUFFER_SIZE 96
#define nvmlClocksThrottleReasonSwPowerCap 0x4LL
#define nvmlClocksThrottleReasonSwThermalSlowdown 0x20LL
#define nvmlClocksThrottleReasonHwThermalSlowdown 0x40LL
#define nvmlClocksThrottleReasonHwPowerBrakeSlowdown 0x80LL
#define nvmlClocksThrottleReasonAll 0x1ffLL

#define nvmlInit_v2 nvmlInit
#define nvmlDeviceGetCount_v2 nvmlDeviceGetCount
#define nvmlDeviceGetHandleByIndex_v2 nvmlDeviceGetHandleByIndex
#define nvmlDeviceGetHandleByPciBusId_v2 nvmlDeviceGetHandleByPciBusId

#define CUPORT_NVML_SENSORS(SENSOR)                                                                \
  SENSOR(PowerUsage, unsigned int *)                                                               \
  SENSOR(PowerManagementLimit, unsigned int *)                                                     \
  SENSOR(TotalEnergyConsumption, unsigned long long *)                                             \
  SENSOR(FanSpeed, unsigned int *)                                                                 \
  SENSOR(Temperature, nvmlTemperatureSensors_t, unsigned int *)                                    \
  SENSOR(TemperatureThreshold, nvmlTemperatureThresholds_t, unsigned int *)                        \
  SENSOR(CurrentClocksThrottleReasons, unsigned long long *)                                       \
  SENSOR(UtilizationRates, nvmlUtilization_t *)                                                    \
  SENSOR(Samples, nvmlSamplingType_t, unsigned long long, nvmlValueType_t *, unsigned int *,       \
         nvmlSample_t *)
#define CUPORT_NVML_DECLARE(name, ...) nvmlReturn_t nvmlDeviceGet##name(nvmlDevice_t, __VA_ARGS__);
CUPORT_NVML_SENSORS(CUPORT_NVML_DECLARE)

nvmlReturn_t nvmlInit(void);
nvmlReturn_t nvmlShutdown(void);
const char *nvmlErrorString(nvmlReturn_t result);
nvmlReturn_t nvmlDeviceGetCount(unsigned int *count);
nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t device, char *name, unsigned int length);
nvmlReturn_t nvmlDeviceGetMaxClockInfo(nvmlDevice_t device, nvmlClockType_t clock,
                                       unsigned int *megahertz);
nvmlReturn_t nvmlDeviceGetHandleByIndex(unsigned int index, nvmlDevice_t *device);
nvmlReturn_t nvmlDeviceGetHandleByPciBusId(const char *busId, nvmlDevice_t *device);
nvmlReturn_t nvmlDeviceGetClockInfo(nvmlDevice_t device, nvmlClockType_t clock,
                                    unsigned int *megahertz);

#ifdef __cplusplus
}
#endif
