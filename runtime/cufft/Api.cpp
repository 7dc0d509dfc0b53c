// cuFFT's entry points.
#include "runtime/cufft/Plan.h"
#include "runtime/libraries/Calls.h"

#include <array>
#include <cufftXt.h>
#include <map>
#include <mutex>

using namespace cuport::fft;
using namespace cuport::libraries;

namespace {

using Holds = Layout::Holds;

struct Plans {
  std::mutex mutex;
  std::map<cufftHandle, Plan> all;
  cufftHandle last = 0;
};

/// Never destroyed: the driver may be gone by then.
Plans &plans() {
  static auto *table = new Plans;
  return *table;
}

/// What a transform of this type reads and writes.
std::pair<Holds, Holds> sidesOf(cufftType type) {
  if (type == CUFFT_R2C || type == CUFFT_D2Z) return {Holds::Real, Holds::HalfSpectrum};
  if (type == CUFFT_C2R || type == CUFFT_Z2D) return {Holds::HalfSpectrum, Holds::Real};
  require(type == CUFFT_C2C || type == CUFFT_Z2Z, CUFFT_INVALID_TYPE);
  return {Holds::Complex, Holds::Complex};
}

Layout givenLayout(Holds holds, int rank, const long long *embed, long long stride,
                   long long distance) {
  require(stride > 0 && distance >= 0, CUFFT_INVALID_VALUE);
  const size_t row = size_t(stride) * (rank > 1 ? embed[rank - 1] : 0);
  return {holds, size_t(distance), row * (rank > 2 ? embed[1] : 0), row, size_t(stride)};
}

template <class Real>
cufftResult execute(cufftHandle handle, cufftType type, Real *in, Real *out, int direction) {
  return guarded([&] {
    Plan &plan = planOf(handle);
    require(plan.extent.has_value(), CUFFT_INVALID_PLAN);
    require(plan.type == type, CUFFT_INVALID_TYPE);
    require(in && out && (direction == CUFFT_FORWARD || direction == CUFFT_INVERSE),
            CUFFT_INVALID_VALUE);
    const auto [reads, writes] = sidesOf(type);
    const auto [from, to] =
        plan.layouts.value_or(std::pair(defaultLayout(*plan.extent, reads, in == out),
                                        defaultLayout(*plan.extent, writes, in == out)));
    plan.runWithCallbacks<Real>({in, from}, {out, to}, direction == CUFFT_INVERSE);
  });
}

template <class Complex> auto *partsOf(Complex *numbers) {
  return reinterpret_cast<decltype(Complex::x) *>(numbers);
}

template <class Make> cufftResult createAndMake(cufftHandle *plan, Make make) {
  if (const cufftResult result = cufftCreate(plan)) return result;
  const cufftResult result = make();
  if (result != CUFFT_SUCCESS) cufftDestroy(*plan);
  return result;
}

/// Gives the work area of the plan that `make` describes.
template <class Make> cufftResult estimate(Make make) {
  cufftHandle plan = 0;
  const cufftResult result = createAndMake(&plan, [&] { return make(plan); });
  return result == CUFFT_SUCCESS ? cufftDestroy(plan) : result;
}

std::array<long long, 3> widened(const int *sizes, int rank) {
  std::array<long long, 3> wide{};
  if (sizes) std::copy_n(sizes, std::clamp(rank, 0, 3), wide.begin());
  return wide;
}

Callback &callbackOf(cufftHandle handle, cufftXtCallbackType type) {
  Plan &plan = planOf(handle);
  require(plan.extent.has_value(), CUFFT_INVALID_PLAN);
  const bool stores = type >= CUFFT_CB_ST_COMPLEX;
  const auto [reads, writes] = sidesOf(plan.type);
  require(type == 4 * stores + 2 * ((stores ? writes : reads) == Holds::Real) +
                      (plan.type >= CUFFT_Z2Z),
          CUFFT_INVALID_TYPE);
  require(plan.devices.empty(), CUFFT_NOT_SUPPORTED);
  return stores ? plan.store : plan.load;
}

} // namespace

Plan &cuport::fft::planOf(cufftHandle handle) {
  const std::lock_guard lock(plans().mutex);
  const auto found = plans().all.find(handle);
  require(found != plans().all.end(), CUFFT_INVALID_PLAN);
  return found->second;
}

cufftResult cufftCreate(cufftHandle *plan) {
  return guarded([&] {
    require(plan, CUFFT_INVALID_VALUE);
    const std::lock_guard lock(plans().mutex);
    plans().all[ *plan = ++plans().last];
  });
}

