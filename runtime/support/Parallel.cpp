#include "runtime/support/Parallel.h"

#include "runtime/support/Immortal.h"
#include "runtime/support/Settings.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <sched.h>
#include <thread>
#include <utility>

namespace cuport::runtime {
namespace {

/// More threads than this no longer raise the speed of memory.
constexpr size_t kMostCopyThreads = 16;

class Helpers {
public:
  Helpers() {
    for (size_t index = 1; index < copyThreadCount(); ++index)
      std::thread([this] { serve(); }).detach();
  }

  /// False if another thread has the helpers.
  bool tryRun(size_t taskCount, const std::function<void(size_t)> &newTask) {
    std::unique_lock lock(mutex);
    if (task) return false;
    task = &newTask;
    count = unfinished = taskCount;
    next = 0;
    work(lock);
    finished.wait(lock, [&] { return unfinished == 0; });
    task = nullptr;
    if (failure) std::rethrow_exception(std::exchange(failure, nullptr));
    return true;
  }

private:
  void serve() {
    for (std::unique_lock lock(mutex);; work(lock))
      started.wait(lock, [&] { return next < count; });
  }

  void work(std::unique_lock<std::mutex> &lock) {
    while (next < count) {
      const size_t index = next++, total = count;
      std::exception_ptr thrown;
      lock.unlock();
      // Waking a thread takes microseconds, so those who wake share that work too.
      for (size_t child = 2 * index + 1; child < std::min(2 * index + 3, total); ++child)
        started.notify_one();
      try {
        (*task)(index);
      } catch (...) {
        thrown = std::current_exception();
      }
      lock.lock();
      if (thrown) failure = thrown;
      if (--unfinished == 0) finished.notify_one();
    }
  }

  std::mutex mutex;
  std::condition_variable started, finished;
  const std::function<void(size_t)> *task = nullptr;
  size_t count = 0, next = 0, unfinished = 0;
  std::exception_ptr failure;
};

} // namespace

size_t copyThreadCount() {
  static const size_t count = [] {
    cpu_set_t allowed;
    size_t cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    if (settings().cores) cores = std::min(cores, settings().cores);
    return std::min(cores, kMostCopyThreads);
  }();
  return count;
}

void runInParallel(size_t count, const std::function<void(size_t)> &task) {
  if (count > 1 && immortal<Helpers>().tryRun(count, task)) return;
  for (size_t index = 0; index < count; ++index) task(index);
}

} // namespace cuport::runtime
