// Streams and events.
#include "runtime/api/Call.h"
#include "runtime/api/Handles.h"
#include "runtime/graph/Capture.h"

using namespace cuport::runtime;

namespace {

std::shared_ptr<Stream> uncapturedStream(cudaStream_t handle) {
  std::shared_ptr<Stream> stream = streamOf(handle);
  requireNoCapture(*stream);
  return stream;
}

void submitExternal(Stream &stream, NodeWork work) {
  require(stream.capture != nullptr, "the flag is for captures", cudaErrorIllegalState);
  captureWork(stream, std::move(work));
}

/// Null if the event has never been recorded.
std::shared_ptr<Marker> markerOf(Event &event) {
  event.device.throwIfFailed();
  const Event::Point point = event.point();
  requireUncaptured(point);
  return point.marker;
}

} // namespace

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int /*priority*/) {
  return apiCall(__func__, [&] {
    require(stream && !(flags & ~cudaStreamNonBlocking), "a null pointer, or unknown flags");
    // OpenCL queues have one priority, and CUDA clamps to the range.
    *stream = streams().add(currentDevice().createStream(flags));
  });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, 0);
}

cudaError_t cudaStreamCreate(cudaStream_t *stream) {
  return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamDestroy(cudaStream_t handle) {
  return apiCall(__func__, [&] {
    const std::shared_ptr<Stream> stream = streams().remove(handle);
    stream->device.retireStream(stream);
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return apiCall(__func__, [&] { uncapturedStream(stream)->synchronize(); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return apiCall(__func__, [&] {
    return uncapturedStream(stream)->isDone() ? cudaSuccess : cudaErrorNotReady;
  });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags) {
  return apiCall(__func__, [&] { deref(flags) = streamOf(stream)->flags; });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority) {
  return apiCall(__func__, [&] {
    streamOf(stream);
    deref(priority) = 0;
  });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
  return apiCall(__func__, [&] {
    deviceCount();
    if (least) *least = 0;
    if (greatest) *greatest = 0;
  });
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int *device) {
  return apiCall(__func__, [&] { deref(device) = streamOf(stream)->device.context.ordinal; });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long *id) {
  return apiCall(__func__, [&] { deref(id) = streamOf(stream)->id; });
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaLaunchAttributeID attribute,
                                   const cudaLaunchAttributeValue *value) {
  return apiCall(__func__, [&] {
    streamOf(stream);
    // Each of these is a hint, and changes no result.
    require(value && (attribute == cudaLaunchAttributeAccessPolicyWindow ||
                      attribute == cudaLaunchAttributeSynchronizationPolicy ||
                      attribute == cudaLaunchAttributePriority),
            "no such attribute of a stream");
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t handle, cudaEvent_t event, unsigned flags) {
  return apiCall(__func__, [&] {
    require(!(flags & ~cudaEventWaitExternal), "unknown flags");
    if (flags & cudaEventWaitExternal)
      submitExternal(*streamOf(handle), EventWait{eventOf(event)});
    else
      waitForEvent(streamOf(handle), eventOf(event));
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t handle, cudaStreamCallback_t callback,
                                  void *userData, unsigned flags) {
  return apiCall(__func__, [&] {
    require(callback && flags == 0, "no function, or unknown flags");
    const std::shared_ptr<Stream> stream = uncapturedStream(handle);
    execute(*stream, HostCall{[=, &device = stream->device] {
                                callback(handle, device.failure(), userData);
                              },
                              /*runsAfterFailure=*/true});
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *userData) {
  return apiCall(__func__, [&] {
    require(function, "the function is null");
    submit(*streamOf(stream), HostCall{HostFunction{function, userData}});
  });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
  return apiCall(__func__, [&] {
    constexpr unsigned kFlags =
        cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess;
    require(event && !(flags & ~kFlags), "a null pointer, or unknown flags");
    require(!(flags & cudaEventInterprocess) || (flags & cudaEventDisableTiming),
            "an event for other processes cannot be timed");
    *event = events().add(std::make_shared<Event>(currentDevice(), flags));
  });
}

cudaError_t cudaEventCreate(cudaEvent_t *event) {
  return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return apiCall(__func__, [&] { events().remove(event)->device.throwIfFailed(); });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t eventHandle, cudaStream_t handle, unsigned flags) {
  return apiCall(__func__, [&] {
    require(!(flags & ~cudaEventRecordExternal), "unknown flags");
    const std::shared_ptr<Stream> stream = streamOf(handle);
    const std::shared_ptr<Event> event = eventOf(eventHandle);
    require(&event->device == &stream->device, "the event is another device's",
            cudaErrorInvalidResourceHandle);
    if (flags & cudaEventRecordExternal)
      submitExternal(*stream, EventRecord{event});
    else
      recordEvent(*stream, event);
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaEventQuery(cudaEvent_t handle) {
  return apiCall(__func__, [&] {
    const std::shared_ptr<Event> event = eventOf(handle);
    const std::shared_ptr<Marker> marker = markerOf(*event);
    if (marker && !event->device.watch([&] { return marker->isReached(); }))
      return cudaErrorNotReady;
    event->device.collectStatus();
    return cudaSuccess;
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t handle) {
  return apiCall(__func__, [&] {
    const std::shared_ptr<Event> event = eventOf(handle);
    if (const std::shared_ptr<Marker> marker = markerOf(*event))
      event->device.watch([&] { marker->wait(); });
    event->device.collectStatus();
  });
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return apiCall(__func__, [&] {
    const std::shared_ptr<Event> first = eventOf(start), last = eventOf(end);
    const std::shared_ptr<Marker> from = markerOf(*first), to = markerOf(*last);
    require(from && to && first->isTimed() && last->isTimed() && &first->device == &last->device,
            "both events must be timed, recorded and of one device",
            cudaErrorInvalidResourceHandle);
    if (!from->isReached() || !to->isReached()) return cudaErrorNotReady;
    const auto nanoseconds = static_cast<int64_t>(to->time() - from->time());
    deref(milliseconds) = static_cast<float>(static_cast<double>(nanoseconds) / 1e6);
    return cudaSuccess;
  });
}
