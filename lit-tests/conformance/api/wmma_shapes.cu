// Every wmma shape and input type, on small integers so that sums are exact.
#include "../Inputs/results.h"
#include <cuda_bf16.h>
#include <mma.h>

using namespace nvcuda::wmma;
constexpr int kStride = 32, kSize = kStride * kStride;

template <int M, int N, int K, class Element, class Left, class Right, class Stored, class Sum>
__global__ void multiply(const Stored *a, const Stored *b, Sum *c) {
  fragment<matrix_a, M, N, K, Element, Left> left;
  fragment<matrix_b, M, N, K, Element, Right> right;
  fragment<accumulator, M, N, K, Sum> before, after;
  load_matrix_sync(left, a, kStride);
  load_matrix_sync(right, b, kStride);
  load_matrix_sync(before, c, kStride, mem_col_major);
  mma_sync(after, left, right, before);
  store_matrix_sync(c + kSize, after, kStride, mem_row_major);
}

template <class T> T *matrix(int seed, int lowest) {
  std::vector<T> values(2 * kSize);
  for (int i = 0; i < kSize; i++) values[i] = T(float(int(scramble(seed * kSize + i) % 9) + lowest));
  return upload(values);
}

template <int M, int N, int K, class Element, class Left, class Right, class Sum, class Stored = Element>
void run(const char *name, int lowest = -4) {
  Sum *c = matrix<Sum>(3, -4);
  multiply<M, N, K, Element, Left, Right><<<1, 32>>>(matrix<Stored>(1, lowest), matrix<Stored>(2, lowest), c);
  std::vector<float> product;
  for (Sum value : download(c + kSize, kSize)) product.push_back(float(value) + 0.f);
  printf("%s %dx%dx%d: %08x\n", name, M, N, K, hashOf(product.data(), kSize));
}

int main() {
  run<16, 16, 16, half, col_major, row_major, half>("half to half");
  run<32, 8, 16, half, row_major, row_major, float>("half");
  run<8, 32, 16, __nv_bfloat16, col_major, col_major, float>("bfloat16");
  run<16, 16, 8, precision::tf32, row_major, col_major, float, float>("tf32");
  run<16, 16, 16, signed char, row_major, col_major, int>("signed char");
  run<32, 8, 16, unsigned char, col_major, row_major, int>("unsigned char", 200);
  run<8, 8, 4, double, row_major, col_major, double>("double");
}
