#include "translator/block/Scattered.h"

#include "translator/support/AddressSpaces.h"
#include "translator/support/HelperCalls.h"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cuport::block {
namespace {

constexpr unsigned kMaxSteps = 48;
constexpr int64_t kMaxScale = 1 << 20;
/// The most that a CPU multiplies an index by.
constexpr int64_t kMaxUnit = 8;

struct Summand {
  Value *value = nullptr;
  int64_t scale = 1;
  bool isSigned = true;
};

/// An address as a sum of affine values, and of varying ones of at most 32 bits.
class Sum {
public:
  explicit Sum(const GangValues &values) : values(values) {}

  bool add(Value &value, int64_t scale, bool isSigned = true) {
    Shape shape = values.shapeOf(value);
    bool isNarrow = value.getType()->isIntegerTy() && !value.getType()->isIntegerTy(64);
    if (++steps > kMaxSteps || std::abs(scale) > kMaxScale) return false;
    if (isNarrow ? shape.isUniformInPart() : !shape.needsVector()) {
      affine.push_back({&value, scale, isSigned});
      stride += shape.stride * scale;
      return std::abs(stride) <= kMaxScale;
    }
    Value *left = nullptr, *right = nullptr;
    // What all lanes add goes into the pointer, and often leaves indices that a loop does not
    // change.
    if (isNarrow && isSigned && match(&value, m_NSWAdd(m_Value(left), m_Value(right))) &&
        (values.shapeOf(*left).isUniformInPart() || values.shapeOf(*right).isUniformInPart()))
      return add(*left, scale) && add(*right, scale);
    if (isNarrow) {
      varying.push_back({&value, scale, isSigned});
      return true;
    }
    ConstantInt *factor = nullptr;
    if (auto *element = dyn_cast<GetElementPtrInst>(&value)) return addElement(*element, scale);
    if (isa<AddrSpaceCastInst, PtrToIntInst, SExtInst, ZExtInst>(value))
      return add(*cast<Instruction>(value).getOperand(0), scale, !isa<ZExtInst>(value));
    if (match(&value, m_Add(m_Value(left), m_Value(right))))
      return add(*left, scale) && add(*right, scale);
    if (match(&value, m_Sub(m_Value(left), m_Value(right))))
      return add(*left, scale) && add(*right, -scale);
    return match(&value, m_c_Mul(m_Value(left), m_ConstantInt(factor))) &&
           factor->getValue().abs().ule(kMaxScale) && add(*left, scale * factor->getSExtValue());
  }

  SmallVector<Summand> affine;
  SmallVector<Summand> varying;
  int64_t stride = 0; ///< Of the affine values together.
  int64_t offset = 0;

private:
  bool addElement(GetElementPtrInst &element, int64_t scale) {
    const DataLayout &layout = element.getDataLayout();
    for (auto step = gep_type_begin(element); step != gep_type_end(element); ++step) {
      if (StructType *record = step.getStructTypeOrNull())
        offset += scale * static_cast<int64_t>(layout.getStructLayout(record)->getElementOffset(
                              cast<ConstantInt>(step.getOperand())->getZExtValue()));
      else if (!add(*step.getOperand(),
                    scale * static_cast<int64_t>(step.getSequentialElementStride(layout))))
        return false;
    }
    return add(*element.getPointerOperand(), scale);
  }

  const GangValues &values;
  unsigned steps = 0;
};

Value &rootOf(Value &address) {
  return isa<GetElementPtrInst, AddrSpaceCastInst>(address)
             ? rootOf(*cast<Instruction>(address).getOperand(0))
             : address;
}

/// Whether each lane has a row of its own, as in `a[thread * width + k]`.
bool hasRowForEachLane(const GangValues &values, const Value &index, unsigned depth = 6) {
  const auto *operation = dyn_cast<BinaryOperator>(&index);
  if (!operation || depth == 0 || values.shapeOf(index).isAffine) return false;
  return any_of(operation->operand_values(), [&](const Value *each) {
    return (operation->getOpcode() == Instruction::Mul && values.shapeOf(*each).stride != 0) ||
           hasRowForEachLane(values, *each, depth - 1);
  });
}

/// Whether `index` changes only now and then from lane to lane, as `thread / width` does.
bool goesInSteps(const GangValues &values, const Value &index, unsigned depth = 6) {
  if (values.shapeOf(index).isUniformInPart()) return true;
  const auto &operation = cast<Instruction>(index);
  if (depth == 0 || !isa<BinaryOperator, CastInst, GetElementPtrInst, LoadInst>(index))
    return false;
  bool divides =
      is_contained({Instruction::SDiv, Instruction::UDiv, Instruction::LShr, Instruction::AShr},
                   operation.getOpcode());
  if (divides && values.shapeOf(*operation.getOperand(0)).stride != 0) {
    const auto *fixed = dyn_cast<ConstantInt>(operation.getOperand(1));
    return values.shapeOf(*operation.getOperand(1)).isUniformInPart() &&
           (!fixed ||
            fixed->getZExtValue() >= (operation.isShift() ? Log2_32(kPartLanes) : kPartLanes));
  }
  return all_of(operation.operand_values(),
                [&](const Value *each) { return goesInSteps(values, *each, depth - 1); });
}

} // namespace

