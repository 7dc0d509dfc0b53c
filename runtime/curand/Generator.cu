// cuRAND's host API.
#include "Directions.h"
#include "Sequences.cuh"

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <new>

using namespace cuport::random;

struct curandGenerator_st {
  bool isOnHost;
  curandRngType_t kind;
  unsigned subsequences;
  unsigned dimensions = 1;
  bool isSeeded = false;
  unsigned long long seed = 0, offset = 0;
  unsigned long long chosenOffset = 0, valuesSinceChosen = 0;
  cudaStream_t stream = nullptr;
  /// Or a quasirandom generator's direction vectors, if it is on the device.
  void *states = nullptr;

  bool isQuasi() const { return kind >= CURAND_RNG_QUASI_DEFAULT; }
};

namespace {

constexpr unsigned kBlockSize = 128;

template <class Work> __global__ void eachJob(unsigned count, Work work) {
  if (const unsigned job = blockIdx.x * kBlockSize + threadIdx.x; job < count) work(job);
}

template <class Work> curandStatus_t run(const curandGenerator_st &generator, unsigned count, Work work) {
  if (generator.isOnHost || count == 0) {
    for (unsigned i = 0; i < count; ++i) work(i);
    return CURAND_STATUS_SUCCESS;
  }
  void *arguments[] = {&count, &work};
  const cudaError_t status = cudaLaunchKernel(eachJob<Work>, (count - 1) / kBlockSize + 1, kBlockSize, arguments, 0, generator.stream);
  return status == cudaSuccess ? CURAND_STATUS_SUCCESS : CURAND_STATUS_LAUNCH_FAILURE;
}

/// cuRAND's legacy ordering differs only for MRG32k3a.
unsigned subsequencesOf(curandRngType_t kind, bool isLegacy) {
  if (kind == CURAND_RNG_PSEUDO_PHILOX4_32_10) return 65536;
  return kind == CURAND_RNG_PSEUDO_MRG32K3A && !isLegacy ? 81920 : 4096;
}

/// Calls `work` with a pseudorandom generator's engine.
template <class Work> curandStatus_t withEngine(const curandGenerator_st &generator, Work work) {
  if (generator.kind == CURAND_RNG_PSEUDO_PHILOX4_32_10) return work(Philox());
  return generator.kind == CURAND_RNG_PSEUDO_MRG32K3A ? work(Mrg()) : work(Xorwow());
}

template <class Engine> curandStatus_t prepare(curandGenerator_st &generator) {
  if (generator.isSeeded) return CURAND_STATUS_SUCCESS;
  const size_t bytes = subsequencesOf(generator.kind, false) * sizeof(typename Engine::State);
  if (!generator.states && generator.isOnHost) generator.states = std::malloc(bytes);
  if (!generator.states &&
      (generator.isOnHost || cudaMalloc(&generator.states, bytes) != cudaSuccess))
    return CURAND_STATUS_ALLOCATION_FAILED;
  auto *states = static_cast<typename Engine::State *>(generator.states);
  const curandStatus_t status =
      run(generator, generator.subsequences, Seeding<Engine>{states, generator.subsequences, generator.seed, generator.offset});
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
      static_cast<typename Engine::State *>(generator.states), generator.subsequences, generator.offset, output,
      static_cast<long long>(count), distribution};
  generator.offset += count / kValuesPerStep;
  generator.valuesSinceChosen += count;
  return run(generator, generator.subsequences, filling);
}

template <class Word, class Value, class Distribution>
curandStatus_t fillQuasi(curandGenerator_st &generator, Value *output, size_t count, Distribution distribution) {
  if (count % generator.dimensions != 0) return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
  const Word *directions = sobolDirections<Word>();
  constexpr size_t kBytes = kSobolDimensions * 8 * sizeof(Word) * sizeof(Word);
  if (!generator.isOnHost && !generator.states &&
      (cudaMalloc(&generator.states, kBytes) != cudaSuccess || cudaMemcpy(generator.states, directions, kBytes, cudaMemcpyDefault) != cudaSuccess))
    return CURAND_STATUS_ALLOCATION_FAILED;
  const QuasiFilling<Word, Value, Distribution> filling = {generator.isOnHost ? directions : static_cast<Word *>(generator.states),
                                                           Word(generator.offset), output, count / generator.dimensions, distribution};
  if (filling.runs() * generator.dimensions > INT_MAX) return CURAND_STATUS_OUT_OF_RANGE;
  generator.offset += filling.points;
  return run(generator, filling.runs() * generator.dimensions, filling);
}

