// The standard library's checked accesses work in device code, and end the launch where they fail.
// RUN: cuport-cc -std=c++17 --expt-relaxed-constexpr %s -o %t && %t | FileCheck %s
// CHECK: 30 7 2 3 cudaSuccess
// CHECK: cudaErrorLaunchFailure
#include <array>
#include <cstdio>
#include <optional>
#include <string_view>
#include <variant>

__global__ void look(int *out, int index) {
  out[0] = std::array{10, 20, 30}.at(index);
  out[1] = std::optional(index + 5).value();
  out[2] = std::get<int>(std::variant<int, float>(index));
  out[3] = std::string_view("hello", 5).substr(index).size();
}

int main() {
  int *out;
  cudaMallocManaged(&out, 4 * sizeof(int));
  look<<<1, 1>>>(out, 2);
  const char *status = cudaGetErrorName(cudaDeviceSynchronize());
  printf("%d %d %d %d %s\n", out[0], out[1], out[2], out[3], status);
  look<<<1, 1>>>(out, 3);
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
