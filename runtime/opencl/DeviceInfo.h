// What an OpenCL device is and can do, and how cuport will use it.
#pragma once

#include "runtime/opencl/OpenCl.h"

#include <array>
#include <vector>

namespace cuport::runtime {

/// Where device memory and its addresses come from.
enum class MemoryModel {
  Host,    ///< The device runs in this process and takes any address of it.
  Svm,     ///< Coarse-grained shared virtual memory.
  Buffers, ///< Plain buffers, whose addresses a kernel reports.
  Offsets, ///< Plain buffers under made-up addresses, which only the runtime understands.
};

/// What is known of a driver beyond what it reports. Nothing else asks who the vendor is.
struct Quirks {
  /// Takes inline PTX and NVIDIA's build options, and schedules threads as CUDA does.
  bool isNvidia = false;
  /// -cl-denorms-are-zero is no mere hint: it flushes floats, and on a CPU doubles too.
  bool flushesWhenAsked = false;
  /// Its sub-groups of 32 are right in divergent code.
  bool hasTrustedSubGroups = false;
  /// Runs kernels on threads of this process, though it may not report system SVM.
  bool runsInProcess = false;
  /// Divides and takes roots exactly, though it does not say so.
  bool dividesExactly = false;
  /// A buffer keeps its address, and is reachable from kernels that are not told of it.
  bool keepsBuffersResident = false;
  /// clSetKernelArgSVMPointer takes any address inside a plain buffer.
  bool takesBufferAddresses = false;
  /// The addresses of a large buffer are reserved in this process too, and unused there.
  bool reservesBufferAddresses = false;
  /// Kernels reach a mapped host buffer at its host address, coherently.
  bool reachesMappedMemory = false;
  /// Reports a smaller work-group limit for a kernel than it can run.
  bool understatesWorkGroupLimit = false;
  /// Widens a vector of bools to 255 for true, and lacks rotations; only optimised code asks for
  /// these.
  bool misrunsOptimizedCode = false;
  bool startsWithoutFlush = false;
  /// Its threads sleep between kernels, and are bound to no core.
  bool wakesThreadsForEachKernel = false;
  bool isThreadSafe = true;
  /// Has a cache of its own, and compiles a program again to give its binary.
  bool cachesProgramsItself = false;
  /// Parses Clang's whole `opencl-c.h` for each program; see Builtins.h.
  bool readsBuiltinHeader = false;
};

struct DeviceInfo {
  cl_device_id id = nullptr;
  cl_platform_id platform = nullptr;
  std::string name, platformName, version, driverVersion, extensions;
  bool isCpu = false;
  const char *obstacle = nullptr; ///< Why no CUDA program can run on it.
  Quirks quirks;
  unsigned nvidiaCapability = 0; ///< 90 for compute capability 9.0.

  MemoryModel memoryModel = MemoryModel::Buffers;
  bool hasFineGrainedSvm = false;
  bool hasExactDivideOption = false;
  bool keepsDenormals = true;
  bool takesSpirv = false;
  /// The image::Feature bits, but for StoredPointers, which only a context can find out.
  uint32_t features = 0;

  size_t computeUnits = 1; ///< After CUPORT_CORES.
  size_t megahertz = 0;
  size_t memoryBytes = 0;
  size_t largestBufferBytes = 0;
  size_t cacheBytes = 0;
  size_t localBytes = 0;       ///< `__local` memory of a work-group.
  size_t staticLocalBytes = 0; ///< The same, if none of it comes through an argument.
  size_t workGroupLimit = 0;
  /// What a compute unit is known to hold at once, if registers and local memory allow.
  size_t sureThreadsPerProcessor = 1024, sureBlocksPerProcessor = 16;
  std::array<size_t, 3> workItemLimits{};

  bool hasExtension(const std::string &extension) const;
  bool prefersBlockForm() const;
};

/// Every device of every platform, in the order that CUPORT_DEVICE counts them.
std::vector<DeviceInfo> findDevices();

/// Indices into `devices` of those that a program sees, in the order of their CUDA ordinals.
std::vector<size_t> selectDevices(const std::vector<DeviceInfo> &devices, const Settings &settings);

} // namespace cuport::runtime
