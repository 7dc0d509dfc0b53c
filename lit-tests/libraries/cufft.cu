// Transforms of each kind and layout against the sums that define them.
// REQUIRES: cufft
// RUN: cuport-cc -std=c++17 %s -lcufft -o %t && %t | FileCheck %s
#include <array>
#include <complex>
#include <cstdio>
#include <cufft.h>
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

void realAndBack(bool isInPlace) {
  const Sizes n{3, 4, 5};
  const int half = n[2] / 2 + 1, pitch = isInPlace ? 2 * half : n[2], lines = n[0] * n[1];
  std::vector<Complex> signal(lines * n[2]);
  std::vector<float> reals(lines * pitch);
  std::vector<std::complex<float>> spectrum(lines * half);
  for (int i = 0; i < lines * n[2]; i++) signal[i] = reals[i / n[2] * pitch + i % n[2]] = i * i % 11 - 4;
  float *in = upload(reals);
  auto *out = isInPlace ? (cufftComplex *)in : (cufftComplex *)upload(spectrum);
  cufftHandle forward, back;
  int status = cufftPlan3d(&forward, n[0], n[1], n[2], CUFFT_R2C) | cufftPlan3d(&back, n[0], n[1], n[2], CUFFT_C2R);
  status |= cufftExecR2C(forward, in, out);
  download(spectrum, (std::complex<float> *)out);
  status |= cufftExecC2R(back, out, in);
  download(reals, in);
  const std::vector<Complex> expected = reference(signal, n, -1);
  double error = 0;
  for (int i = 0; i < lines * half; i++) error += std::abs(Complex(spectrum[i]) - expected[i / half * n[2] + i % half]);
  for (int i = 0; i < lines * n[2]; i++) error += std::abs(reals[i / n[2] * pitch + i % n[2]] / 60.0 - signal[i]);
  report(isInPlace ? "real, in place" : "real", status, error, 1e-3);
}

int main() {
  // CHECK: strided: status 0, right
  strided();
  // CHECK-NEXT: real: status 0, right
  realAndBack(false);
  // CHECK-NEXT: real, in place: status 0, right
  realAndBack(true);
  cufftHandle plan;
  // CHECK-NEXT: empty: 8, unknown: 1
  printf("empty: %d, unknown: %d\n", cufftPlan1d(&plan, 0, CUFFT_C2C, 1), cufftDestroy(-5));
}