cufftResult cufftDestroy(cufftHandle plan) {
  const std::lock_guard lock(plans().mutex);
  return plans().all.erase(plan) ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}

cufftResult cufftGetVersion(int *version) {
  return guarded([&] {
    require(version, CUFFT_INVALID_VALUE);
    *version = CUFFT_VERSION;
  });
}

cufftResult cufftGetProperty(libraryPropertyType property, int *value) {
  return guarded([&] {
    require(property >= MAJOR_VERSION && property <= PATCH_LEVEL, CUFFT_INVALID_TYPE);
    require(value, CUFFT_INVALID_VALUE);
    *value = std::array{CUFFT_VER_MAJOR, CUFFT_VER_MINOR, CUFFT_VER_PATCH}[property];
  });
}

cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream) {
  return guarded([&] { planOf(plan).stream = stream; });
}

cufftResult cuportFftSetCallback(cufftHandle plan, void **function, cufftXtCallbackType type,
                                 void **info, const void *kernel) {
  return guarded(
      [&] { callbackOf(plan, type) = {deref(function), info ? *info : nullptr, kernel}; });
}
cufftResult cufftXtClearCallback(cufftHandle plan, cufftXtCallbackType type) {
  return guarded([&] { callbackOf(plan, type) = {}; });
}

// A plan takes its work area from the stream's pool, and needs none of the program's.
cufftResult cufftGetSize(cufftHandle plan, size_t *workBytes) {
  return guarded([&] {
    const size_t devices = planOf(plan).devices.size();
    if (workBytes) std::fill_n(workBytes, std::max<size_t>(devices, 1), 0);
  });
}
cufftResult cufftSetAutoAllocation(cufftHandle plan, int) { return cufftGetSize(plan, nullptr); }
cufftResult cufftSetWorkArea(cufftHandle plan, void *) { return cufftGetSize(plan, nullptr); }

cufftResult cufftMakePlanMany64(cufftHandle plan, CUPORT_FFT_MANY(long long), size_t *workBytes) {
  return guarded([&] {
    Plan &own = planOf(plan);
    require(rank >= 1 && rank <= 3 && n, CUFFT_INVALID_VALUE);
    // VkFFT indexes with 32 bits.
    auto count = static_cast<double>(batch);
    for (int axis = 0; axis < rank; ++axis) count *= static_cast<double>(std::max(n[axis], 0LL));
    require(count > 0 && count <= 0x1p30, CUFFT_INVALID_SIZE);
    const auto [reads, writes] = sidesOf(type);
    own.type = type;
    own.layouts.reset();
    if (inembed && onembed)
      own.layouts = {givenLayout(reads, rank, inembed, istride, idist),
                     givenLayout(writes, rank, onembed, ostride, odist)};
    auto size = [&](int fromLast) -> size_t {
      return fromLast < rank ? n[rank - 1 - fromLast] : 1;
    };
    own.extent = {size_t(batch), size(2), size(1), size(0)};
    own.transforms.clear();
    own.load = own.store = {};
    cufftGetSize(plan, workBytes);
  });
}

cufftResult cufftMakePlanMany(cufftHandle plan, CUPORT_FFT_MANY(int), size_t *workBytes) {
  return cufftMakePlanMany64(plan, rank, n ? widened(n, rank).data() : nullptr,
                             inembed ? widened(inembed, rank).data() : nullptr, istride, idist,
                             onembed ? widened(onembed, rank).data() : nullptr, ostride, odist,
                             type, batch, workBytes);
}

cufftResult cufftXtMakePlanMany(cufftHandle plan, CUPORT_FFT_TYPED_MANY) {
  const bool isDouble = computeType == CUDA_C_64F;
  const cudaDataType real = isDouble ? CUDA_R_64F : CUDA_R_32F;
  if (computeType != CUDA_C_32F && !isDouble) return CUFFT_NOT_SUPPORTED;
  cufftType type = isDouble ? CUFFT_Z2Z : CUFFT_C2C;
  if (inputType == real && outputType == computeType)
    type = isDouble ? CUFFT_D2Z : CUFFT_R2C;
  else if (inputType == computeType && outputType == real)
    type = isDouble ? CUFFT_Z2D : CUFFT_C2R;
  else if (inputType != computeType || outputType != computeType)
    return CUFFT_INVALID_TYPE;
  return cufftMakePlanMany64(plan, rank, n, inembed, istride, idist, onembed, ostride, odist, type,
                             batch, workBytes);
}

