#include "runtime/graph/Conditional.h"

#include "runtime/device/Device.h"
#include "runtime/graph/Graph.h"

namespace cuport::runtime {
namespace {

void collect(const Graph &graph, bool isInBody, Conditions &conditions) {
  conditions.insert(conditions.end(), graph.conditions.begin(), graph.conditions.end());
  for (const auto &node : graph.nodes()) {
    const cudaGraphNodeType type = node->type();
    require(!isInBody || type == cudaGraphNodeTypeConditional ||
                (type <= cudaGraphNodeTypeEmpty && type != cudaGraphNodeTypeHost),
            "a conditional node holds a host, event or allocation node");
    if (const auto *child = std::get_if<ChildGraph>(&node->work))
      collect(*child->graph, isInBody, conditions);
    if (const auto *conditional = std::get_if<Conditional>(&node->work))
      for (const auto &body : conditional->bodies) collect(*body, /*isInBody=*/true, conditions);
  }
}

/// Null if none is to run.
const Graph *chooseBody(const Conditional &node) {
  unsigned value = 0;
  copyNow(&value, node.condition->value->start(), sizeof value);
  const size_t index = node.type == cudaGraphCondTypeSwitch ? value : value == 0;
  return index < node.bodies.size() ? node.bodies[index].get() : nullptr;
}

} // namespace

std::shared_ptr<Condition> makeCondition(Memory &memory, std::optional<unsigned> valueAtLaunch) {
  OwnedAllocation value(memory.allocate(sizeof(unsigned), AllocationKind::Graph));
  zeroNow(value->start(), value->bytes);
  return std::make_shared<Condition>(Condition{std::move(value), valueAtLaunch});
}

Conditions conditionsOf(const Graph &graph) {
  Conditions conditions;
  collect(graph, /*isInBody=*/false, conditions);
  return conditions;
}

void assignDefaults(Stream &stream, const Conditions &conditions) {
  for (const auto &condition : conditions)
    if (const std::optional<unsigned> value = condition->valueAtLaunch)
      execute(stream, Fill{condition->value->start(), {sizeof *value}, *value, sizeof *value});
}

/// The stream's thread decides, so it gives the body to another stream and waits for that.
void execute(Stream &stream, const Conditional &node) {
  stream.enqueueSlow([node, &device = stream.device](Queue &queue) {
    queue.finish();
    Stream inner(device, cudaStreamNonBlocking);
    while (const Graph *body = chooseBody(node)) {
      executeAll(inner, body->executionOrder());
      inner.synchronize();
      if (node.type != cudaGraphCondTypeWhile) break;
    }
  });
}

} // namespace cuport::runtime
