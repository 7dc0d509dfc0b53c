#include "runtime/device/Devices.h"
#include "unittests/runtime/Fixture.h"

#include <numeric>
#include <random>

namespace cuport::testing {
namespace {

using Memory = RuntimeTest;
using Bytes = std::vector<uint8_t>;

Bytes randomBytes(size_t count) {
  Bytes bytes(count);
  uint32_t state = 1;
  for (uint8_t *byte = bytes.data(); count--; ++byte) *byte = (state = state * 1664525 + 1) >> 24;
  return bytes;
}

TEST_F(Memory, RoundTripsEverySizeAtOddOffsets) {
  const Bytes source = randomBytes(5 << 20);
  uint8_t *device = nullptr;
  ASSERT_OK(cudaMalloc(&device, source.size() + 3));
  for (const size_t size : {1, 16, 17, 4096, 65536, 65537, 1 << 20, (5 << 20) - 1}) {
    for (const size_t offset : {0, 3}) {
      Bytes result(size);
      ASSERT_OK(cudaMemset(device, 0, size + 3));
      ASSERT_OK(cudaMemcpy(device + offset, source.data(), size, cudaMemcpyHostToDevice));
      ASSERT_OK(cudaMemcpy(result.data(), device + offset, size, cudaMemcpyDeviceToHost));
      EXPECT_TRUE(std::equal(result.begin(), result.end(), source.begin())) << size;
    }
  }
}

TEST_F(Memory, CopiesAndFillsBoxesAsLoopsDo) {
  constexpr size_t kHalf = 8192;
  Bytes expected = randomBytes(2 * kHalf), actual(2 * kHalf);
  uint8_t *device = nullptr;
  ASSERT_OK(cudaMalloc(&device, 2 * kHalf));
  ASSERT_OK(cudaMemcpy(device, expected.data(), 2 * kHalf, cudaMemcpyDefault));
  std::mt19937 random(1);
  for (int round = 0; round < 30; ++round) {
    const cudaExtent box{1 + random() % 20, 1 + random() % 5, 1 + random() % 3};
    auto side = [&](size_t start) {
      return cudaPitchedPtr{device + start + random() % 1000, box.width + random() % 2 * 7, 0,
                            box.height + random() % 2};
    };
    cudaMemcpy3DParms copy{.srcPtr = side(round % 2 * kHalf),
                           .dstPtr = side(!(round % 2) * kHalf),
                           .extent = box,
                           .kind = cudaMemcpyDefault};
    auto at = [&](const cudaPitchedPtr &pointer, size_t index) -> uint8_t & {
      const size_t row = index / box.width;
      return expected[static_cast<uint8_t *>(pointer.ptr) - device + index % box.width +
                      (row / box.height * pointer.ysize + row % box.height) * pointer.pitch];
    };
    ASSERT_OK(cudaMemcpy3D(&copy));
    ASSERT_OK(cudaMemset3D(copy.srcPtr, round, box));
    for (size_t index = 0; index < box.width * box.height * box.depth; ++index)
      at(copy.dstPtr, index) = std::exchange(at(copy.srcPtr, index), round);
  }
  ASSERT_OK(cudaMemcpy(actual.data(), device, 2 * kHalf, cudaMemcpyDefault));
  EXPECT_EQ(actual, expected);
}

TEST_F(Memory, CopiesRowsThatEndWithTheirAllocation) {
  int *device = upload({1, 2, 3, 4, 5});
  Ints rows(3);
  ASSERT_OK(cudaMemcpy2D(rows.data(), 4, device, 8, 4, 3, cudaMemcpyDeviceToHost));
  EXPECT_EQ(rows, (Ints{1, 3, 5}));
  ASSERT_OK(cudaMemcpy2D(device + 1, 8, rows.data(), 8, 4, 2, cudaMemcpyHostToDevice));
  ASSERT_OK(cudaMemcpy(device, device + 1, 12, cudaMemcpyDeviceToDevice));
  EXPECT_EQ(download(device, 5), (Ints{1, 3, 5, 5, 5}));
}

TEST_F(Memory, RefusesBadCopiesAndFrees) {
  int *device = upload({1, 2});
  int host[4] = {};
  EXPECT_EQ(cudaMemcpy(device + 1, host, 8, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpy(host, host + 1, 4, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpy(nullptr, device, 4, cudaMemcpyDeviceToHost), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpy2D(host, 2, device, 4, 4, 2, cudaMemcpyDefault), cudaErrorInvalidPitchValue);
  EXPECT_EQ(cudaMemset2D(device, size_t{1} << 62, 0, 1, 5), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemset(host, 0, 4), cudaErrorInvalidValue);
  EXPECT_EQ(cudaFree(device + 1), cudaErrorInvalidValue);
  EXPECT_EQ(cudaFreeHost(device), cudaErrorInvalidValue);
  EXPECT_EQ(cudaHostUnregister(host), cudaErrorHostMemoryNotRegistered);
  EXPECT_OK(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyDefault));
  EXPECT_EQ(download(device, 2), (Ints{1, 2}));
}

TEST_F(Memory, RecoversFromAFailedAllocation) {
  size_t before = 0, after = 0, total = 0;
  ASSERT_OK(cudaMemGetInfo(&before, &total));
  void *pointer = &total;
  for (const size_t bytes : {total, SIZE_MAX}) {
    EXPECT_EQ(cudaMalloc(&pointer, bytes), cudaErrorMemoryAllocation);
    EXPECT_EQ(pointer, nullptr);
  }
  ASSERT_OK(cudaMalloc(&pointer, 1 << 20));
  ASSERT_OK(cudaFree(pointer));
  ASSERT_OK(cudaMemGetInfo(&after, &total));
  EXPECT_EQ(after, before);
}

TEST_F(Memory, KernelsInTwoStreamsShareHostAllocations) {
  int *pinned = nullptr, *managed = nullptr;
  alignas(4096) static int pages[2048];
  ASSERT_OK(cudaMallocHost(&pinned, 16));
  ASSERT_OK(cudaMallocManaged(&managed, 16));
  ASSERT_OK(cudaHostRegister(pages, 4096, cudaHostRegisterMapped));
  ASSERT_OK(cudaHostRegister(pages + 1025, 16, cudaHostRegisterMapped));
  EXPECT_EQ(cudaHostRegister(pages + 1, 4, 0), cudaErrorHostMemoryAlreadyRegistered);
  cudaStream_t first = newStream(), second = newStream();
  for (int *data : {pinned, managed, pages + 0, pages + 1025}) {
    std::iota(data, data + 4, 1);
    ASSERT_OK(affine().launch(2, 1, 0, first, data, 10, 0));
    ASSERT_OK(affine().launch(1, 1, 0, second, data + 2, 1, 5));
    data[3] = -1;
    ASSERT_OK(cudaDeviceSynchronize());
    EXPECT_EQ(Ints(data, data + 4), (Ints{10, 20, 8, -1}));
  }
  ASSERT_OK(cudaHostUnregister(pages));
  EXPECT_EQ(pages[0], 10);
}

TEST_F(Memory, AStoredPointerToManagedMemoryWorksOrIsRefused) {
  image::Kernel follows = kernel("p", {variant("__global ulong *p", "*(__global int *)*p = 7;")});
  follows.variants[0].features = image::StoredPointers;
  const TestKernel test(follows);
  int **link = nullptr;
  ASSERT_OK(cudaMallocManaged(&link, sizeof(int *)));
  ASSERT_OK(cudaMallocManaged(link, sizeof(int)));
  cudaError_t code = test.launch(1, 1, 0, nullptr, link);
  if (!code) code = cudaDeviceSynchronize();
  const runtime::Allocation allocation = runtime::findAllocation(link);
  const bool isRefused =
      allocation.slab->reach == runtime::Reach::Mirror || !allocation.owner->hasRealAddresses();
  EXPECT_EQ(code != cudaSuccess, isRefused);
  EXPECT_EQ(**link, isRefused ? 0 : 7);
}

TEST_F(Memory, PoolsCountAndLimitStreamOrderedMemory) {
  const cudaMemPoolProps properties{.allocType = cudaMemAllocationTypePinned,
                                    .location = {cudaMemLocationTypeDevice, 0},
                                    .maxSize = 3000};
  cudaMemPool_t pool = nullptr;
  ASSERT_OK(cudaMemPoolCreate(&pool, &properties));
  cudaStream_t stream = newStream();
  void *first = nullptr, *second = nullptr;
  ASSERT_OK(cudaMallocFromPoolAsync(&first, 2000, pool, stream));
  EXPECT_EQ(cudaMallocFromPoolAsync(&second, 2000, pool, stream), cudaErrorMemoryAllocation);
  ASSERT_OK(cudaFreeAsync(first, stream));
  EXPECT_EQ(cudaFreeAsync(first, stream), cudaErrorInvalidValue);
  uint64_t used = 1, most = 0;
  ASSERT_OK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used));
  ASSERT_OK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &most));
  EXPECT_EQ(used, 0U);
  EXPECT_EQ(most, 2000U);
  EXPECT_OK(cudaMemPoolDestroy(pool));
}

