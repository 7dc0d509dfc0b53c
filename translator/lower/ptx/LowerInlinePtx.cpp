#include "translator/lower/ptx/LowerInlinePtx.h"

#include "translator/lower/builder/Refusals.h"
#include "translator/lower/ptx/Operation.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace cuport {
namespace ptx {
namespace {

/// One of `%0`, `%1`, ...
struct AsmOperand {
  bool isOutput = false;
  Type *type = nullptr;
  std::optional<unsigned> argument; ///< Of the call; where the first value comes from.
  bool isImmediate = false;
};

std::vector<AsmOperand> operandsOf(const CallInst &call) {
  std::vector<AsmOperand> operands;
  auto *results = dyn_cast<StructType>(call.getType());
  unsigned argument = 0;
  for (const auto &constraint : cast<InlineAsm>(call.getCalledOperand())->ParseConstraints()) {
    if (constraint.Type == InlineAsm::isClobber) continue;
    if (constraint.isIndirect || constraint.Codes.empty())
      throw Error("operands must be registers or constants, not memory");
    if (constraint.Type == InlineAsm::isOutput) {
      operands.push_back(
          {true, results ? results->getElementType(operands.size()) : call.getType(), {}});
      continue;
    }
    StringRef code = constraint.Codes.front();
    if (unsigned tied = 0; !code.getAsInteger(10, tied)) operands[tied].argument = argument;
    operands.push_back(
        {false, call.getArgOperand(argument)->getType(), argument, code == "n" || code == "i"});
    ++argument;
  }
  for (const AsmOperand &operand : operands)
    if (!operand.type->isSingleValueType()) throw Error("an operand does not fit in a register");
  return operands;
}

/// Constants go into the text, since they may be part of a modifier or of an address.
std::string textOf(const CallInst &call, ArrayRef<AsmOperand> operands) {
  std::string text;
  StringRef rest = cast<InlineAsm>(call.getCalledOperand())->getAsmString();
  while (true) {
    text += rest.take_until([](char character) { return character == '$'; });
    rest = rest.split('$').second;
    if (rest.empty()) return text;
    // Labels belong to their statement, so `%=` need not differ between statements.
    if (rest.consume_front("{:uid}")) continue;
    bool isBraced = rest.consume_front("{");
    unsigned index = 0;
    if (rest.consumeInteger(10, index)) {
      size_t escape = StringRef("$(|)").find(rest.take_front());
      text += rest.empty() || escape > 3 ? '$' : "${|}"[escape];
      rest = rest.substr(1);
      continue;
    }
    if (isBraced) rest = rest.split('}').second;
    if (index >= operands.size()) throw Error("there is no operand %" + std::to_string(index));
    const auto *constant =
        operands[index].isImmediate
            ? dyn_cast<ConstantInt>(call.getArgOperand(*operands[index].argument))
            : nullptr;
    text += constant ? toString(constant->getValue(), 10, constant->getBitWidth() > 1)
                     : "$" + std::to_string(index);
  }
}

/// Calls `declare` for each register of a `.reg` statement.
void forEachRegister(const Statement &declaration, LLVMContext &context,
                     function_ref<void(const std::string &, Type *)> declare) {
  const std::vector<std::string> &words = declaration.words;
  std::optional<ValueType> type = words.empty() ? std::nullopt : ValueType::named(words.back());
  unsigned lanes = words.size() != 2 ? 1 : words[0] == "v2" ? 2 : words[0] == "v4" ? 4 : 1;
  if (!type || (lanes == 1 && words.size() != 1))
    throw Error("registers of type '." + join(words, ".") + "' have no translation to OpenCL");
  for (const Operand &name : declaration.operands)
    for (unsigned lane = 0; lane < lanes; ++lane)
      declare(lanes == 1 ? name.name : name.name + "." + "xyzw"[lane], type -> in(context));
}

/// A parsed asm statement. Its scopes are the pairs of braces that both lie in it.
struct Block {
  explicit Block(CallInst &call)
      : call(&call), operands(operandsOf(call)), statements(parse(textOf(call, operands))) {
    std::vector<size_t> open;
    for (auto [index, statement] : enumerate(statements)) {
      if (statement.kind == Statement::Kind::OpenScope) open.push_back(index);
      if (open.size() > kMaxNesting)
        throw Error("braces nest more than " + std::to_string(kMaxNesting) + " deep");
      if (statement.kind != Statement::Kind::CloseScope || open.empty()) continue;
      closers[open.back()] = index;
      open.pop_back();
    }
  }