template <class Value, class Distribution>
curandStatus_t generate(curandGenerator_t generator, Value *output, size_t count, Distribution distribution) {
  if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
  // Only the 64-bit generator gives integers of 64 bits, and it gives no others.
  if constexpr (!std::is_same_v<Value, unsigned>)
    if (generator->kind == CURAND_RNG_QUASI_SOBOL64) return fillQuasi<unsigned long long>(*generator, output, count, distribution);
  if constexpr (!std::is_same_v<Value, unsigned long long>) {
    if (!generator->isQuasi())
      return withEngine(*generator, [&]<class Engine>(Engine) { return fill<Engine>(*generator, output, count, distribution); });
    if (generator->kind != CURAND_RNG_QUASI_SOBOL64) return fillQuasi<unsigned>(*generator, output, count, distribution);
  }
  return CURAND_STATUS_TYPE_ERROR;
}

curandStatus_t refuse(curandStatus_t status, const char *what) {
  std::fprintf(stderr, "cuport: cuRAND's %s not supported\n", what);
  return status;
}

curandStatus_t refuseSobol(curandStatus_t status) { return refuse(status, "Sobol generators, in a build without Boost's headers, are"); }

curandStatus_t create(curandGenerator_t *generator, curandRngType_t kind, bool isOnHost) {
  if (!generator) return CURAND_STATUS_INITIALIZATION_FAILED;
  switch (kind) {
  case CURAND_RNG_PSEUDO_DEFAULT:
  case CURAND_RNG_PSEUDO_XORWOW:
  case CURAND_RNG_PSEUDO_MRG32K3A:
  case CURAND_RNG_PSEUDO_PHILOX4_32_10: break;
  case CURAND_RNG_QUASI_DEFAULT:
  case CURAND_RNG_QUASI_SOBOL32:
  case CURAND_RNG_QUASI_SOBOL64:
    if (!hasSobolDirections()) return refuseSobol(CURAND_STATUS_TYPE_ERROR);
    break;
  case CURAND_RNG_PSEUDO_MTGP32: return refuse(CURAND_STATUS_TYPE_ERROR, "MTGP32 generator is");
  case CURAND_RNG_PSEUDO_MT19937: return refuse(CURAND_STATUS_TYPE_ERROR, "MT19937 generator is");
  case CURAND_RNG_QUASI_SCRAMBLED_SOBOL32:
  case CURAND_RNG_QUASI_SCRAMBLED_SOBOL64: return refuse(CURAND_STATUS_TYPE_ERROR, "scrambled Sobol generators are");
  default: return CURAND_STATUS_TYPE_ERROR;
  }
  *generator = new (std::nothrow) curandGenerator_st{isOnHost, kind, subsequencesOf(kind, false)};
  return *generator ? CURAND_STATUS_SUCCESS : CURAND_STATUS_ALLOCATION_FAILED;
}

template <class Word, size_t Bits>
curandStatus_t giveDirections(Word (**vectors)[Bits], curandDirectionVectorSet_t set, curandDirectionVectorSet_t plain) {
  if (set == plain + 1) return refuse(CURAND_STATUS_OUT_OF_RANGE, "scrambled direction vectors are");
  if (!vectors || set != plain) return CURAND_STATUS_OUT_OF_RANGE;
  if (!hasSobolDirections()) return refuseSobol(CURAND_STATUS_OUT_OF_RANGE);
  *vectors = reinterpret_cast<Word(*)[Bits]>(sobolDirections<Word>());
  return CURAND_STATUS_SUCCESS;
}

} // namespace

