#include "runtime/observe/MemoryCheck.h"

#include "runtime/device/Device.h"
#include "runtime/image/CheckAbi.h"
#include "runtime/memory/Quarantine.h"
#include "runtime/queue/Transfer.h"

#include <algorithm>
#include <charconv>

namespace cuport::runtime {
namespace {

using image::CheckHeader;

/// An address further than this from an allocation is not taken to be meant for it.
constexpr uint64_t kNearby = Pool::kAlignment;

std::string hexadecimal(uint64_t value) {
  std::array<char, 16> digits = {};
  return "0x" +
         std::string(digits.data(), std::to_chars(digits.begin(), digits.end(), value, 16).ptr);
}

std::string indexText(uint64_t packed) {
  return join("(", packed & 0xFFFFFFFF, ",", packed >> 32 & 0xFFFF, ",", packed >> 48, ")");
}

std::string placeText(uint64_t offset, uint64_t size, const std::string &object) {
  if (static_cast<int64_t>(offset) < 0) return join(-offset, " bytes before the start of ", object);
  if (offset > size) return join(offset - size, " bytes past the end of ", object);
  return join(offset == size ? "just past the end of " : "partly past the end of ", object);
}

std::string allocationText(const Allocation &allocation) {
  const AllocationKind kind = allocation.kind;
  const char *name =
      kind == AllocationKind::Managed                                        ? "managed allocation"
      : kind == AllocationKind::Pinned || kind == AllocationKind::Registered ? "pinned allocation"
      : kind == AllocationKind::Symbol || kind == AllocationKind::ManagedSymbol ? "device variable"
                                                                                : "allocation";
  return join("the ", name, " of ", allocation.bytes, " bytes at ",
              hexadecimal(allocation.address));
}

const Allocation *near(const std::vector<Allocation> &allocations, uint64_t address,
                       uint64_t margin) {
  const auto found = std::ranges::find_if(allocations, [&](const Allocation &each) {
    return address + margin - each.address <= each.bytes + 2 * margin;
  });
  return found == allocations.end() ? nullptr : &*found;
}

std::string explainGlobal(const CheckHeader &fault, const std::vector<Allocation> &live) {
  const std::string address = "address " + hexadecimal(fault.address) + " ";
  const std::vector<Allocation> freed = quarantined();
  for (const auto &[pointer, margin] :
       {std::pair(fault.base, uint64_t{0}), {fault.address, 0}, {fault.address, kNearby}}) {
    if (const Allocation *meant = near(live, pointer, margin))
      return address + "is " +
             placeText(fault.address - meant->address, meant->bytes, allocationText(*meant));
    if (const Allocation *stale = near(freed, pointer, margin))
      return address + "belongs to " + allocationText(*stale) + ", which was freed";
  }
  return address + (fault.base == 0
                        ? "comes from a null pointer"
                        : "is in no allocation: it is a host pointer, or was never valid");
}

void report(const CheckHeader &fault, const image::Kernel &kernel, const image::Symbol &symbol,
            const std::vector<Allocation> &live) {
  const std::string texts(symbol.initialBytes.begin(), symbol.initialBytes.end());
  const auto textAt = [&](size_t offset) {
    return std::string(texts.c_str() + std::min(offset, texts.size()));
  };
  const std::string access = textAt(fault.site), variable = textAt(fault.site + access.size() + 1);
  say(join(access, " of ", fault.bytes, fault.bytes == 1 ? " byte" : " bytes",
           " is illegal\n  in kernel ", kernel.sourceName, ", thread ", indexText(fault.thread),
           " of block ", indexText(fault.block), "\n  ",
           variable.empty()
               ? explainGlobal(fault, live)
               : "it is " + placeText(fault.address, fault.base,
                                      join(variable, ", which has ", fault.base, " bytes"))));
}

} // namespace

void runChecked(Device &device, Queue &queue, const image::Kernel &kernel,
                const image::Symbol &symbol, const Allocation &table,
                const std::function<void()> &issue) {
  // All streams share the table.
  static std::mutex mutex;
  queue.finish();
  const std::lock_guard lock(mutex);
  if (!device.memory.hasRealAddresses())
    failAndExplain(cudaErrorNotSupported, "--check needs a device with lasting addresses");
  std::vector<Allocation> live = allAllocations();
  if (live.size() > image::kMaxCheckedAllocations)
    failAndExplain(cudaErrorNotSupported,
                   join("--check follows at most ", image::kMaxCheckedAllocations, " allocations"));
  std::ranges::sort(live, {}, &Allocation::address);
  std::vector<image::CheckedRange> ranges;
  for (const Allocation &allocation : live)
    ranges.push_back({allocation.address, allocation.bytes});
  CheckHeader header{.tableOffset = table.bytes - image::kMaxCheckedAllocations * sizeof ranges[0],
                     .allocationCount = ranges.size()};
  copyNow(table.start() + header.tableOffset, ranges.data(), ranges.size() * sizeof ranges[0]);
  copyNow(table.start(), &header, sizeof header);
  issue();
  queue.finish();
  copyNow(&header, table.start(), sizeof header);
  if (header.site == 0 || device.failure()) return;
  report(header, kernel, symbol, live);
  device.noteFailure(cudaErrorIllegalAddress);
}

} // namespace cuport::runtime