  /// Visits the statements from `first` up to `last` that lie in no inner scope.
  void forEachOuter(size_t first, size_t last, function_ref<void(size_t)> visit) const {
    for (size_t index = first; index < last; ++index) {
      visit(index);
      if (auto inner = closers.find(index); inner != closers.end()) index = inner->second;
    }
  }

  void declareLasting(LastingRegisters &lasting) const {
    forEachOuter(0, statements.size(), [&](size_t index) {
      if (statements[index].kind == Statement::Kind::Declaration)
        forEachRegister(statements[index], call->getContext(),
                        [&](const std::string &name, Type *type) { lasting.declare(name, type); });
    });
  }

  CallInst *call;
  std::vector<AsmOperand> operands;
  std::vector<Statement> statements;
  std::map<size_t, size_t> closers;
};

Handler handlerOf(const Operation &operation) {
  std::optional<ValueType> type = operation.peekType();
  if (Handler handler = floatHandler(operation.opcode()); handler && type && type->isFloat())
    return handler;
  for (auto family :
       {integerHandler, bitHandler, videoHandler, conversionHandler, comparisonHandler,
        memoryHandler, memoryBarrierHandler, threadHandler, matrixHandler})
    if (Handler handler = family(operation.opcode())) return handler;
  operation.unsupported();
}

/// Emits a block as the body of a function of the asm statement's own type.
class BlockEmitter {
public:
  BlockEmitter(const Block &block, Function &function, LastingRegisters &lasting)
      : block(block), function(function),
        emit(*new UnreachableInst(function.getContext(),
                                  BasicBlock::Create(function.getContext(), "asm", &function))),
        registers(emit, lasting) {}

  void run() {
    emit.SetCurrentDebugLocation(block.call->getDebugLoc());
    emit.GetInsertPoint()->setDebugLoc(block.call->getDebugLoc());
    registers.openScope();
    for (auto [index, operand] : enumerate(block.operands)) {
      Term address = registers.declare(nameOf(index), operand.type);
      if (operand.argument)
        registers.write({Operand::Kind::Name, nameOf(index)},
                        emit(function.getArg(*operand.argument)));
      if (operand.isOutput) outputs.push_back(address);
    }
    emitScope(0, block.statements.size());
    emitReturn();
  }

private:
  static std::string nameOf(size_t operand) { return "$" + std::to_string(operand); }

  void emitScope(size_t first, size_t last) {
    labels.emplace_back();
    block.forEachOuter(first, last, [&](size_t index) {
      const Statement &statement = block.statements[index];
      if (statement.kind != Statement::Kind::Label) return;
      const std::string &name = statement.words.front();
      if (!labels.back()
               .emplace(name, BasicBlock::Create(emit.getContext(), name, &function))
               .second)
        throw Error("the label '" + name + "' is defined twice");
    });
    block.forEachOuter(first, last, [&](size_t index) { emitStatement(index); });
    labels.pop_back();
  }