cufftResult cufftMakePlan1d(cufftHandle plan, int nx, cufftType type, int batch,
                            size_t *workBytes) {
  return cufftMakePlanMany(plan, 1, &nx, nullptr, 0, 0, nullptr, 0, 0, type, batch, workBytes);
}

cufftResult cufftMakePlan2d(cufftHandle plan, int nx, int ny, cufftType type, size_t *workBytes) {
  int sizes[] = {nx, ny};
  return cufftMakePlanMany(plan, 2, sizes, nullptr, 0, 0, nullptr, 0, 0, type, 1, workBytes);
}

cufftResult cufftMakePlan3d(cufftHandle plan, int nx, int ny, int nz, cufftType type,
                            size_t *workBytes) {
  int sizes[] = {nx, ny, nz};
  return cufftMakePlanMany(plan, 3, sizes, nullptr, 0, 0, nullptr, 0, 0, type, 1, workBytes);
}

cufftResult cufftPlan1d(cufftHandle *plan, int nx, cufftType type, int batch) {
  return createAndMake(plan, [&] { return cufftMakePlan1d(*plan, nx, type, batch, nullptr); });
}
cufftResult cufftPlan2d(cufftHandle *plan, int nx, int ny, cufftType type) {
  return createAndMake(plan, [&] { return cufftMakePlan2d(*plan, nx, ny, type, nullptr); });
}
cufftResult cufftPlan3d(cufftHandle *plan, int nx, int ny, int nz, cufftType type) {
  return createAndMake(plan, [&] { return cufftMakePlan3d(*plan, nx, ny, nz, type, nullptr); });
}
cufftResult cufftPlanMany(cufftHandle *plan, CUPORT_FFT_MANY(int)) {
  return createAndMake(plan, [&] {
    return cufftMakePlanMany(*plan, rank, n, inembed, istride, idist, onembed, ostride, odist, type,
                             batch, nullptr);
  });
}

#define UNPACK(...) __VA_ARGS__
#define ESTIMATES(name, arguments, ...)                                                            \
  cufftResult cufftEstimate##name(__VA_ARGS__, size_t *workBytes) {                                \
    return estimate(                                                                               \
        [&](cufftHandle plan) { return cufftMakePlan##name(plan, UNPACK arguments, workBytes); }); \
  }                                                                                                \
  cufftResult cufftGetSize##name(cufftHandle, __VA_ARGS__, size_t *workBytes) {                    \
    return cufftEstimate##name(UNPACK arguments, workBytes);                                       \
  }
ESTIMATES(1d, (nx, type, batch), int nx, cufftType type, int batch)
ESTIMATES(2d, (nx, ny, type), int nx, int ny, cufftType type)
ESTIMATES(3d, (nx, ny, nz, type), int nx, int ny, int nz, cufftType type)
ESTIMATES(Many, (rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch),
          CUPORT_FFT_MANY(int))

cufftResult cufftXtExec(cufftHandle plan, void *in, void *out, int direction) {
  cufftType type = CUFFT_C2C;
  if (const cufftResult result = guarded([&] { type = planOf(plan).type; })) return result;
  const auto [reads, writes] = sidesOf(type);
  if (reads != writes) direction = reads == Holds::Real ? CUFFT_FORWARD : CUFFT_INVERSE;
  return type >= CUFFT_Z2Z
             ? execute(plan, type, static_cast<double *>(in), static_cast<double *>(out), direction)
             : execute(plan, type, static_cast<float *>(in), static_cast<float *>(out), direction);
}

cufftResult cufftExecC2C(cufftHandle plan, cufftComplex *in, cufftComplex *out, int direction) {
  return execute(plan, CUFFT_C2C, partsOf(in), partsOf(out), direction);
}
cufftResult cufftExecR2C(cufftHandle plan, cufftReal *in, cufftComplex *out) {
  return execute(plan, CUFFT_R2C, in, partsOf(out), CUFFT_FORWARD);
}
cufftResult cufftExecC2R(cufftHandle plan, cufftComplex *in, cufftReal *out) {
  return execute(plan, CUFFT_C2R, partsOf(in), out, CUFFT_INVERSE);
}
cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex *in, cufftDoubleComplex *out,
                         int direction) {
  return execute(plan, CUFFT_Z2Z, partsOf(in), partsOf(out), direction);
}
cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal *in, cufftDoubleComplex *out) {
  return execute(plan, CUFFT_D2Z, in, partsOf(out), CUFFT_FORWARD);
}
cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex *in, cufftDoubleReal *out) {
  return execute(plan, CUFFT_Z2D, partsOf(in), out, CUFFT_INVERSE);
}
