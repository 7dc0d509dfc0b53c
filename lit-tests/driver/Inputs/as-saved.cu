// as-saved.test gives this file a byte order mark and CRLF, and turns each @ into Latin-1's e acute.
#include <cassert>
#include <cstdio>

#define TWICE(x) \
  (2 * (x))

struct Maß {
  float größe; // d@j@ vu
};
__constant__ float 係数 = 3;

__device__ float erhöhe(float ä) { return ä + 1; /* caf@ */ }

__global__ void rechne_größe(Maß *maße, int länge) {
  __shared__ float σ[4];
  const int π = threadIdx.x;
  σ[π] = erhöhe(TWICE(π)) * 係数 + STEP; // na@ve \
  this line is part of the comment
  __syncthreads();
  assert(länge == 4);
  maße[π].größe = σ[länge - 1 - π];
  if (π == 0) printf("caf@ ü %s\n", R"(a
b)");
}

int main() {
  Maß *maße, host[4];
  cudaMalloc(&maße, sizeof host);
  rechne_größe<<<1, 4>>>(maße, 4);
  cudaMemcpy(host, maße, sizeof host, cudaMemcpyDeviceToHost);
  printf("%g %g\n", host[0].größe, host[3].größe);
}
