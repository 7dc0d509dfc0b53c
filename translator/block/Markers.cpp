#include "translator/block/Markers.h"

#include "translator/analyze/GpuOperations.h"
#include "translator/support/HelperCalls.h"

#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace cuport::block {
namespace {

constexpr StringLiteral kPrefix = "marker";
constexpr StringLiteral kWorkerLocal = "cuport.local";

Effects effectsOf(Marker marker) {
  if (marker <= Marker::ParameterField || marker == Marker::Saved) return Effects::None;
  return marker <= Marker::Vote ? Effects::AcrossLanes : Effects::Any;
}

} // namespace

Marker markerOf(const Value &value) {
  StringRef name = helperNameOf(value);
  unsigned number = 0;
  if (name.consume_front(kPrefix)) name.getAsInteger(10, number);
  return static_cast<Marker>(number);
}

CallInst *mark(IRBuilderBase &builder, Marker marker, Type *result, ArrayRef<Value *> arguments) {
  return callHelper(builder, (kPrefix + Twine(static_cast<unsigned>(marker))).str(), result,
                    arguments, effectsOf(marker));
}

bool isGiven(const Value &value) {
  GpuOperation operation = operationOf(value);
  return isIndexRegister(operation) || operation == GpuOperation::LaneIndex ||
         (markerOf(value) != Marker::None && markerOf(value) <= Marker::ParameterField);
}

uint64_t numberIn(const Instruction &marker, unsigned argument) {
  return cast<ConstantInt>(marker.getOperand(argument))->getZExtValue();
}

void setWorkerLocal(Instruction &access) {
  access.setMetadata(kWorkerLocal, MDNode::get(access.getContext(), {}));
}

bool isWorkerLocal(const Instruction &access) { return access.hasMetadata(kWorkerLocal); }

void setNumber(Instruction &access, StringRef kind, uint64_t number) {
  LLVMContext &context = access.getContext();
  access.setMetadata(kind, MDNode::get(context, ConstantAsMetadata::get(ConstantInt::get(
                                                    Type::getInt64Ty(context), number))));
}

std::optional<uint64_t> numberOf(const Instruction &access, StringRef kind) {
  const MDNode *node = access.getMetadata(kind);
  if (!node) return std::nullopt;
  return mdconst::extract<ConstantInt>(node->getOperand(0))->getZExtValue();
}

bool needsWholeGang(const Instruction &instruction) {
  return instruction.isVolatile() || isa<FenceInst>(instruction) ||
         (markerOf(instruction) > Marker::Leading && markerOf(instruction) != Marker::Abort);
}

} // namespace cuport::block
