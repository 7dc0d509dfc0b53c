// The work of a graph's nodes: adding it, asking for it and changing it.
#include "runtime/api/GraphCall.h"
#include "runtime/api/TransferCall.h"
#include "runtime/graph/GraphMemory.h"
#include "runtime/kernel/Registry.h"
#include "runtime/support/Arithmetic.h"

using namespace cuport::runtime;

namespace {

constexpr unsigned kMostCases = 1 << 16;

auto &conditions() {
  return immortal<HandleTable<uint64_t, std::weak_ptr<Condition>, cudaErrorInvalidValue>>();
}

std::shared_ptr<Event> nodeEventOf(cudaEvent_t event) {
  require(event, "the event is null");
  return eventOf(event);
}

template <class Transfer> NodeWork validated(const Transfer &transfer) {
  require(!transfer.extent.isEmpty(), "the node would do nothing");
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
  return HostCall{HostFunction{parameters->fn, parameters->userData}};
}

NodeWork workOf(cudaGraph_t child) {
  const std::shared_ptr<Graph> graph = graphs().at(child);
  require(conditionsOf(*graph).empty(), "a child graph cannot have conditions",
          cudaErrorNotSupported);
  return ChildGraph{graph->clone(/*keepsIds=*/false)};
}

NodeWork workOf(cudaMemAllocNodeParams *parameters) {
  Device &device = deviceAt(deref(parameters).poolProps.location.id);
  const auto memory = GraphMemory::make(device.memory, parameters->bytesize);
  parameters->dptr = memory->storage->start();
  return MemoryAlloc{memory};
}

NodeWork workOf(const cudaMemFreeNodeParams &parameters) {
  const auto memory = GraphMemory::at(parameters.dptr);
  require(memory != nullptr, "no allocation node has this address");
  return MemoryFree{memory};
}

/// For the types whose parameters can be set again.
NodeWork workOf(const cudaGraphNodeParams *parameters) {
  switch (deref(parameters).type) {
  case cudaGraphNodeTypeKernel: return workOf(&parameters->kernel);
  case cudaGraphNodeTypeMemcpy: return workOf(&parameters->memcpy.copyParams);
  case cudaGraphNodeTypeMemset: return workOf(&parameters->memset);
  case cudaGraphNodeTypeHost: return workOf(&parameters->host);
  case cudaGraphNodeTypeGraph:
    if (parameters->graph.ownership != cudaGraphChildGraphOwnershipClone)
      failAndExplain(cudaErrorNotSupported, "a child graph cannot be moved into its parent");
    return workOf(parameters->graph.graph);
  case cudaGraphNodeTypeEmpty: return std::monostate();
  case cudaGraphNodeTypeWaitEvent: return EventWait{nodeEventOf(parameters->eventWait.event)};
  case cudaGraphNodeTypeEventRecord: return EventRecord{nodeEventOf(parameters->eventRecord.event)};
  default: fail(cudaErrorInvalidValue, "the type of node does not suit the call");
  }
}

Conditional makeConditional(const cudaConditionalNodeParams &parameters) {
  const unsigned mostBodies = parameters.type == cudaGraphCondTypeIf       ? 2
                              : parameters.type == cudaGraphCondTypeWhile  ? 1
                              : parameters.type == cudaGraphCondTypeSwitch ? kMostCases
                                                                           : 0;
  require(parameters.size - 1 < mostBodies, "the number of bodies does not suit the type of node");
  Conditional node{conditions().at(parameters.handle)->lock(), parameters.type};
  require(node.condition != nullptr, "the condition's graph was destroyed");
  while (node.bodies.size() < parameters.size)
    node.bodyHandles.push_back(graphs().add(node.bodies.emplace_back(std::make_shared<Graph>())));
  return node;
}

template <class Work> Work &workIn(cudaGraphNode_t node) {
  auto *work = std::get_if<Work>(&nodeOf(node).work);
  require(work, "the node is of another type");
  return *work;
}

cudaPitchedPtr pitchedPointerOf(const Region &region, const Extent &extent) {
  const size_t pitch = region.pitch ? region.pitch : extent.width;
  return {region.start, pitch, extent.width,
          region.slicePitch && pitch ? region.slicePitch / pitch : extent.height};
}

cudaError_t addNode(const char *name, cudaGraphNode_t *node, cudaGraph_t graph,
                    const cudaGraphNode_t *dependencies, size_t dependencyCount,
                    const std::function<NodeWork()> &describe) {
  return apiCall(name, [&] {
    const std::shared_ptr<Graph> owner = graphs().at(graph);
    require(node, "a pointer argument is null");
    const std::vector<GraphNode *> before = nodesOf(*owner, dependencies, dependencyCount);
    *node = handleOf(owner->add(describe(), before));
  });
}

cudaError_t setNode(const char *name, cudaGraphNode_t handle,
                    const std::function<NodeWork()> &describe) {
  return apiCall(name, [&] {
    GraphNode &node = nodeOf(handle);
    NodeWork work = describe();
    require(work.index() == node.work.index(), "the node is of another type");
    node.work = std::move(work);
  });
}

cudaError_t setExecNode(const char *name, cudaGraphExec_t exec, cudaGraphNode_t node,
                        const std::function<NodeWork()> &describe) {
  return apiCall(name, [&] { execs().at(exec)->setWork(nodeOf(node), describe()); });
}

} // namespace

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle *handle, cudaGraph_t graph,
                                             unsigned defaultValue, unsigned flags) {
  return apiCall(__func__, [&] {
    require(handle && flags <= cudaGraphCondAssignDefault, "a null pointer, or unknown flags");
    const std::shared_ptr<Graph> owner = graphs().at(graph);
    const std::shared_ptr<Condition> condition = owner->conditions.emplace_back(
        makeCondition(currentDevice().memory, flags ? std::optional(defaultValue) : std::nullopt));
    conditions().removeIf([](const std::weak_ptr<Condition> &old) { return old.expired(); });
    *handle = condition->value->address;
    conditions().insert(*handle, std::make_shared<std::weak_ptr<Condition>>(condition));
  });
}

cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph,
                             const cudaGraphNode_t *dependencies,
                             const cudaGraphEdgeData * /*edgeData*/, size_t count,
                             cudaGraphNodeParams *parameters) {
  const cudaError_t code = addNode(__func__, node, graph, dependencies, count, [&]() -> NodeWork {
    switch (deref(parameters).type) {
    case cudaGraphNodeTypeMemAlloc: return workOf(&parameters->alloc);
    case cudaGraphNodeTypeMemFree: return workOf(parameters->free);
    case cudaGraphNodeTypeConditional: return makeConditional(parameters->conditional);
    default: return workOf(parameters);
    }
  });
  if (code == cudaSuccess && parameters->type == cudaGraphNodeTypeConditional)
    parameters->conditional.phGraph_out = workIn<Conditional>(*node).bodyHandles.data();
  return code;
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                           const cudaGraphNode_t *dependencies, size_t count,
                                           const void *symbol, const void *from, size_t bytes,
                                           size_t offset, cudaMemcpyKind kind) {
  return addNode(__func__, node, graph, dependencies, count,
                 [&] { return validated(copyToVariable(symbol, from, bytes, offset, kind)); });
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                             const cudaGraphNode_t *dependencies, size_t count,
                                             void *to, const void *symbol, size_t bytes,
                                             size_t offset, cudaMemcpyKind kind) {
  return addNode(__func__, node, graph, dependencies, count,
                 [&] { return validated(copyFromVariable(to, symbol, bytes, offset, kind)); });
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
  return addNode(__func__, node, graph, dependencies, count, [&] { return workOf(child); });
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                        const cudaGraphNode_t *dependencies, size_t count,
                                        cudaEvent_t event) {
  return addNode(__func__, node, graph, dependencies, count,
                 [&] { return EventRecord{nodeEventOf(event)}; });
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                      const cudaGraphNode_t *dependencies, size_t count,
                                      cudaEvent_t event) {
  return addNode(__func__, node, graph, dependencies, count,
                 [&] { return EventWait{nodeEventOf(event)}; });
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                     const cudaGraphNode_t *dependencies, size_t count,
                                     cudaMemAllocNodeParams *parameters) {
  return addNode(__func__, node, graph, dependencies, count, [&] { return workOf(parameters); });
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                    const cudaGraphNode_t *dependencies, size_t count,
                                    void *pointer) {
  return addNode(__func__, node, graph, dependencies, count,
                 [&] { return workOf(cudaMemFreeNodeParams{pointer}); });
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t handle, cudaKernelNodeParams *parameters) {
  return apiCall(__func__, [&] {
    GraphNode &node = nodeOf(handle);
    KernelLaunch *launch = &workIn<KernelLaunch>(handle);
    node.argumentAddresses.resize(launch->kernel->signature.parameters.size());
    for (size_t index = 0; index < node.argumentAddresses.size(); ++index)
      node.argumentAddresses[index] = launch->argument(index);
    deref(parameters) = {const_cast<void *>(launch->kernel->stub), launch->grid, launch->block,
                         static_cast<unsigned>(launch->sharedBytes), node.argumentAddresses.data()};
  });
}