TEST_F(Memory, CopiesBetweenDevices) {
  if (runtime::deviceCount() < 2) GTEST_SKIP() << "it needs two devices: CUPORT_DEVICE=0,0";
  int *near = upload({1, 2});
  ASSERT_OK(affine().launch(2, 1, 0, nullptr, near, 2, 0));
  cudaEvent_t ready = newEvent();
  ASSERT_OK(cudaEventRecord(ready));
  ASSERT_OK(cudaSetDevice(1));
  int *far = upload({0, 0});
  cudaStream_t stream = newStream();
  ASSERT_OK(cudaStreamWaitEvent(stream, ready));
  ASSERT_OK(cudaMemcpyPeerAsync(far, 1, near, 0, 8, stream));
  ASSERT_OK(affine().launch(2, 1, 0, stream, far, 1, 1));
  EXPECT_EQ(download(far, 2), (Ints{3, 5}));

  int canAccess = 0;
  ASSERT_OK(cudaDeviceCanAccessPeer(&canAccess, 1, 0));
  const cudaError_t expected = canAccess ? cudaSuccess : cudaErrorPeerAccessUnsupported;
  EXPECT_EQ(cudaDeviceEnablePeerAccess(0, 0), expected);
  EXPECT_EQ(affine().launch(1, 1, 0, nullptr, near, 1, 0), expected);
  EXPECT_OK(cudaDeviceReset());
}

