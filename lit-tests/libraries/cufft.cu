// Transforms of each kind and layout against the sums that define them.
// REQUIRES: cufft
// RUN: cuport-cc -std=c++17 %s -lcufft -o %t && %t | FileCheck %s
#include <array>
#include <complex>
#include <cstdio>
#include <cufftXt.h>
#include <vector>

using Complex = std::complex<double>;
using Sizes = std::array<int, 3>;

std::vector<Complex> reference(const std::vector<Complex> &signal, Sizes n, int sign) {
  std::vector<Complex> result(signal.size());
  const int count = n[0] * n[1] * n[2];
  for (size_t k = 0; k < signal.size(); k++)
    for (int j = 0; j < count; j++) {
      const double turns = double(j / n[2] / n[1] * (k % count / n[2] / n[1])) / n[0] +
                           double(j / n[2] % n[1] * (k / n[2] % n[1])) / n[1] +
                           double(j % n[2] * (k % n[2])) / n[2];
      result[k] += signal[k / count * count + j] * std::polar(1.0, sign * 2 * M_PI * turns);
    }
  return result;
}

template <class T> T *upload(const std::vector<T> &values) {
  T *device;
  cudaMalloc(&device, (values.size() + 6) * sizeof(T));
  cudaMemcpy(device + 6, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return device + 6;
}

template <class T> void download(std::vector<T> &values, const T *device) {
  cudaMemcpy(values.data(), device, values.size() * sizeof(T), cudaMemcpyDeviceToHost);
}

void report(const char *name, int status, double error, double limit) {
  printf("%s: status %d, %s\n", name, status, error < limit ? "right" : "wrong");
}

// A prime length, interleaved signals, and a stream.
void strided() {
  int n = 19;
  std::vector<Complex> signal(2 * n), stored(2 * n);
  for (int i = 0; i < 2 * n; i++) stored[i % n * 2 + i / n] = signal[i] = Complex(i * i % 7, i % 3);
  auto *in = (cufftDoubleComplex *)upload(stored), *out = (cufftDoubleComplex *)upload(stored);
  cufftHandle plan;
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  int status = cufftPlanMany(&plan, 1, &n, &n, 2, 1, &n, 1, n, CUFFT_Z2Z, 2);
  status |= cufftSetStream(plan, stream) | cufftExecZ2Z(plan, in, out, CUFFT_INVERSE);
  download(stored, (Complex *)out);
  const std::vector<Complex> expected = reference(signal, {1, 1, n}, 1);
  double error = 0;
  for (int i = 0; i < 2 * n; i++) error += std::abs(stored[i] - expected[i]);
  report("strided", status | cufftDestroy(plan), error, 1e-10);
}

// A sum of a few waves, whose spectrum is known, in a batch of three signals of different strength.
template <class Real> void forthAndBack(Sizes n, bool isReal, bool isInPlace) {
  constexpr int kBatch = 3;
  const size_t count = size_t(n[0]) * n[1] * n[2], lines = kBatch * count / n[2], kept = isReal ? n[2] / 2 + 1 : n[2];
  const size_t parts = isReal ? 1 : 2, pitch = isInPlace ? 2 * kept : parts * n[2];
  std::vector<Real> signal(lines * pitch);
  std::vector<Complex> expected(lines * kept);
  for (size_t batch = 0; batch < kBatch; batch++)
    for (size_t wave = 1; wave < 4; wave++)
      for (int sign = 1; sign >= (isReal ? -1 : 1); sign -= 2) {
        auto frequency = [&](int axis) { return (n[axis] + sign * int(wave * wave * (7919 + axis) % n[axis])) % n[axis]; };
        const size_t k[] = {size_t(frequency(0)), size_t(frequency(1)), size_t(frequency(2))};
        const Complex weight(batch + 1.0, sign * 0.5 * wave);
        if (k[2] < kept) expected[((batch * n[0] + k[0]) * n[1] + k[1]) * kept + k[2]] += weight;
        for (size_t j = 0; j < count; j++) {
          const double turns = double(j / n[2] / n[1] * k[0] % n[0]) / n[0] + double(j / n[2] * k[1] % n[1]) / n[1] + double(j * k[2] % n[2]) / n[2];
          const Complex value = weight * std::polar(1.0, 2 * M_PI * turns);
          Real *element = &signal[(batch * count + j) / n[2] * pitch + j % n[2] * parts];
          element[0] += value.real();
          if (!isReal) element[1] += value.imag();
        }
      }
  std::vector<std::complex<Real>> spectrum(expected.size());
  std::vector<Real> returned(signal.size());
  Real *in = upload(signal), *back = isInPlace ? in : upload(returned);
  auto *out = isInPlace ? (std::complex<Real> *)in : upload(spectrum);
  const cudaDataType complex = sizeof(Real) == 4 ? CUDA_C_32F : CUDA_C_64F, other = !isReal ? complex : sizeof(Real) == 4 ? CUDA_R_32F : CUDA_R_64F;
  long long sizes[] = {n[0], n[1], n[2]};
  const int rank = n[0] > 1 ? 3 : n[1] > 1 ? 2 : 1;
  auto transform = [&](void *from, cudaDataType fromType, void *to, cudaDataType toType, int direction) {
    cufftHandle plan;
    size_t bytes;
    int status = cufftCreate(&plan);
    status |= cufftXtMakePlanMany(plan, rank, sizes + 3 - rank, nullptr, 1, 1, fromType, nullptr, 1, 1, toType, kBatch, &bytes, complex);
    status |= cufftXtExec(plan, from, to, direction);
    status |= cudaDeviceSynchronize();
    return status | cufftDestroy(plan);
  };
  int status = transform(in, other, out, complex, CUFFT_FORWARD);
  download(spectrum, out);
  status |= transform(out, complex, back, other, CUFFT_INVERSE);
  download(returned, back);
  double error = 0;
  auto note = [&](double difference) { error = difference > error || std::isnan(difference) ? difference : error; };
  for (size_t i = 0; i < expected.size(); i++) note(std::abs(Complex(spectrum[i]) / double(count) - expected[i]));
  for (size_t i = 0; i < signal.size(); i++) note(i % pitch < parts * n[2] ? std::abs(returned[i] / count - signal[i]) : 0);
  printf("%d by %d by %d, %s %s, ", n[0], n[1], n[2], isReal ? "real" : "complex", sizeof(Real) == 4 ? "float" : "double");
  report(isInPlace ? "in place" : "out of place", status, error, sizeof(Real) == 4 ? 1e-4 : 1e-12);
  fflush(stdout);
}

__device__ cufftReal loadScaled(void *data, size_t offset, void *scale, void *) { return ((cufftReal *)data)[offset] * *(float *)scale + offset; }
__device__ void storePower(void *data, size_t offset, cufftComplex value, void *, void *) { ((float *)data)[offset] = value.x * value.x + value.y * value.y; }
__device__ cufftCallbackLoadR loader = loadScaled;
__device__ cufftCallbackStoreC storer = storePower;

// Callbacks get the offsets of the plan's layouts, and need not store what they are given.
void callbacks() {
  int n[] = {3, 10}, padded[] = {3, 7};
  std::vector<float> stored(180), powers(63);
  std::vector<Complex> signal;
  for (int i = 0; i < 180; i += 2) stored[i] = i * i % 11, signal.push_back(3 * stored[i] + i);
  float *in = upload(stored), *out = upload(powers);
  void *scale = upload<float>({3}), *load, *store;
  cudaMemcpyFromSymbol(&load, loader, sizeof load), cudaMemcpyFromSymbol(&store, storer, sizeof store);
  cufftHandle plan;
  int status = cufftPlanMany(&plan, 2, n, n, 2, 60, padded, 1, 21, CUFFT_R2C, 3);
  status |= cufftXtSetCallback(plan, &load, CUFFT_CB_LD_REAL, &scale) | cufftXtSetCallback(plan, &store, CUFFT_CB_ST_COMPLEX, nullptr);
  status |= cufftExecR2C(plan, in, (cufftComplex *)out);
  download(powers, out);
  const std::vector<Complex> expected = reference(signal, {1, 3, 10}, -1);
  double error = 0;
  for (int i = 0; i < 63; i++) error += std::abs(std::sqrt(powers[i]) - (i % 7 < 6 ? std::abs(expected[i / 7 * 10 + i % 7]) : 0));
  report("callbacks", status, error, 0.02);
  printf("wrong type: %d\n", cufftXtSetCallback(plan, &load, CUFFT_CB_LD_COMPLEX, nullptr));
}

int main(int count, char **arguments) {
  // Each three arguments are the sizes of another test.
  for (int i = 1; i + 2 < count; i += 3) {
    const Sizes n{atoi(arguments[i]), atoi(arguments[i + 1]), atoi(arguments[i + 2])};
    forthAndBack<float>(n, true, true);
    forthAndBack<float>(n, true, false);
    forthAndBack<float>(n, false, false);
    forthAndBack<double>(n, true, i % 2);
  }
  // CHECK: strided: status 0, right
  strided();
  // CHECK-NEXT: 3 by 4 by 5, real float, in place: status 0, right
  forthAndBack<float>({3, 4, 5}, true, true);
  // CHECK-NEXT: 1 by 3 by 10, real float, out of place: status 0, right
  forthAndBack<float>({1, 3, 10}, true, false);
  // CHECK-NEXT: 1 by 1 by 16, real double, in place: status 0, right
  forthAndBack<double>({1, 1, 16}, true, true);
  // CHECK-NEXT: 1 by 1 by 12, complex float, out of place: status 0, right
  forthAndBack<float>({1, 1, 12}, false, false);
  // CHECK-NEXT: callbacks: status 0, right
  // CHECK-NEXT: wrong type: 3
  callbacks();
  cufftHandle plan;
  // CHECK-NEXT: empty: 8, unknown: 1
  printf("empty: %d, unknown: %d\n", cufftPlan1d(&plan, 0, CUFFT_C2C, 1), cufftDestroy(-5));
}
