#include "translator/lower/ptx/AsynchronousCopies.h"

#include "translator/lower/intrinsics/Operations.h"
#include "translator/lower/pointers/SharedWindow.h"
#include "translator/lower/ptx/Addresses.h"
#include "translator/support/AddressSpaces.h"

using namespace llvm;

namespace cuport::ptx {
namespace {

/// The most groups that a helper leaves pending. It does no harm to wait for more.
constexpr uint64_t kMaxPendingGroups = 6;

void manageCopies(Emitter &emit, const Twine &action) {
  nativelyOr(emit, [&] { emit.service(("copies_" + action).str(), emit.getVoidTy()); }, [] {});
}

void arriveWhenCopied(Operation &op) {
  op.takeOneOf({"arrive"});
  op.takeInteger(64);
  Term barrier = pointerAt(op, 0, takeSpace(op));
  manageCopies(op.emit, "wait_all");
  // Without `.noinc`, the instruction first raises the count that it then lowers.
  if (op.take("noinc")) arriveAt(op.emit, barrier, op.emit.i32(1));
}

void startCopy(Operation &op) {
  Emitter &emit = op.emit;
  StringRef cache = op.takeOneOf({"ca", "cg"});
  op.takeOneOf({"shared", "shared::cta"});
  op.takeOneOf({"global"});
  size_t count = op.operandCount() - (op.take("L2::cache_hint") ? 1 : 0);
  op.takePrefixed("L2::");
  op.operand(op.operandCount() - 1);
  Term to = pointerAt(op, 0, kSharedSpace);
  Term from = pointerAt(op, 1, kGlobalSpace);
  uint64_t bytes = op.constant(2);
  if (!is_contained({4U, 8U, 16U}, bytes) || (cache == "cg" && bytes != 16) || count > 4)
    op.unsupported();
  Term read = emit.i32(bytes);
  if (count == 4) {
    bool isPredicate = op.registers.readUntyped(op.operand(3)).type()->isIntegerTy(1);
    read = isPredicate ? op.read(3, kPredicate).choose(emit.i32(0), read) : op.read(3, kU32);
  }
  auto natively = [&] {
    emit.service(("copy_async_" + cache + Twine(bytes)).str(), emit.getVoidTy(),
                 {nativeSharedAddressOf(emit, to), from.asInteger(), read});
  };
  nativelyOr(emit, natively, [&] {
    emit.ifThen(read >= bytes,
                [&] { emit.CreateMemCpy(to, Align(bytes), from, Align(bytes), bytes); });
    emit.ifThen(read < bytes, [&] {
      emit.CreateMemSet(to, emit.getInt8(0), bytes, Align(bytes));
      emit.CreateMemCpy(to, Align(bytes), from, Align(bytes), read);
    });
  });
}

} // namespace

void copyAsynchronously(Operation &op) {
  op.takeOneOf({"async"});
  if (op.take("commit_group")) return manageCopies(op.emit, "commit");
  if (op.take("wait_all")) return manageCopies(op.emit, "wait_all");
  if (op.take("wait_group"))
    return manageCopies(op.emit, "wait_" + Twine(std::min(op.constant(0), kMaxPendingGroups)));
  if (op.take("mbarrier")) return arriveWhenCopied(op);
  startCopy(op);
}

} // namespace cuport::ptx
