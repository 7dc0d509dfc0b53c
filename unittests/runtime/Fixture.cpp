#include "unittests/runtime/Fixture.h"

extern "C" {
void **__cudaRegisterFatBinary(void *wrapper);
void __cudaUnregisterFatBinary(void **handle);
void __cudaRegisterFunction(void **handle, const void *stub, char *, const char *name, int, void *,
                            void *, void *, void *, int *);
void __cudaRegisterVar(void **handle, void *variable, char *, const char *name, int, size_t, int,
                       int);
}

namespace cuport::testing {

image::Variant variant(const std::string &parameters, const std::string &body,
                       std::vector<image::HiddenParameter> hidden) {
  return {.label = "test",
          .entryName = "test",
          .source = "__kernel void test(" + parameters +
                    " CUPORT_EXTRA_PARAMETERS) {\n  CUPORT_PROLOGUE\n" + body + "\n}\n",
          .hiddenParameters = std::move(hidden)};
}

image::Kernel kernel(const std::string &letters, std::vector<image::Variant> variants) {
  image::Kernel result{.name = "test", .sourceName = "test", .file = "test.cu", .line = 7};
  for (const char letter : letters) {
    const bool isPointer = letter == 'p' || letter == 'q';
    const uint32_t size = isPointer ? 8 : 4;
    result.parameters.push_back({{letter}, "", size, size, isPointer});
  }
  result.variants = std::move(variants);
  return result;
}

TestKernel::TestKernel(image::Kernel kernel, std::vector<image::Symbol> symbols)
    : bytes(image::serialize({symbols, {std::move(kernel)}})) {
  const void *wrapper[] = {nullptr, bytes.data(), nullptr};
  handle = __cudaRegisterFatBinary(wrapper);
  __cudaRegisterFunction(handle, stub(), nullptr, "test", -1, nullptr, nullptr, nullptr, nullptr,
                         nullptr);
  for (const image::Symbol &symbol : symbols)
    __cudaRegisterVar(handle, variables.emplace_back(symbol.size / 8 + 1).data(), nullptr,
                      symbol.name.c_str(), 0, symbol.size, 0, 0);
}

TestKernel::~TestKernel() { __cudaUnregisterFatBinary(handle); }

const TestKernel &affine() {
  static const TestKernel instance(
      kernel("pab", {variant("__global int *p, int a, int b",
                             "p[get_global_id(0)] = p[get_global_id(0)] * a + b;")}));
  return instance;
}

Ints download(const int *pointer, size_t count) {
  Ints values(count);
  EXPECT_OK(cudaMemcpy(values.data(), pointer, count * sizeof(int), cudaMemcpyDefault));
  return values;
}

void RuntimeTest::TearDown() {
  EXPECT_OK(cudaSetDevice(0));
  EXPECT_OK(cudaDeviceReset());
  cudaGetLastError();
}

int *RuntimeTest::upload(const Ints &values) {
  int *pointer = nullptr;
  EXPECT_OK(cudaMalloc(&pointer, values.size() * sizeof(int)));
  EXPECT_OK(
      cudaMemcpy(pointer, values.data(), values.size() * sizeof(int), cudaMemcpyHostToDevice));
  return pointer;
}

cudaStream_t RuntimeTest::newStream(unsigned flags) {
  cudaStream_t stream = nullptr;
  EXPECT_OK(cudaStreamCreateWithFlags(&stream, flags));
  return stream;
}

cudaEvent_t RuntimeTest::newEvent(unsigned flags) {
  cudaEvent_t event = nullptr;
  EXPECT_OK(cudaEventCreateWithFlags(&event, flags));
  return event;
}

} // namespace cuport::testing
