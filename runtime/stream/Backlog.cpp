#include "runtime/stream/Backlog.h"

#include "runtime/support/Arithmetic.h"

#include <pthread.h>

namespace cuport::runtime {
namespace {

/// The stream's thread gets this long to start an item, as it has the last one's data in its cache.
constexpr std::chrono::microseconds kRightOfWay{2};
constexpr size_t kKernelStackBytes = kMebibyte;

/// The program's own threads may have small stacks, or run on a fiber's.
bool hasStackForKernels() {
  thread_local const std::pair<uintptr_t, size_t> stack = [] {
    void *bottom = nullptr;
    size_t bytes = 0;
    if (pthread_attr_t attributes; pthread_getattr_np(pthread_self(), &attributes) == 0) {
      pthread_attr_getstack(&attributes, &bottom, &bytes);
      pthread_attr_destroy(&attributes);
    }
    return std::pair(reinterpret_cast<uintptr_t>(bottom), bytes);
  }();
  const size_t room = reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - stack.first;
  return room >= kKernelStackBytes && room <= stack.second;
}

} // namespace

void Backlog::add(Item item) {
  {
    const auto lock = lockSoon(mutex);
    if (!thread.joinable()) thread = std::thread(&Backlog::serve, this);
    items.push_back(std::move(item));
    ++added;
  }
  hasWork.notify();
}

void Backlog::close() {
  if (!thread.joinable()) return;
  waitFor(added);
  isClosing = true;
  hasWork.notify();
  thread.join();
}

bool Backlog::tryRunFirst(uint64_t count, bool isOwnThread) {
  if (!hasUnstartedItem()) return false;
  auto lock = lockSoon(mutex);
  if (!hasUnstartedItem() || done >= count || (items.front().needsOwnThread && !isOwnThread))
    return false;
  Item item = std::move(items.front());
  items.pop_front();
  ++started;
  lock.unlock();
  item.work();
  item.work = nullptr;
  ++done;
  hasProgressed.notify();
  if (!isOwnThread && hasUnstartedItem()) hasWork.notify();
  return true;
}

void Backlog::serve() {
  auto isNeeded = [&] { return hasUnstartedItem() || isClosing; };
  while (!isClosing) {
    if (tryRunFirst(UINT64_MAX, /*isOwnThread=*/true)) continue;
    if (Patience::spin([&] { return isNeeded() || board->hasOffer(); }))
      board->help(isNeeded);
    else
      hasWork.sleepUntil(isNeeded);
  }
}

void Backlog::waitFor(uint64_t count) {
  if (done >= count) return;
  const bool mayHelp = hasStackForKernels();
  for (bool isTakingOver = false;;) {
    const uint64_t before = done;
    if (before >= count) return;
    auto hasMoved = [&] { return done != before; };
    if (mayHelp && (isTakingOver || !spinFor(kRightOfWay, [&] { return started > before; })))
      isTakingOver = tryRunFirst(count, /*isOwnThread=*/false);
    if (!Patience::spin([&] { return hasMoved() || (mayHelp && board->hasOffer()); }))
      hasProgressed.sleepUntil(hasMoved);
    // Later work may wait for something that this thread has yet to do.
    else if (!hasMoved())
      board->help([&] { return done >= count; });
  }
}

} // namespace cuport::runtime
