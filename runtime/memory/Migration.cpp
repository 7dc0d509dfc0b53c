#include "runtime/memory/Migration.h"

#include "runtime/memory/Staging.h"
#include "runtime/support/Arithmetic.h"

#include <algorithm>
#include <future>

namespace cuport::runtime {
namespace {

using Range = Migration::Range;
using Runs = std::map<uintptr_t, uintptr_t>;

constexpr size_t kPageBytes = PageFaults::kPageBytes;
/// A fault fetches as much as lies on the host just before it, within these bounds.
constexpr size_t kLeastFetchBytes = 64 * kKibibyte, kMostFetchBytes = 32 * kMebibyte;
constexpr std::chrono::seconds kSuspiciousWait{10};

Range wholePages(Range range) {
  return {range.begin / kPageBytes * kPageBytes, roundUp(range.end, kPageBytes)};
}

Range overlap(Range left, Range right) {
  return {std::max(left.begin, right.begin), std::min(left.end, right.end)};
}

bool isEmpty(Range range) { return range.begin >= range.end; }

Range rangeOf(const PageFaults::Pages &pages) {
  return {pages.address, pages.address + pages.bytes};
}

Runs::iterator firstEndingAfter(Runs &runs, uintptr_t address) {
  const auto next = runs.upper_bound(address);
  return next != runs.begin() && std::prev(next)->second > address ? std::prev(next) : next;
}

/// The pages around `page` that are not on the host.
Range gapAround(Runs &runs, uintptr_t page, Range whole) {
  const auto next = runs.upper_bound(page);
  return {next == runs.begin() ? whole.begin : std::prev(next)->second,
          next == runs.end() ? whole.end : next->first};
}

void addRun(Runs &runs, Range range) {
  if (const auto after = runs.extract(range.end)) range.end = after.mapped();
  const auto before = firstEndingAfter(runs, range.begin - 1);
  runs[before != runs.end() && before->second == range.begin ? before->first : range.begin] =
      range.end;
}

/// What to fetch for a fault on a page that is not on the host.
Range guessNeed(Runs &runs, uintptr_t page, Range whole) {
  const uintptr_t begin = page / kLeastFetchBytes * kLeastFetchBytes;
  Range wanted{begin, begin + kLeastFetchBytes};
  if (const auto before = firstEndingAfter(runs, page - 1);
      before != runs.end() && before->second == page)
    wanted.end = page + std::clamp(page - before->first, kLeastFetchBytes, kMostFetchBytes);
  // The neighbours of a large array may well be in use on the device.
  if (const Allocation array = findAllocation(reinterpret_cast<void *>(page));
      array.bytes > kLeastFetchBytes)
    wanted = overlap(wanted, wholePages({array.start(), array.bytes}));
  return overlap(wanted, gapAround(runs, page, whole));
}

} // namespace

bool Migration::isPossible() {
  const ManagedChoice choice = settings().managed;
  if (choice == ManagedChoice::Host || !source.reservesAddresses() ||
      !context.info.quirks.isThreadSafe)
    return false;
  std::call_once(hasStarted, [&] {
    auto onFault = [this](uintptr_t page) { serve(page); };
    faults = PageFaults::start(/*coversSystemCalls=*/true, onFault);
    if (!faults && choice == ManagedChoice::Device)
      faults = PageFaults::start(/*coversSystemCalls=*/false, onFault);
    if (!faults) log("managed memory stays on the host, as this process may not use userfaultfd");
  });
  return faults != nullptr;
}

std::shared_ptr<Slab> Migration::makeSlab(size_t bytes) {
  std::shared_ptr<Slab> slab =
      isPossible() ? source.makeDeviceSlab(roundUp(bytes, kPageBytes)) : nullptr;
  auto pages = slab ? faults->cover(slab->address, slab->bytes) : nullptr;
  if (!pages) return nullptr;
  const std::lock_guard lock(mutex);
  homes.emplace(slab->address, Home{slab->buffer.get(), std::move(pages)});
  ++slabCount;
  slab->leaveHost = [this, address = slab->address] {
    const std::lock_guard lock(mutex);
    homes.erase(address);
    --slabCount;
  };
  return slab;
}

Migration::Home *Migration::homeOf(uintptr_t address) {
  const auto next = homes.upper_bound(address);
  if (next == homes.begin()) return nullptr;
  Home &home = std::prev(next)->second;
  return address < rangeOf(*home.pages).end ? &home : nullptr;
}

void Migration::moveToDevice(Range range) {
  range = wholePages(range);
  for (auto &[address, home] : homes) {
    for (auto run = firstEndingAfter(home.runs, range.begin);
         run != home.runs.end() && run->first < range.end;) {
      const Range old{run->first, run->second}, moved = overlap(old, range);
      // Hidden first, so that no write of another thread is lost.
      home.pages->hide(moved.begin, moved.end);
      staging.write(home.buffer, moved.begin - address, home.pages->aliasOf(moved.begin),
                    moved.end - moved.begin);
      run = home.runs.erase(run);
      if (old.begin < moved.begin) home.runs.emplace(old.begin, moved.begin);
      if (moved.end < old.end) home.runs.emplace(moved.end, old.end);
    }
  }
}

void Migration::noteUse(std::span<const Range> ranges, cl_command_queue queue,
                        const Ticket &ticket) {
  std::erase_if(uses, [](const Use &use) { return use.ticket.isKnownDone(); });
  auto use =
      std::ranges::find_if(uses, [&](const Use &old) { return old.ticket.isOfSameQueue(ticket); });
  if (use == uses.end()) {
    CL_CALL(clRetainCommandQueue, queue);
    use = uses.insert(use, {ClQueue(queue), ticket, ranges.front()});
  }
  use->ticket = ticket;
  for (const Range &range : ranges)
    use->range =
        wholePages({std::min(use->range.begin, range.begin), std::max(use->range.end, range.end)});
}

void Migration::waitForUses(Range range) {
  for (const Use &use : uses) {
    if (use.ticket.isKnownDone() || isEmpty(overlap(use.range, range))) continue;
    auto finished = std::async(std::launch::async, clFinish, use.queue.get());
    if (finished.wait_for(kSuspiciousWait) == std::future_status::timeout)
      sayOnce("the host is waiting for managed memory that a running kernel may use; if the kernel "
              "in turn waits for the host, set CUPORT_MANAGED=host");
    check(finished.get(), "clFinish");
    use.ticket.noteDone();
  }
}

void Migration::fetch(Home &home, Range range) {
  waitForUses(range);
  staging.read(home.buffer, range.begin - home.pages->address, home.pages->aliasOf(range.begin),
               range.end - range.begin);
  addRun(home.runs, range);
  home.pages->show(range.begin, range.end);
}

void Migration::moveToHost(Range range) {
  const std::lock_guard lock(mutex);
  Home *home = homeOf(range.begin);
  if (!home) return;
  range = overlap(wholePages(range), rangeOf(*home->pages));
  while (!isEmpty(range)) {
    const auto run = firstEndingAfter(home->runs, range.begin);
    if (run != home->runs.end() && run->first <= range.begin)
      range.begin = run->second;
    else
      fetch(*home, overlap(range, gapAround(home->runs, range.begin, range)));
  }
}

void Migration::serve(uintptr_t page) {
  const std::lock_guard lock(mutex);
  Home *home = homeOf(page);
  if (!home) return;
  // Two threads may have faulted at once, or Linux may have taken the page for a while.
  if (const auto run = firstEndingAfter(home->runs, page);
      run != home->runs.end() && run->first <= page)
    return home->pages->show(page, page + kPageBytes);
  try {
    fetch(*home, guessNeed(home->runs, page, rangeOf(*home->pages)));
  } catch (...) {
    // A load has no way to fail, and stale data must not pass for results.
    reportCurrentException("a use of managed memory");
    say("the host used managed memory that the device cannot give back");
    std::abort();
  }
}

} // namespace cuport::runtime
