#include "runtime/queue/Marker.h"

namespace cuport::runtime {

void Marker::issue(Queue &queue, bool isTimed) {
  if (isTimed || !queue.isKnownIdle()) {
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
  CL_CALL(clGetEventInfo, event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state,
          nullptr);
  if (state < 0) failAfterFault(state);
  if (state == CL_COMPLETE) ticket.noteDone();
  return state == CL_COMPLETE;
}

void Marker::wait() {
  if (std::unique_lock lock(mutex); !isIssued)
    wasIssued.wait(lock, [&] { return isIssued.load(); });
  if (ticket.isKnownDone()) return;
  cl_event handle = event.get();
  if (const cl_int status = clWaitForEvents(1, &handle)) failAfterFault(status);
  ticket.noteDone();
}

cl_event Marker::eventIn(const Context &other) {
  return isIssued && context == &other ? event.get() : nullptr;
}

uint64_t Marker::time() const {
  // Work can be known to be done before the driver has finished its event.
  cl_event handle = event.get();
  CL_CALL(clWaitForEvents, 1, &handle);
  cl_ulong nanoseconds = 0;
  CL_CALL(clGetEventProfilingInfo, event.get(), CL_PROFILING_COMMAND_END, sizeof nanoseconds,
          &nanoseconds, nullptr);
  return nanoseconds;
}

} // namespace cuport::runtime
