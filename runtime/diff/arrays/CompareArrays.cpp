#include "runtime/diff/arrays/CompareArrays.h"

#include "runtime/diff/arrays/Array.h"
#include "runtime/diff/report/Progress.h"
#include "runtime/diff/report/Verdict.h"

namespace cuport::diff {
namespace {

std::string shapeText(const Array &array) {
  std::string text;
  for (const uint64_t extent : array.shape) text += (text.empty() ? "" : " x ") + grouped(extent);
  return text.empty() ? "1" : text;
}

std::vector<uint64_t> axesOf(const Array &array) {
  std::vector<uint64_t> axes = array.shape;
  std::erase(axes, 1);
  return axes;
}

/// A flat list fits any shape, and a table any whose rows are as long.
bool haveOneShape(const Array &first, const Array &second) {
  const std::vector<uint64_t> a = axesOf(first), b = axesOf(second);
  if (first.count() != second.count()) return false;
  return a.size() <= 1 || b.size() <= 1 || (a.size() == b.size() ? a == b : a.back() == b.back());
}

/// Values can agree no better than the coarser type holds them.
Scalar commonType(Scalar first, Scalar second) {
  if (first == second) return first;
  if (!isFloating(first) && !isFloating(second)) return Scalar::I64;
  return factsOf(first).epsilon > factsOf(second).epsilon ? first : second;
}

ChunkSource chunksAs(Scalar type, const Array &array) {
  return [type, &array, stored = Bytes()](uint64_t chunk, Bytes &target) mutable {
    const size_t size = sizeOf(type), storedSize = sizeOf(*array.type);
    const uint64_t first = chunk * kChunkBytes / size;
    const uint64_t count = std::min(kChunkBytes / size, array.count() - first);
    target.resize(count * size);
    if (type == *array.type) return array.read(first * size, target);
    stored.resize(count * storedSize);
    array.read(first * storedSize, stored);
    for (uint64_t i = 0; i < count; ++i) {
      const uint8_t *value = &stored[i * storedSize];
      if (isFloating(type))
        storeRounded(type, toDouble(*array.type, value), &target[i * size]);
      else
        withStorage(*array.type, [&](auto zero) {
          store(&target[i * size], static_cast<int64_t>(load<decltype(zero)>(value)));
        });
    }
  };
}

std::string describe(const std::string &path, const Array &array, Report &report) {
  for (const std::string &note : array.notes) report.note(note);
  return path + " (" + array.format + ", " + shapeText(array) + " " +
         std::string(factsOf(*array.type).name) + ")";
}

} // namespace

void compareArrays(const std::string &referencePath, const std::string &portPath,
                   std::optional<Scalar> type, Report &report) {
  Array reference = openArray(referencePath, type);
  Array port = openArray(portPath, type);
  // Digits in text do not say how wide the values in a raw file are.
  if (!reference.type && port.format == ".npy") reference = openArray(referencePath, port.type);
  if (!port.type && reference.format == ".npy") port = openArray(portPath, reference.type);
  if (!reference.type || !port.type)
    throw Error("'" + (reference.type ? portPath : referencePath) +
                "' is raw binary; say what it holds, with --type f32 for example");

  report.isOfArrays = true;
  report.reference = describe(referencePath, reference, report);
  report.port = describe(portPath, port, report);
  report.beginLaunch("", 0);
  if (!haveOneShape(reference, port)) {
    report.divergence =
        "The reference has " + shapeText(reference) + " values, and the port " + shapeText(port);
    return;
  }
  if (reference.count() == 0) throw Error("the arrays hold no values");
  const Scalar common = commonType(*reference.type, *port.type);
  if (*reference.type != *port.type)
    report.note("the types differ, so both are compared as " + std::string(factsOf(common).name));

  Series series = Series::plain("values", common, 0, reference.count() * sizeOf(common));
  for (const Array *array : {&port, &reference})
    if (const std::vector<uint64_t> axes = axesOf(*array); axes.size() > 1)
      series.rowLength = axes.back();
  Progress progress("comparing");
  const BufferPair pair{
      series.end, chunksAs(common, reference), chunksAs(common, port), [&](uint64_t chunk) {
        progress.show(static_cast<double>(chunk * kChunkBytes) / static_cast<double>(series.end));
        return false;
      }};
  report.add(Figure::Own, compareBuffers({&series, 1}, pair, report.tolerance));
}

} // namespace cuport::diff
