#include "runtime/kernel/WorkGroups.h"

#include "runtime/device/Properties.h"
#include "runtime/support/Arithmetic.h"
#include "runtime/support/Settings.h"

namespace cuport::runtime {
namespace {

/// One for each warp scheduler.
constexpr size_t kGroupsPerProcessor = 4;
/// Smaller work-groups cannot fill a processor.
constexpr size_t kSmallestFullGroup = 128;
constexpr size_t kNarrowestMergedRow = 16;
constexpr size_t kMostGroupsInY = 65535;
/// More than this leaves room for too few threads on a processor.
constexpr size_t kMostSharedBytesPerItem = 128;

/// Few large blocks leave processors idle.
void spread(WorkGroups &groups, size_t processors) {
  for (size_t axis : {2, 1, 0})
    while (groups.groupCount() < processors * kGroupsPerProcessor && groups.shape[axis] % 2 == 0 &&
           groups.groupItems() % (size_t{2} * kWarpSize) == 0 &&
           (axis == 0 || groups.count[axis] * 2 <= kMostGroupsInY)) {
      groups.shape[axis] /= 2;
      groups.count[axis] *= 2;
    }
}

/// Many small blocks leave lanes idle.
void join(WorkGroups &groups, size_t processors) {
  for (size_t axis : {0, 1})
    while (groups.groupCount() > processors * kProcessorBlocks && groups.count[axis] % 2 == 0 &&
           groups.groupItems() < kSmallestFullGroup) {
      groups.shape[axis] *= 2;
      groups.count[axis] /= 2;
    }
}

const char *unprofitable(const DeviceInfo &device, const image::Tuning &tuning,
                         const KernelLaunch &launch, const WorkGroups &groups) {
  if (device.isCpu) return "it is tuned for GPUs";
  const size_t items = saturatingMultiply(groups.groupCount(), groups.groupItems());
  if (items / device.computeUnits < tuning.minItemsPerProcessor) return "the grid is too small";
  if (tuning.maxItemsPerProcessor && items / device.computeUnits > tuning.maxItemsPerProcessor)
    return "the grid is too large";
  if (tuning.swapsAxes && launch.block.y < 4) return "the block has too few rows";
  if (tuning.mergedBlocks() == 1) return nullptr;
  // Such blocks share cache lines with their neighbours, and must reach them at the same time.
  // Small ones gain more from merging than that costs.
  if (tuning.blocksY == 1 && groups.shape[0] < kNarrowestMergedRow &&
      groups.groupItems() >= kSmallestFullGroup)
    return "the block's rows are too narrow";
  for (size_t axis : {0, 1}) {
    const size_t merged = axis ? tuning.blocksY : tuning.blocksX;
    const size_t blocks = (axis == 1) != tuning.swapsAxes ? launch.grid.y : launch.grid.x;
    if (blocks % merged * 4 > blocks) return "too many blocks would be left over";
  }
  if (tuning.staticSharedBytes + groups.dynamicSharedBytes >
      groups.groupItems() * kMostSharedBytesPerItem)
    return "it would take too much shared memory";
  return nullptr;
}

} // namespace

WorkGroups::WorkGroups(const DeviceInfo &device, const image::Tuning &tuning,
                       const KernelLaunch &launch)
    : count{launch.grid.x, launch.grid.y, launch.grid.z},
      shape{launch.block.x, launch.block.y, launch.block.z},
      dynamicSharedBytes(roundUp(launch.sharedBytes, image::kSharedCopyAlignment) *
                         tuning.mergedBlocks()) {
  if (tuning.swapsAxes) {
    std::swap(count[0], count[1]);
    std::swap(shape[0], shape[1]);
  }
  count[0] = count[0] / tuning.blocksX + count[0] % tuning.blocksX;
  count[1] = count[1] / tuning.blocksY + count[1] % tuning.blocksY;
  for (size_t axis = 0; axis < shape.size(); ++axis)
    if (tuning.ignoredAxes >> axis & 1) shape[axis] = 1;
  if (!tuning.allowsRegrouping) return;
  spread(*this, device.computeUnits);
  join(*this, device.computeUnits);
}

const char *unsuitedTuning(const DeviceInfo &device, const image::Variant &variant,
                           const KernelLaunch &launch) {
  const image::Tuning &tuning = variant.tuning;
  if (!tuning.isOptional) return nullptr;
  const WorkGroups groups(device, tuning, launch);
  if (launch.blockThreads() > tuning.maxBlockThreads) return "the block is too large";
  if (groups.count[1] > kMostGroupsInY) return "the grid is too wide";
  if (groups.groupItems() > device.workGroupLimit) return "the device's work-groups are too small";
  for (size_t axis = 0; axis < groups.shape.size(); ++axis)
    if (groups.shape[axis] > device.workItemLimits[axis])
      return "the device's work-groups are too small";
  if (tuning.staticSharedBytes + groups.dynamicSharedBytes + kReservedSharedBytes >
      device.localBytes)
    return "it needs more shared memory than the device has";
  const std::string &wanted = settings().variant;
  if (wanted.empty()) return unprofitable(device, tuning, launch, groups);
  return variant.label.find(wanted) == std::string::npos ? "CUPORT_VARIANT names another" : nullptr;
}

} // namespace cuport::runtime
