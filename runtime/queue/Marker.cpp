#include "runtime/queue/Marker.h"

#include "runtime/support/Watch.h"

#include <thread>

namespace cuport::runtime {

void Marker::issue(Queue &queue, bool isTimed) {
  if (isTimed || !queue.isKnownIdle()) {
    if (isTimed && ServiceKernels::suit(queue.context))
      stamp = queue.stamp();
    else
      queue.issue([&](cl_command_queue handle) {
        cl_event made = nullptr;
        CL_CALL(clEnqueueMarkerWithWaitList, handle, 0, nullptr, &made);
        event.reset(made);
        // The specification asks for a flush before another queue waits for the event.
        CL_CALL(clFlush, handle);
      });
    context = &queue.context;
    ticket = queue.ticket();
  }
  abandon();
}

void Marker::abandon() {
  const std::lock_guard lock(mutex);
  isIssued = true;
  wasIssued.notify_all();
}

bool Marker::isReached() {
  if (!isIssued) return false;
  if (ticket.isKnownDone()) return true;
  cl_int state = CL_COMPLETE;
  // After a fault, NVIDIA's driver fails the call itself.
  if (!stamp || !stamp->nanoseconds())
    if (const cl_int status =
            clGetEventInfo(stamp ? stamp->follower() : event.get(),
                           CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, nullptr))
      failAfterFault(status);
  if (state < 0) failAfterFault(state);
  if (state == CL_COMPLETE) ticket.noteDone();
  return state == CL_COMPLETE;
}

void Marker::wait() {
  if (std::unique_lock lock(mutex); !isIssued)
    wasIssued.wait(lock, [&] { return isIssued.load(); });
  if (ticket.isKnownDone()) return;
  if (!stamp || !watchBriefly([&] { return stamp->nanoseconds() != 0; })) {
    cl_event handle = stamp ? stamp->ownEvent() : event.get();
    if (!handle)
      while (!isReached()) std::this_thread::yield();
    else if (const cl_int status = clWaitForEvents(1, &handle))
      failAfterFault(status);
  }
  ticket.noteDone();
}

cl_event Marker::eventIn(const Context &other) {
  if (!isIssued || context != &other) return nullptr;
  return stamp ? stamp->ownEvent() : event.get();
}

uint64_t Marker::time() const {
  if (stamp) return stamp->nanoseconds();
  // Work can be known to be done before the driver has finished its event.
  cl_event handle = event.get();
  CL_CALL(clWaitForEvents, 1, &handle);
  cl_ulong nanoseconds = 0;
  CL_CALL(clGetEventProfilingInfo, event.get(), CL_PROFILING_COMMAND_END, sizeof nanoseconds,
          &nanoseconds, nullptr);
  return nanoseconds;
}

} // namespace cuport::runtime
