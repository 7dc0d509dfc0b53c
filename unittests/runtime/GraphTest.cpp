#include "unittests/runtime/Fixture.h"

namespace cuport::testing {
namespace {

class Graphs : public RuntimeTest {
protected:
  void SetUp() override { stream = newStream(); }

  template <class Body> cudaGraph_t capture(Body body) {
    cudaGraph_t graph = nullptr;
    EXPECT_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    body();
    EXPECT_OK(cudaStreamEndCapture(stream, &graph));
    return graph;
  }

  /// Also destroys the graph.
  cudaGraphExec_t instantiate(cudaGraph_t graph) {
    cudaGraphExec_t exec = nullptr;
    EXPECT_OK(cudaGraphInstantiate(&exec, graph));
    EXPECT_OK(cudaGraphDestroy(graph));
    return exec;
  }

  cudaStream_t stream = nullptr;
};

TEST_F(Graphs, EdgesDecideTheOrderAndNotTheMaking) {
  int *data = upload({1});
  int scale = 10, digit = 0;
  void *arguments[] = {&data, &scale, &digit};
  const cudaKernelNodeParams append{const_cast<void *>(affine().stub()), 1, 1, 0, arguments};
  cudaGraph_t graph = nullptr;
  cudaGraphNode_t nodes[3];
  ASSERT_OK(cudaGraphCreate(&graph, 0));
  for (cudaGraphNode_t &node : nodes) {
    ++digit;
    ASSERT_OK(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &append));
  }
  ASSERT_OK(cudaGraphAddDependencies(graph, nodes + 1, nodes, 2));
  cudaGraphExec_t exec = nullptr;
  ASSERT_OK(cudaGraphInstantiate(&exec, graph));
  ASSERT_OK(cudaGraphLaunch(exec, stream));
  EXPECT_EQ(download(data, 1), Ints{1321});

  size_t count = 3;
  cudaGraphNode_t roots[3];
  ASSERT_OK(cudaGraphGetRootNodes(graph, roots, &count));
  EXPECT_TRUE(count == 1 && roots[0] == nodes[2]);
  ASSERT_OK(cudaGraphAddDependencies(graph, nodes, nodes + 2, 1));
  EXPECT_EQ(cudaGraphInstantiate(&exec, graph), cudaErrorInvalidValue);
}

TEST_F(Graphs, ACopyReadsPageableMemoryWhenItsTurnComes) {
  int *data = upload({0});
  int value = 1;
  cudaGraphExec_t exec = instantiate(capture([&] {
    cudaLaunchHostFunc(stream, [](void *host) { *static_cast<int *>(host) *= 10; }, &value);
    cudaMemcpyAsync(data, &value, 4, cudaMemcpyDefault, stream);
    affine().launch(1, 1, 0, stream, data, 1, 2);
    cudaMemcpyAsync(&value, data, 4, cudaMemcpyDefault, stream);
  }));
  ASSERT_OK(cudaGraphLaunch(exec, stream));
  ASSERT_OK(cudaGraphLaunch(exec, newStream(cudaStreamNonBlocking)));
  ASSERT_OK(cudaDeviceSynchronize());
  EXPECT_EQ(value, 122);
}

TEST_F(Graphs, UpdatesOnlyFromTheSameShape) {
  int *data = upload({1});
  auto append = [&](int digit) {
    return [=, this] { affine().launch(1, 1, 0, stream, data, 10, digit); };
  };
  cudaGraphExec_t exec = instantiate(capture(append(2)));
  cudaGraphExecUpdateResultInfo info{};
  ASSERT_OK(cudaGraphLaunch(exec, stream));
  ASSERT_OK(cudaGraphExecUpdate(exec, capture(append(3)), &info));
  EXPECT_EQ(cudaGraphExecUpdate(exec, capture([&] { cudaMemsetAsync(data, 0, 4, stream); }), &info),
            cudaErrorGraphExecUpdateFailure);
  EXPECT_EQ(info.result, cudaGraphExecUpdateErrorNodeTypeChanged);
  ASSERT_OK(cudaGraphLaunch(instantiate(capture([&] { cudaGraphLaunch(exec, stream); })), stream));
  EXPECT_EQ(download(data, 1), Ints{123});
}

TEST_F(Graphs, MemoryOutlivesItsGraphUntilItIsFreed) {
  int *kept = nullptr, *scratch = nullptr;
  cudaGraphExec_t exec = instantiate(capture([&] {
    cudaMallocAsync(&kept, 4, stream);
    cudaMallocAsync(&scratch, 4, stream);
    cudaMemsetAsync(scratch, 1, 4, stream);
    cudaMemcpyAsync(kept, scratch, 4, cudaMemcpyDefault, stream);
    cudaFreeAsync(scratch, stream);
  }));
  ASSERT_OK(cudaGraphLaunch(exec, stream));
  ASSERT_OK(cudaGraphExecDestroy(exec));
  EXPECT_EQ(download(kept, 1), Ints{0x01010101});
  EXPECT_EQ(cudaFree(scratch), cudaErrorInvalidValue);
  EXPECT_OK(cudaFree(kept));
  EXPECT_EQ(cudaFree(kept), cudaErrorInvalidValue);
}

TEST_F(Graphs, MistakesEndACaptureWithAnError) {
  int *data = upload({0});
  cudaGraph_t graph = nullptr;
  EXPECT_EQ(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal),
            cudaErrorStreamCaptureUnsupported);
  ASSERT_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  EXPECT_EQ(cudaStreamSynchronize(stream), cudaErrorStreamCaptureUnsupported);
  EXPECT_EQ(cudaStreamEndCapture(stream, &graph), cudaErrorStreamCaptureInvalidated);

  cudaStream_t side = newStream();
  cudaEvent_t fork = newEvent();
  ASSERT_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  ASSERT_OK(cudaEventRecord(fork, stream));
  ASSERT_OK(cudaStreamWaitEvent(side, fork));
  ASSERT_OK(cudaMemsetAsync(data, 1, 4, side));
  EXPECT_EQ(cudaStreamEndCapture(stream, &graph), cudaErrorStreamCaptureUnjoined);
  EXPECT_OK(cudaStreamSynchronize(side));
  EXPECT_EQ(download(data, 1), Ints{0});
}

} // namespace
} // namespace cuport::testing
