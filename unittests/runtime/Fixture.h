// Drives the runtime with kernel images written by hand, so that these tests need no compiler.
#pragma once

#include "runtime/image/KernelImage.h"

#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <deque>

#define ASSERT_OK(call) ASSERT_EQ(call, cudaSuccess)
#define EXPECT_OK(call) EXPECT_EQ(call, cudaSuccess)

namespace cuport::testing {

using Hidden = image::HiddenParameter::Kind;
using Ints = std::vector<int>;

/// A variant whose OpenCL kernel has these parameters and this body.
image::Variant variant(const std::string &parameters, const std::string &body,
                       std::vector<image::HiddenParameter> hidden = {});

/// A kernel whose parameters are named by letters: p and q are pointers, and others are ints.
image::Kernel kernel(const std::string &letters, std::vector<image::Variant> variants);

/// An image of one kernel, registered as a compiled program would do it.
class TestKernel {
public:
  explicit TestKernel(image::Kernel kernel, std::vector<image::Symbol> symbols = {});
  ~TestKernel();

  template <class... Arguments>
  cudaError_t launch(dim3 grid, dim3 block, size_t sharedBytes, cudaStream_t stream,
                     Arguments... arguments) const {
    void *addresses[] = {&arguments..., nullptr};
    return cudaLaunchKernel(stub(), grid, block, addresses, sharedBytes, stream);
  }
  const void *stub() const { return this; }
  /// The host's copy of a symbol.
  void *variable(size_t index) { return variables[index].data(); }

private:
  std::vector<uint8_t> bytes;
  std::deque<std::vector<uint64_t>> variables;
  void **handle;
};

/// `p[i] = p[i] * a + b`, with a thread for each i.
const TestKernel &affine();

Ints download(const int *pointer, size_t count);

/// Frees what a test allocated, and forgets its errors.
class RuntimeTest : public ::testing::Test {
protected:
  void TearDown() override;
  int *upload(const Ints &values);
  cudaStream_t newStream(unsigned flags = cudaStreamDefault);
  cudaEvent_t newEvent(unsigned flags = cudaEventDefault);
};

} // namespace cuport::testing
