// cuFFT's entry points.
#include "runtime/cufft/Transform.h"
#include "runtime/libraries/Calls.h"

#include <cufft.h>
#include <map>
#include <mutex>
#include <optional>

using namespace cuport::fft;
using namespace cuport::libraries;

namespace {

using Holds = Layout::Holds;

struct Plan {
  cudaStream_t stream = nullptr;
  cufftType type = CUFFT_C2C;
  /// The program's own; without them, the layouts depend on whether a call is in place.
  std::optional<std::pair<Layout, Layout>> layouts;
  std::shared_ptr<Transform> transform;
};

void require(bool holds, cufftResult otherwise) {
  if (!holds) throw otherwise;
}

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

Plan &planOf(cufftHandle handle) {
  const std::lock_guard lock(plans().mutex);
  const auto found = plans().all.find(handle);
  require(found != plans().all.end(), CUFFT_INVALID_PLAN);
  return found->second;
}

template <class Body> cufftResult guarded(Body body) {
  try {
    body();
    return CUFFT_SUCCESS;
  } catch (cufftResult result) {
    return result;
  } catch (const RuntimeFailure &failure) {
    return failure.code == cudaErrorMemoryAllocation ? CUFFT_ALLOC_FAILED : CUFFT_EXEC_FAILED;
  } catch (const std::bad_alloc &) {
    return CUFFT_ALLOC_FAILED;
  }
}

/// What a transform of this type reads and writes.
std::pair<Holds, Holds> sidesOf(cufftType type) {
  if (type == CUFFT_R2C || type == CUFFT_D2Z) return {Holds::Real, Holds::HalfSpectrum};
  if (type == CUFFT_C2R || type == CUFFT_Z2D) return {Holds::HalfSpectrum, Holds::Real};
  require(type == CUFFT_C2C || type == CUFFT_Z2Z, CUFFT_INVALID_TYPE);
  return {Holds::Complex, Holds::Complex};
}

/// In place, a real row is padded to the size of its half spectrum.
Layout defaultLayout(const Extent &extent, Holds holds, bool isInPlace) {
  const size_t half = extent.columns / 2 + 1;
  const size_t row = holds == Holds::HalfSpectrum        ? half
                     : holds == Holds::Real && isInPlace ? 2 * half
                                                         : extent.columns;
  return {holds, extent.planes * extent.rows * row, extent.rows * row, row, 1};
}

Layout givenLayout(Holds holds, int rank, const int *embed, int stride, int distance) {
  require(stride > 0 && distance >= 0, CUFFT_INVALID_VALUE);
  const size_t row = size_t(stride) * (rank > 1 ? embed[rank - 1] : 0);
  return {holds, size_t(distance), row * (rank > 2 ? embed[1] : 0), row, size_t(stride)};
}

template <class Real>
cufftResult execute(cufftHandle handle, cufftType type, Real *in, Real *out, int direction) {
  return guarded([&] {
    const Plan &plan = planOf(handle);
    require(plan.transform != nullptr, CUFFT_INVALID_PLAN);
    require(plan.type == type, CUFFT_INVALID_TYPE);
    require(in && out && (direction == CUFFT_FORWARD || direction == CUFFT_INVERSE),
            CUFFT_INVALID_VALUE);
    const Extent &extent = plan.transform->extent;
    const auto [reads, writes] = sidesOf(type);
    const auto [from, to] = plan.layouts.value_or(std::pair(
        defaultLayout(extent, reads, in == out), defaultLayout(extent, writes, in == out)));
    const Layout dense = defaultLayout(extent, Holds::Complex, false);
    const size_t bytes = plan.transform->bytes();
    const bool worksInOutput = to == dense && (in != out || from == dense);
    const Temporary<Real> copy(worksInOutput ? 0 : bytes / sizeof(Real), plan.stream);
    Real *signals = worksInOutput ? out : copy.get();
    if (signals != in) gather(plan.stream, extent, in, from, signals);
    launchOpenCl(plan.stream, {{signals, bytes, true}}, false,
                 [transform = plan.transform, direction](_cl_command_queue *queue,
                                                         const cuportBuffer *buffers) {
                   return transform->enqueue(queue, *buffers, direction == CUFFT_INVERSE);
                 });
    if (!worksInOutput) scatter(plan.stream, extent, signals, out, to);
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

} // namespace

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

cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream) {
  return guarded([&] { planOf(plan).stream = stream; });
}

// A plan takes its work area from the stream's pool, and needs none of the program's.
cufftResult cufftGetSize(cufftHandle plan, size_t *workBytes) {
  return guarded([&] {
    planOf(plan);
    if (workBytes) *workBytes = 0;
  });
}
cufftResult cufftSetAutoAllocation(cufftHandle plan, int) { return cufftGetSize(plan, nullptr); }
cufftResult cufftSetWorkArea(cufftHandle plan, void *) { return cufftGetSize(plan, nullptr); }

cufftResult cufftMakePlanMany(cufftHandle plan, int rank, int *n, int *inembed, int istride,
                              int idist, int *onembed, int ostride, int odist, cufftType type,
                              int batch, size_t *workBytes) {
  return guarded([&] {
    Plan &own = planOf(plan);
    require(rank >= 1 && rank <= 3 && n, CUFFT_INVALID_VALUE);
    // VkFFT indexes with 32 bits.
    double count = batch;
    for (int axis = 0; axis < rank; ++axis) count *= std::max(n[axis], 0);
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
    own.transform = std::make_shared<Transform>(Extent{size_t(batch), size(2), size(1), size(0)},
                                                type >= CUFFT_Z2Z);
    if (workBytes) *workBytes = 0;
  });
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
cufftResult cufftPlanMany(cufftHandle *plan, int rank, int *n, int *inembed, int istride, int idist,
                          int *onembed, int ostride, int odist, cufftType type, int batch) {
  return createAndMake(plan, [&] {
    return cufftMakePlanMany(*plan, rank, n, inembed, istride, idist, onembed, ostride, odist, type,
                             batch, nullptr);
  });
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
