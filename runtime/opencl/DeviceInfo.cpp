#include "runtime/opencl/DeviceInfo.h"

#include "runtime/image/KernelImage.h"
#include "runtime/opencl/Quirks.h"
#include "runtime/support/KeptRandomState.h"

#include <algorithm>
#include <charconv>
#include <cstring>

namespace cuport::runtime {
namespace {

constexpr const char *kSeeList = "; cuport-info lists the devices";

MemoryModel chooseMemoryModel(const DeviceInfo &device, cl_device_svm_capabilities svm) {
  switch (settings().memory) {
  case MemoryChoice::Buffers: return MemoryModel::Buffers;
  case MemoryChoice::Offsets: return MemoryModel::Offsets;
  case MemoryChoice::Svm: break;
  case MemoryChoice::Auto:
    if (device.quirks.takesBufferAddresses) return MemoryModel::Buffers;
    if (device.isCpu && svm &&
        (device.quirks.runsInProcess || (svm & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM)))
      return MemoryModel::Host;
  }
  return svm ? MemoryModel::Svm : MemoryModel::Buffers;
}

uint32_t featuresOf(const DeviceInfo &device) {
  const Quirks &quirks = device.quirks;
  uint32_t features = 0;
  if (device.hasExtension("cl_khr_fp64")) features |= image::Fp64;
  if (device.hasExtension("cl_khr_int64_base_atomics") &&
      device.hasExtension("cl_khr_int64_extended_atomics"))
    features |= image::Int64Atomics;
  if (device.hasExactDivideOption || quirks.dividesExactly) features |= image::ExactDivide;
  if (quirks.isNvidia || quirks.hasTrustedSubGroups) features |= image::WarpOperations;
  if (quirks.isNvidia) features |= image::NvidiaScheduling;
  return features;
}

const char *obstacleOf(cl_device_id id) {
  auto ask = [&](cl_device_info name) { return queryValue<cl_uint>(clGetDeviceInfo, id, name); };
  if (!ask(CL_DEVICE_AVAILABLE)) return "it is not available";
  if (!ask(CL_DEVICE_COMPILER_AVAILABLE)) return "its driver has no compiler";
  if (ask(CL_DEVICE_ADDRESS_BITS) != 64) return "its pointers have 32 bits, and CUDA's have 64";
  return ask(CL_DEVICE_ENDIAN_LITTLE) ? nullptr : "it is big-endian";
}

DeviceInfo describe(cl_platform_id platform, cl_device_id id) {
  auto text = [&](cl_device_info name) { return queryText(clGetDeviceInfo, id, name); };
  auto wide = [&](cl_device_info name) { return queryValue<cl_ulong>(clGetDeviceInfo, id, name); };
  auto narrow = [&](cl_device_info name) { return queryValue<cl_uint>(clGetDeviceInfo, id, name); };
  DeviceInfo device;
  device.id = id;
  device.platform = platform;
  device.name = text(CL_DEVICE_NAME);
  device.platformName = queryText(clGetPlatformInfo, platform, CL_PLATFORM_NAME);
  device.version = text(CL_DEVICE_VERSION);
  device.driverVersion = text(CL_DRIVER_VERSION);
  device.extensions = text(CL_DEVICE_EXTENSIONS);
  // A simulator claims every type; it counts as a GPU.
  device.isCpu =
      (wide(CL_DEVICE_TYPE) & (CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU)) == CL_DEVICE_TYPE_CPU;
  device.computeUnits = std::max(narrow(CL_DEVICE_MAX_COMPUTE_UNITS), 1U);
  if (device.isCpu && settings().cores)
    device.computeUnits = std::min(device.computeUnits, settings().cores);
  device.megahertz = narrow(CL_DEVICE_MAX_CLOCK_FREQUENCY);
  device.memoryBytes = wide(CL_DEVICE_GLOBAL_MEM_SIZE);
  device.largestBufferBytes = wide(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  device.cacheBytes = wide(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
  device.localBytes = device.staticLocalBytes = wide(CL_DEVICE_LOCAL_MEM_SIZE);
  device.workGroupLimit = queryValue<size_t>(clGetDeviceInfo, id, CL_DEVICE_MAX_WORK_GROUP_SIZE);
  device.workItemLimits =
      queryValue<std::array<size_t, 3>>(clGetDeviceInfo, id, CL_DEVICE_MAX_WORK_ITEM_SIZES);
  device.hasExactDivideOption =
      wide(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
  device.keepsDenormals = wide(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_DENORM;
  device.obstacle = obstacleOf(id);
  device.takesSpirv =
      queryText(clGetDeviceInfo, id, CL_DEVICE_IL_VERSION).find("SPIR-V") != std::string::npos;
  applyQuirks(device);

  const cl_device_svm_capabilities svm =
      device.version.starts_with("OpenCL 1.") ? 0 : wide(CL_DEVICE_SVM_CAPABILITIES);
  device.memoryModel = chooseMemoryModel(device, svm);
  device.hasFineGrainedSvm = svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER;
  if (device.memoryModel == MemoryModel::Host) device.largestBufferBytes = device.memoryBytes;
  device.features = featuresOf(device);
  return device;
}

size_t requireUsable(const std::vector<DeviceInfo> &devices, size_t index) {
  const DeviceInfo &device = devices[index];
  if (device.obstacle)
    failAndExplain(cudaErrorNoDevice,
                   join("cannot use ", device.name, ": ", device.obstacle, kSeeList));
  if (!device.keepsDenormals)
    sayOnce(join(device.name, " has no float denormals, so results are those of -ftz=true"));
  return index;
}

/// The items between commas, without the spaces around them.
std::vector<std::string> splitList(const std::string &list) {
  std::vector<std::string> items;
  for (size_t start = 0; (start = list.find_first_not_of(" ,", start)) != std::string::npos;) {
    const size_t end = list.find(',', start);
    std::string item = list.substr(start, end - start);
    item.erase(item.find_last_not_of(' ') + 1);
    items.push_back(std::move(item));
    start = end;
  }
  return items;
}

std::optional<size_t> parseIndex(const std::string &text) {
  size_t index = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), index);
  return error == std::errc() && !*end ? std::optional(index) : std::nullopt;
}

size_t findNamed(const std::vector<DeviceInfo> &devices, const std::string &wanted) {
  const std::optional<size_t> number = parseIndex(wanted);
  if (number && *number < devices.size()) return *number;
  // A longer number may be part of a name, as in "4090".
  const bool mayBeName = !number || wanted.size() > 2;
  for (size_t index = 0; mayBeName && index < devices.size(); ++index) {
    const DeviceInfo &device = devices[index];
    const std::string names =
        join(device.name, "\n", device.platformName, "\n", device.isCpu ? "CPU" : "GPU");
    if (strcasestr(names.c_str(), wanted.c_str())) return index;
  }
  failAndExplain(cudaErrorNoDevice,
                 join("CUPORT_DEVICE names '", wanted, "', which is no OpenCL device", kSeeList));
}

/// As in CUDA, the list ends at the first item that is not a device.
std::vector<size_t> keepVisible(const std::vector<size_t> &gpus, const std::string &list) {
  std::vector<size_t> visible;
  for (const std::string &item : splitList(list)) {
    const std::optional<size_t> index = parseIndex(item);
    if (!index || *index >= gpus.size()) break;
    visible.push_back(gpus[*index]);
  }
  if (visible.empty())
    failAndExplain(cudaErrorNoDevice, join("CUDA_VISIBLE_DEVICES holds no GPU's index; change it, "
                                           "or set CUPORT_DEVICE",
                                           kSeeList));
  return visible;
}

} // namespace

bool DeviceInfo::hasExtension(const std::string &extension) const {
  return join(" ", extensions, " ").find(join(" ", extension, " ")) != std::string::npos;
}

bool DeviceInfo::prefersBlockForm() const {
  return settings().form == FormChoice::Auto ? isCpu : settings().form == FormChoice::Block;
}

std::vector<DeviceInfo> findDevices() {
  const KeptRandomState keptRandomState;
  cl_uint count = 0;
  if (clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
  std::vector<cl_platform_id> platforms(count);
  CL_CALL(clGetPlatformIDs, count, platforms.data(), nullptr);
  std::vector<DeviceInfo> devices;
  for (cl_platform_id platform : platforms) {
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS) continue;
    std::vector<cl_device_id> ids(count);
    CL_CALL(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, count, ids.data(), nullptr);
    for (cl_device_id id : ids) devices.push_back(describe(platform, id));
  }
  return devices;
}

std::vector<size_t> selectDevices(const std::vector<DeviceInfo> &devices,
                                  const Settings &settings) {
  if (!settings.problem.empty()) failAndExplain(cudaErrorInitializationError, settings.problem);
  if (devices.empty())
    failAndExplain(cudaErrorNoDevice,
                   "no OpenCL device was found; install your GPU's OpenCL driver, or PoCL to run "
                   "on the CPU (on Debian: apt install pocl-opencl-icd)");
  std::vector<size_t> chosen;
  for (const std::string &wanted : splitList(settings.device))
    chosen.push_back(requireUsable(devices, findNamed(devices, wanted)));
  if (!chosen.empty()) return chosen;

  // Programs expect their devices to be alike, so all come from one platform.
  for (size_t index = 0; index < devices.size(); ++index)
    if (!devices[index].isCpu && !devices[index].obstacle &&
        (chosen.empty() || devices[index].platform == devices[chosen[0]].platform))
      chosen.push_back(requireUsable(devices, index));
  if (chosen.empty()) {
    const auto usable = std::ranges::find(devices, nullptr, &DeviceInfo::obstacle);
    return {requireUsable(devices, usable == devices.end() ? 0 : usable - devices.begin())};
  }
  return settings.visibleGpus ? keepVisible(chosen, *settings.visibleGpus) : chosen;
}

} // namespace cuport::runtime
