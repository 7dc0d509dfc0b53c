#include "runtime/device/Devices.h"
#include "unittests/runtime/Fixture.h"

#include <cstring>

namespace cuport::testing {
namespace {

using Launch = RuntimeTest;
using ::testing::internal::CaptureStderr;
using ::testing::internal::CaptureStdout;
using ::testing::internal::GetCapturedStderr;
using ::testing::internal::GetCapturedStdout;

/// A variant that tells that it was chosen.
image::Variant writes(int number) {
  return variant("__global int *p, __global int *q", "*p = " + std::to_string(number) + ";");
}

TEST_F(Launch, PassesInteriorPointersAndValues) {
  int *data = upload({1, 2, 3, 4, 5});
  ASSERT_OK(affine().launch(3, 1, 0, nullptr, data + 1, 10, 7));
  ASSERT_OK(affine().launch(2, 1, 0, nullptr, data + 3, 2, 7));
  EXPECT_EQ(download(data, 5), (Ints{1, 27, 37, 101, 17}));
}

TEST_F(Launch, PassesNullAndPointersJustOutsideAnArray) {
  const TestKernel test(
      kernel("pq", {variant("__global int *p, __global int *q", "p[1] = q ? q[-1] : -1;")}));
  int *data = upload({0, 0, 9});
  ASSERT_OK(test.launch(1, 1, 0, nullptr, data - 1, data + 3));
  ASSERT_OK(test.launch(1, 1, 0, nullptr, data, nullptr));
  EXPECT_EQ(download(data, 3), (Ints{9, -1, 9}));
}

TEST_F(Launch, RefusesWhatCudaRefuses) {
  int *data = upload({1});
  for (const dim3 block : {dim3(0), dim3(1025), dim3(33, 32), dim3(1, 1, 65)})
    EXPECT_EQ(affine().launch(1, block, 0, nullptr, data, 2, 0), cudaErrorInvalidValue);
  EXPECT_EQ(affine().launch(dim3(1, 65536), 1, 0, nullptr, data, 2, 0), cudaErrorInvalidValue);
  EXPECT_EQ(affine().launch(1, 1, 49153, nullptr, data, 2, 0), cudaErrorInvalidValue);
  EXPECT_EQ(cudaLaunchKernel(data, 1, 1, nullptr), cudaErrorInvalidResourceHandle);
  EXPECT_EQ(download(data, 1), Ints{1});
}

TEST_F(Launch, ChoosesTheFirstVariantWhoseConditionsHold) {
  image::Kernel choices = kernel("pq", {writes(0), writes(1), writes(2), writes(3), writes(4)});
  choices.variants[0].blockShapes = {{.minX = 2, .multipleOfX = 2}};
  choices.variants[1].needsSeparateAllocations = true;
  choices.variants[2].pointerAlignment = 8;
  choices.variants[3].allocationLimit = 20 << 20;
  const TestKernel test(choices);
  int *first = upload({0, 0, 0, 0}), *second = upload({0});
  auto chosen = [&](unsigned threads, int *other) {
    EXPECT_OK(test.launch(1, threads, 0, nullptr, first, other));
    return download(first, 1)[0];
  };
  EXPECT_EQ(chosen(2, second), 0);
  EXPECT_EQ(chosen(1, second), 1);
  EXPECT_EQ(chosen(1, first + 2), 2);
  EXPECT_EQ(chosen(1, first + 1), 3);
  void *large = nullptr;
  ASSERT_OK(cudaMalloc(&large, 20 << 20));
  EXPECT_EQ(chosen(1, first + 1), 4);
}

TEST_F(Launch, PrefersTheDevicesFormAndFallsBackToTheOther) {
  const bool wantsBlocks = runtime::deviceInfoAt(0).prefersBlockForm();
  image::Kernel both = kernel("pq", {writes(0), writes(1)});
  both.variants[1].form = image::Form::Block;
  both.variants[wantsBlocks].blockShapes = {{.maxX = 1}};
  const TestKernel test(both);
  int *out = upload({-1});
  ASSERT_OK(test.launch(1, 1, 0, nullptr, out, out));
  EXPECT_EQ(download(out, 1)[0], wantsBlocks);
  ASSERT_OK(test.launch(1, 2, 0, nullptr, out, out));
  EXPECT_EQ(download(out, 1)[0], !wantsBlocks);
}

TEST_F(Launch, ExplainsAKernelThatTheDriverWillNotBuild) {
  const TestKernel test(kernel("p", {variant("__global int *p", "*p = undeclaredName;")}));
  int *out = upload({1});
  CaptureStderr();
  EXPECT_EQ(test.launch(1, 1, 0, nullptr, out), cudaErrorInvalidSource);
  const std::string message = GetCapturedStderr();
  EXPECT_NE(message.find("kernel test (test.cu:7) cannot run on"), std::string::npos) << message;
  EXPECT_NE(message.find("undeclaredName"), std::string::npos) << message;
  EXPECT_OK(affine().launch(1, 1, 0, nullptr, out, 1, 1));
}

TEST_F(Launch, StopsFixingTheBlockShapeAfterFourShapes) {
  image::Kernel shaped = kernel("p", {variant("__global int *p", R"(
#ifdef CUPORT_BLOCK_X
    *p = CUPORT_BLOCK_X;
#else
    *p = -1;
#endif)")});
  shaped.variants[0].usesFixedBlockShape = true;
  shaped.variants[0].form = image::Form::Block;
  const TestKernel test(shaped);
  int *out = upload(Ints(7));
  for (int index = 0; index < 7; ++index)
    ASSERT_OK(test.launch(1, index % 6 + 1, 0, nullptr, out + index));
  EXPECT_EQ(download(out, 7), (Ints{1, 2, 3, 4, -1, -1, 1}));
}

TEST_F(Launch, GivesDynamicSharedMemory) {
  const TestKernel test(kernel("p", {variant("__global int *p, __local int *tile, uint bytes", R"(
    uint last = bytes / 4 - 1, id = get_local_id(0);
    tile[last - id] = id + bytes;
    barrier(CLK_LOCAL_MEM_FENCE);
    p[id] = tile[last - 1 + id];)",
                                             {{Hidden::DynamicShared, 0, "tile"},
                                              {Hidden::DynamicSharedBytes, 0, "bytes"}})}));
  int *out = upload({0, 0});
  const int bytes =
      static_cast<int>(std::min<size_t>(runtime::deviceInfoAt(0).staticLocalBytes / 2, 100000));
  ASSERT_OK(cudaFuncSetAttribute(test.stub(), cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  ASSERT_OK(test.launch(1, 2, bytes, nullptr, out));
  EXPECT_EQ(download(out, 2), (Ints{bytes + 1, bytes}));
}

TEST_F(Launch, RunsAResumableVariantUntilItFinishes) {
  image::Kernel phased =
      kernel("p", {variant("__global int *p, __global uint *scratch, uint phase, uint blocks", R"(
    __global uint *state = scratch + 32 + 64 * get_global_id(0);
    *state = phase == 0 ? get_global_id(0) + blocks : *state * 10 + phase;
    if (phase < 2) scratch[1] = 1; else p[get_global_id(0)] = *state;)",
                           {{Hidden::Scratch, 0, "scratch"},
                            {Hidden::Phase, 0, "phase"},
                            {Hidden::GridDim, 0, "blocks"}})});
  phased.variants[0].form = image::Form::Block;
  phased.variants[0].isResumable = true;
  phased.variants[0].workerScratchBytes = 128;
  const TestKernel test(phased);
  int *out = upload(Ints(3));
  ASSERT_OK(test.launch(3, 32, 0, nullptr, out));
  ASSERT_OK(affine().launch(3, 1, 0, nullptr, out, 1, 1));
  EXPECT_EQ(download(out, 3), (Ints{313, 413, 513}));
}

TEST_F(Launch, InitialisesSymbolsAndTheirPointers) {
  if (!runtime::deviceAt(0).memory.hasRealAddresses()) GTEST_SKIP() << "it stores a pointer";
  image::Kernel reads =
      kernel("p", {variant("__global int *p, __global ulong *link", "*p = *(__global int *)*link;",
                           {{Hidden::Symbol, 1, "link"}})});
  reads.variants[0].features = image::StoredPointers;
  TestKernel test(reads, {{"table", 12, 4, {1, 0, 0, 0, 2}}, {"link", 8, 8, {}, {{0, 0, 4}}}});
  const void *table = test.variable(0);
  int *out = upload({0, 0});
  const int value = 77;
  ASSERT_OK(test.launch(1, 1, 0, nullptr, out));
  ASSERT_OK(cudaMemcpyToSymbol(table, &value, 4, 4));
  ASSERT_OK(test.launch(1, 1, 0, nullptr, out + 1));
  EXPECT_EQ(download(out, 2), (Ints{2, 77}));
  EXPECT_EQ(cudaMemcpyToSymbol(table, &value, 4, 9), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpyToSymbol(value, &value, 4), cudaErrorInvalidSymbol);

  ASSERT_OK(cudaDeviceReset());
  Ints contents(3, -1);
  ASSERT_OK(cudaMemcpyFromSymbol(contents.data(), table, 12));
  EXPECT_EQ(contents, (Ints{1, 2, 0}));
}

TEST_F(Launch, SharesAManagedVariableWithTheHost) {
  TestKernel test(kernel("a", {variant("int a, __global int *total", "*total += a;",
                                       {{Hidden::Symbol, 0, "total"}})}),
                  {{"total", 4, 4, {5}, {}, true}});
  int &total = *static_cast<int *>(test.variable(0));
  EXPECT_EQ(total, 5);
  total *= 2;
  ASSERT_OK(test.launch(1, 1, 0, nullptr, 3));
  ASSERT_OK(cudaDeviceSynchronize());
  EXPECT_EQ(total, 13);
}

TEST_F(Launch, PrintsRecordsAndKeepsAFailure) {
  const TestKernel test(kernel("ab", {variant("int a, int b, __global uint *status", R"(
    __global uint *record = status + 4 + atomic_add(status + 1, 32) / 4;
    record[0] = 32, record[1] = 1, record[2] = 24, record[3] = 0, record[4] = a, record[5] = 0;
    record[6] = '%' | 'd' << 8 | ';' << 16;
    status[0] = b;)",
                                              {{Hidden::Status, 0, "status"}})}));
  CaptureStdout();
  EXPECT_OK(test.launch(1, 1, 0, nullptr, 4, 0));
  EXPECT_OK(test.launch(1, 1, 0, newStream(), -5, 0));
  EXPECT_OK(cudaDeviceSynchronize());
  EXPECT_OK(test.launch(1, 1, 0, nullptr, 6, int{cudaErrorAssert}));
  EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorAssert);
  EXPECT_EQ(GetCapturedStdout(), "4;-5;6;");
  void *pointer = nullptr;
  EXPECT_EQ(cudaMalloc(&pointer, 4), cudaErrorAssert);
  EXPECT_EQ(cudaGetLastError(), cudaErrorAssert);
  EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorAssert);
}

} // namespace
} // namespace cuport::testing