/// A copy that involves an array is described by the array's memory.
cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms *parameters) {
  return apiCall(__func__, [&] {
    const Copy &copy = workIn<Copy>(node);
    const Extent &extent = copy.extent;
    deref(parameters) = {.srcPtr = pitchedPointerOf(copy.from, extent),
                         .dstPtr = pitchedPointerOf(copy.to, extent),
                         .extent = {extent.width, extent.height, extent.depth},
                         .kind = copy.kind};
  });
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams *parameters) {
  return apiCall(__func__, [&] {
    const Fill &fill = workIn<Fill>(node);
    if (fill.extent.depth > 1)
      failAndExplain(cudaErrorNotSupported, "cudaMemsetParams cannot describe a fill of a volume");
    deref(parameters) = {fill.to.start,
                         fill.to.pitch,
                         fill.value,
                         fill.valueBytes,
                         fill.extent.width / fill.valueBytes,
                         fill.extent.height};
  });
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams *parameters) {
  return apiCall(__func__, [&] {
    const HostFunction &call = deref(workIn<HostCall>(node).function.target<HostFunction>());
    deref(parameters) = {call.function, call.userData};
  });
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node,
                                           cudaMemAllocNodeParams *parameters) {
  return apiCall(__func__, [&] {
    const Allocation &storage = *workIn<MemoryAlloc>(node).memory->storage;
    deref(parameters) = {
        .poolProps = {.allocType = cudaMemAllocationTypePinned,
                      .location = {cudaMemLocationTypeDevice, storage.owner->context.ordinal}},
        .bytesize = storage.bytes,
        .dptr = storage.start()};
  });
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void *pointer) {
  return apiCall(__func__, [&] {
    deref(static_cast<void **>(pointer)) = workIn<MemoryFree>(node).memory->storage->start();
  });
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID attribute,
                                            const cudaLaunchAttributeValue *value) {
  return apiCall(__func__, [&] {
    workIn<KernelLaunch>(node);
    checkLaunchAttribute({.id = attribute, .val = deref(value)});
  });
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams *parameters) {
  return setNode(__func__, node, [&] { return workOf(parameters); });
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void *to, const void *from,
                                           size_t bytes, cudaMemcpyKind kind) {
  return setNode(__func__, node, [&] { return validated(Copy{to, from, {bytes}, kind}); });
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                         const cudaKernelNodeParams *parameters) {
  return setNode(__func__, node, [&] { return workOf(parameters); });
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node,
                                         const cudaMemcpy3DParms *parameters) {
  return setNode(__func__, node, [&] { return workOf(parameters); });
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams *parameters) {
  return setNode(__func__, node, [&] { return workOf(parameters); });
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams *parameters) {
  return setNode(__func__, node, [&] { return workOf(parameters); });
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaKernelNodeParams *parameters) {
  return setExecNode(__func__, exec, node, [&] { return workOf(parameters); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms *parameters) {
  return setExecNode(__func__, exec, node, [&] { return workOf(parameters); });
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaMemsetParams *parameters) {
  return setExecNode(__func__, exec, node, [&] { return workOf(parameters); });
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                           const cudaHostNodeParams *parameters) {
  return setExecNode(__func__, exec, node, [&] { return workOf(parameters); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t exec, cudaGraphNode_t node, void *to,
                                               const void *from, size_t bytes,
                                               cudaMemcpyKind kind) {
  return setExecNode(__func__, exec, node,
                     [&] { return validated(Copy{to, from, {bytes}, kind}); });
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                       cudaGraphNodeParams *parameters) {
  return setExecNode(__func__, exec, node, [&] { return workOf(parameters); });
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                 cudaGraph_t child) {
  return setExecNode(__func__, exec, node, [&] { return workOf(child); });
}

cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                 cudaEvent_t event) {
  return setExecNode(__func__, exec, node, [&] { return EventRecord{nodeEventOf(event)}; });
}

cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node,
                                               cudaEvent_t event) {
  return setExecNode(__func__, exec, node, [&] { return EventWait{nodeEventOf(event)}; });
}