curandStatus_t curandGetVersion(int *version) {
  if (!version) return CURAND_STATUS_OUT_OF_RANGE;
  *version = CURAND_VERSION;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGetProperty(libraryPropertyType property, int *value) {
  if (!value || property < MAJOR_VERSION || property > PATCH_LEVEL) return CURAND_STATUS_OUT_OF_RANGE;
  *value = property == MAJOR_VERSION ? CURAND_VER_MAJOR : property == MINOR_VERSION ? CURAND_VER_MINOR : CURAND_VER_PATCH;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGetDirectionVectors32(curandDirectionVectors32_t **vectors, curandDirectionVectorSet_t set) {
  return giveDirections(vectors, set, CURAND_DIRECTION_VECTORS_32_JOEKUO6);
}

curandStatus_t curandGetDirectionVectors64(curandDirectionVectors64_t **vectors, curandDirectionVectorSet_t set) {
  return giveDirections(vectors, set, CURAND_DIRECTION_VECTORS_64_JOEKUO6);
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
  if (generator->isQuasi()) return CURAND_STATUS_TYPE_ERROR;
  if (seed == generator->seed) return CURAND_STATUS_SUCCESS;
  generator->seed = seed;
  generator->isSeeded = false;
  // A new seed does not rewind. NVIDIA's Philox goes on from a count of draws, as if of values.
  if (generator->kind == CURAND_RNG_PSEUDO_PHILOX4_32_10 && generator->valuesSinceChosen >= Philox::kStepsPerDraw)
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
  if (generator->isQuasi()) return ordering == CURAND_ORDERING_QUASI_DEFAULT ? CURAND_STATUS_SUCCESS : CURAND_STATUS_OUT_OF_RANGE;
  if (ordering == CURAND_ORDERING_PSEUDO_SEEDED || ordering == CURAND_ORDERING_PSEUDO_DYNAMIC)
    return refuse(CURAND_STATUS_OUT_OF_RANGE, "seeded and dynamic orderings are");
  if (ordering < CURAND_ORDERING_PSEUDO_BEST || ordering > CURAND_ORDERING_PSEUDO_LEGACY) return CURAND_STATUS_OUT_OF_RANGE;
  const unsigned subsequences = subsequencesOf(generator->kind, ordering == CURAND_ORDERING_PSEUDO_LEGACY);
  generator->isSeeded &= subsequences == generator->subsequences;
  generator->subsequences = subsequences;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator, unsigned dimensions) {
  if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
  if (!generator->isQuasi()) return CURAND_STATUS_TYPE_ERROR;
  if (dimensions == 0 || dimensions > kNvidiaSobolDimensions) return CURAND_STATUS_OUT_OF_RANGE;
  if (dimensions > kSobolDimensions) return refuse(CURAND_STATUS_OUT_OF_RANGE, "Sobol dimensions beyond 3,667 are");
  generator->dimensions = dimensions;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGenerateSeeds(curandGenerator_t generator) {
  if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
  if (generator->isQuasi()) return CURAND_STATUS_SUCCESS;
  return withEngine(*generator, [&]<class Engine>(Engine) { return prepare<Engine>(*generator); });
}

curandStatus_t curandGenerateLongLong(curandGenerator_t generator, unsigned long long *output, size_t count) {
  return generate(generator, output, count, Bits());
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
  return generate(generator, output, count, Normal<float>{mean, deviation, false});
}

curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator, double *output, size_t count,
                                          double mean, double deviation) {
  return generate(generator, output, count, Normal<double>{mean, deviation, false});
}

curandStatus_t curandGenerateLogNormal(curandGenerator_t generator, float *output, size_t count,
                                       float mean, float deviation) {
  return generate(generator, output, count, Normal<float>{mean, deviation, true});
}

curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t generator, double *output,
                                             size_t count, double mean, double deviation) {
  return generate(generator, output, count, Normal<double>{mean, deviation, true});
}
