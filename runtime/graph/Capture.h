// Stream capture: work that is given to a capturing stream becomes nodes of a graph.
#pragma once

#include "runtime/graph/Graph.h"
#include "runtime/stream/Stream.h"

namespace cuport::runtime {

struct Capture {
  uint64_t id = 0;
  std::shared_ptr<Graph> graph = std::make_shared<Graph>();
  /// The program's handle for the graph, once it has asked for one.
  cudaGraph_t graphHandle = nullptr;
  /// The first is where the capture began; the others joined by waiting for an event.
  std::vector<std::shared_ptr<Stream>> streams;
  bool isInvalidated = false;
};

void beginCapture(const std::shared_ptr<Stream> &stream);
/// Ends the capture even if it throws.
std::shared_ptr<Capture> endCapture(Stream &stream);
void captureWork(Stream &stream, NodeWork work);
/// For calls that cannot be captured: throws, and spoils the capture, if the stream is in one.
void requireNoCapture(Stream &stream);

/// Runs the work, or captures it.
template <class Work> void submit(Stream &stream, Work work) {
  if (stream.capture)
    captureWork(stream, std::move(work));
  else
    execute(stream, std::move(work));
}

/// In a capture, events carry dependencies from stream to stream.
void recordEvent(Stream &stream, const std::shared_ptr<Event> &event);
void waitForEvent(const std::shared_ptr<Stream> &stream, const std::shared_ptr<Event> &event);

} // namespace cuport::runtime
