// The warp-wide matrix instructions, as shuffles. In every fragment, lane 4 * g + t holds a part of
// row g (for B, column g), and each register holds neighbouring elements.
#include "translator/lower/intrinsics/Operations.h"
#include "translator/lower/pointers/SharedWindow.h"
#include "translator/lower/ptx/Addresses.h"
#include "translator/support/AddressSpaces.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

using namespace llvm;

namespace cuport::ptx {
namespace {

Term fromLane(Emitter &emit, Term value, Term lane) {
  return shuffle(emit, "idx", emit.i32(~0U), value, lane, emit.i32(31)).value;
}

void takeWarpModifiers(Operation &op) {
  op.takeOneOf({"sync"});
  op.takeOneOf({"aligned"});
}

/// Lane 8 * m + r gives the address of row r of matrix m.
void loadMatrices(Operation &op) {
  Emitter &emit = op.emit;
  takeWarpModifiers(op);
  op.takeOneOf({"m8n8"});
  op.takeOneOf({"b16"});
  bool isTransposed = op.take("trans");
  unsigned count = op.takeOneOf({"x1", "x2", "x4"})[1] - '0';
  Term row = sharedOffsetOf(emit, pointerAt(op, 1, takeSpace(op)));
  Term lane = *readSpecialRegister(emit, "laneid");
  Term group = lane >> 2, place = lane & 3;
  emit.intrinsic(Intrinsic::nvvm_bar_warp_sync, emit.getVoidTy(), {emit.i32(~0U)});
  for (auto [matrix, target] : enumerate(op.elementsOf(0, count))) {
    auto load = [&](Term rowIndex, Term bytes, unsigned bits) {
      Term start = sharedPointerAt(emit, fromLane(emit, row, rowIndex + 8 * matrix));
      return start.offset(bytes).load(emit.getIntNTy(bits)).resize(32);
    };
    Term value = isTransposed ? load(place * 2, group * 2, 16) : load(group, place * 4, 32);
    if (isTransposed) value = value | (load(place * 2 + 1, group * 2, 16) << 16);
    op.registers.write(target, value);
  }
}

/// `mma` for the shapes m16n8kK. The products are summed in 32 bits.
class MatrixProduct {
public:
  explicit MatrixProduct(Operation &op) : op(op), emit(op.emit) {
    takeWarpModifiers(op);
    op.takeOneOf({"row"});
    op.takeOneOf({"col"});
    unsigned depth = 0;
    op.takeOneOf({"m16n8k4", "m16n8k8", "m16n8k16", "m16n8k32"}).substr(6).getAsInteger(10, depth);
    resultType = op.takeType();
    bool isTensorFloat = op.take("tf32") && op.take("tf32");
    leftType = isTensorFloat ? resultType : op.takeType();
    rightType = isTensorFloat ? resultType : op.takeType();
    ValueType addendType = op.takeType();
    slices = depth * leftType.bits / 128;
    bool isSupported = resultType.isFloat()
                           ? leftType.isFloat() && (isTensorFloat || leftType.bits == 16)
                           : !leftType.isFloat() && leftType.bits == 8 && resultType.bits == 32;
    if (!isSupported || slices < 1 || slices > 2 || resultType.bits > 32 ||
        rightType.bits != leftType.bits || rightType.isFloat() != leftType.isFloat() ||
        addendType.bits != resultType.bits ||
        resultType.lanes + leftType.lanes + rightType.lanes > 3)
      op.unsupported();
    sumType = resultType.isFloat() ? emit.getFloatTy() : emit.getInt32Ty();
    if (resultType.kind == ValueType::Kind::BFloat) op.unsupported();
  }

  void run() {
    Term lane = *readSpecialRegister(emit, "laneid");
    SmallVector<Term> sums;
    for (const Operand &addend : op.elementsOf(3, resultType.bits / 8))
      append_range(sums, unpack(op.registers.read(addend, kU32), resultType));
    std::vector<Operand> lefts = op.elementsOf(1, 2 * slices), rights = op.elementsOf(2, slices);
    for (unsigned slice = 0; slice < slices; ++slice)
      for (unsigned place = 0; place < 4; ++place) {
        SmallVector<SmallVector<Term>, 2> rows, columns;
        for (unsigned index : {0, 1}) {
          rows.push_back(gather(lefts[2 * slice + index], (lane & 28) + place, leftType));
          columns.push_back(gather(rights[slice], (lane & 3) * 8 + (4 * index + place), rightType));
        }
        for (unsigned index = 0; index < 4; ++index)
          for (auto [left, right] : zip(rows[index / 2], columns[index % 2]))
            sums[index] = sumType->isFloatTy()
                              ? emit.intrinsic(Intrinsic::fma, sumType, {left, right, sums[index]})
                              : left * right + sums[index];
      }
    store(sums);
  }

private:
  SmallVector<Term> unpack(Term word, ValueType type) {
    SmallVector<Term> elements;
    for (unsigned shift = 0; shift < 32; shift += type.bits) {
      Term element = (word >> shift).resize(type.bits).as(type.in(emit.getContext()));
      elements.push_back(type.isFloat() ? emit(emit.CreateFPExt(element, sumType))
                                        : element.resize(32, type.isSigned()));
    }
    return elements;
  }

  SmallVector<Term> gather(const Operand &fragment, Term lane, ValueType type) {
    Term word = fromLane(emit, op.registers.read(fragment, kU32), lane);
    return unpack(type.bits == 32 ? word & ~0x1FFF : word, type);
  }

  void store(ArrayRef<Term> sums) {
    auto halfOf = [&](Term sum) {
      return emit(emit.CreateFPTrunc(sum, emit.getHalfTy())).asInteger().resize(32);
    };
    for (auto [index, target] : enumerate(op.elementsOf(0, resultType.bits / 8))) {
      if (resultType.bits == 32) {
        op.registers.write(target, sums[index]);
        continue;
      }
      Term low = halfOf(sums[2 * index]);
      op.registers.write(target, low | (halfOf(sums[2 * index + 1]) << 16));
    }
  }

  Operation &op;
  Emitter &emit;
  ValueType resultType;
  ValueType leftType;
  ValueType rightType;
  Type *sumType = nullptr;
  unsigned slices = 0; ///< Each is the 16 bytes of a row that four lanes hold.
};

} // namespace

Handler matrixHandler(StringRef opcode) {
  return StringSwitch<Handler>(opcode)
      .Case("ldmatrix", loadMatrices)
      .Case("mma", [](Operation &op) { MatrixProduct(op).run(); })
      .Default(nullptr);
}

} // namespace cuport::ptx
