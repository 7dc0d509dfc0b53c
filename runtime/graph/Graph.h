#pragma once

#include "runtime/command/Command.h"
#include "runtime/graph/Conditional.h"

#include <span>
#include <variant>

namespace cuport::runtime {

class Graph;
struct GraphMemory;

struct ChildGraph {
  std::shared_ptr<const Graph> graph;
};

/// The memory gets its address when the node is made, and keeps it for all launches.
struct MemoryAlloc {
  std::shared_ptr<GraphMemory> memory;
};

struct MemoryFree {
  std::shared_ptr<GraphMemory> memory;
};

/// The alternatives are in the order of cudaGraphNodeType, as far as that has no gap.
using NodeWork =
    std::variant<KernelLaunch, Copy, Fill, HostCall, ChildGraph, std::monostate, EventWait,
                 EventRecord, MemoryAlloc, MemoryFree, QueueWork, Conditional>;

/// A node's address is its handle.
struct GraphNode {
  cudaGraphNodeType type() const;

  NodeWork work;
  std::vector<GraphNode *> dependencies;
  /// Never used again, and shared by the node's copies in executable graphs.
  uint64_t id = 0;
  uint64_t originalId = 0; ///< That of the node which this one was copied from.
  bool isEnabled = true;
  /// What cudaGraphKernelNodeGetParams points to.
  std::vector<void *> argumentAddresses;
};

class Graph {
public:
  Graph() = default;
  Graph(const Graph &) = delete;
  ~Graph();

  GraphNode *add(NodeWork work, std::span<GraphNode *const> dependencies);
  void addDependency(GraphNode *from, GraphNode *to);
  void removeDependency(GraphNode *from, GraphNode *to);
  void remove(GraphNode *node);
  /// Throws unless the node is one of this graph.
  void requireOwn(const GraphNode *node) const;
  /// A copy whose nodes are in the same order, with the same ids if `keepsIds`.
  std::shared_ptr<Graph> clone(bool keepsIds) const;

  /// In the order of their making.
  const std::vector<std::unique_ptr<GraphNode>> &nodes() const { return all; }
  /// Each after its dependencies. Throws if there is a cycle.
  std::vector<GraphNode *> executionOrder() const;

  /// Those that were made for this graph.
  Conditions conditions;

private:
  std::vector<std::unique_ptr<GraphNode>> all;
};

/// Throws if the handle is not that of a living node.
GraphNode &nodeOf(cudaGraphNode_t handle);
Graph &graphOf(const GraphNode &node);
/// Gives the work of the nodes to the stream.
void executeAll(Stream &stream, const std::vector<GraphNode *> &order);
inline cudaGraphNode_t handleOf(GraphNode *node) { return reinterpret_cast<cudaGraphNode_t>(node); }

/// A graph, fixed for launching. Its nodes run one after another in the launching stream.
class GraphExec {
public:
  explicit GraphExec(const Graph &source);

  void launch(Stream &stream);
  /// Replaces the work of the node that was made from `original`.
  void setWork(const GraphNode &original, NodeWork work);
  void setEnabled(const GraphNode &original, bool isEnabled);
  bool isEnabled(const GraphNode &original);
  /// Takes all parameters from a graph of the same shape; otherwise changes nothing.
  cudaGraphExecUpdateResultInfo update(const Graph &source);
  std::shared_ptr<const Graph> snapshot();

private:
  GraphNode &copyOf(const GraphNode &original);

  std::mutex mutex;
  std::shared_ptr<Graph> graph;
  std::vector<GraphNode *> order;
  Conditions conditions;
  /// Launches of one graph never overlap, even in different streams.
  std::shared_ptr<Event> lastLaunch;
};

} // namespace cuport::runtime
