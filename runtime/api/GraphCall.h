// What the entry points for graphs share.
#pragma once

#include "runtime/api/Call.h"
#include "runtime/api/Handles.h"
#include "runtime/graph/Graph.h"

namespace cuport::runtime {

inline auto &graphs() { return immortal<HandleTable<cudaGraph_t, Graph, cudaErrorInvalidValue>>(); }
inline auto &execs() {
  return immortal<HandleTable<cudaGraphExec_t, GraphExec, cudaErrorInvalidValue>>();
}

inline std::vector<GraphNode *> nodesOf(const Graph &graph, const cudaGraphNode_t *handles,
                                        size_t count) {
  require(handles || count == 0, "a pointer argument is null");
  std::vector<GraphNode *> nodes;
  for (cudaGraphNode_t handle : std::span(handles, count))
    graph.requireOwn(nodes.emplace_back(&nodeOf(handle)));
  return nodes;
}

} // namespace cuport::runtime
