#include "runtime/cufft/Plan.h"

namespace cuport::fft {
namespace {

using Holds = Layout::Holds;

/// Whether VkFFT can take the signals as they lie. A step along an axis of one element is never
/// made.
template <class Real>
bool lieAs(Signals<Real> signals, const Layout &wanted, const Extent &extent) {
  const Layout &given = signals.layout;
  return reinterpret_cast<uintptr_t>(signals.start) % (2 * sizeof(Real)) == 0 &&
         given.holds == wanted.holds && given.column == wanted.column &&
         (extent.rows == 1 || given.row == wanted.row) &&
         (extent.planes == 1 || given.plane == wanted.plane) &&
         (extent.batch == 1 || given.batch == wanted.batch);
}

} // namespace

Layout defaultLayout(const Extent &extent, Holds holds, bool isInPlace) {
  const size_t half = extent.columns / 2 + 1;
  const size_t row = holds == Holds::HalfSpectrum        ? half
                     : holds == Holds::Real && isInPlace ? 2 * half
                                                         : extent.columns;
  return {holds, extent.planes * extent.rows * row, extent.rows * row, row, 1};
}

template <class Real> void Plan::run(Signals<Real> in, Signals<Real> out, bool isInverse) {
  const Extent &size = extent.value();
  // VkFFT's real transform is wrong for a row that does not fit in local memory, of which OpenCL
  // promises 32 KiB. Long rows, and odd ones, go through a complex transform.
  constexpr size_t kLongestRealRow = 16384 / (2 * sizeof(Real));
  const bool isReal = in.layout.holds != Holds::Complex && size.columns % 2 == 0 &&
                      size.columns > 2 && size.columns <= kLongestRealRow;
  auto wanted = [&](Signals<Real> side, bool isInPlace) {
    return defaultLayout(size, isReal ? side.layout.holds : Holds::Complex, isInPlace);
  };
  auto isReady = [&](Signals<Real> side, bool isInPlace) {
    return lieAs(side, wanted(side, isInPlace), size) && size.signalCount() > 1;
  };
  const bool isInPlace = in.start == out.start;
  // Out of place, a real inverse would overwrite its input, so it works in a copy.
  const bool writesOther = isReal && isInverse && !isInPlace && isReady(out, false);
  const bool worksInOutput = !(isReal && isInverse && !isInPlace) && isReady(out, true) &&
                             (!isInPlace || isReady(in, true));
  const bool readsOther = worksInOutput && !isInPlace && isReady(in, false);

  const Transform::Kind kind{sizeof(Real) == 8, isInverse, isReal, readsOther || writesOther};
  std::shared_ptr<Transform> &transform = transforms[kind];
  if (!transform) transform = std::make_shared<Transform>(size, kind);
  const libraries::Temporary<Real> copy(worksInOutput ? 0 : transform->bytes() / sizeof(Real),
                                        stream);
  Real *work = worksInOutput ? out.start : copy.get();
  if (work != in.start && !readsOther) copySignals(stream, size, in, {work, wanted(in, true)});

  std::vector<cuportRange> ranges{{work, transform->bytes(), true}};
  if (kind.isOutOfPlace)
    ranges.push_back({writesOther ? out.start : in.start, transform->otherBytes(), writesOther});
  if (size.signalCount() > 1)
    libraries::launchOpenCl(stream, ranges, false,
                            [transform, last = ranges.size() - 1](_cl_command_queue *queue,
                                                                  const cuportBuffer *buffers) {
                              return transform->enqueue(queue, buffers[0], buffers[last]);
                            });
  if (!worksInOutput && !writesOther) copySignals(stream, size, {work, wanted(out, true)}, out);
}

template <class Real>
void Plan::runWithCallbacks(Signals<Real> in, Signals<Real> out, bool isInverse) {
  const Extent &size = extent.value();
  // A callback fills or drains a copy with no gaps.
  auto roomFor = [&](const Callback &callback) {
    return callback.kernel ? 2 * size.batch * size.signalCount() : 0;
  };
  const libraries::Temporary<Real> loaded(roomFor(load), stream), results(roomFor(store), stream);
  auto packed = [&](Signals<Real> side, Real *copy) {
    return copy ? Signals<Real>{copy, defaultLayout(size, side.layout.holds, false)} : side;
  };
  auto call = [&](Callback callback, Signals<Real> side, Real *copy) {
    if (!copy) return;
    const Layout &layout = side.layout;
    const size_t columns = defaultLayout(size, layout.holds, false).row;
    cuportFftPlaces places{
        unsigned(columns * size.rows * size.planes * size.batch),
        {unsigned(columns), unsigned(size.rows), unsigned(size.planes), unsigned(size.batch)},
        {layout.column, layout.row, layout.plane, layout.batch}};
    void *arguments[] = {&callback.function, &callback.info, &side.start, &copy, &places};
    libraries::check(
        cudaLaunchKernel(callback.kernel, (places.count + 255) / 256, 256, arguments, 0, stream));
  };
  call(load, in, loaded.get());
  run(packed(in, loaded.get()), packed(out, results.get()), isInverse);
  call(store, out, results.get());
}

template void Plan::runWithCallbacks(Signals<float>, Signals<float>, bool);
template void Plan::runWithCallbacks(Signals<double>, Signals<double>, bool);

} // namespace cuport::fft
