// flags: -lcurand
// MRG32k3a and Sobol, through the host API and in kernels.
#include "../Inputs/results.h"
#include <curand_kernel.h>

template <class T> void printRoughly(const char *label, const std::vector<T> &values) {
  printf("%s:", label);
  for (T value : {values[1], values[2], values[values.size() / 2 + 1], values.back()}) printf(" %.3f", value);
  printf("\n");
}

void generate(const char *name, curandRngType_t kind, curandOrdering_t ordering, bool isOnHost, int count) {
  curandGenerator_t generator;
  printf("%s %d", name, (isOnHost ? curandCreateGeneratorHost : curandCreateGenerator)(&generator, kind));
  printf(" %d", curandSetGeneratorOrdering(generator, ordering));
  printf(" %d", curandSetPseudoRandomGeneratorSeed(generator, 0x123456789abcULL));
  printf(" %d\n", curandSetQuasiRandomGeneratorDimensions(generator, 3));
  std::vector<double> host(count);
  double *buffer = isOnHost ? host.data() : deviceZeros<double>(count);
  const auto fetch = [&](auto *values) { return isOnHost ? std::vector(values, values + count) : download(values, count); };
  const auto print = [&](const char *label, auto function, auto *values) {
    const int status = function(generator, values, count);
    printf("%s: %d %08x\n", label, status, status ? 0 : hashOf(fetch(values).data(), count));
  };
  print("bits", curandGenerate, (unsigned *)buffer);
  print("64 bits", curandGenerateLongLong, (unsigned long long *)buffer);
  print("uniform double", curandGenerateUniformDouble, buffer);
  if (isOnHost) {
    print("uniform", curandGenerateUniform, (float *)buffer);
    curandGenerateNormal(generator, (float *)buffer, count, 1, 2);
    printRoughly("normal", fetch((float *)buffer));
    curandGenerateLogNormalDouble(generator, buffer, count, 1, 0.5);
    printRoughly("log-normal double", fetch(buffer));
    print("after normal", curandGenerateUniformDouble, buffer);
    curandSetPseudoRandomGeneratorSeed(generator, 5);
    curandSetQuasiRandomGeneratorDimensions(generator, 2);
    print("new seed or dimensions", curandGenerateUniformDouble, buffer);
    printf("odd count: %d\n", curandGenerateNormal(generator, (float *)buffer, 3, 0, 1));
  }
  curandSetGeneratorOffset(generator, 1000003);
  print("new offset", curandGenerateUniformDouble, buffer);
  curandDestroyGenerator(generator);
}

template <class State> __device__ void drawEach(State &state, double *exact, double *rough) {
  exact[0] = unsigned(curand(&state)), exact[1] = curand_uniform(&state);
  skipahead(77u + (1u << 30), &state);
  exact[2] = curand_uniform_double(&state);
  rough[0] = curand_normal(&state);
}

__global__ void draw(const unsigned *directions, double *exact, double *rough) {
  curandStateMRG32k3a pseudo;
  curand_init(99 * threadIdx.x, 1007 * threadIdx.x, threadIdx.x, &pseudo);
  skipahead_sequence(threadIdx.x, &pseudo);
  drawEach(pseudo, exact + 6 * threadIdx.x, rough + 2 * threadIdx.x);
  curandStateScrambledSobol32 quasi;
  curand_init(const_cast<unsigned *>(directions) + 32 * threadIdx.x, 0x9e3779b9 * threadIdx.x, 1000 + threadIdx.x, &quasi);
  drawEach(quasi, exact + 6 * threadIdx.x + 3, rough + 2 * threadIdx.x + 1);
}

int main(int count, char **) {
  curandDirectionVectors32_t *narrow;
  curandDirectionVectors64_t *wide;
  curandGetDirectionVectors32(&narrow, CURAND_DIRECTION_VECTORS_32_JOEKUO6);
  curandGetDirectionVectors64(&wide, CURAND_DIRECTION_VECTORS_64_JOEKUO6);
  printf("directions: %08x %08x\n", hashOf(narrow[0], 3667 * 32), hashOf(wide[0], 3667 * 64));
  generate("MRG32k3a", CURAND_RNG_PSEUDO_MRG32K3A, CURAND_ORDERING_PSEUDO_DEFAULT, true, 100002);
  generate("MRG32k3a, legacy", CURAND_RNG_PSEUDO_MRG32K3A, CURAND_ORDERING_PSEUDO_LEGACY, true, 10002);
  generate("Sobol32", CURAND_RNG_QUASI_DEFAULT, CURAND_ORDERING_QUASI_DEFAULT, true, 6006);
  generate("Sobol64", CURAND_RNG_QUASI_SOBOL64, CURAND_ORDERING_QUASI_DEFAULT, true, 6006);
  if (count > 1) return 0;
  generate("MRG32k3a on the device", CURAND_RNG_PSEUDO_MRG32K3A, CURAND_ORDERING_PSEUDO_DEFAULT, false, 100002);
  generate("Sobol32 on the device", CURAND_RNG_QUASI_SOBOL32, CURAND_ORDERING_QUASI_DEFAULT, false, 6006);
  double *exact = deviceZeros<double>(6 * 32), *rough = deviceZeros<double>(2 * 32);
  draw<<<1, 32>>>(upload(std::vector<unsigned>(narrow[0], narrow[32])), exact, rough);
  printf("in a kernel: %08x\n", hashOf(download(exact, 6 * 32).data(), 6 * 32));
  printRoughly("normal in a kernel", download(rough, 2 * 32));
}
