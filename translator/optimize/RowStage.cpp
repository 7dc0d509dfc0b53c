#include "translator/optimize/RowStage.h"

#include "translator/analyze/GpuOperations.h"
#include "translator/support/AddressSpaces.h"
#include "translator/support/Kernels.h"

#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuport {
namespace {

constexpr unsigned kPieceWords = 4, kPieceBytes = 16, kPieces = RowStage::kRowWords / kPieceWords;
/// One piece more than a row keeps eight neighbouring rows in different banks.
constexpr unsigned kPitchBytes = (kPieces + 1) * kPieceBytes;

Term threadNumber(Emitter &emit) {
  Term number = emit.i32(0);
  for (unsigned axis : {2, 1, 0})
    number = emit.intrinsic(intrinsicOf(GpuOperation::ThreadIndex, axis), number.type()) +
             number * emit.intrinsic(intrinsicOf(GpuOperation::BlockSize, axis), number.type());
  return number;
}

} // namespace

Term RowStage::holdsForWarp(Emitter &emit, Term condition) {
  Term present = emit.intrinsic(Intrinsic::nvvm_activemask, emit.getInt32Ty());
  return emit.intrinsic(Intrinsic::nvvm_vote_ballot_sync, emit.getInt32Ty(),
                        {present, condition}) == -1;
}

SmallVector<Value *> RowStage::load(Emitter &emit, Term row, Type *type) {
  if (!tile) {
    Type *words = ArrayType::get(emit.getInt32Ty(), kMaxThreads * kPitchBytes / 4);
    tile = new GlobalVariable(emit.module(), words, false, GlobalValue::InternalLinkage,
                              UndefValue::get(words), "rows", nullptr, GlobalValue::NotThreadLocal,
                              kSharedSpace);
    tile->setAlignment(Align(kPieceBytes));
  }
  Type *piece = FixedVectorType::get(type, kPieceWords);
  Term everyLane = emit.i32(~0U), thread = threadNumber(emit), lane = thread & (kWarpSize - 1);
  Term column = (lane & (kPieces - 1)) * kPieceBytes, own = row.asInteger().resize(32);
  auto synchronize = [&] {
    emit.intrinsic(Intrinsic::nvvm_bar_warp_sync, emit.getVoidTy(), {everyLane});
  };
  auto inTile = [&](Term owner, Term bytes) {
    return emit(tile).offset((owner * kPitchBytes + bytes).resize(64));
  };

  synchronize();
  SmallVector<std::pair<Value *, Value *>> moves;
  for (unsigned first = 0; first < kWarpSize; first += kWarpSize / kPieces) {
    Term owner = (lane >> Log2_32(kPieces)) + first;
    Term theirs = emit.intrinsic(Intrinsic::nvvm_shfl_sync_idx_i32, own.type(),
                                 {everyLane, own, owner, emit.i32(kWarpSize - 1)});
    Term source = row.offset((theirs - own + column).resize(64, /*isSigned=*/true));
    moves.emplace_back(emit.CreateAlignedLoad(piece, source, Align(kPieceBytes)),
                       inTile(thread - lane + owner, column));
  }
  for (auto [value, slot] : moves) emit.CreateAlignedStore(value, slot, Align(kPieceBytes));
  synchronize();

  SmallVector<Value *> values;
  for (unsigned index = 0; index < kPieces; ++index) {
    Value *whole = emit.CreateAlignedLoad(
        piece, inTile(thread, emit.i32(0)).offset(index * kPieceBytes), Align(kPieceBytes));
    for (unsigned word = 0; word < kPieceWords; ++word)
      values.push_back(emit.CreateExtractElement(whole, word));
  }
  return values;
}

} // namespace cuport
