// Graphs: their shape, and executable graphs.
#include "runtime/api/GraphCall.h"
#include "runtime/graph/Capture.h"
#include "runtime/graph/GraphMemory.h"
#include "runtime/kernel/Kernel.h"

#include <algorithm>
#include <fstream>
#include <iomanip>

using namespace cuport::runtime;

namespace {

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
    require(!out || deref(count) != 0, "the array has no room");
    const std::shared_ptr<Graph> graph = graphs().at(handle);
    std::vector<GraphNode *> nodes;
    for (const auto &node : graph->nodes())
      if (!wantsOnlyRoots || node->dependencies.empty()) nodes.push_back(node.get());
    giveNodes(nodes, out, deref(count));
  });
}

/// The handles of a conditional node's bodies end with the node.
void dropBodyHandles(const GraphNode &node) {
  if (const auto *conditional = std::get_if<Conditional>(&node.work))
    for (const auto &body : conditional->bodies) {
      for (const auto &inner : body->nodes()) dropBodyHandles(*inner);
      graphs().removeIf([&](const Graph &graph) { return &graph == body.get(); });
    }
}

bool isHighMark(cudaGraphMemAttributeType attribute) {
  return attribute == cudaGraphMemAttrUsedMemHigh || attribute == cudaGraphMemAttrReservedMemHigh;
}

std::string labelOf(const GraphNode &node) {
  constexpr std::array kTypes{"kernel", "memcpy", "memset", "host",       "graph",
                              "empty",  "wait",   "record", "",           "",
                              "alloc",  "free",   "",       "conditional"};
  const auto *launch = std::get_if<KernelLaunch>(&node.work);
  return launch ? launch->kernel->signature.sourceName : kTypes.at(node.type());
}

} // namespace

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
  return apiCall(__func__, [&] {
    const std::shared_ptr<Graph> removed = graphs().remove(graph);
    for (const auto &node : removed->nodes()) dropBodyHandles(*node);
  });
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

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                        const cudaGraphNode_t *to,
                                        const cudaGraphEdgeData * /*edgeData*/, size_t count) {
  return apiCall(__func__, [&] {
    require((from && to) || count == 0, "a pointer argument is null");
    for (size_t index = 0; index < count; ++index)
      graphs().at(graph)->removeDependency(&nodeOf(from[index]), &nodeOf(to[index]));
  });
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *dependencies,
                                         cudaGraphEdgeData *edgeData, size_t *count) {
  return apiCall(__func__, [&] {
    if (edgeData) std::fill_n(edgeData, deref(count), cudaGraphEdgeData{});
    giveNodes(nodeOf(node).dependencies, dependencies, deref(count));
  });
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t handle, cudaGraphNode_t *dependents,
                                           cudaGraphEdgeData *edgeData, size_t *count) {
  return apiCall(__func__, [&] {
    const GraphNode &node = nodeOf(handle);
    std::vector<GraphNode *> found;
    for (const auto &other : graphOf(node).nodes())
      if (std::ranges::count(other->dependencies, &node)) found.push_back(other.get());
    if (edgeData) std::fill_n(edgeData, deref(count), cudaGraphEdgeData{});
    giveNodes(found, dependents, deref(count));
  });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t handle) {
  return apiCall(__func__, [&] {
    GraphNode &node = nodeOf(handle);
    dropBodyHandles(node);
    graphOf(node).remove(&node);
  });
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *node, cudaGraphNode_t original,
                                     cudaGraph_t clone) {
  return apiCall(__func__, [&] {
    const std::shared_ptr<Graph> graph = graphs().at(clone);
    const auto found =
        std::ranges::find(graph->nodes(), nodeOf(original).id, &GraphNode::originalId);
    require(found != graph->nodes().end(), "the graph holds no copy of the node");
    deref(node) = handleOf(found->get());
  });
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t handle, const char *path, unsigned /*flags*/) {
  return apiCall(__func__, [&] {
    const std::shared_ptr<Graph> graph = graphs().at(handle);
    std::ofstream file(&deref(path));
    file << "digraph {\n";
    for (const auto &node : graph->nodes()) {
      file << "  " << node->id << " [label=" << std::quoted(labelOf(*node)) << "];\n";
      for (const GraphNode *dependency : node->dependencies)
        file << "  " << dependency->id << " -> " << node->id << ";\n";
    }
    require((file << "}\n"
                  << std::flush)
                .good(),
            "the file cannot be written", cudaErrorOperatingSystem);
  });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType *type) {
  return apiCall(__func__, [&] { deref(type) = nodeOf(node).type(); });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph,
                                 unsigned long long flags) {
  if (flags & cudaGraphInstantiateFlagDeviceLaunch)
    return refuseCall("launching a graph from a kernel", "launch it from the host");
  return apiCall(__func__, [&] {
    require(flags < 2 * cudaGraphInstantiateFlagUseNodePriority, "unknown flags");
    deref(exec) = nullptr;
    *exec = execs().add(std::make_shared<GraphExec>(*graphs().at(graph)));
  });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *exec, cudaGraph_t graph,
                                          unsigned long long flags) {
  return cudaGraphInstantiate(exec, graph, flags);
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t *exec, cudaGraph_t graph,
                                           cudaGraphInstantiateParams *parameters) {
  if (!parameters) return noteError(cudaErrorInvalidValue);
  const cudaError_t code = cudaGraphInstantiate(exec, graph, parameters->flags);
  parameters->errNode_out = nullptr;
  parameters->result_out = code ? cudaGraphInstantiateError : cudaGraphInstantiateSuccess;
  return code;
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
    if (stream->capture) return captureWork(*stream, ChildGraph{execs().at(exec)->snapshot()});
    requireNoCapture(*stream);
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

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node,
                                    unsigned isEnabled) {
  return apiCall(__func__, [&] { execs().at(exec)->setEnabled(nodeOf(node), isEnabled); });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node,
                                    unsigned *isEnabled) {
  return apiCall(__func__, [&] { deref(isEnabled) = execs().at(exec)->isEnabled(nodeOf(node)); });
}

/// A node's memory is reserved and in use for as long as the node lasts.
cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void *value) {
  return apiCall(__func__, [&] {
    require(static_cast<unsigned>(attribute) <= cudaGraphMemAttrReservedMemHigh,
            "no such attribute");
    const GraphMemory::Footprint footprint = GraphMemory::footprintOn(deviceAt(device).memory);
    deref(static_cast<uint64_t *>(value)) =
        isHighMark(attribute) ? footprint.mostBytes : footprint.bytes;
  });
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void *value) {
  return apiCall(__func__, [&] {
    require(isHighMark(attribute) && deref(static_cast<uint64_t *>(value)) == 0,
            "only the high marks can be set, and only to zero");
    GraphMemory::resetMostBytes(deviceAt(device).memory);
  });
}
