#include "translator/lower/builder/Emitter.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuport {

Term Term::resize(unsigned width, bool isSigned) const {
  return like(emitter->CreateIntCast(value, emitter->getIntNTy(width), isSigned));
}

Term Term::as(Type *other) const { return like(emitter->CreateBitOrPointerCast(value, other)); }

Term Term::asInteger() const {
  return as(emitter->getIntNTy(emitter->module().getDataLayout().getTypeSizeInBits(type())));
}

Term Term::choose(Value *whenTrue, Value *whenFalse) const {
  if (auto *known = dyn_cast<ConstantInt>(value))
    return like(known->isOne() ? whenTrue : whenFalse);
  return like(emitter->CreateSelect(value, whenTrue, whenFalse));
}

Term Term::offset(Value *bytes) const { return like(emitter->CreatePtrAdd(value, bytes)); }

Term Term::load(Type *loaded) const { return like(emitter->CreateLoad(loaded, value)); }

void Term::store(Value *stored) const { emitter->CreateStore(stored, value); }

Term Term::apply(Instruction::BinaryOps opcode, Value *other) const {
  return like(emitter->CreateBinOp(opcode, value, other));
}

Term Term::apply(Intrinsic::ID intrinsic, Value *other) const {
  return like(emitter->CreateBinaryIntrinsic(intrinsic, value, other));
}

Term Term::compare(CmpInst::Predicate predicate, Value *other) const {
  return like(emitter->CreateCmp(predicate, value, other));
}

Term Term::constant(int64_t number) const {
  if (type()->isFloatingPointTy())
    return like(ConstantFP::get(type(), static_cast<double>(number)));
  return like(ConstantInt::get(type(), APInt(64, number).sextOrTrunc(bits())));
}

Value *Term::byteCount(int64_t bytes) const { return emitter->getInt64(bytes); }

Term Emitter::intrinsic(Intrinsic::ID id, Type *result, ArrayRef<Value *> arguments) {
  return {*this, CreateIntrinsic(result, id, arguments)};
}

Term Emitter::helper(StringRef name, Type *result, ArrayRef<Value *> arguments) {
  Term call = service(name, result, arguments);
  auto *callee = cast<Function>(cast<CallInst>(static_cast<Value *>(call))->getCalledOperand());
  callee->setDoesNotAccessMemory();
  callee->setWillReturn();
  return call;
}

Term Emitter::service(StringRef name, Type *result, ArrayRef<Value *> arguments) {
  SmallVector<Type *> types;
  for (Value *argument : arguments) types.push_back(argument->getType());
  FunctionCallee callee = module().getOrInsertFunction(("__cuport_" + name).str(),
                                                       FunctionType::get(result, types, false));
  cast<Function>(callee.getCallee())->setDoesNotThrow();
  return {*this, CreateCall(callee, arguments)};
}

Term Emitter::variable(Type *type, const Twine &name) {
  BasicBlock &entry = GetInsertBlock()->getParent()->getEntryBlock();
  return {*this, new AllocaInst(type, 0, name, entry.begin())};
}

void Emitter::moveTo(Instruction &before) {
  DebugLoc position = getCurrentDebugLocation();
  SetInsertPoint(&before);
  SetCurrentDebugLocation(position);
}

BasicBlock *Emitter::splitBlock(const Twine &name) {
  BasicBlock *head = GetInsertBlock();
  BasicBlock *tail = head->splitBasicBlock(GetInsertPoint(), name);
  moveTo(*head->getTerminator());
  return tail;
}

void Emitter::ifThen(Value *condition, function_ref<void()> body) {
  if (auto *known = dyn_cast<ConstantInt>(condition)) {
    if (known->isOne()) body();
    return;
  }
  BasicBlock *head = GetInsertBlock();
  BasicBlock *after = splitBlock("if.end");
  BasicBlock *then = splitBlock("if.then");
  CreateCondBr(condition, then, after);
  head->getTerminator()->eraseFromParent();
  moveTo(then->front());
  body();
  moveTo(after->front());
}

Term Emitter::loop(Value *start, function_ref<Term(Term)> condition,
                   function_ref<Term(Term)> body) {
  BasicBlock *before = GetInsertBlock();
  BasicBlock *after = splitBlock("while.end");
  BasicBlock *repeated = splitBlock("while.body");
  BasicBlock *header = splitBlock("while.cond");
  repeated->getTerminator()->setSuccessor(0, header);

  moveTo(header->front());
  PHINode *current = CreatePHI(start->getType(), 2);
  current->addIncoming(start, before);
  CreateCondBr(condition({*this, current}), repeated, after);
  GetInsertBlock()->getTerminator()->eraseFromParent();

  moveTo(repeated->front());
  Term next = body({*this, current});
  current->addIncoming(next, GetInsertBlock());
  moveTo(after->front());
  return {*this, current};
}

void replace(Instruction &instruction, Value *replacement) {
  if (replacement && !instruction.getType()->isVoidTy()) {
    if (isa<Instruction>(replacement) && !replacement->hasName())
      replacement->takeName(&instruction);
    instruction.replaceAllUsesWith(replacement);
  }
  instruction.eraseFromParent();
}

std::vector<CallInst *> callsOf(Function *function) {
  std::vector<CallInst *> calls;
  if (!function) return calls;
  for (Use &use : function->uses())
    if (auto *call = dyn_cast<CallInst>(use.getUser()); call && call->isCallee(&use))
      calls.push_back(call);
  return calls;
}

} // namespace cuport
