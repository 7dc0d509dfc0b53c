// One kernel for each reason why a port's numbers differ. The traces hold what nvcc's builds give on
// a GPU, by default and with --use_fast_math.
#include <vector>

constexpr int kCount = 512;

__global__ void blend(const float *x, const float *y, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float offset = x[i] * 4 + y[i];
  float mixed = x[i] * y[i] + offset;
  out[i] = mixed;
}

__global__ void decay(const float *x, const float *y, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float ratio = x[i] / y[i];
  float factor = tanhf(ratio);
  out[i] = factor * sqrtf(y[i]);
}

__global__ void divide(const float *x, const float *y, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float ratio = x[i] / y[i];
  out[i] = ratio + 1;
}

__global__ void shrink(const float *x, const float *y, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = x[i] * 1e-20f * (y[i] * 1e-18f);
}

__global__ void total(const float *x, const float *y, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&out[i % 8], x[i] - y[i] / 2);
}

__global__ void smooth(const float *x, const float *y, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
#ifdef OFF_BY_ONE
  int j = i == 0 ? 0 : i - 1;
#else
  int j = i;
#endif
  out[i] = x[j] * 0.3f + y[j] / 3;
}

int main() {
  std::vector<float> values(2 * kCount);
  unsigned state = 1;
  for (float &value : values) value = (state = state * 1664525 + 1013904223) * 0x1p-32f + 0.25f;
  const size_t bytes = kCount * sizeof(float);
  float *x, *y, *out;
  for (float **buffer : {&x, &y, &out}) cudaMalloc(buffer, bytes);
  cudaMemcpy(x, &values[0], bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(y, &values[kCount], bytes, cudaMemcpyHostToDevice);
  for (auto kernel : {blend, decay, divide, shrink, total, smooth}) {
    cudaMemset(out, 0, bytes);
    kernel<<<kCount / 128, 128>>>(x, y, out);
  }
  return cudaDeviceSynchronize();
}
