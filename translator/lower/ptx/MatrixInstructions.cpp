// The warp-wide matrix instructions: NVIDIA's own there, and shuffles elsewhere. In every fragment,
// lane 4 * g + t holds a part of row g (for B, column g), and each register holds neighbouring
// elements.
#include "translator/lower/intrinsics/Operations.h"
#include "translator/lower/pointers/SharedWindow.h"
#include "translator/lower/ptx/Addresses.h"
#include "translator/support/HelperCalls.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

using namespace llvm;

namespace cuport::ptx {
namespace {

Term fromLane(Emitter &emit, Term value, Term lane) {
  if (value.bits() == 32)
    return shuffle(emit, "idx", emit.i32(~0U), value, lane, emit.i32(31)).value;
  Term low = fromLane(emit, value.resize(32), lane).resize(64);
  return low | (fromLane(emit, (value >> 32).resize(32), lane).resize(64) << 32);
}

void takeWarpModifiers(Operation &op) {
  op.takeOneOf({"sync"});
  op.takeOneOf({"aligned"});
}

void synchronizeWarp(Emitter &emit) {
  emit.intrinsic(Intrinsic::nvvm_bar_warp_sync, emit.getVoidTy(), {emit.i32(~0U)});
}

/// Writes each of `targets` with a call of a helper that takes its number and then `arguments`.
void finishNatively(Operation &op, ArrayRef<Operand> targets, const std::string &helper,
                    ArrayRef<Value *> arguments) {
  Emitter &emit = op.emit;
  SmallVector<Value *> results;
  for (unsigned index = 0; index < targets.size(); ++index) {
    SmallVector<Value *> all{emit.i32(index)};
    append_range(all, arguments);
    results.push_back(callHelper(emit, helper, emit.getInt32Ty(), all, Effects::AcrossLanes));
  }
  for (auto [target, result] : zip(targets, results))
    op.registers.write(target, emit.service("pin", emit.getInt32Ty(), {result}));
}

/// `ldmatrix` and `stmatrix`. Lane 8 * m + r gives the address of row r of matrix m.
void accessMatrices(Operation &op) {
  Emitter &emit = op.emit;
  takeWarpModifiers(op);
  op.takeOneOf({"m8n8"});
  op.takeOneOf({"b16"});
  const bool isTransposed = op.take("trans"), isStore = op.opcode() == "stmatrix";
  StringRef count = op.takeOneOf({"x1", "x2", "x4"});
  Term pointer = pointerAt(op, isStore ? 0 : 1, takeSpace(op));
  std::vector<Operand> fragments = op.elementsOf(isStore ? 1 : 0, count[1] - '0');
  auto portably = [&] {
    Term row = sharedOffsetOf(emit, pointer), lane = *readSpecialRegister(emit, "laneid");
    Term group = lane >> 2, place = lane & 3;
    const unsigned bits = isTransposed ? 16 : 32;
    synchronizeWarp(emit);
    for (auto [matrix, fragment] : enumerate(fragments)) {
      Term value = isStore ? op.registers.read(fragment, kU32) : emit.i32(0);
      for (unsigned part = 0; part * bits < 32; ++part) {
        Term rowIndex = isTransposed ? place * 2 + part : group;
        Term address = sharedPointerAt(emit, fromLane(emit, row, rowIndex + 8 * matrix))
                           .offset(isTransposed ? group * 2 : place * 4);
        if (isStore)
          address.store((value >> (part * bits)).resize(bits));
        else
          value = value | (address.load(emit.getIntNTy(bits)).resize(32) << (part * bits));
      }
      if (!isStore) op.registers.write(fragment, value);
    }
    synchronizeWarp(emit);
  };
  if (isStore) return portably();
  auto natively = [&] {
    finishNatively(
        op, fragments, ("ldmatrix_" + count + (isTransposed ? "_trans" : "")).str(),
        {emit.service("pin", emit.getInt32Ty(), {nativeSharedAddressOf(emit, pointer)})});
  };
  nativelyOr(emit, natively, portably);
}

void transposeMatrix(Operation &op) {
  Emitter &emit = op.emit;
  takeWarpModifiers(op);
  for (StringRef modifier : {"m8n8", "trans", "b16"}) op.takeOneOf({modifier});
  Term lane = *readSpecialRegister(emit, "laneid"), value = op.read(1, kU32), result = emit.i32(0);
  for (unsigned part : {0, 1}) {
    Term pair = fromLane(emit, value, ((lane & 3) * 2 + part) * 4 + (lane >> 3));
    result = result | (((pair >> ((lane & 4) * 4)) & 0xFFFF) << (16 * part));
  }
  op.finish(result);
}

/// The type of a matrix's elements, as PTX names it.
struct Element {
  StringRef name;

