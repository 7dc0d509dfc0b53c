#include "translator/lower/ptx/Addresses.h"

#include "translator/lower/pointers/SharedWindow.h"
#include "translator/support/AddressSpaces.h"

using namespace llvm;

namespace cuport::ptx {

unsigned takeSpace(Operation &op) {
  if (op.take("global")) return kGlobalSpace;
  if (op.take("shared") || op.take("shared::cta")) return kSharedSpace;
  if (op.take("const")) return kConstantSpace;
  return op.take("local") ? kPrivateSpace : kGenericSpace;
}

Term pointerIn(Operation &op, const Operand &base, unsigned space) {
  Emitter &emit = op.emit;
  Term address = op.registers.readUntyped(base);
  if (address.type()->isPointerTy()) {
    address = emit(emit.CreateAddrSpaceCast(address, emit.getPtrTy()));
  } else if (!address.type()->isIntegerTy() || address.bits() < (space == kSharedSpace ? 32 : 64)) {
    throw Error("an address needs 64 bits, or 32 in shared memory");
  } else {
    address = space == kSharedSpace ? sharedPointerAt(emit, address) : address.as(emit.getPtrTy());
  }
  return base.kind == Operand::Kind::Name && base.number ? address.offset(base.number) : address;
}

Term pointerAt(Operation &op, unsigned index, unsigned space) {
  const Operand &address = op.operand(index);
  if (address.kind != Operand::Kind::Address) throw Error("expected an address in brackets");
  Term base = pointerIn(op, address.elements.front(), space);
  return address.number ? base.offset(address.number) : base;
}

} // namespace cuport::ptx
