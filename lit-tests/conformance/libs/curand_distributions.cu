// flags: -lcurand
// The order of the host API's results across calls, and the device API's distributions.
#include "../Inputs/results.h"
#include <curand_kernel.h>

/// Normal values are only as exact as the fast sine.
template <class T> void printRoughly(const char *label, const std::vector<T> &values) {
  printf("%s:", label);
  for (T value : {values[0], values[1], values[values.size() / 2], values.back()}) printf(" %.3f", value);
  printf("\n");
}

void generate(const char *name, curandRngType_t kind, bool isOnHost, int count) {
  curandGenerator_t generator;
  printf("%s %d\n", name, (isOnHost ? curandCreateGeneratorHost : curandCreateGenerator)(&generator, kind));
  std::vector<double> host(count);
  double *buffer = isOnHost ? host.data() : deviceZeros<double>(count);
  const auto fetch = [&](auto *values) {
    return isOnHost ? std::vector(values, values + count) : download(values, count);
  };
  const auto print = [&](const char *label, auto function, auto *values) {
    const int status = function(generator, values, count);
    printf("%s: %d %08x\n", label, status, hashOf(fetch(values).data(), count));
  };
  curandSetPseudoRandomGeneratorSeed(generator, 0x123456789abcULL);
  print("bits", curandGenerate, (unsigned *)buffer);
  print("uniform", curandGenerateUniform, (float *)buffer);
  print("uniform double", curandGenerateUniformDouble, buffer);
  curandGenerateNormal(generator, (float *)buffer, count, 1, 2);
  printRoughly("normal", fetch((float *)buffer));
  curandGenerateLogNormalDouble(generator, buffer, count, 1, 0.5);
  printRoughly("log-normal double", fetch(buffer));
  print("bits after others", curandGenerate, (unsigned *)buffer);
  curandSetPseudoRandomGeneratorSeed(generator, 5);
  print("new seed", curandGenerate, (unsigned *)buffer);
  curandSetGeneratorOffset(generator, 1000003);
  print("new offset", curandGenerateUniform, (float *)buffer);
  printf("odd count: %d\n", curandGenerateNormal(generator, (float *)buffer, 3, 0, 1));
  curandDestroyGenerator(generator);
}

#define EXACT(X) X(curand_uniform(&state)) X(curand_uniform_double(&state)) X((skipahead(1ULL << 40 | 77, &state), curand(&state)))
#define ROUGH(X)                                                                                   \
  X(curand_normal(&state)) X(curand_normal_double(&state)) X(curand_normal(&state))                \
  X(curand_normal2(&state).y) X(curand_log_normal(&state, 1, 0.5f)) X(curand_normal_double(&state))

template <class State> __global__ void draw(double *out) {
  State state;
  curand_init(99, 1000000007ULL * threadIdx.x, threadIdx.x, &state);
  out += threadIdx.x;
  EXACT(STORE_RESULT) ROUGH(STORE_RESULT)
}

template <class State> void drawOnDevice(const char *name) {
  double *out = deviceZeros<double>(9 * 8);
  draw<State><<<1, 8>>>(out);
  printRows(name, {EXACT(NAME_RESULT)}, out, 8);
  out += 2 * 8;
  for (const char *label : {ROUGH(NAME_RESULT)}) printRoughly(label, download(out += 8, 8));
}

int main() {
  drawOnDevice<curandState>("xorwow");
  drawOnDevice<curandStatePhilox4_32_10_t>("philox");
  for (bool isOnHost : {true, false}) {
    generate("xorwow", CURAND_RNG_PSEUDO_DEFAULT, isOnHost, 10006);
    generate("philox", CURAND_RNG_PSEUDO_PHILOX4_32_10, isOnHost, 300002);
  }
}
