// Each kind of vector access, in full and partial gangs, against the same code run on the host.
// RUN: cuport-cc -std=c++17 %s -o %t && %each-device 'CUPORT_FORM=block %t | FileCheck %s'
// CHECK: {{^}}0 of 15 launches are wrong
#include <cstdio>
#include <vector>

constexpr int kWords = 12000;

struct Structs {
  __host__ __device__ void operator()(int i, int, const int *in, int *out) const {
    const int3 triple = reinterpret_cast<const int3 *>(in)[i];
    const uchar4 bytes = reinterpret_cast<const uchar4 *>(in)[i + 7];
    const int4 far = reinterpret_cast<const int4 *>(in)[in[i] % 500];
    reinterpret_cast<int3 *>(out)[i] = {triple.z + bytes.y, triple.x - far.w, far.x * far.y + far.z};
    reinterpret_cast<int2 *>(out + 3000)[i * 7 % 150] = reinterpret_cast<const int2 *>(in)[i / 2 * 3];
    reinterpret_cast<short2 *>(out + 2000)[i] = {short(triple.y), short(in[2 * i + 1])};
  }
};

struct Rows {
  __host__ __device__ void operator()(int i, int count, const int *in, int *out) const {
    const int length = count / 4;
    unsigned sum = 0;
    for (int j = 0; j < length; j++) sum = sum * 3 + in[i * length + j];
    out[i] = sum;
  }
};

// Loads move up to form a row and stores move down, but never past each other at one address.
struct InPlace {
  __host__ __device__ void operator()(int i, int count, const int *in, int *out) const {
    int *row = out + i * 60, own[8];
    for (int j = 0; j < 8; j++) own[j] = in[i * 8 + j];
    for (int j = 0; j < count / 4; j++) row[j] = in[i * count / 4 + j];
    for (int j = count / 4 - 1; j > 0; j--) row[j - 1] ^= row[j] / 2;
    for (int j = 0; j < 8; j++) row[40 + j] = own[7 - j] + own[j / 2];
    row[1] = i;
    const int first = row[2];
    row[0] = first;
    row[50] = row[1] + row[3] * 2 + row[0];
  }
};

struct Neighbours {
  __host__ __device__ void operator()(int i, int count, const int *in, int *out) const {
    const unsigned index = i;
    int sum = in[i + 5 < count ? i + 5 : count - 1] + in[(i + 9) % count] + in[count - 1 - i];
    // Lane 0 is idle, and its index has wrapped.
    if (index > 0) sum += in[index - 1];
    out[(i + 3) % count] = sum;
    if (in[i] % 5) reinterpret_cast<char *>(out + 3000)[i] = i, reinterpret_cast<long *>(out + 3200)[i] = -i;
    for (int flips = 1; flips < count / 2; flips = flips * 3 + 2)
      if ((in[i] + flips) % 4) (out + 4000 + 100 * (flips % 64))[i ^ flips] = in[i ^ (flips + 1)];
    // Each summand is far larger than the array.
    const int far = count * 14000000, id = in[i] % 64 | far;
    out[2500 + i] = reinterpret_cast<const int3 *>(in)[id + -far].y + reinterpret_cast<const int4 *>(in)[long{id} - far].z;
    if (in[i] % 3) out[1000 + i * 7] = i / (in[i] % 3);
  }
};

struct Lists {
  __host__ __device__ void operator()(int i, int, const int *in, int *out) const {
    int sum = 0, j = in[i] % 900;
    for (const int end = j + in[i + 1] % 9; j < end; j++) {
      if (in[j] % 13 == 0) break;
      sum += in[in[j] % kWords];
    }
    out[i] = sum;
    out[1000 + i] = j;
  }
};

template <class Work> __global__ void run(Work work, int count, const int *in, int *out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) work(i, count, in, out);
}

template <class Work> int wrongLaunches(Work work) {
  constexpr int kCount = 150;
  std::vector<int> in(kWords), expected(kWords), found(kWords);
  for (int i = 0; i < kWords; i++) in[i] = (i * 2654435761u) >> 20;
  for (int i = 0; i < kCount; i++) work(i, kCount, in.data(), expected.data());
  int *deviceIn, *deviceOut, wrong = 0;
  cudaMalloc(&deviceIn, kWords * sizeof(int));
  cudaMalloc(&deviceOut, kWords * sizeof(int));
  cudaMemcpy(deviceIn, in.data(), kWords * sizeof(int), cudaMemcpyHostToDevice);
  for (int threads : {64, 50, 3}) {
    cudaMemset(deviceOut, 0, kWords * sizeof(int));
    run<<<(kCount + threads - 1) / threads, threads>>>(work, kCount, deviceIn, deviceOut);
    cudaMemcpy(found.data(), deviceOut, kWords * sizeof(int), cudaMemcpyDeviceToHost);
    wrong += found != expected;
  }
  return wrong;
}

int main() {
  printf("%d of 15 launches are wrong\n", wrongLaunches(Structs{}) + wrongLaunches(Rows{}) + wrongLaunches(InPlace{}) +
                                              wrongLaunches(Neighbours{}) + wrongLaunches(Lists{}));
}
