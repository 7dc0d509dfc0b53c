#include "runtime/opencl/SpreadThreads.h"

#include <condition_variable>
#include <mutex>
#include <sched.h>

namespace cuport::runtime {
namespace {

/// With more, a thread that wakes finds an idle core.
constexpr size_t kMostCores = 8;
constexpr std::chrono::milliseconds kPatience{50};

struct Meeting {
  std::vector<int> cores;
  std::mutex mutex;
  std::condition_variable changed;
  size_t present = 0;
  bool isCancelled = false;
};

/// Runs in a thread of the driver. Those that are here at once are different threads.
void CL_CALLBACK takeCore(void *argument) {
  Meeting &meeting = **static_cast<Meeting **>(argument);
  std::unique_lock lock(meeting.mutex);
  const int core = meeting.cores[meeting.present++];
  meeting.changed.notify_all();
  meeting.isCancelled |= !meeting.changed.wait_for(lock, kPatience, [&] {
    return meeting.isCancelled || meeting.present == meeting.cores.size();
  });
  if (meeting.isCancelled) return;
  cpu_set_t own{};
  CPU_SET(core, &own);
  sched_setaffinity(0, sizeof own, &own);
}

} // namespace

void spreadDriverThreads(const Context &context) {
  Meeting meeting;
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  for (int core = 0; core < CPU_SETSIZE; ++core)
    if (CPU_ISSET(core, &allowed)) meeting.cores.push_back(core);
  const size_t count = meeting.cores.size();
  if (count < 2 || count > kMostCores || count != context.info.computeUnits) return;

  std::vector<ClQueue> queues(count);
  for (ClQueue &queue : queues) queue = context.createQueue(/*isTimed=*/false);
  Meeting *argument = &meeting;
  std::vector<ClEvent> visits;
  // A driver that runs no host functions leaves its threads as they are.
  for (const ClQueue &queue : queues)
    if (cl_event visit = nullptr;
        clEnqueueNativeKernel(queue.get(), takeCore, &argument, sizeof(void *), 0, nullptr, nullptr,
                              0, nullptr, &visit) == CL_SUCCESS) {
      visits.emplace_back(visit);
      clFlush(queue.get());
    }
  for (const ClEvent &visit : visits) {
    cl_event handle = visit.get();
    CL_CALL(clWaitForEvents, 1, &handle);
  }
}

} // namespace cuport::runtime