  unsigned bits() const { return std::stoul(name.drop_until(isDigit).str()); }
  bool isFloat() const { return name.contains('f'); }
};

/// `mma` for the shapes m16n8kK and m8n8kK. Products are summed in turn, in at least 32 bits.
class MatrixProduct {
public:
  explicit MatrixProduct(Operation &op) : op(op), emit(op.emit) {
    takeWarpModifiers(op);
    op.takeOneOf({"row"});
    op.takeOneOf({"col"});
    shape = op.takeOneOf({"m16n8k4", "m16n8k8", "m16n8k16", "m16n8k32", "m16n8k64", "m16n8k128",
                          "m16n8k256", "m8n8k4", "m8n8k16", "m8n8k32", "m8n8k128"});
    sum = {op.takeOneOf({"f16", "f32", "f64", "s32"})};
    for (Element *factor : {&left, &right})
      *factor = {op.takeOneOf({"f16", "bf16", "tf32", "f64", "s8", "u8", "s4", "u4", "b1"})};
    op.takeOneOf({sum.name});
    saturates = !sum.isFloat() && op.take("satfinite");
    if (left.bits() == 1 && op.take("popc")) bitOperation = op.takeOneOf({"and", "xor"});
    word = kU32.withBits(std::max(sum.bits(), 32U));
    bands = shape.starts_with("m16") ? 2 : 1;
    const unsigned slices =
        std::stoul(shape.split('k').second.str()) * left.bits() / (4 * word.bits);
    if (slices < 1 || slices > word.bits / 16 || left.bits() != right.bits() ||
        left.isFloat() != sum.isFloat() || right.isFloat() != sum.isFloat() ||
        (left.bits() == 64) != (sum.bits() == 64) || (left.bits() == 1 && bitOperation.empty()))
      op.unsupported();
    targets = op.elementsOf(0, 2 * bands * sum.bits() / word.bits);
    lefts = readAll(1, bands * slices);
    rights = readAll(2, slices);
    addends = readAll(3, targets.size());
  }

  void run() {
    const std::string helper =
        ("mma_" + shape + "_" + sum.name + "_" + left.name + "_" + right.name).str();
    if (saturates || !isHelper(helper)) return multiplyByShuffles();
    SmallVector<Value *> arguments;
    for (auto [words, count] : {std::pair(&lefts, 4U), {&rights, 2U}, {&addends, 4U}})
      for (unsigned index = 0; index < count; ++index)
        arguments.push_back(index < words->size() ? (*words)[index] : emit.i32(0));
    nativelyOr(
        emit, [&] { finishNatively(op, targets, helper, arguments); },
        [&] { multiplyByShuffles(); });
  }

private:
  SmallVector<Term> readAll(unsigned index, unsigned count) {
    SmallVector<Term> words;
    for (const Operand &each : op.elementsOf(index, count))
      words.push_back(op.registers.read(each, word));
    return words;
  }

  /// Single bits stay together.
  SmallVector<Term> unpack(Term packed, Element type) {
    if (type.bits() == 1) return {packed};
    if (type.name == "tf32") return {(packed & ~0x1FFF).as(emit.getFloatTy())};
    SmallVector<Term> elements;
    for (unsigned shift = 0; shift < word.bits; shift += type.bits()) {
      Term top = packed << (word.bits - type.bits() - shift);
      if (type.isFloat()) {
        Term real = (packed >> shift)
                        .resize(type.bits())
                        .as(ValueType::named(type.name)->in(emit.getContext()));
        elements.push_back(type.bits() < 32 ? emit(emit.CreateFPExt(real, emit.getFloatTy()))
                                            : real);
      } else {
        const unsigned unused = word.bits - type.bits();
        elements.push_back(type.name.starts_with("s") ? top.signedShiftRight(unused)
                                                      : top >> unused);
      }
    }
    return elements;
  }

  Term multiplyAdd(Term x, Term y, Term before) {
    if (sum.isFloat()) return emit.intrinsic(Intrinsic::fma, x.type(), {x, y, before});
    if (bitOperation.empty()) return x * y + before;
    return emit.intrinsic(Intrinsic::ctpop, x.type(), {bitOperation == "and" ? x & y : x ^ y}) +
           before;
  }

  void multiplyByShuffles() {
    Term lane = *readSpecialRegister(emit, "laneid");
    SmallVector<Term> sums;
    for (Term addend : addends) append_range(sums, unpack(saturates ? emit.i32(0) : addend, sum));
    for (unsigned slice = 0; slice < rights.size(); ++slice)
      for (unsigned place = 0; place < 4; ++place) {
        SmallVector<SmallVector<Term>, 2> rows, columns;
        for (unsigned band = 0; band < bands; ++band)
          rows.push_back(
              unpack(fromLane(emit, lefts[bands * slice + band], (lane & 28) + place), left));
        for (unsigned index : {0, 1})
          columns.push_back(
              unpack(fromLane(emit, rights[slice], (lane & 3) * 8 + (4 * index + place)), right));
        for (auto [index, each] : enumerate(sums))
          for (auto [x, y] : zip(rows[index / 2], columns[index % 2]))
            each = multiplyAdd(x, y, each);
      }
    for (auto [index, target] : enumerate(targets)) op.registers.write(target, pack(sums, index));
  }

  Term pack(ArrayRef<Term> sums, size_t index) {
    if (saturates)
      return saturateInteger(sums[index].resize(64, true) + addends[index].resize(64, true), true,
                             kS32);
    if (sum.bits() > 16) return sums[index];
    auto halfOf = [&](Term value) {
      return emit(emit.CreateFPTrunc(value, emit.getHalfTy())).asInteger().resize(32);
    };
    Term low = halfOf(sums[2 * index]);
    return low | (halfOf(sums[2 * index + 1]) << 16);
  }

  Operation &op;
  Emitter &emit;
  StringRef shape;
  Element sum, left, right;
  bool saturates = false;
  StringRef bitOperation;
  ValueType word;     ///< Of a register.
  unsigned bands = 0; ///< Of eight rows each.
  std::vector<Operand> targets;
  /// The four lanes of a group hold a slice of a row or column, one register each.
  SmallVector<Term> lefts, rights, addends;
};

} // namespace

Handler matrixHandler(StringRef opcode) {
  return StringSwitch<Handler>(opcode)
      .Cases("ldmatrix", "stmatrix", accessMatrices)
      .Case("movmatrix", transposeMatrix)
      .Case("mma", [](Operation &op) { MatrixProduct(op).run(); })
      .Default(nullptr);
}

} // namespace cuport::ptx
