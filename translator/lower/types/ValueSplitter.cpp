#include "translator/lower/types/ValueSplitter.h"

#include "translator/support/Diagnostics.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>

using namespace llvm;

namespace cuport {

void ValueSplitter::run() {
  std::vector<Instruction *> affected;
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function))
    for (Instruction &instruction : *block)
      if (isSplit(&instruction) ||
          any_of(instruction.operands(), [&](Value *operand) { return isSplit(operand); }))
        affected.push_back(&instruction);

  for (Instruction *instruction : affected) {
    emit.SetInsertPoint(instruction);
    Parts parts = splitAny(*instruction);
    for (Value *part : parts)
      if (isa<Instruction>(part) && !part->hasName()) part->setName(instruction->getName());
    if (isSplit(instruction))
      known[instruction].assign(parts.begin(), parts.end());
    else if (!instruction->getType()->isVoidTy())
      instruction->replaceAllUsesWith(parts.front());
  }
  for (Instruction *instruction : affected)
    if (auto *phi = dyn_cast<PHINode>(instruction))
      for (auto [value, block] : zip(phi->incoming_values(), phi->blocks()))
        for (auto [part, incoming] : zip(partsOf(phi), partsOf(value)))
          cast<PHINode>(static_cast<Value *>(part))->addIncoming(incoming, block);
  known.clear();
  for (Instruction *instruction : affected) instruction->dropAllReferences();
  for (Instruction *instruction : affected) instruction->eraseFromParent();
}

Parts ValueSplitter::splitAny(Instruction &instruction) {
  Parts parts;
  if (isa<PHINode>(instruction)) {
    for (Type *type : partTypesOf(instruction.getType()))
      parts.push_back(emit(emit.CreatePHI(type, 2)));
    return parts;
  }
  if (!isa<SelectInst>(instruction) || isSplit(instruction.getOperand(0)))
    return split(instruction);
  for (auto [first, second] :
       zip(partsOf(instruction.getOperand(1)), partsOf(instruction.getOperand(2))))
    parts.push_back(emit(instruction.getOperand(0)).choose(first, second));
  return parts;
}

Parts ValueSplitter::partsOf(Value *value) {
  if (!isSplit(value)) return {emit(value)};
  if (isa<UndefValue>(value)) value = Constant::getNullValue(value->getType());
  if (auto *constant = dyn_cast<Constant>(value)) return splitConstant(*constant);
  auto found = known.find(value);
  if (found == known.end())
    internalError("'" + value->getName() + "' has a type that OpenCL lacks");
  Parts parts;
  for (Value *part : found->second) parts.push_back(emit(part));
  return parts;
}

void ValueSplitter::unexpected(const Instruction &instruction) {
  internalError("cannot express this operation in OpenCL's types", &instruction);
}

} // namespace cuport
