// Waiting for other threads. Going to sleep and waking take longer than many kernels do.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>

namespace cuport::runtime {

using Clock = std::chrono::steady_clock;

inline void relax() {
#ifdef __x86_64__
  __builtin_ia32_pause();
#endif
}

/// Whether `isMet` became true in time.
template <class Condition> bool spinFor(Clock::duration duration, Condition isMet) {
  if (isMet()) return true;
  for (const Clock::time_point end = Clock::now() + duration; Clock::now() < end; relax())
    if (isMet()) return true;
  return false;
}

/// How long a thread spins before it sleeps. Where spinning keeps failing, the waits are long or
/// the other thread needs this one's core, so it is tried ever more rarely.
class Patience {
public:
  template <class Condition> static bool spin(Condition isMet) {
    thread_local unsigned failures = 0;
    if (isMet()) return true;
    const bool isPatient = (failures & (failures - 1)) == 0 || failures % kRarestTry == 0;
    const bool hasSucceeded = spinFor(isPatient ? kLongSpin : kShortSpin, isMet);
    failures = hasSucceeded ? 0 : failures + 1;
    return hasSucceeded;
  }

private:
  static constexpr std::chrono::microseconds kLongSpin{200}, kShortSpin{2};
  static constexpr unsigned kRarestTry = 256;
};

/// Wakes threads that wait for a change of atomic variables. It costs nothing while none sleeps.
class Signal {
public:
  /// Call it after the change.
  void notify() {
    if (sleepers == 0) return;
    mutex.lock();
    mutex.unlock();
    changed.notify_all();
  }

  template <class Condition> void sleepUntil(Condition isMet) {
    std::unique_lock lock(mutex);
    ++sleepers;
    changed.wait(lock, isMet);
    --sleepers;
  }

  template <class Condition> void waitUntil(Condition isMet) {
    if (!Patience::spin(isMet)) sleepUntil(isMet);
  }

private:
  std::atomic<unsigned> sleepers = 0;
  std::mutex mutex;
  std::condition_variable changed;
};

/// For a mutex that is mostly held for less time than it takes to go to sleep.
inline std::unique_lock<std::mutex> lockSoon(std::mutex &mutex) {
  std::unique_lock lock(mutex, std::defer_lock);
  if (!spinFor(std::chrono::microseconds(2), [&] { return lock.try_lock(); })) lock.lock();
  return lock;
}

} // namespace cuport::runtime
