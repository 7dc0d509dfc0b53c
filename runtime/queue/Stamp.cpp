#include "runtime/queue/Stamp.h"

#include "runtime/queue/Queue.h"

namespace cuport::runtime {

Stamp::Stamp(Memory &memory, Queue &queue)
    : storage(memory.allocate(sizeof(uint64_t), AllocationKind::InternalPinned)),
      word(new(storage->start()) uint64_t(0)), issued(queue.counter()) {
  position = queue.position() + 1;
  queue.issue([&](cl_command_queue own) {
    CL_CALL(clRetainCommandQueue, own);
    handle.reset(own);
    queue.services.stamp(own, word);
  });
}

cl_event Stamp::follower() {
  std::call_once(hasFollower, [&] {
    cl_event made = nullptr;
    if (const cl_int status = clEnqueueMarkerWithWaitList(handle.get(), 0, nullptr, &made))
      failAfterFault(status);
    event.reset(made);
    isEventOwn = *issued == position;
    if (const cl_int status = clFlush(handle.get())) failAfterFault(status);
  });
  return event.get();
}

cl_event Stamp::ownEvent() {
  follower();
  return isEventOwn ? event.get() : nullptr;
}

} // namespace cuport::runtime
