// Stream capture.
#include "runtime/api/GraphCall.h"
#include "runtime/graph/Capture.h"

using namespace cuport::runtime;

namespace {

cudaGraph_t graphHandleOf(Capture &capture) {
  if (!capture.graphHandle) capture.graphHandle = graphs().add(capture.graph);
  return capture.graphHandle;
}

} // namespace

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return apiCall(__func__, [&] {
    require(mode <= cudaStreamCaptureModeRelaxed, "no such mode");
    beginCapture(streamOf(stream), std::make_shared<Graph>());
  });
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t handle, cudaGraph_t graphHandle,
                                          const cudaGraphNode_t *dependencies,
                                          const cudaGraphEdgeData * /*edgeData*/, size_t count,
                                          cudaStreamCaptureMode /*mode*/) {
  return apiCall(__func__, [&] {
    const std::shared_ptr<Stream> stream = streamOf(handle);
    const std::shared_ptr<Graph> graph = graphs().at(graphHandle);
    const std::vector<GraphNode *> nodes = nodesOf(*graph, dependencies, count);
    beginCapture(stream, graph);
    stream->capture->graphHandle = graphHandle;
    extendFrontier(*stream, nodes);
  });
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t handle, cudaGraphNode_t *dependencies,
                                                const cudaGraphEdgeData * /*edgeData*/,
                                                size_t count, unsigned flags) {
  return apiCall(__func__, [&] {
    const std::shared_ptr<Stream> stream = streamOf(handle);
    require(stream->capture != nullptr, "the stream is not capturing", cudaErrorIllegalState);
    require(flags <= cudaStreamSetCaptureDependencies, "unknown flags");
    const std::vector<GraphNode *> nodes = nodesOf(*stream->capture->graph, dependencies, count);
    if (flags == cudaStreamSetCaptureDependencies) stream->captureFrontier.clear();
    extendFrontier(*stream, nodes);
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
  return apiCall(__func__, [&] {
    if (graph) *graph = nullptr;
    const std::shared_ptr<Capture> capture = endCapture(*streamOf(stream));
    if (graph) *graph = graphHandleOf(*capture);
  });
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t handle, cudaStreamCaptureStatus *status,
                                     unsigned long long *id, cudaGraph_t *graph,
                                     const cudaGraphNode_t **dependencies,
                                     const cudaGraphEdgeData **edgeData, size_t *dependencyCount) {
  return apiCall(__func__, [&] {
    const std::shared_ptr<Stream> stream = streamOf(handle);
    requireNoImplicitCapture(*stream);
    Capture *capture = stream->capture.get();
    deref(status) = !capture                 ? cudaStreamCaptureStatusNone
                    : capture->isInvalidated ? cudaStreamCaptureStatusInvalidated
                                             : cudaStreamCaptureStatusActive;
    if (*status != cudaStreamCaptureStatusActive) return;
    if (id) *id = capture->id;
    if (graph) *graph = graphHandleOf(*capture);
    if (dependencies)
      *dependencies = reinterpret_cast<const cudaGraphNode_t *>(stream->captureFrontier.data());
    if (edgeData) *edgeData = nullptr;
    if (dependencyCount) *dependencyCount = stream->captureFrontier.size();
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus *status) {
  return cudaStreamGetCaptureInfo(stream, status);
}

/// Every capture here is as relaxed as CUDA's most relaxed.
cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode *mode) {
  thread_local cudaStreamCaptureMode current = cudaStreamCaptureModeGlobal;
  return apiCall(__func__, [&] { std::swap(current, deref(mode)); });
}
