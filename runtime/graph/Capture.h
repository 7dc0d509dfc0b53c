// Stream capture: work that is given to a capturing stream becomes nodes of a graph.
#pragma once

#include "runtime/device/Event.h"
#include "runtime/device/Stream.h"
#include "runtime/graph/Graph.h"

namespace cuport::runtime {

struct Capture {
  uint64_t id = 0;
  std::shared_ptr<Graph> graph;
  /// The program's handle for the graph, once it has asked for one.
  cudaGraph_t graphHandle = nullptr;
  /// The first is where the capture began; the others joined by waiting for an event.
  std::vector<std::shared_ptr<Stream>> streams;
  std::atomic<bool> isInvalidated = false;
};

void beginCapture(const std::shared_ptr<Stream> &stream, std::shared_ptr<Graph> graph);
/// Has the next node that the stream captures depend on these too.
void extendFrontier(Stream &stream, std::span<GraphNode *const> nodes);
/// Ends the capture even if it throws.
std::shared_ptr<Capture> endCapture(Stream &stream);
void captureWork(Stream &stream, NodeWork work);
/// For calls that cannot be captured: throws, and spoils the capture, if the stream is in one.
/// The default stream counts as in one if a stream that it waits for is.
void requireNoCapture(Stream &stream);
void requireNoCapture(Device &device);

/// For calls that ask after an event: throws, and spoils the capture, if it was recorded in one.
void requireUncaptured(const Event::Point &point);
/// Throws if a stream that the legacy default stream waits for is capturing, and spoils nothing.
void requireNoImplicitCapture(Stream &stream);

/// Runs the work, or captures it.
template <class Work> void submit(Stream &stream, Work work) {
  if (stream.capture) return captureWork(stream, std::move(work));
  requireNoCapture(stream);
  execute(stream, std::move(work));
}

/// In a capture, events carry dependencies from stream to stream.
void recordEvent(Stream &stream, const std::shared_ptr<Event> &event);
void waitForEvent(const std::shared_ptr<Stream> &stream, const std::shared_ptr<Event> &event);

} // namespace cuport::runtime
