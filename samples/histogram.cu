// A 256-bin histogram of bytes in the classic CUDA style, without atomics. It is right only if the
// lanes of a warp interleave as they do on NVIDIA's GPUs, so an ordinary port can lose counts.
//   cuport-cc samples/histogram.cu -o histogram && ./histogram
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr unsigned kBins = 256;
constexpr unsigned kWarpSize = 32;
constexpr unsigned kWarps = 6;
constexpr unsigned kThreads = kWarps * kWarpSize;
constexpr unsigned kBlocks = 8;
// A counter's top five bits name the lane that wrote it last.
constexpr unsigned kTagShift = 27;
constexpr unsigned kCountMask = (1U << kTagShift) - 1;

// Of the lanes that write one bin together, one wins. The others see its tag, and try again.
__device__ void addByte(volatile unsigned *warpBins, unsigned byte, unsigned tag) {
  unsigned written;
  do {
    written = tag | ((warpBins[byte] & kCountMask) + 1);
    warpBins[byte] = written;
  } while (warpBins[byte] != written);
}

__global__ void countBytes(unsigned *blockBins, const unsigned *words, unsigned wordCount) {
  __shared__ unsigned bins[kWarps * kBins];
  for (unsigned i = threadIdx.x; i < kWarps * kBins; i += kThreads) bins[i] = 0;
  __syncthreads();

  unsigned *warpBins = bins + __umul24(threadIdx.x / kWarpSize, kBins);
  const unsigned tag = (threadIdx.x % kWarpSize) << kTagShift;
  for (unsigned i = __umul24(blockIdx.x, blockDim.x) + threadIdx.x; i < wordCount;
       i += __umul24(blockDim.x, gridDim.x)) {
    const unsigned word = words[i];
    for (unsigned shift = 0; shift < 32; shift += 8) addByte(warpBins, (word >> shift) & 0xFF, tag);
  }
  __syncthreads();

  for (unsigned bin = threadIdx.x; bin < kBins; bin += kThreads) {
    unsigned count = 0;
    for (unsigned warp = 0; warp < kWarps; ++warp)
      count += bins[__umul24(warp, kBins) + bin] & kCountMask;
    blockBins[__umul24(blockIdx.x, kBins) + bin] = count;
  }
}

__global__ void mergeBlocks(unsigned *histogram, const unsigned *blockBins) {
  unsigned count = 0;
  for (unsigned block = 0; block < kBlocks; ++block)
    count += blockBins[__umul24(block, kBins) + threadIdx.x];
  histogram[threadIdx.x] = count;
}

static void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
  std::exit(EXIT_FAILURE);
}

int main() {
  const unsigned wordCount = 10007;
  std::vector<unsigned char> bytes(wordCount * sizeof(unsigned));
  std::vector<unsigned> expected(kBins), histogram(kBins);
  unsigned state = 1;
  for (size_t i = 0; i < bytes.size(); ++i) {
    state = state * 1664525 + 1013904223;
    // Every fourth stretch has only four values, so that many lanes collide.
    bytes[i] = i / 1024 % 4 == 0 ? state >> 30 : state >> 24;
    ++expected[bytes[i]];
  }

  cudaDeviceProp device;
  check(cudaGetDeviceProperties(&device, 0));
  std::printf("Device: %s\n", device.name);

  unsigned *deviceWords, *deviceBlockBins, *deviceHistogram;
  check(cudaMalloc(&deviceWords, bytes.size()));
  check(cudaMalloc(&deviceBlockBins, kBlocks * kBins * sizeof(unsigned)));
  check(cudaMalloc(&deviceHistogram, kBins * sizeof(unsigned)));
  check(cudaMemcpy(deviceWords, bytes.data(), bytes.size(), cudaMemcpyHostToDevice));

  countBytes<<<kBlocks, kThreads>>>(deviceBlockBins, deviceWords, wordCount);
  check(cudaGetLastError());
  mergeBlocks<<<1, kBins>>>(deviceHistogram, deviceBlockBins);
  check(cudaGetLastError());

  check(cudaMemcpy(histogram.data(), deviceHistogram, kBins * sizeof(unsigned),
                   cudaMemcpyDeviceToHost));
  check(cudaFree(deviceWords));
  check(cudaFree(deviceBlockBins));
  check(cudaFree(deviceHistogram));

  unsigned right = 0, total = 0;
  for (unsigned bin = 0; bin < kBins; ++bin) {
    right += histogram[bin] == expected[bin];
    total += histogram[bin];
  }
  std::printf("Counted %u of %zu bytes; %u of %u bins are right\n", total, bytes.size(), right,
              kBins);
  return right == kBins ? EXIT_SUCCESS : EXIT_FAILURE;
}
