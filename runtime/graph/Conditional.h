// Conditional nodes: bodies that run as often as a number in device memory says.
#pragma once

#include "runtime/memory/Memory.h"

#include <optional>

namespace cuport::runtime {

class Graph;
class Stream;

/// The number. Its address is the cudaGraphConditionalHandle.
struct Condition {
  OwnedAllocation value;
  std::optional<unsigned> valueAtLaunch;
};
using Conditions = std::vector<std::shared_ptr<Condition>>;

struct Conditional {
  std::shared_ptr<Condition> condition;
  cudaGraphConditionalNodeType type = cudaGraphCondTypeIf;
  std::vector<std::shared_ptr<Graph>> bodies;
  std::vector<cudaGraph_t> bodyHandles; ///< The program's; copies of the node have none.
};

std::shared_ptr<Condition> makeCondition(Memory &memory, std::optional<unsigned> valueAtLaunch);
/// Those of the graph and of the graphs in it. Throws if a body holds a node that none may hold.
Conditions conditionsOf(const Graph &graph);
/// Starts a launch of their graph.
void assignDefaults(Stream &stream, const Conditions &conditions);
void execute(Stream &stream, const Conditional &node);

} // namespace cuport::runtime
