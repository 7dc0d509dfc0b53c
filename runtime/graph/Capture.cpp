#include "runtime/graph/Capture.h"

#include "runtime/device/Device.h"
#include "runtime/device/Event.h"
#include "runtime/support/Immortal.h"

#include <algorithm>
#include <unordered_set>

namespace cuport::runtime {
namespace {

std::atomic<uint64_t> lastCaptureId = 0;
std::atomic<size_t> capturingStreams = 0;

/// Guards Stream::capture against threads that look at streams which are not theirs.
struct MembershipMutex : std::mutex {};

[[noreturn]] void spoil(Capture &capture, cudaError_t code, const char *cause) {
  capture.isInvalidated = true;
  fail(code, cause);
}

void setCapture(Stream &stream, const std::shared_ptr<Capture> &capture) {
  const std::lock_guard lock(immortal<MembershipMutex>());
  stream.capture = capture;
  stream.captureFrontier.clear();
  capture ? ++capturingStreams : --capturingStreams;
}

std::shared_ptr<Capture> findCapture(Device &device, bool onlyBlocking) {
  if (capturingStreams == 0) return nullptr;
  const std::lock_guard lock(immortal<MembershipMutex>());
  for (const std::shared_ptr<Stream> &stream : device.createdStreams())
    if (stream->capture && (stream->isBlocking() || !onlyBlocking)) return stream->capture;
  return nullptr;
}

void requireNoneCapturing(Device &device, bool onlyBlocking, cudaError_t code) {
  if (const std::shared_ptr<Capture> capture = findCapture(device, onlyBlocking))
    spoil(*capture, code, "the call would wait for a capturing stream");
}

void requireValid(const Capture &capture) {
  require(!capture.isInvalidated, "an earlier error spoilt the capture",
          cudaErrorStreamCaptureInvalidated);
}

/// Whether the origin has waited for all that the other streams did.
bool areAllJoined(const Capture &capture) {
  std::vector<GraphNode *> pending = capture.streams.front()->captureFrontier;
  std::unordered_set<const GraphNode *> joined(pending.begin(), pending.end());
  for (size_t next = 0; next < pending.size(); ++next)
    for (GraphNode *dependency : pending[next]->dependencies)
      if (joined.insert(dependency).second) pending.push_back(dependency);
  for (const std::shared_ptr<Stream> &stream : capture.streams)
    for (const GraphNode *node : stream->captureFrontier)
      if (!joined.contains(node)) return false;
  return true;
}

void requireCapturable(const Stream &stream) {
  require(&stream != stream.device.defaultStream.get(),
          "the legacy default stream cannot be captured", cudaErrorStreamCaptureUnsupported);
}

} // namespace

void beginCapture(const std::shared_ptr<Stream> &stream, std::shared_ptr<Graph> graph) {
  requireCapturable(*stream);
  require(!stream->capture, "the stream is capturing already", cudaErrorIllegalState);
  setCapture(*stream, std::make_shared<Capture>());
  stream->capture->id = ++lastCaptureId;
  stream->capture->graph = std::move(graph);
  stream->capture->streams = {stream};
}

void extendFrontier(Stream &stream, std::span<GraphNode *const> nodes) {
  std::vector<GraphNode *> &frontier = stream.captureFrontier;
  for (GraphNode *node : nodes)
    if (std::ranges::find(frontier, node) == frontier.end()) frontier.push_back(node);
}

std::shared_ptr<Capture> endCapture(Stream &stream) {
  const std::shared_ptr<Capture> capture = stream.capture;
  require(capture != nullptr, "the stream is not capturing", cudaErrorIllegalState);
  if (capture->streams.front().get() != &stream)
    spoil(*capture, cudaErrorStreamCaptureUnmatched, "the capture began in another stream");
  const bool isJoined = areAllJoined(*capture);
  for (const std::shared_ptr<Stream> &member : capture->streams) setCapture(*member, nullptr);
  capture->streams.clear();
  requireValid(*capture);
  require(isJoined, "a stream was not joined back", cudaErrorStreamCaptureUnjoined);
  return capture;
}

void captureWork(Stream &stream, NodeWork work) {
  requireValid(*stream.capture);
  // Checked now, so that the mistake is reported by the call that made it.
  if (const Copy *copy = std::get_if<Copy>(&work)) validate(*copy);
  if (const Fill *fill = std::get_if<Fill>(&work)) validate(*fill);
  stream.captureFrontier = {stream.capture->graph->add(std::move(work), stream.captureFrontier)};
}

void requireNoCapture(Stream &stream) {
  if (stream.capture)
    spoil(*stream.capture, cudaErrorStreamCaptureUnsupported, "the stream is capturing");
  if (&stream == stream.device.defaultStream.get())
    requireNoneCapturing(stream.device, /*onlyBlocking=*/true, cudaErrorStreamCaptureImplicit);
}

void requireNoCapture(Device &device) {
  requireNoneCapturing(device, /*onlyBlocking=*/false, cudaErrorStreamCaptureUnsupported);
}

void requireUncaptured(const Event::Point &point) {
  if (!point.capture) return;
  require(!point.capture->streams.empty(), "the event was recorded in a capture that has ended");
  spoil(*point.capture, cudaErrorCapturedEvent, "the event is part of a capture");
}

void requireNoImplicitCapture(Stream &stream) {
  require(&stream != stream.device.defaultStream.get() ||
              !findCapture(stream.device, /*onlyBlocking=*/true),
          "a blocking stream is capturing", cudaErrorStreamCaptureImplicit);
}

void recordEvent(Stream &stream, const std::shared_ptr<Event> &event) {
  if (!stream.capture) return submit(stream, EventRecord{event});
  requireValid(*stream.capture);
  event->setPoint({nullptr, stream.capture, stream.captureFrontier});
}

void waitForEvent(const std::shared_ptr<Stream> &stream, const std::shared_ptr<Event> &event) {
  const Event::Point point = event->point();
  if (!point.capture || point.capture->streams.empty()) {
    if (!stream->capture) {
      requireUncaptured(point);
      return submit(*stream, EventWait{event});
    }
    if (!point.marker) return;
    spoil(*stream->capture, cudaErrorStreamCaptureIsolation,
          "the event was recorded outside the capture");
  }
  if (!stream->capture) {
    requireNoCapture(*stream);
    requireCapturable(*stream);
    setCapture(*stream, point.capture);
    point.capture->streams.push_back(stream);
  }
  if (stream->capture != point.capture)
    spoil(*stream->capture, cudaErrorStreamCaptureMerge, "the event belongs to another capture");
  extendFrontier(*stream, point.captureFrontier);
}

} // namespace cuport::runtime
