// cuRAND's host API.
#include "Sequences.cuh"

#include <cstdio>
#include <cstdlib>
#include <new>

using namespace cuport::random;

struct curandGenerator_st {
  bool isOnHost;
  bool isPhilox;
  bool isSeeded = false;
  unsigned long long seed = 0, offset = 0;
  unsigned long long chosenOffset = 0, valuesSinceChosen = 0;
  cudaStream_t stream = nullptr;
  void *states = nullptr;
};

namespace {

constexpr unsigned kBlockSize = 128;

template <class Work> __global__ void eachSubsequence(Work work) {
  work(blockIdx.x * kBlockSize + threadIdx.x);
}

template <class Engine, class Work>
curandStatus_t run(const curandGenerator_st &generator, Work work) {
  if (generator.isOnHost) {
    for (unsigned i = 0; i < Engine::kSubsequences; ++i) work(i);
    return CURAND_STATUS_SUCCESS;
  }
  void *arguments[] = {&work};
  const cudaError_t status =
      cudaLaunchKernel(eachSubsequence<Work>, Engine::kSubsequences / kBlockSize, kBlockSize,
                       arguments, 0, generator.stream);
  return status == cudaSuccess ? CURAND_STATUS_SUCCESS : CURAND_STATUS_LAUNCH_FAILURE;
}

template <class Engine> curandStatus_t prepare(curandGenerator_st &generator) {
  if (generator.isSeeded) return CURAND_STATUS_SUCCESS;
  const size_t bytes = Engine::kSubsequences * sizeof(typename Engine::State);
  if (!generator.states && generator.isOnHost) generator.states = std::malloc(bytes);
  if (!generator.states &&
      (generator.isOnHost || cudaMalloc(&generator.states, bytes) != cudaSuccess))
    return CURAND_STATUS_ALLOCATION_FAILED;
  auto *states = static_cast<typename Engine::State *>(generator.states);
  const curandStatus_t status =
      run<Engine>(generator, Seeding<Engine>{states, generator.seed, generator.offset});
  generator.isSeeded = status == CURAND_STATUS_SUCCESS;
  return status;
}

template <class Engine, class Value, class Distribution>
curandStatus_t fill(curandGenerator_st &generator, Value *output, size_t count,
                    Distribution distribution) {
  constexpr size_t kValuesPerStep =
      decltype(Engine::draw(nullptr, distribution))::kCount / Engine::kStepsPerDraw;
  if (count % kValuesPerStep != 0) return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
  if (const curandStatus_t status = prepare<Engine>(generator)) return status;
  const Filling<Engine, Value, Distribution> filling = {
      static_cast<typename Engine::State *>(generator.states), generator.offset, output,
      static_cast<long long>(count), distribution};
  generator.offset += count / kValuesPerStep;
  generator.valuesSinceChosen += count;
  return run<Engine>(generator, filling);
}

template <class Value, class Distribution>
curandStatus_t generate(curandGenerator_t generator, Value *output, size_t count,
                        Distribution distribution) {
  if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
  return generator->isPhilox ? fill<Philox>(*generator, output, count, distribution)
                             : fill<Xorwow>(*generator, output, count, distribution);
}

curandStatus_t refuse(curandStatus_t status, const char *what, int number) {
  std::fprintf(stderr,
               "cuport: cuRAND's %s %d is not supported; use the XORWOW or Philox generator in the "
               "default ordering\n",
               what, number);
  return status;
}

curandStatus_t create(curandGenerator_t *generator, curandRngType_t kind, bool isOnHost) {
  if (!generator) return CURAND_STATUS_INITIALIZATION_FAILED;
  const bool isPhilox = kind == CURAND_RNG_PSEUDO_PHILOX4_32_10;
  if (!isPhilox && kind != CURAND_RNG_PSEUDO_DEFAULT && kind != CURAND_RNG_PSEUDO_XORWOW)
    return refuse(CURAND_STATUS_TYPE_ERROR, "generator", kind);
  *generator = new (std::nothrow) curandGenerator_st{isOnHost, isPhilox};
  return *generator ? CURAND_STATUS_SUCCESS : CURAND_STATUS_ALLOCATION_FAILED;
}

} // namespace

curandStatus_t curandGetVersion(int *version) {
  if (!version) return CURAND_STATUS_OUT_OF_RANGE;
  *version = CURAND_VERSION;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandCreateGenerator(curandGenerator_t *generator, curandRngType_t kind) {
  return create(generator, kind, false);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t *generator, curandRngType_t kind) {
  return create(generator, kind, true);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
  if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
  if (generator->isOnHost)
    std::free(generator->states);
  else
    cudaFree(generator->states);
  delete generator;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
  if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
  generator->stream = stream;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                  unsigned long long seed) {
  if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
  if (seed == generator->seed) return CURAND_STATUS_SUCCESS;
  generator->seed = seed;
  generator->isSeeded = false;
  // A new seed does not rewind. NVIDIA's Philox goes on from a count of draws, as if of values.
  if (generator->isPhilox && generator->valuesSinceChosen >= Philox::kStepsPerDraw)
    generator->offset =
        generator->chosenOffset + generator->valuesSinceChosen / Philox::kStepsPerDraw;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
  if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
  generator->offset = generator->chosenOffset = offset;
  generator->valuesSinceChosen = 0;
  generator->isSeeded = false;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t ordering) {
  if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
  if (ordering == CURAND_ORDERING_PSEUDO_DEFAULT || ordering == CURAND_ORDERING_PSEUDO_BEST ||
      ordering == CURAND_ORDERING_PSEUDO_LEGACY)
    return CURAND_STATUS_SUCCESS;
  return refuse(CURAND_STATUS_OUT_OF_RANGE, "ordering", ordering);
}

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator, unsigned) {
  return generator ? CURAND_STATUS_TYPE_ERROR : CURAND_STATUS_NOT_INITIALIZED;
}

curandStatus_t curandGenerateSeeds(curandGenerator_t generator) {
  if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
  return generator->isPhilox ? prepare<Philox>(*generator) : prepare<Xorwow>(*generator);
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned *output, size_t count) {
  return generate(generator, output, count, Bits());
}

curandStatus_t curandGenerateUniform(curandGenerator_t generator, float *output, size_t count) {
  return generate(generator, output, count, Uniform<float>());
}

curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double *output,
                                           size_t count) {
  return generate(generator, output, count, Uniform<double>());
}

curandStatus_t curandGenerateNormal(curandGenerator_t generator, float *output, size_t count,
                                    float mean, float deviation) {
  return generate(generator, output, count, Normal<float, false>{mean, deviation});
}

curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator, double *output, size_t count,
                                          double mean, double deviation) {
  return generate(generator, output, count, Normal<double, false>{mean, deviation});
}

curandStatus_t curandGenerateLogNormal(curandGenerator_t generator, float *output, size_t count,
                                       float mean, float deviation) {
  return generate(generator, output, count, Normal<float, true>{mean, deviation});
}

curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t generator, double *output,
                                             size_t count, double mean, double deviation) {
  return generate(generator, output, count, Normal<double, true>{mean, deviation});
}
