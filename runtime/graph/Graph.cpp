#include "runtime/graph/Graph.h"

#include "runtime/device/Device.h"
#include "runtime/device/Event.h"
#include "runtime/graph/GraphMemory.h"
#include "runtime/support/Immortal.h"

#include <algorithm>
#include <set>
#include <unordered_map>

namespace cuport::runtime {
namespace {

struct LivingNodes {
  std::mutex mutex;
  std::unordered_map<const GraphNode *, Graph *> owners;
  uint64_t lastId = 0;
};

Graph *ownerOf(const GraphNode *node) {
  LivingNodes &living = immortal<LivingNodes>();
  const std::lock_guard lock(living.mutex);
  const auto entry = living.owners.find(node);
  return entry == living.owners.end() ? nullptr : entry->second;
}

std::unordered_map<const GraphNode *, size_t> positionsIn(const Graph &graph) {
  std::unordered_map<const GraphNode *, size_t> positions;
  for (const auto &node : graph.nodes()) positions.emplace(node.get(), positions.size());
  return positions;
}

void execute(Stream & /*stream*/, std::monostate /*empty*/) {}
void execute(Stream & /*stream*/, const MemoryAlloc &node) { node.memory->noteAllocated(); }
void execute(Stream & /*stream*/, const MemoryFree &node) { node.memory->noteFreed(); }

void execute(Stream &stream, const ChildGraph &child) {
  executeAll(stream, child.graph->executionOrder());
}

/// The program may go on editing the bodies of a conditional node, so a copy has its own.
NodeWork copyOfWork(NodeWork work) {
  if (auto *conditional = std::get_if<Conditional>(&work)) {
    conditional->bodyHandles.clear();
    for (std::shared_ptr<Graph> &body : conditional->bodies) body = body->clone(/*keepsIds=*/false);
  }
  return work;
}

} // namespace

void executeAll(Stream &stream, const std::vector<GraphNode *> &order) {
  for (const GraphNode *node : order) {
    if (!node->isEnabled) continue;
    // Unlike a stream's, a graph's copy reads even pageable memory only when its turn comes.
    if (const Copy *copy = std::get_if<Copy>(&node->work))
      executeInTurn(stream, *copy);
    else if (const KernelLaunch *launch = std::get_if<KernelLaunch>(&node->work))
      execute(stream, *launch, /*isOfGraph=*/true);
    else
      std::visit([&](const auto &work) { execute(stream, work); }, node->work);
  }
}

cudaGraphNodeType GraphNode::type() const {
  if (std::holds_alternative<MemoryAlloc>(work)) return cudaGraphNodeTypeMemAlloc;
  if (std::holds_alternative<MemoryFree>(work)) return cudaGraphNodeTypeMemFree;
  if (std::holds_alternative<Conditional>(work)) return cudaGraphNodeTypeConditional;
  // A library's call has no parameters to ask for.
  if (std::holds_alternative<QueueWork>(work)) return cudaGraphNodeTypeEmpty;
  return static_cast<cudaGraphNodeType>(work.index());
}

GraphNode &nodeOf(cudaGraphNode_t handle) {
  auto *node = reinterpret_cast<GraphNode *>(handle);
  require(ownerOf(node), "the handle is not that of a graph node");
  return *node;
}

Graph &graphOf(const GraphNode &node) { return *ownerOf(&node); }

Graph::~Graph() {
  LivingNodes &living = immortal<LivingNodes>();
  const std::lock_guard lock(living.mutex);
  for (const auto &node : all) living.owners.erase(node.get());
}

void Graph::requireOwn(const GraphNode *node) const {
  require(ownerOf(node) == this, "the node is not one of this graph");
}

GraphNode *Graph::add(NodeWork work, std::span<GraphNode *const> dependencies) {
  for (const GraphNode *dependency : dependencies) requireOwn(dependency);
  require(std::set(dependencies.begin(), dependencies.end()).size() == dependencies.size(),
          "a dependency is named twice");
  auto node = std::make_unique<GraphNode>(
      GraphNode{std::move(work), {dependencies.begin(), dependencies.end()}});
  LivingNodes &living = immortal<LivingNodes>();
  const std::lock_guard lock(living.mutex);
  node->id = ++living.lastId;
  living.owners.emplace(node.get(), this);
  return all.emplace_back(std::move(node)).get();
}

void Graph::addDependency(GraphNode *from, GraphNode *to) {
  requireOwn(from);
  requireOwn(to);
  require(from != to && std::count(to->dependencies.begin(), to->dependencies.end(), from) == 0,
          "the edge is a loop, or exists already");
  to->dependencies.push_back(from);
}

void Graph::removeDependency(GraphNode *from, GraphNode *to) {
  requireOwn(to);
  require(std::erase(to->dependencies, from) != 0, "no such edge");
}

void Graph::remove(GraphNode *node) {
  for (const auto &other : all) std::erase(other->dependencies, node);
  {
    LivingNodes &living = immortal<LivingNodes>();
    const std::lock_guard lock(living.mutex);
    living.owners.erase(node);
  }
  std::erase_if(all, [&](const auto &other) { return other.get() == node; });
}

std::shared_ptr<Graph> Graph::clone(bool keepsIds) const {
  auto copy = std::make_shared<Graph>();
  copy->conditions = conditions;
  for (const auto &node : all) {
    GraphNode *made = copy->add(copyOfWork(node->work), {});
    made->originalId = node->id;
    made->isEnabled = node->isEnabled;
    if (keepsIds) made->id = node->id;
  }
  const auto positions = positionsIn(*this);
  for (size_t index = 0; index < all.size(); ++index)
    for (const GraphNode *dependency : all[index]->dependencies)
      copy->all[index]->dependencies.push_back(copy->all[positions.at(dependency)].get());
  return copy;
}

std::vector<GraphNode *> Graph::executionOrder() const {
  std::unordered_map<const GraphNode *, std::vector<GraphNode *>> dependents;
  std::unordered_map<const GraphNode *, size_t> awaited;
  std::vector<GraphNode *> order;
  for (const auto &node : all) {
    if ((awaited[node.get()] = node->dependencies.size()) == 0) order.push_back(node.get());
    for (const GraphNode *dependency : node->dependencies)
      dependents[dependency].push_back(node.get());
  }
  for (size_t next = 0; next < order.size(); ++next)
    for (GraphNode *dependent : dependents[order[next]])
      if (--awaited[dependent] == 0) order.push_back(dependent);
  require(order.size() == all.size(), "the graph has a cycle");
  return order;
}

GraphExec::GraphExec(const Graph &source)
    : graph(source.clone(/*keepsIds=*/true)), order(graph->executionOrder()),
      conditions(conditionsOf(*graph)) {}

void GraphExec::launch(Stream &stream) {
  const std::lock_guard lock(mutex);
  if (lastLaunch) execute(stream, EventWait{lastLaunch});
  assignDefaults(stream, conditions);
  executeAll(stream, order);
  // Kernels may still be setting them when the graph is destroyed.
  if (!conditions.empty()) execute(stream, HostCall{[kept = conditions] {}});
  lastLaunch = std::make_shared<Event>(stream.device, cudaEventDisableTiming);
  execute(stream, EventRecord{lastLaunch});
}

GraphNode &GraphExec::copyOf(const GraphNode &original) {
  const auto node = std::ranges::find(order, original.id, &GraphNode::id);
  require(node != order.end(), "the executable graph has no such node");
  return **node;
}

void GraphExec::setWork(const GraphNode &original, NodeWork work) {
  const std::lock_guard lock(mutex);
  GraphNode &node = copyOf(original);
  require(node.work.index() == work.index(), "the node is of another type");
  node.work = std::move(work);
}

void GraphExec::setEnabled(const GraphNode &original, bool isEnabled) {
  const std::lock_guard lock(mutex);
  require(original.type() <= cudaGraphNodeTypeMemset,
          "only kernels, copies and fills can be disabled");
  copyOf(original).isEnabled = isEnabled;
}

bool GraphExec::isEnabled(const GraphNode &original) {
  const std::lock_guard lock(mutex);
  return copyOf(original).isEnabled;
}

cudaGraphExecUpdateResultInfo GraphExec::update(const Graph &source) {
  const std::lock_guard lock(mutex);
  const auto &olds = graph->nodes();
  const auto &news = source.nodes();
  if (olds.size() != news.size()) return {cudaGraphExecUpdateErrorTopologyChanged};
  const auto oldPositions = positionsIn(*graph), newPositions = positionsIn(source);
  for (size_t index = 0; index < olds.size(); ++index) {
    const GraphNode &before = *olds[index];
    GraphNode &after = *news[index];
    if (!std::equal(before.dependencies.begin(), before.dependencies.end(),
                    after.dependencies.begin(), after.dependencies.end(),
                    [&](const GraphNode *left, const GraphNode *right) {
                      return oldPositions.at(left) == newPositions.at(right);
                    }))
      return {cudaGraphExecUpdateErrorTopologyChanged, handleOf(&after)};
    if (before.type() != after.type())
      return {cudaGraphExecUpdateErrorNodeTypeChanged, handleOf(&after)};
  }
  conditions = conditionsOf(source);
  for (size_t index = 0; index < olds.size(); ++index)
    olds[index]->work = copyOfWork(news[index]->work);
  return {cudaGraphExecUpdateSuccess};
}

std::shared_ptr<const Graph> GraphExec::snapshot() {
  const std::lock_guard lock(mutex);
  require(conditions.empty(), "a graph with conditions cannot be captured",
          cudaErrorStreamCaptureUnsupported);
  return graph->clone(/*keepsIds=*/false);
}

} // namespace cuport::runtime