  void emitStatement(size_t index) {
    const Statement &statement = block.statements[index];
    if (auto inner = block.closers.find(index); inner != block.closers.end()) {
      registers.openScope();
      emitScope(index + 1, inner->second);
      registers.closeScope();
    } else if (statement.kind == Statement::Kind::Declaration && labels.size() > 1) {
      forEachRegister(statement, emit.getContext(),
                      [&](const std::string &name, Type *type) { registers.declare(name, type); });
    } else if (statement.kind == Statement::Kind::Label) {
      BasicBlock *label = labels.back().at(statement.words.front());
      emit.CreateBr(label);
      continueIn(label);
    } else if (statement.kind == Statement::Kind::Instruction) {
      emitInstruction(statement);
    }
  }

  /// The last block always ends in a placeholder, before which code goes.
  void continueIn(BasicBlock *next) {
    Instruction *placeholder = &*emit.GetInsertPoint();
    placeholder->moveBefore(*next, next->end());
    emit.moveTo(*placeholder);
  }

  void emitInstruction(const Statement &statement) {
    Operation operation(statement, emit, registers);
    Value *guard = emit.getTrue();
    if (!statement.guard.empty()) guard = registers.read(statement.guard.front(), kPredicate);
    if (operation.opcode() == "bra") {
      operation.take("uni");
      BasicBlock *target = labelNamed(operation.operand(0).name);
      BasicBlock *next = BasicBlock::Create(emit.getContext(), "asm", &function);
      emit.CreateCondBr(guard, target, next);
      continueIn(next);
    } else if (guard == emit.getFalse()) {
      return;
    } else {
      emit.ifThen(guard, [&] { handlerOf(operation)(operation); });
    }
    operation.checkAllTaken();
  }

  BasicBlock *labelNamed(const std::string &name) const {
    for (const auto &scope : reverse(labels))
      if (auto found = scope.find(name); found != scope.end()) return found->second;
    throw Error("the label '" + name + "' must be in the same asm statement as its branch");
  }

  void emitReturn() {
    Type *type = function.getReturnType();
    Value *result = outputs.empty() ? nullptr : PoisonValue::get(type);
    for (auto [index, address] : enumerate(outputs)) {
      Term value = address.load(block.operands[index].type);
      result = type->isStructTy() ? emit.CreateInsertValue(result, value, index) : value;
    }
    emit.CreateRet(result);
    emit.GetInsertPoint()->eraseFromParent();
  }

  const Block &block;
  Function &function;
  Emitter emit;
  Registers registers;
  std::vector<Term> outputs;
  std::vector<std::map<std::string, BasicBlock *>> labels;
};

void refuseBlock(CallInst &call, const Error &error) {
  refuse(call, Twine("inline PTX: ") + error.what(),
         "write this in CUDA C++, under #ifdef __CUPORT__ if nvcc should keep the PTX");
}

/// Going through a function means that an error halfway leaves nothing behind.
void lowerBlock(const Block &block, LastingRegisters &lasting) {
  CallInst &call = *block.call;
  Function *body = Function::Create(call.getFunctionType(), GlobalValue::InternalLinkage, "asm",
                                    call.getModule());
  try {
    block.declareLasting(lasting);
    BlockEmitter(block, *body, lasting).run();
    call.setCalledFunction(body);
    call.setAttributes({});
    InlineFunctionInfo info;
    InlineFunction(call, info, false, nullptr, /*InsertLifetime=*/false);
  } catch (const Error &error) {
    refuseBlock(call, error);
  }
  body->eraseFromParent();
}

} // namespace
} // namespace ptx

void lowerInlinePtx(Module &module, PassContext & /*context*/) {
  ptx::LastingRegisters lasting(module);
  std::vector<ptx::Block> blocks;
  for (Function &function : module)
    for (CallInst *call : instructionsOf<CallInst>(function)) {
      if (!call->isInlineAsm()) continue;
      try {
        // A function may use registers that one further down the module declares.
        ptx::Block block(*call);
        block.declareLasting(lasting);
        blocks.push_back(std::move(block));
      } catch (const ptx::Error &error) {
        ptx::refuseBlock(*call, error);
      }
    }
  for (const ptx::Block &block : blocks) ptx::lowerBlock(block, lasting);
}

} // namespace cuport