TEST(Pool, KeepsPiecesApartAndJoinsFreedOnes) {
  uintptr_t nextAddress = 1 << 20;
  runtime::Pool pool({size_t{1} << 30, size_t{1} << 30}, [&](size_t bytes) {
    auto slab = std::make_shared<runtime::Slab>();
    slab->address = std::exchange(nextAddress, nextAddress + bytes);
    slab->bytes = bytes;
    return slab;
  });
  std::mt19937 random(1);
  std::map<uintptr_t, size_t> live;
  for (int round = 0; round < 20000; ++round) {
    const size_t bytes = 1 + random() % (1 << random() % 22);
    const runtime::Pool::Piece piece = pool.take(bytes);
    ASSERT_TRUE(piece.slab && piece.address % runtime::Pool::kAlignment == 0);
    ASSERT_TRUE(piece.address > piece.slab->address &&
                piece.address + bytes < piece.slab->address + piece.slab->bytes);
    const auto [entry, isNew] = live.emplace(piece.address, bytes);
    ASSERT_TRUE(isNew);
    ASSERT_TRUE(std::next(entry) == live.end() || std::next(entry)->first > piece.address + bytes);
    ASSERT_TRUE(entry == live.begin() ||
                std::prev(entry)->first + std::prev(entry)->second < piece.address);
    if (live.size() < 50) continue;
    const auto freed = live.extract(std::next(live.begin(), random() % 50));
    pool.giveBack(freed.key(), freed.mapped());
  }
  EXPECT_LT(pool.reservedBytes(), size_t{50} << 21);
  for (const auto &[address, bytes] : live) pool.giveBack(address, bytes);
  pool.trim();
  EXPECT_EQ(pool.usedBytes() + pool.reservedBytes(), 0U);
}

} // namespace
} // namespace cuport::testing
