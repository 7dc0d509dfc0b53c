#include "runtime/cublas/Tuning.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_ext.h>
#include <array>
#include <clblast.h>
#include <cstdlib>
#include <mutex>
#include <set>
#include <string>
#include <thread>

namespace cuport::blas {
namespace {

using clblast::Precision;

constexpr const char *kThreshold = "XGEMM_MIN_INDIRECT_SIZE";

/// How one side of the result is divided.
struct Side {
  size_t tile, threads, vector;
};

/// CLBlast's rank updates round their size up to one tile side and then to the other, so one must
/// be a multiple of the other.
struct Tiling {
  Side rows, columns;
  size_t depth, unrolling;
  bool usesLocalMemory;
  /// A product smaller than a cube of this side runs in one slower kernel, with no copies.
  size_t leastSide;
};

template <class Value> Value ask(cl_device_id device, cl_device_info name) {
  Value value{};
  clGetDeviceInfo(device, name, sizeof(Value), static_cast<void *>(&value), nullptr);
  return value;
}

cl_device_id deviceOf(cl_command_queue queue) {
  cl_device_id device = nullptr;
  clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), static_cast<void *>(&device),
                        nullptr);
  return device;
}

void apply(cl_device_id device, Precision precision, const Tiling &tiling) {
  const auto &[m, n, depth, unrolling, isLocal, leastSide] = tiling;
  clblast::OverrideParameters(device, "Xgemm", precision,
                              {{"GEMMK", 0},
                               {"KREG", 1},
                               {"KWG", depth},
                               {"KWI", unrolling},
                               {"MWG", m.tile},
                               {"MDIMA", m.threads},
                               {"MDIMC", m.threads},
                               {"VWM", m.vector},
                               {"NWG", n.tile},
                               {"NDIMB", n.threads},
                               {"NDIMC", n.threads},
                               {"VWN", n.vector},
                               {"SA", isLocal},
                               {"SB", isLocal},
                               {"STRM", isLocal},
                               {"STRN", isLocal}});
  clblast::OverrideParameters(device, "GemmRoutine", precision, {{kThreshold, leastSide}});
}

/// One work-item keeps three vectors of 32 bytes by four columns in registers, and there are no
/// barriers. Wider vectors were slower with AVX-512, and Intel's runtime prefers many work-items.
Tiling poclTiling(size_t elementBytes) {
  const size_t vector = 32 / elementBytes;
  return {{3 * vector, 1, vector}, {4, 1, 4}, 8, 1, false, 48};
}

std::string platformOf(cl_device_id device) {
  std::array<char, 256> name{};
  clGetPlatformInfo(ask<cl_platform_id>(device, CL_DEVICE_PLATFORM), CL_PLATFORM_NAME,
                    name.size() - 1, name.data(), nullptr);
  return name.data();
}

void tune(cl_device_id device) {
  const std::string platform = platformOf(device);
  if (platform == "Oclgrind") {
    // CLBlast would free its programs at exit, when Oclgrind has destroyed its state for that
    // thread.
    std::atexit([] { std::thread(clblast::ClearCache).join(); });
  } else if (platform == "Portable Computing Language" &&
             ask<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) {
    apply(device, Precision::kSingle, poclTiling(sizeof(float)));
    apply(device, Precision::kDouble, poclTiling(sizeof(double)));
  } else if (ask<cl_uint>(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) == 9) {
    apply(device, Precision::kSingle, {{128, 16, 4}, {64, 8, 4}, 16, 16, true, 800});
    apply(device, Precision::kDouble, {{128, 16, 2}, {64, 8, 2}, 16, 8, true, 700});
  }
}

} // namespace

void tuneClblast(cl_command_queue queue) {
  static std::mutex mutex;
  static auto *const tuned = new std::set<cl_device_id>;
  cl_device_id device = deviceOf(queue);
  const std::lock_guard lock(mutex);
  if (tuned->insert(device).second) tune(device);
}

size_t leastCopiedVolume(cl_command_queue queue, size_t realBytes, bool isComplex) {
  const Precision single = isComplex ? Precision::kComplexSingle : Precision::kSingle;
  const Precision wide = isComplex ? Precision::kComplexDouble : Precision::kDouble;
  std::unordered_map<std::string, size_t> parameters;
  clblast::RetrieveParameters(deviceOf(queue), "GemmRoutine",
                              realBytes == sizeof(float) ? single : wide, parameters);
  const size_t side = parameters[kThreshold];
  return side * side * side;
}

} // namespace cuport::blas
