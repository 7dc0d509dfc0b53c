// The kinds of work that a stream runs and a graph stores.
#pragma once

#include "runtime/kernel/KernelLaunch.h"
#include "runtime/queue/Transfer.h"

namespace cuport::runtime {

class Event;
class Queue;
class Stream;

struct HostCall {
  std::function<void()> function;
  bool runsAfterFailure = false;
};

/// OpenCL commands that are not the runtime's own.
struct QueueWork {
  std::function<void(Queue &)> enqueue;
  bool waits = false;
};

struct EventRecord {
  std::shared_ptr<Event> event;
};

struct EventWait {
  std::shared_ptr<Event> event;
};

/// Each returns as soon as CUDA's asynchronous form would.
void execute(Stream &stream, KernelLaunch launch, bool isOfGraph = false);
void execute(Stream &stream, const Copy &copy);
void execute(Stream &stream, const Fill &fill);
void execute(Stream &stream, const HostCall &call);
void execute(Stream &stream, const QueueWork &work);
void execute(Stream &stream, const EventRecord &record);
void execute(Stream &stream, const EventWait &wait);

/// Never waits: even pageable memory is used only when the stream gets to the copy.
void executeInTurn(Stream &stream, const Copy &copy);

/// Each returns as soon as CUDA's synchronous form would.
void executeBlocking(Stream &stream, const Copy &copy);
void executeBlocking(Stream &stream, const Fill &fill);

} // namespace cuport::runtime
