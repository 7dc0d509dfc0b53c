// Graphs: capture, nodes, and executable graphs.
#include "runtime/api/Handles.h"
#include "runtime/api/TransferCall.h"
#include "runtime/graph/GraphMemory.h"
#include "runtime/kernel/Registry.h"
#include "runtime/support/Arithmetic.h"

#include <algorithm>

using namespace cuport::runtime;

namespace {

auto &graphs() { return immortal<HandleTable<cudaGraph_t, Graph, cudaErrorInvalidValue>>(); }
auto &execs() { return immortal<HandleTable<cudaGraphExec_t, GraphExec, cudaErrorInvalidValue>>(); }

cudaGraph_t graphHandleOf(Capture &capture) {
  if (!capture.graphHandle) capture.graphHandle = graphs().add(capture.graph);
  return capture.graphHandle;
}

template <class Transfer> NodeWork validated(const Transfer &transfer) {
  validate(transfer);
  return transfer;
}

NodeWork workOf(const cudaKernelNodeParams *parameters) {
  if (deref(parameters).extra)
    failAndExplain(cudaErrorNotSupported,
                   "a kernel node takes its arguments from kernelParams only");
  return KernelLaunch(kernelOf(parameters->func), parameters->gridDim, parameters->blockDim,
                      parameters->sharedMemBytes, parameters->kernelParams);
}

NodeWork workOf(const cudaMemcpy3DParms *parameters) {
  return validated(copyOf(deref(parameters)));
}

NodeWork workOf(const cudaMemsetParams *parameters) {
  const cudaMemsetParams &fill = deref(parameters);
  return validated(Fill{{fill.dst, fill.pitch},
                        {saturatingMultiply(fill.width, fill.elementSize), fill.height},
                        fill.value,
                        fill.elementSize});
}

NodeWork workOf(const cudaHostNodeParams *parameters) {
  require(deref(parameters).fn, "the function is null");
  return HostCall{[call = *parameters] { call.fn(call.userData); }};
}

cudaError_t addNode(const char *name, cudaGraphNode_t *node, cudaGraph_t graph,
                    const cudaGraphNode_t *dependencies, size_t dependencyCount,
                    const std::function<NodeWork()> &describe) {
  return apiCall(name, [&] {
    require(node && (dependencies || dependencyCount == 0), "a pointer argument is null");
    std::vector<GraphNode *> before;
    for (cudaGraphNode_t each : std::span(dependencies, dependencyCount))
      before.push_back(&nodeOf(each));
    *node = handleOf(graphs().at(graph)->add(describe(), before));
  });
}

template <class Parameters>
cudaError_t setNode(const char *name, cudaGraphNode_t handle, const Parameters *parameters) {
  return apiCall(name, [&] {
    GraphNode &node = nodeOf(handle);
    NodeWork work = workOf(parameters);
    require(work.index() == node.work.index(), "the node is of another type");
    node.work = std::move(work);
  });
}

template <class Parameters>
cudaError_t setExecNode(const char *name, cudaGraphExec_t exec, cudaGraphNode_t node,
                        const Parameters *parameters) {
  return apiCall(name, [&] { execs().at(exec)->setWork(nodeOf(node), workOf(parameters)); });
}

/// Answers a question whose `count` comes in as the room in `out`, and goes out as the number
/// given.
void giveNodes(const std::vector<GraphNode *> &nodes, cudaGraphNode_t *out, size_t &count) {
  for (size_t index = 0; out && index < count; ++index)
    out[index] = index < nodes.size() ? handleOf(nodes[index]) : nullptr;
  count = out ? std::min(count, nodes.size()) : nodes.size();
}

cudaError_t listNodes(const char *name, cudaGraph_t handle, cudaGraphNode_t *out, size_t *count,
                      bool wantsOnlyRoots) {
  return apiCall(name, [&] {
    const std::shared_ptr<Graph> graph = graphs().at(handle);
    std::vector<GraphNode *> nodes;
    for (const auto &node : graph->nodes())
      if (!wantsOnlyRoots || node->dependencies.empty()) nodes.push_back(node.get());
    giveNodes(nodes, out, deref(count));
  });
}

} // namespace

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode /*mode*/) {
  return apiCall(__func__, [&] { beginCapture(streamOf(stream)); });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
  return apiCall(__func__, [&] {
    deref(graph) = nullptr;
    *graph = graphHandleOf(*endCapture(*streamOf(stream)));
  });
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t handle, cudaStreamCaptureStatus *status,
                                     unsigned long long *id, cudaGraph_t *graph,
                                     const cudaGraphNode_t **dependencies,
                                     const cudaGraphEdgeData **edgeData, size_t *dependencyCount) {
  return apiCall(__func__, [&] {
    const std::shared_ptr<Stream> stream = streamOf(handle);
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

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags) {
  return apiCall(__func__, [&] {
    require(graph && flags == 0, "a null pointer, or unknown flags");
    *graph = graphs().add(std::make_shared<Graph>());
  });
}

cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t graph) {
  return apiCall(__func__, [&] {
    deref(clone) = nullptr;
    *clone = graphs().add(graphs().at(graph)->clone(/*keepsIds=*/false));
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return apiCall(__func__, [&] { graphs().remove(graph); });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
  return listNodes(__func__, graph, nodes, count, /*wantsOnlyRoots=*/false);
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
  return listNodes(__func__, graph, nodes, count, /*wantsOnlyRoots=*/true);
}

cudaError_t cudaGraphGetEdges(cudaGraph_t handle, cudaGraphNode_t *from, cudaGraphNode_t *to,
                              cudaGraphEdgeData *edgeData, size_t *count) {
  return apiCall(__func__, [&] {
    const std::shared_ptr<Graph> graph = graphs().at(handle);
    std::vector<GraphNode *> starts, ends;
    for (const auto &node : graph->nodes())
      for (GraphNode *dependency : node->dependencies) {
        starts.push_back(dependency);
        ends.push_back(node.get());
      }
    size_t room = deref(count);
    if (edgeData) std::fill_n(edgeData, room, cudaGraphEdgeData{});
    giveNodes(starts, from, room);
    giveNodes(ends, to, *count);
  });
}

/// Edge data only lets a node start earlier, so a plain edge is always right.
cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to,
                                     const cudaGraphEdgeData * /*edgeData*/, size_t count) {
  return apiCall(__func__, [&] {
    require((from && to) || count == 0, "a pointer argument is null");
    for (size_t index = 0; index < count; ++index)
      graphs().at(graph)->addDependency(&nodeOf(from[index]), &nodeOf(to[index]));
  });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType *type) {
  return apiCall(__func__, [&] { deref(type) = nodeOf(node).type(); });
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                  const cudaGraphNode_t *dependencies, size_t count) {
  return addNode(__func__, node, graph, dependencies, count, [&] { return std::monostate(); });
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *dependencies, size_t count,
                                   const cudaKernelNodeParams *parameters) {
  return addNode(__func__, node, graph, dependencies, count, [&] { return workOf(parameters); });
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *dependencies, size_t count,
                                   const cudaMemcpy3DParms *parameters) {
  return addNode(__func__, node, graph, dependencies, count, [&] { return workOf(parameters); });
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *dependencies, size_t count,
                                   const cudaMemsetParams *parameters) {
  return addNode(__func__, node, graph, dependencies, count, [&] { return workOf(parameters); });
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                 const cudaGraphNode_t *dependencies, size_t count,
                                 const cudaHostNodeParams *parameters) {
  return addNode(__func__, node, graph, dependencies, count, [&] { return workOf(parameters); });
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t *node, cudaGraph_t graph,
                                     const cudaGraphNode_t *dependencies, size_t count, void *to,
                                     const void *from, size_t bytes, cudaMemcpyKind kind) {
  return addNode(__func__, node, graph, dependencies, count,
                 [&] { return validated(Copy{to, from, {bytes}, kind}); });
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                       const cudaGraphNode_t *dependencies, size_t count,
                                       cudaGraph_t child) {
  return addNode(__func__, node, graph, dependencies, count,
                 [&] { return ChildGraph{graphs().at(child)->clone(/*keepsIds=*/false)}; });
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                        const cudaGraphNode_t *dependencies, size_t count,
                                        cudaEvent_t event) {
  return addNode(__func__, node, graph, dependencies, count,
                 [&] { return EventRecord{eventOf(event)}; });
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                      const cudaGraphNode_t *dependencies, size_t count,
                                      cudaEvent_t event) {
  return addNode(__func__, node, graph, dependencies, count,
                 [&] { return EventWait{eventOf(event)}; });
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                     const cudaGraphNode_t *dependencies, size_t count,
                                     cudaMemAllocNodeParams *parameters) {
  return addNode(__func__, node, graph, dependencies, count, [&] {
    Device &device = deviceAt(deref(parameters).poolProps.location.id);
    const auto memory = GraphMemory::make(device.memory, parameters->bytesize);
    parameters->dptr = memory->storage->start();
    return MemoryAlloc{memory};
  });
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                    const cudaGraphNode_t *dependencies, size_t count,
                                    void *pointer) {
  return addNode(__func__, node, graph, dependencies, count, [&] {
    const auto memory = GraphMemory::at(pointer);
    require(memory != nullptr, "no allocation node has this address");
    return MemoryFree{memory};
  });
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t handle, cudaKernelNodeParams *parameters) {
  return apiCall(__func__, [&] {
    GraphNode &node = nodeOf(handle);
    auto *launch = std::get_if<KernelLaunch>(&node.work);
    require(launch, "the node is of another type");
    node.argumentAddresses.resize(launch->kernel->signature.parameters.size());
    for (size_t index = 0; index < node.argumentAddresses.size(); ++index)
      node.argumentAddresses[index] = launch->argument(index);
    deref(parameters) = {const_cast<void *>(launch->kernel->stub), launch->grid, launch->block,
                         static_cast<unsigned>(launch->sharedBytes), node.argumentAddresses.data()};
  });
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                         const cudaKernelNodeParams *parameters) {
  return setNode(__func__, node, parameters);
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node,
                                         const cudaMemcpy3DParms *parameters) {
  return setNode(__func__, node, parameters);
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams *parameters) {
  return setNode(__func__, node, parameters);
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams *parameters) {
  return setNode(__func__, node, parameters);
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph,
                                 unsigned long long flags) {
  if (flags & cudaGraphInstantiateFlagDeviceLaunch)
    return refuseCall("launching a graph from a kernel", "launch it from the host");
  return apiCall(__func__, [&] {
    deref(exec) = nullptr;
    *exec = execs().add(std::make_shared<GraphExec>(*graphs().at(graph)));
  });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *exec, cudaGraph_t graph,
                                          unsigned long long flags) {
  return cudaGraphInstantiate(exec, graph, flags);
}

cudaError_t cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t stream) {
  return apiCall(__func__, [&] {
    execs().at(exec);
    streamOf(stream);
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t handle) {
  return apiCall(__func__, [&] {
    const std::shared_ptr<Stream> stream = streamOf(handle);
    if (stream->capture)
      captureWork(*stream, ChildGraph{execs().at(exec)->snapshot()});
    else
      execs().at(exec)->launch(*stream);
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec) {
  return apiCall(__func__, [&] { execs().remove(exec); });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo *result) {
  return apiCall(__func__, [&] {
    deref(result) = {cudaGraphExecUpdateError};
    *result = execs().at(exec)->update(*graphs().at(graph));
    require(result->result == cudaGraphExecUpdateSuccess, "the graphs differ in shape",
            cudaErrorGraphExecUpdateFailure);
  });
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaKernelNodeParams *parameters) {
  return setExecNode(__func__, exec, node, parameters);
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms *parameters) {
  return setExecNode(__func__, exec, node, parameters);
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaMemsetParams *parameters) {
  return setExecNode(__func__, exec, node, parameters);
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                           const cudaHostNodeParams *parameters) {
  return setExecNode(__func__, exec, node, parameters);
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t exec, cudaGraphNode_t node, void *to,
                                               const void *from, size_t bytes,
                                               cudaMemcpyKind kind) {
  return apiCall(__func__, [&] {
    execs().at(exec)->setWork(nodeOf(node), validated(Copy{to, from, {bytes}, kind}));
  });
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *dependencies,
                                         cudaGraphEdgeData *edgeData, size_t *count) {
  return apiCall(__func__, [&] {
    if (edgeData) std::fill_n(edgeData, deref(count), cudaGraphEdgeData{});
    giveNodes(nodeOf(node).dependencies, dependencies, deref(count));
  });
}
