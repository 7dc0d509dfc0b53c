#include "runtime/kernel/ChildLaunches.h"

#include "runtime/device/Device.h"
#include "runtime/image/LaunchAbi.h"
#include "runtime/kernel/PreparedLaunch.h"
#include "runtime/kernel/Registry.h"
#include "runtime/support/Arithmetic.h"
#include "runtime/support/Immortal.h"

#include <algorithm>
#include <cstring>

namespace cuport::runtime {
namespace {

using image::LaunchRecord;

/// All kernels of an image share one LaunchQueue, so they take turns.
struct ParentTurn : std::mutex {};

/// A GPU runs children while their parent goes on. Here all of them wait, and need more room.
size_t capacityFor(Device &device) {
  constexpr size_t kBytesPerLaunch = 8 * kKibibyte;
  return std::min(
      {std::max<size_t>(
           saturatingMultiply(device.limit(cudaLimitDevRuntimePendingLaunchCount), kBytesPerLaunch),
           16 * kMebibyte),
       1024 * kMebibyte, device.info.largestBufferBytes / 4});
}

class RecordReader {
public:
  explicit RecordReader(const Kernel &parent) : parent(parent) {}

  std::vector<ChildWork> read(std::span<uint64_t> words) {
    std::vector<ChildWork> children, tail;
    constexpr size_t kHeaderWords = sizeof(LaunchRecord) / sizeof(uint64_t);
    for (LaunchRecord record{}; !words.empty();
         words = words.subspan(record.bytes / sizeof(uint64_t))) {
      requireSound(words.size() >= kHeaderWords);
      std::memcpy(&record, words.data(), sizeof record);
      requireSound(record.bytes >= sizeof record && record.bytes <= words.size_bytes());
      (record.stream == image::kTailStream ? tail : children)
          .push_back(
              workOf(record, words.first(record.bytes / sizeof(uint64_t)).subspan(kHeaderWords)));
    }
    std::ranges::move(tail, std::back_inserter(children));
    return children;
  }

private:
  void requireSound(bool condition) const {
    if (!condition)
      failAndExplain(cudaErrorIllegalAddress, join(describe(parent.signature),
                                                   " has overwritten the record of its launches"));
  }

  ChildWork workOf(const LaunchRecord &record, std::span<uint64_t> arguments) {
    if (record.work == image::kCopyWork || record.work == image::kFillWork) {
      requireSound(arguments.size() == 3);
      const Region to(reinterpret_cast<void *>(arguments[0]));
      if (record.work == image::kFillWork)
        return Fill{to, {arguments[2]}, static_cast<uint32_t>(arguments[1])};
      return Copy{to, reinterpret_cast<void *>(arguments[1]), {arguments[2]}};
    }
    const std::shared_ptr<Kernel> &kernel = kernelFor(record.work);
    std::vector<void *> addresses;
    for (const image::Parameter &parameter : kernel->signature.parameters) {
      const size_t words = roundUp(parameter.size, image::kArgumentStep) / sizeof(uint64_t);
      requireSound(words <= arguments.size());
      addresses.push_back(arguments.data());
      arguments = arguments.subspan(words);
    }
    if (record.sharedBytes > kernel->maxDynamicSharedBytes)
      failAndExplain(cudaErrorLaunchFailure,
                     join(describe(parent.signature), " launches ", describe(kernel->signature),
                          " with more shared memory than it may have"));
    return KernelLaunch(kernel, {record.grid[0], record.grid[1], record.grid[2]},
                        {record.block[0], record.block[1], record.block[2]}, record.sharedBytes,
                        addresses.data());
  }

  const std::shared_ptr<Kernel> &kernelFor(uint64_t id) {
    std::shared_ptr<Kernel> &kernel = kernels[id];
    if (kernel) return kernel;
    const std::vector<image::Kernel> &all = parent.module->outline().kernels;
    const auto named = std::ranges::find(
        all, id, [](const image::Kernel &each) { return image::launchIdOf(each.name); });
    requireSound(named != all.end());
    return kernel = kernelNamed(*parent.module, named->name);
  }

  const Kernel &parent;
  std::map<uint64_t, std::shared_ptr<Kernel>> kernels;
};

void refusePointersInto(const Allocation &mirror, std::span<const uint64_t> words,
                        const Kernel &parent) {
  if (std::ranges::any_of(words,
                          [&](uint64_t word) { return word - mirror.address <= mirror.bytes; }))
    failAndExplain(cudaErrorNotSupported,
                   join(describe(parent.signature),
                        " passes a pointer to host or managed memory on to another kernel, which "
                        "this device cannot follow; use cudaMalloc"));
}

} // namespace

std::vector<ChildWork> collectChildren(Device &device, Queue &queue, const Kernel &parent,
                                       const Allocation &symbol,
                                       const std::function<std::vector<Allocation>()> &run) {
  queue.finish();
  const OwnedAllocation records(
      device.memory.allocate(capacityFor(device), AllocationKind::Internal));
  image::LaunchQueue state{records->address, static_cast<uint32_t>(records->bytes)};
  const std::lock_guard turn(immortal<ParentTurn>());
  copyNow(symbol.start(), &state, sizeof state);
  const std::vector<Allocation> mirrors = run();
  queue.finish();
  device.collectStatus();
  copyNow(&state, symbol.start(), sizeof state);
  if (state.hasOverflowed || state.used > records->bytes)
    failAndExplain(
        cudaErrorLaunchPendingCountExceeded,
        join("the launches of ", describe(parent.signature), " take more than ", records->bytes,
             " bytes; raise cudaLimitDevRuntimePendingLaunchCount with cudaDeviceSetLimit"));
  std::vector<uint64_t> words(state.used / sizeof(uint64_t));
  if (!words.empty()) copyNow(words.data(), records->start(), words.size() * sizeof(uint64_t));
  for (const Allocation &mirror : mirrors) refusePointersInto(mirror, words, parent);
  return RecordReader(parent).read(words);
}

void runChildren(Device &device, Queue &queue, std::vector<ChildWork> children) {
  // A stack, since a chain of tail launches may be of any length.
  std::ranges::reverse(children);
  while (!children.empty()) {
    ChildWork work = std::move(children.back());
    children.pop_back();
    if (const Copy *copy = std::get_if<Copy>(&work)) {
      if (!copy->extent.isEmpty()) CheckedCopy(*copy).run(queue);
    } else if (const Fill *fill = std::get_if<Fill>(&work)) {
      if (!fill->extent.isEmpty()) CheckedFill(*fill).run(queue);
    } else {
      std::vector<ChildWork> next =
          PreparedLaunch(device, std::get<KernelLaunch>(std::move(work))).runWithoutChildren(queue);
      std::move(next.rbegin(), next.rend(), std::back_inserter(children));
    }
  }
}

} // namespace cuport::runtime
