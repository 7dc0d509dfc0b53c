// Graphs and stream capture at their edges.
#include "../Inputs/show.h"

__global__ void idle(int) {}

static cudaGraph_t graph, other;
static cudaGraphExec_t exec;
static cudaGraphNode_t first, second, node, nodes[4];
static cudaStream_t stream, side;
static cudaEvent_t event;
static cudaStreamCaptureStatus status;
static char *device, host[64];
static void *pointer;
static size_t count;

static void building() {
  SHOW(cudaGraphCreate(nullptr, 0));
  SHOW(cudaGraphCreate(&graph, 1));
  SHOW(cudaGraphDestroy(nullptr));
  SHOW(cudaGraphExecDestroy(nullptr));
  SHOW(cudaGraphLaunch(nullptr, 0));
  SHOW(cudaGraphInstantiate(&exec, nullptr, 0));
  cudaGraphCreate(&graph, 0), cudaGraphCreate(&other, 0);
  SHOW(cudaGraphInstantiate(&exec, graph, 1 << 20));
  SHOW(cudaGraphInstantiate(&exec, graph, 0));
  SHOW(cudaGraphLaunch(exec, 0));
  SHOW(cudaGraphAddEmptyNode(nullptr, graph, nullptr, 0));
  SHOW(cudaGraphAddEmptyNode(&first, graph, nullptr, 1));
  SHOW(cudaGraphAddEmptyNode(&first, graph, nullptr, 0));
  SHOW(cudaGraphAddEmptyNode(&second, other, &first, 1));
  nodes[0] = nodes[1] = first;
  SHOW(cudaGraphAddEmptyNode(&second, graph, nodes, 2));
  SHOW(cudaGraphAddEmptyNode(&second, graph, nodes, 1));
  SHOW(cudaGraphAddDependencies(graph, &first, &second, nullptr, 1));
  SHOW(cudaGraphAddDependencies(graph, &first, &first, nullptr, 1));
  SHOW(cudaGraphAddDependencies(graph, nullptr, nullptr, nullptr, 0));
  SHOW(cudaGraphGetNodes(graph, nodes, nullptr));
  SHOW((count = 0, cudaGraphGetNodes(graph, nodes, &count)));
  SHOW((count = 4, cudaGraphGetRootNodes(graph, nodes, &count)));
  cudaGraphExecUpdateResultInfo result;
  SHOW(cudaGraphExecUpdate(exec, graph, &result));
  VALUE(result.result);
}

static void parameters() {
  int value = 0;
  void *arguments[] = {&value};
  cudaKernelNodeParams kernel = {(void *)idle, dim3(0), dim3(1), 0, arguments};
  cudaMemsetParams fill = {device, 0, 1, 3, 4, 1};
  cudaHostNodeParams call = {};
  SHOW(cudaGraphAddKernelNode(&node, other, nullptr, 0, nullptr));
  SHOW(cudaGraphAddKernelNode(&node, other, nullptr, 0, &kernel));
  SHOW((kernel.gridDim = 1, cudaGraphAddKernelNode(&node, other, nullptr, 0, &kernel)));
  SHOW(cudaGraphKernelNodeGetParams(first, &kernel));
  SHOW(cudaGraphKernelNodeSetParams(first, &kernel));
  SHOW(cudaGraphAddMemsetNode(&node, other, nullptr, 0, &fill));
  SHOW((fill.elementSize = 1, fill.value = 256, cudaGraphAddMemsetNode(&node, other, nullptr, 0, &fill)));
  SHOW((fill.value = 0, fill.width = 0, cudaGraphAddMemsetNode(&node, other, nullptr, 0, &fill)));
  SHOW(cudaGraphAddMemcpyNode1D(&node, other, nullptr, 0, device, host, 0, cudaMemcpyDefault));
  SHOW(cudaGraphAddMemcpyNode1D(&node, other, nullptr, 0, device, host, 2048, cudaMemcpyDefault));
  SHOW(cudaGraphAddHostNode(&node, other, nullptr, 0, &call));
  SHOW(cudaGraphAddEventRecordNode(&node, other, nullptr, 0, nullptr));
  SHOW(cudaGraphAddMemFreeNode(&node, other, nullptr, 0, device));
}

// Makes the call during a capture, and tells how the capture ends.
#define CAPTURING(...)                                                                             \
  do {                                                                                             \
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed);                                  \
    SHOW(__VA_ARGS__);                                                                             \
    show("  the end", cudaStreamEndCapture(stream, &graph));                                       \
  } while (0)

static void captures() {
  SHOW(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
  SHOW(cudaStreamBeginCapture(stream, cudaStreamCaptureMode(3)));
  cudaStreamEndCapture(stream, &graph), cudaGetLastError();
  SHOW(cudaStreamIsCapturing(stream, nullptr));
  CAPTURING(cudaStreamSynchronize(stream));
  CAPTURING(cudaStreamQuery(stream));
  CAPTURING(cudaStreamSynchronize(side));
  CAPTURING(cudaStreamSynchronize(0));
  CAPTURING(cudaStreamIsCapturing(0, &status));
  CAPTURING(cudaStreamEndCapture(stream, nullptr));
  CAPTURING(cudaMemcpy(device, host, 4, cudaMemcpyHostToDevice));
  CAPTURING(cudaMemset(device, 0, 4));
  CAPTURING(cudaMemcpyAsync(host, device, 4, cudaMemcpyDeviceToHost, stream));
  CAPTURING(cudaMemcpyAsync(device, host, 2048, cudaMemcpyHostToDevice, stream));
  CAPTURING(cudaMalloc(&pointer, 4));
  CAPTURING(cudaFree(pointer));
  CAPTURING(cudaFreeAsync(device, stream));
  CAPTURING(cudaMallocAsync(&pointer, 4, 0));
  CAPTURING(cudaGraphLaunch(exec, 0));
  CAPTURING(cudaStreamAddCallback(stream, [](cudaStream_t, cudaError_t, void *) {}, nullptr, 0));
  CAPTURING((idle<<<0, 1, 0, stream>>>(0), cudaPeekAtLastError()));
  CAPTURING((cudaEventRecord(event, side), cudaStreamWaitEvent(stream, event)));
  CAPTURING((cudaEventRecord(event, stream), cudaEventQuery(event)));
  CAPTURING((cudaEventRecord(event, stream), cudaEventSynchronize(event)));
  CAPTURING((cudaEventRecord(event, stream), cudaStreamWaitEvent(0, event)));
  CAPTURING((cudaEventRecord(event, stream), cudaStreamWaitEvent(side, event)));
  CAPTURING((cudaEventRecord(event, stream), cudaStreamWaitEvent(side, event), cudaMemsetAsync(device, 0, 4, side)));
  CAPTURING((cudaEventRecord(event, stream), cudaStreamWaitEvent(side, event), cudaStreamEndCapture(side, &graph)));
  CAPTURING(cudaEventRecord(event, stream));
  SHOW(cudaEventQuery(event));
  SHOW(cudaEventSynchronize(event));
  SHOW(cudaStreamWaitEvent(side, event));
  SHOW(cudaStreamIsCapturing(side, &status));
  VALUE(status);
}

int main() {
  cudaMalloc(&device, 1024);
  cudaStreamCreate(&stream), cudaStreamCreate(&side), cudaEventCreate(&event);
  building();
  parameters();
  cudaGraphCreate(&graph, 0), cudaGraphInstantiate(&exec, graph, 0);
  captures();
}