Scattered::Scattered(GangValues &values, Value &address, unsigned part, bool mayWrap)
    : values(values), part(part) {
  Emitter &emit = values.emit;
  Sum sum(values);
  bool isSum = sum.add(address, 1);
  unit = kMaxUnit | sum.stride;
  for (const Summand &each : sum.varying) unit |= each.scale;
  unit &= -unit;
  bool isExact = sum.varying.empty() ||
                 (sum.varying.size() == 1 && sum.stride == 0 && sum.varying.front().scale == unit);
  Value &root = rootOf(address);
  if (!isSum || !(isExact || (mayWrap && values.shapeOf(root).isUniformInPart()))) {
    places = values.vector(address, part);
    return;
  }
  if (!isExact) wrappingUnit = unit;

  Term start = emit.i64(sum.offset);
  for (auto [value, scale, isSigned] : sum.affine)
    start = values.base(*value, part).asInteger().resize(64, isSigned) * scale + start;
  Type *words = values.vectorTypeOf(emit.getInt32Ty());
  Term indices = emit(values.steps(emit.getInt32Ty(), sum.stride / unit));
  for (auto [value, scale, isSigned] : sum.varying) {
    Term own = emit(emit.CreateIntCast(values.vector(*value, part), words, isSigned));
    // A CPU takes indices as signed.
    if (isExact && !isSigned && value->getType()->isIntegerTy(32)) {
      own = own ^ INT32_MIN;
      start = start + (unit << 31);
    }
    indices = own * (scale / unit) + indices;
    mayBeNeighbours &= !hasRowForEachLane(values, *value);
  }
  // Only the distance from the array's own pointer is sure to fit, not that of each summand.
  if (!isExact) {
    Term origin = values.base(root, part).asInteger(), distance = start - origin;
    indices = values.splat((distance >> Log2_64(unit)).resize(32)) + indices;
    start = origin + (distance & (unit - 1));
  }
  mayBeNeighbours &= !sum.varying.empty();
  mayBeSame = sum.stride == 0 && all_of(sum.varying, [&](const Summand &each) {
                return goesInSteps(values, *each.value);
              });
  base = start;
  places = indices;
}

Term Scattered::call(StringRef helper, Type *element, int64_t offset, Value *stored,
                     Term bits) const {
  Emitter &emit = values.emit;
  SmallVector<Value *> arguments{emit(places) + offset};
  std::string name = helper.str();
  if (base) {
    arguments = {emit(base) + offset, places, emit.i32(unit)};
    bool checks = mayBeNeighbours && element->getScalarSizeInBits() / 8 >= unit;
    name += mayBeSame && !stored ? "_same" : checks ? "_indexed" : "_apart";
  }
  if (stored) arguments.push_back(stored);
  arguments.push_back(bits);
  return emit(callHelper(emit, name, stored ? emit.getVoidTy() : values.vectorTypeOf(element),
                         arguments, stored ? Effects::Any : Effects::ReadsMemory,
                         {kPartLanes, elementNameOf(*element), ""}));
}

Term Scattered::gather(Type *element, int64_t offset, Term bits) const {
  return call("gather", values.vectorTypeOf(element)->getScalarType(), offset, nullptr, bits);
}

std::optional<Term> Scattered::gatherThree(int64_t offset, Term bits) const {
  if (!base) return std::nullopt;
  Emitter &emit = values.emit;
  return emit(callHelper(emit, "gather_three", places->getType(),
                         {emit(base) + offset, places, emit.i32(unit), bits},
                         Effects::ReadsMemory));
}

void Scattered::scatter(Value *lanes, int64_t offset, Term bits) const {
  call("scatter", lanes->getType()->getScalarType(), offset, lanes, bits);
}

Term Scattered::startOfRun(int64_t size, Term bits) const {
  Emitter &emit = values.emit;
  if (!base) return emit.helper("start_of_run", emit.getInt64Ty(), {places, emit.i64(size), bits});
  if (!mayBeNeighbours || size < unit) return emit.i64(0);
  return emit.helper("start_of_indices", emit.getInt64Ty(),
                     {base, places, emit.i32(unit), emit.i32(size), bits});
}

void Scattered::fillIdleLanes(const Scattered &other, Value *mask) {
  if (GangValues::isFull(mask)) return;
  Emitter &emit = values.emit;
  auto of = [&](unsigned each) -> const Scattered & { return each == part ? *this : other; };
  places = values.fromActivePart(mask, part, [&](unsigned each) {
    return callHelper(emit, "fill_idle_lanes", places->getType(),
                      {of(each).places, values.partOf(mask, each)}, Effects::None,
                      {kPartLanes, base ? "uint" : "ulong", ""});
  });
  if (base) base = values.fromActivePart(mask, part, [&](unsigned each) { return of(each).base; });
}

Term Scattered::addressOf(unsigned lane) const {
  Emitter &emit = values.emit;
  Term place = emit(emit.CreateExtractElement(places, lane));
  return (base ? place.resize(64, true) * unit + base : place).as(emit.getPtrTy(kGlobalSpace));
}

} // namespace cuport::block
