#include "runtime/device/Devices.h"
#include "unittests/runtime/Fixture.h"

#include <future>
#include <malloc.h>

namespace cuport::testing {
namespace {

using Streams = RuntimeTest;

/// Holds a stream still until it is opened.
class Gate {
public:
  explicit Gate(cudaStream_t stream) {
    auto wait = [](void *future) {
      const std::unique_ptr<std::future<void>> owned(static_cast<std::future<void> *>(future));
      owned->wait();
    };
    EXPECT_OK(cudaLaunchHostFunc(stream, wait, new std::future<void>(opened.get_future())));
  }
  void open() { opened.set_value(); }

private:
  std::promise<void> opened;
};

class GatedStreams : public RuntimeTest {
  void SetUp() override {
    if (!runtime::deviceInfoAt(0).quirks.isThreadSafe)
      GTEST_SKIP() << "each call waits for its work";
  }
};

TEST_F(GatedStreams, TheDefaultStreamOrdersBlockingStreamsOnly) {
  int *data = upload({1}), *other = upload({1});
  cudaStream_t first = newStream(), second = newStream(), apart = newStream(cudaStreamNonBlocking);
  Gate gate(first);
  ASSERT_OK(affine().launch(1, 1, 0, first, data, 10, 2));
  ASSERT_OK(affine().launch(1, 1, 0, nullptr, data, 10, 3));
  ASSERT_OK(affine().launch(1, 1, 0, second, data, 10, 4));
  ASSERT_OK(affine().launch(1, 1, 0, apart, other, 10, 5));
  ASSERT_OK(cudaStreamSynchronize(apart));
  for (cudaStream_t held : {first, cudaStream_t{}, second})
    EXPECT_EQ(cudaStreamQuery(held), cudaErrorNotReady);
  EXPECT_OK(cudaGetLastError());
  gate.open();
  EXPECT_EQ(download(data, 1), Ints{1234});
  EXPECT_EQ(download(other, 1), Ints{15});
}

TEST_F(GatedStreams, AnEventStandsForItsLatestRecord) {
  int *data = upload({1});
  cudaStream_t producer = newStream(cudaStreamNonBlocking),
               consumer = newStream(cudaStreamNonBlocking);
  cudaEvent_t event = newEvent();
  EXPECT_OK(cudaEventQuery(event));
  Gate gate(producer);
  ASSERT_OK(affine().launch(1, 1, 0, producer, data, 10, 2));
  ASSERT_OK(cudaEventRecord(event, producer));
  EXPECT_EQ(cudaEventQuery(event), cudaErrorNotReady);
  ASSERT_OK(cudaStreamWaitEvent(consumer, event));
  ASSERT_OK(cudaEventRecord(event, nullptr));
  ASSERT_OK(cudaEventSynchronize(event));
  ASSERT_OK(affine().launch(1, 1, 0, consumer, data, 10, 3));
  gate.open();
  ASSERT_OK(cudaStreamSynchronize(consumer));
  EXPECT_EQ(download(data, 1), Ints{123});
}

TEST_F(GatedStreams, APageableSourceIsFreeOnceTheCallReturns) {
  int *data = upload({0});
  int source = 5;
  cudaStream_t stream = newStream();
  Gate gate(stream);
  ASSERT_OK(cudaMemcpyAsync(data, &source, 4, cudaMemcpyHostToDevice, stream));
  source = 6;
  gate.open();
  EXPECT_EQ(download(data, 1), Ints{5});
}

TEST_F(GatedStreams, OnlyItsOwnStreamReusesMemoryThatIsStillBeingFreed) {
  cudaStream_t stream = newStream(), other = newStream();
  void *freed = nullptr, *elsewhere = nullptr, *again = nullptr;
  Gate gate(stream);
  ASSERT_OK(cudaMallocAsync(&freed, 1000, stream));
  ASSERT_OK(cudaFreeAsync(freed, stream));
  ASSERT_OK(cudaMallocAsync(&elsewhere, 1000, other));
  ASSERT_OK(cudaMallocAsync(&again, 1000, stream));
  EXPECT_NE(elsewhere, freed);
  EXPECT_EQ(again, freed);
  gate.open();
}

TEST_F(Streams, EventsMeasureTheWorkBetweenThem) {
  cudaEvent_t start = newEvent(), end = newEvent(), untimed = newEvent(cudaEventDisableTiming);
  float milliseconds = 0;
  EXPECT_EQ(cudaEventElapsedTime(&milliseconds, start, end), cudaErrorInvalidResourceHandle);
  auto pause = [](void *) { std::this_thread::sleep_for(std::chrono::milliseconds(20)); };
  ASSERT_OK(cudaEventRecord(start));
  ASSERT_OK(cudaLaunchHostFunc(nullptr, pause, nullptr));
  ASSERT_OK(cudaEventRecord(untimed));
  ASSERT_OK(cudaEventRecord(end));
  ASSERT_OK(cudaEventSynchronize(end));
  ASSERT_OK(cudaEventElapsedTime(&milliseconds, start, end));
  EXPECT_GE(milliseconds, 19);
  EXPECT_EQ(cudaEventElapsedTime(&milliseconds, start, untimed), cudaErrorInvalidResourceHandle);
}

TEST_F(Streams, StaleHandlesAreErrors) {
  cudaStream_t stream = newStream();
  cudaEvent_t event = newEvent();
  ASSERT_OK(cudaStreamDestroy(stream));
  ASSERT_OK(cudaEventDestroy(event));
  newStream();
  EXPECT_EQ(cudaStreamSynchronize(stream), cudaErrorInvalidResourceHandle);
  EXPECT_EQ(cudaEventRecord(event), cudaErrorInvalidResourceHandle);
  EXPECT_EQ(cudaStreamDestroy(nullptr), cudaErrorInvalidResourceHandle);
}

void stress(int thread, int *result) {
  constexpr int kStreams = 4, kRounds = 40;
  cudaStream_t streams[kStreams];
  for (cudaStream_t &stream : streams) ASSERT_OK(cudaStreamCreateWithFlags(&stream, thread % 2));
  cudaEvent_t handOver = nullptr;
  ASSERT_OK(cudaEventCreateWithFlags(&handOver, cudaEventDisableTiming));
  int *value = nullptr;
  ASSERT_OK(cudaMallocHost(&value, 4));
  *value = thread;
  for (int round = 0; round < kRounds; ++round) {
    cudaStream_t stream =
        round % 5 == kStreams ? (thread % 3 ? cudaStreamPerThread : nullptr) : streams[round % 5];
    int *device = nullptr;
    ASSERT_OK(cudaStreamWaitEvent(stream, handOver));
    ASSERT_OK(cudaMallocAsync(&device, 4 + 1000 * round, stream));
    ASSERT_OK(cudaMemcpyAsync(device, value, 4, cudaMemcpyDefault, stream));
    ASSERT_OK(affine().launch(1, 1, 0, stream, device, 1, round));
    ASSERT_OK(cudaMemcpyAsync(value, device, 4, cudaMemcpyDefault, stream));
    ASSERT_OK(cudaFreeAsync(device, stream));
    if (round % 4 == 0)
      ASSERT_OK(cudaLaunchHostFunc(
          stream, [](void *total) { *static_cast<int *>(total) += 1000; }, value));
    ASSERT_OK(cudaEventRecord(handOver, stream));
    if (round % 16 == thread) ASSERT_OK(cudaDeviceSynchronize());
  }
  ASSERT_OK(cudaEventSynchronize(handOver));
  *result = *value;
  ASSERT_OK(cudaFreeHost(value));
  for (cudaStream_t stream : streams) ASSERT_OK(cudaStreamDestroy(stream));
}

TEST_F(Streams, SixteenThreadsShareSixtyFourStreams) {
  Ints results(16);
  std::vector<std::thread> threads;
  for (int thread = 0; thread < 16; ++thread)
    threads.emplace_back(stress, thread, &results[thread]);
  for (std::thread &thread : threads) thread.join();
  for (int thread = 0; thread < 16; ++thread)
    EXPECT_EQ(results[thread], thread + 39 * 40 / 2 + 10000);
}

TEST_F(Streams, RepeatedWorkTakesNoMoreMemory) {
  int *data = upload({0});
  cudaEvent_t event = newEvent();
  auto heapAfter = [&](int rounds) {
    for (int round = 0; round < rounds; ++round) {
      void *scratch = nullptr;
      cudaMallocAsync(&scratch, 100 + round % 5000, nullptr);
      affine().launch(1, 1, 0, nullptr, data, 1, 1);
      cudaFreeAsync(scratch, nullptr);
      cudaEventRecord(event);
      if (round % 100 == 0) cudaDeviceSynchronize();
    }
    EXPECT_OK(cudaDeviceSynchronize());
    return mallinfo2().uordblks;
  };
  const size_t before = heapAfter(100);
  EXPECT_LT(heapAfter(5000), before + 50000);
  EXPECT_EQ(download(data, 1), Ints{5100});
}

} // namespace
} // namespace cuport::testing
