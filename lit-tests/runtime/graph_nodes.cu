// Conditional nodes, and editing graphs. The program checks itself, and passes under CUDA too.
// RUN: cuport-cc %s -o %t
// RUN: %each-device '%t %t.dot'
// RUN: FileCheck %s < %t.dot
// CHECK: digraph
// CHECK: label={{.*}}append
// CHECK: ->
#include <cassert>
#include <cstdint>

#define OK(...) assert((__VA_ARGS__) == cudaSuccess)

__device__ int digits;
__global__ void append(int digit) { digits = 10 * digits + digit; }
__global__ void set(cudaGraphConditionalHandle handle, int modulus) {
  cudaGraphSetConditional(handle, digits % modulus);
}
__global__ void repeatBelow(cudaGraphConditionalHandle handle, int limit) {
  cudaGraphSetConditional(handle, digits < limit);
}

static cudaStream_t stream;

template <class Work> void captureInto(cudaGraph_t graph, Work work) {
  OK(cudaStreamBeginCaptureToGraph(stream, graph, nullptr, nullptr, 0,
                                   cudaStreamCaptureModeGlobal));
  work();
  OK(cudaStreamEndCapture(stream, nullptr));
}

/// Adds the node to the graph that the stream is capturing, and returns its bodies.
static cudaGraph_t *addConditional(cudaGraphConditionalHandle handle,
                                   cudaGraphConditionalNodeType type, unsigned size) {
  cudaStreamCaptureStatus status;
  cudaGraph_t graph;
  const cudaGraphNode_t *before;
  size_t count;
  OK(cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph, &before, nullptr, &count));
  cudaGraphNodeParams parameters = {cudaGraphNodeTypeConditional};
  parameters.conditional = {handle, type, size};
  cudaGraphNode_t node;
  OK(cudaGraphAddNode(&node, graph, before, nullptr, count, &parameters));
  OK(cudaStreamUpdateCaptureDependencies(stream, &node, nullptr, 1,
                                         cudaStreamSetCaptureDependencies));
  return parameters.conditional.phGraph_out;
}

static int run(cudaGraphExec_t exec, int value) {
  OK(cudaMemcpyToSymbol(digits, &value, sizeof value));
  OK(cudaGraphLaunch(exec, stream));
  OK(cudaMemcpyFromSymbol(&value, digits, sizeof value));
  return value;
}

static void conditions() {
  cudaGraph_t graph, *cases, *loop, *sides;
  cudaGraphConditionalHandle choice, again, isOdd;
  OK(cudaGraphCreate(&graph, 0));
  OK(cudaGraphConditionalHandleCreate(&choice, graph));
  OK(cudaGraphConditionalHandleCreate(&again, graph, 1, cudaGraphCondAssignDefault));
  captureInto(graph, [&] {
    set<<<1, 1, 0, stream>>>(choice, 10);
    cases = addConditional(choice, cudaGraphCondTypeSwitch, 2);
    loop = addConditional(again, cudaGraphCondTypeWhile, 1);
    append<<<1, 1, 0, stream>>>(9);
  });
  for (int index : {0, 1})
    captureInto(cases[index], [&] { append<<<1, 1, 0, stream>>>(7 + index); });
  OK(cudaGraphConditionalHandleCreate(&isOdd, loop[0]));
  captureInto(loop[0], [&] {
    set<<<1, 1, 0, stream>>>(isOdd, 2);
    sides = addConditional(isOdd, cudaGraphCondTypeIf, 2);
    repeatBelow<<<1, 1, 0, stream>>>(again, 1000);
  });
  for (int index : {0, 1})
    captureInto(sides[index], [&] { append<<<1, 1, 0, stream>>>(4 - index); });
  cudaGraphExec_t exec;
  OK(cudaGraphInstantiate(&exec, graph));
  OK(cudaGraphDestroy(graph));
  assert(run(exec, 0) == 74349);
  assert(run(exec, 1) == 18349);
  assert(run(exec, 2) == 23439);
  OK(cudaGraphExecDestroy(exec));
}

static void editing(const char *dotFile) {
  cudaGraph_t graph, clone;
  OK(cudaGraphCreate(&graph, 0));
  captureInto(graph, [] {
    for (int digit : {1, 2, 3}) append<<<1, 1, 0, stream>>>(digit);
  });
  OK(cudaGraphDebugDotPrint(graph, dotFile, 0));
  cudaGraphNode_t nodes[3], copies[3], found;
  size_t count = 1;
  OK(cudaGraphGetRootNodes(graph, nodes, &count));
  for (int index : {0, 1})
    OK(cudaGraphNodeGetDependentNodes(nodes[index], &nodes[index + 1], nullptr, &count));
  OK(cudaGraphClone(&clone, graph));
  for (int index : {0, 1, 2}) OK(cudaGraphNodeFindInClone(&copies[index], nodes[index], clone));
  OK(cudaGraphRemoveDependencies(clone, &copies[0], &copies[1], nullptr, 1));
  OK(cudaGraphDestroyNode(copies[1]));
  OK(cudaGraphAddDependencies(clone, &copies[2], &copies[0], nullptr, 1));
  int copied = 0;
  OK(cudaGraphAddMemcpyNodeFromSymbol(&found, clone, &copies[0], 1, &copied, digits, sizeof copied,
                                      0, cudaMemcpyDeviceToHost));
  cudaMemcpy3DParms copy;
  OK(cudaGraphMemcpyNodeGetParams(found, &copy));
  assert(copy.dstPtr.ptr == &copied && copy.extent.width == sizeof copied);
  cudaGraphExec_t exec;
  OK(cudaGraphInstantiate(&exec, clone));
  assert(run(exec, 0) == 31 && copied == 31);
  OK(cudaGraphNodeSetEnabled(exec, copies[2], false));
  assert(run(exec, 5) == 51);
}

static void footprint() {
  cudaGraph_t graph;
  OK(cudaGraphCreate(&graph, 0));
  cudaGraphNodeParams parameters = {cudaGraphNodeTypeMemAlloc};
  parameters.alloc.poolProps.allocType = cudaMemAllocationTypePinned;
  parameters.alloc.poolProps.location = {cudaMemLocationTypeDevice, 0};
  parameters.alloc.bytesize = 1 << 20;
  cudaGraphNode_t node;
  OK(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &parameters));
  cudaGraphExec_t exec;
  OK(cudaGraphInstantiate(&exec, graph));
  run(exec, 0);
  uint64_t bytes = 0;
  OK(cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrUsedMemCurrent, &bytes));
  assert(bytes >= parameters.alloc.bytesize);
  OK(cudaFree(parameters.alloc.dptr));
}

int main(int, char **arguments) {
  OK(cudaStreamCreate(&stream));
  conditions();
  editing(arguments[1]);
  footprint();
}
