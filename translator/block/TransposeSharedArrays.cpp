#include "translator/block/TransposeSharedArrays.h"

#include "translator/analyze/KernelFacts.h"
#include "translator/block/GangCosts.h"
#include "translator/block/Plan.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/optimize/SharedArray.h"
#include "translator/support/StandardPasses.h"

#include <cmath>
#include <set>

using namespace llvm;

namespace cuport::block {
namespace {

constexpr int32_t kMaxRowLength = 1024;
/// Rows often move several elements at a time, so their accesses cost less than scattered ones.
constexpr double kShareInRows = 0.5;
constexpr double kWorthwhile = 0.8;

/// An index is `row * length + column`, where the column may run over into other rows.
std::pair<Polynomial, Polynomial> split(const Polynomial &index, int32_t length) {
  Polynomial row, column;
  for (const auto &[product, factor] : index.terms)
    if (auto number = static_cast<int32_t>(factor); number % length == 0)
      row.add(product, number / length);
    else
      column.add(product, factor);
  return {row, column};
}

class Transposer {
public:
  Transposer(SharedArray &array, const Divergence &shapes) : array(array), shapes(shapes) {}

  /// Zero if the array is best left as it is.
  int32_t bestLength() const {
    std::set<int32_t> lengths;
    for (const SharedArray::Use &use : array.uses)
      if (int64_t stride = strideOf(use); stride > 1 && stride <= kMaxRowLength)
        lengths.insert(static_cast<int32_t>(stride));
    int32_t best = 0;
    double least = kWorthwhile * costWith(1);
    for (int32_t length : lengths)
      if (double cost = costWith(length); cost < least) std::tie(best, least) = {length, cost};
    return best;
  }

private:
  /// In elements; negative if there is none.
  int64_t strideOf(const SharedArray::Use &use) const {
    Shape shape = shapes.shapeOf(use.access.address());
    return shape.isAffine ? shape.stride / use.access.bytes : -1;
  }

  bool isUniform(const Polynomial &polynomial) const {
    return all_of(polynomial.terms, [&](const auto &term) {
      return all_of(term.first, [&](unsigned atom) {
        return shapes.shapeOf(*array.polynomials.atom(atom)).isUniform();
      });
    });
  }

  double costWith(int32_t length) const {
    double total = 0;
    for (const SharedArray::Use &use : array.uses) {
      const Instruction &access = *use.access.instruction;
      int64_t stride = strideOf(use);
      if (stride == 0 || !use.access.isPlain) continue;
      double cost = use.access.writes ? kScatter.gang : kGather.gang;
      if (length == 1)
        cost = std::min(costOf(access, shapes).gang, stride > 1 ? kShareInRows * cost : cost);
      else if (stride == length && isUniform(split(use.index, length).second))
        cost = kContiguousAccess.gang;
      total += cost * std::pow(kIterations, shapes.flow.loops.getLoopDepth(access.getParent()));
    }
    return total;
  }

  SharedArray &array;
  const Divergence &shapes;
};

void transpose(SharedArray &array, int32_t length) {
  // Enough to keep the column of any index in the array from being negative.
  constexpr int32_t kRowsBefore = 1 << 18;
  uint64_t rows = divideCeil(array.count, length);
  array.rearrange(rows * length, [&](Emitter &emit, const Polynomial &index) {
    auto [row, column] = split(index, length);
    Term place = emit(array.polynomials.emit(emit, column)) + kRowsBefore * length;
    Term carry = place.apply(Instruction::UDiv, emit.i32(length)) - kRowsBefore;
    Term start = place.apply(Instruction::URem, emit.i32(length)) * rows + carry;
    return emit(emit.CreateNSWAdd(start, array.polynomials.emit(emit, row)));
  });
}

} // namespace

bool transposeSharedArrays(Function &kernel) {
  std::vector<GlobalVariable *> variables = factsOf(kernel).sharedVariables;
  if (variables.empty()) return false;
  normalizeFlow(kernel);
  expandConstantExpressions(kernel);
  Divergence shapes = shapesInWholeRows(kernel);
  std::vector<std::pair<SharedArray, int32_t>> chosen;
  for (GlobalVariable *variable : variables)
    if (std::optional<SharedArray> array = SharedArray::of(kernel, *variable))
      if (int32_t length = Transposer(*array, shapes).bestLength())
        chosen.emplace_back(std::move(*array), length);
  for (auto &[array, length] : chosen) transpose(array, length);
  return !chosen.empty();
}

} // namespace cuport::block
