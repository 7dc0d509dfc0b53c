#include "translator/print/BlockPrinter.h"

#include "translator/support/KeptSource.h"
#include "translator/support/SourceInfo.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace cuport::print {
namespace {

class BlockPrinter {
public:
  BlockPrinter(ExpressionPrinter &expressions, Variables &variables, Audience audience,
               const CType *result)
      : expressions(expressions), variables(variables),
        marksRounding(audience == Audience::Runtime), result(result) {}

  PrintedBlock print(const BasicBlock &block) {
    PrintedBlock printed;
    for (const Instruction &instruction : block) {
      if (!marksRounding) declareObjects(instruction, printed.statements);
      if (isa<PHINode, AllocaInst>(instruction) || instruction.isTerminator() ||
          variables.isInlined(instruction) ||
          (instruction.use_empty() && !instruction.mayHaveSideEffects()))
        continue;
      expressions.lastRounding = nullptr;
      append(marked(statementOf(instruction)), instruction, printed.statements);
    }
    expressions.position = printed.position = block.getTerminator()->getDebugLoc();
    if (result && succ_empty(&block)) printReturn(*block.getTerminator(), printed.statements);
    if (const auto *choice = dyn_cast<SwitchInst>(block.getTerminator())) {
      printSwitch(*choice, printed);
      return printed;
    }
    const auto *branch = dyn_cast<BranchInst>(block.getTerminator());
    if (branch && branch->isConditional()) {
      printed.test = expressions.condition(*branch->getCondition());
      printed.test.hasEffects = hasEffects(*branch->getCondition());
    }
    for (const BasicBlock *target : successors(&block))
      printed.edges.push_back(printEdge(block, *target));
    return printed;
  }

private:
  void declareObjects(const Instruction &position, Statements &statements) {
    for (const DbgVariableRecord &record : filterDbgVars(position.getDbgRecordRange()))
      if (const Value *object =
              record.isAddressOfVariable() ? record.getVariableLocationOp(0) : nullptr;
          object && !object->use_empty() && variables.isScoped(*object))
        statements.push_back(
            {Statement::Kind::Declare, placeholderOf(variables.numberOf(*object))});
  }

  static void append(Statement statement, const Instruction &source, Statements &statements) {
    auto [target, value] = StringRef(statement.text).split(" = ");
    if (target == value && isa<StoreInst>(source) && isa<AllocaInst>(source.getOperand(1))) return;
    statement.position = source.getDebugLoc();
    statements.push_back(std::move(statement));
  }

  void printReturn(const Instruction &end, Statements &statements) {
    Statement exit{.kind = Statement::Kind::Return, .position = end.getDebugLoc()};
    if (const Argument *place = resultParameterOf(*end.getFunction())) {
      exit.text = placeholderOf(variables.numberOf(*place));
      if (!statements.empty() && statements.back().text.starts_with(exit.text + " = ")) {
        exit.text = StringRef(statements.back().text).split(" = ").second;
        statements.pop_back();
      }
    } else {
      const Value &value = isa<ReturnInst>(end)
                               ? *end.getOperand(0)
                               : *Constant::getNullValue(end.getFunction()->getReturnType());
      exit.text = expressions.implicitly(expressions.use(value), result).text;
    }
    statements.push_back(std::move(exit));
  }

  bool hasEffects(const Value &value) const {
    return variables.isInlined(value) &&
           (cast<Instruction>(value).mayHaveSideEffects() ||
            any_of(cast<User>(value).operand_values(),
                   [&](const Value *each) { return hasEffects(*each); }));
  }

  std::string statementOf(const Instruction &instruction) {
    if (const auto *store = dyn_cast<StoreInst>(&instruction)) return expressions.store(*store);
    if (const auto *copy = dyn_cast<MemCpyInst>(&instruction)) return expressions.copy(*copy);
    Expr value = expressions.compute(instruction);
    if (instruction.use_empty() && isa<CallInst>(instruction)) return value.text;
    return expressions.assignment(instruction, value);
  }

  Statement marked(std::string text) {
    Statement statement{Statement::Kind::Simple, std::move(text)};
    if (!marksRounding || !expressions.lastRounding) return statement;
    SourcePosition position = positionOf(*std::exchange(expressions.lastRounding, nullptr));
    position.column = 0;
    position.line = std::max(position.line, 1U);
    statement.comment = position.text();
    std::erase_if(statement.comment, [](unsigned char letter) { return letter < ' '; });
    return statement;
  }

  void printSwitch(const SwitchInst &choice, PrintedBlock &printed) {
    Expr selector = expressions.use(*choice.getCondition());
    printed.selector = selector.text;
    DenseMap<const BasicBlock *, size_t> arms;
    auto label = [&](const BasicBlock *target, const std::string &text) {
      auto [arm, isNew] = arms.try_emplace(target, printed.edges.size());
      if (isNew) printed.edges.push_back(printEdge(*choice.getParent(), *target));
      printed.edges[arm->second].labels += isNew ? text : " " + text;
    };
    for (const auto &each : choice.cases()) {
      Expr value = expressions.integerLiteral(each.getCaseValue()->getSExtValue(), selector.type);
      label(each.getCaseSuccessor(), "case " + (value.plain ? *value.plain : value).text + ":");
    }
    label(choice.getDefaultDest(), "default:");
  }

  /// Phis take their values at once, so each variable is assigned after its last reader.
  PrintedBlock::Edge printEdge(const BasicBlock &from, const BasicBlock &to) {
    struct Copy {
      const PHINode *phi;
      Expr value;
      std::string target;
      const Instruction *rounding;
      size_t readers = 0; ///< Among the other copies that are still to come.
    };
    std::vector<Copy> pending;
    for (const PHINode &phi : to.phis()) {
      expressions.lastRounding = nullptr;
      Expr value = expressions.use(*phi.getIncomingValueForBlock(&from));
      std::string target = placeholderOf(variables.numberOf(phi));
      if (value.text != target) pending.push_back({&phi, value, target, expressions.lastRounding});
    }
    // The first phi is most often a loop's counter, which reads best as the last assignment.
    std::ranges::reverse(pending);
    PrintedBlock::Edge edge{&to, {}, {}};
    auto countReads = [&](const Copy &reader, int change) {
      for (Copy &copy : pending)
        if (&copy != &reader && StringRef(reader.value.text).contains(copy.target))
          copy.readers += change;
    };
    for (const Copy &copy : pending) countReads(copy, 1);
    while (!pending.empty()) {
      auto next = find_if(pending, [](const Copy &copy) { return copy.readers == 0; });
      if (next != pending.end()) {
        countReads(*next, -1);
        expressions.lastRounding = next->rounding;
        edge.copies.push_back(marked(expressions.assignment(*next->phi, next->value)));
        pending.erase(next);
        continue;
      }
      for (Copy &copy : pending) {
        Expr saved = expressions.variable(variables.addTemporary(copy.value.type, "saved"));
        edge.copies.push_back(marked(expressions.assignment(saved, copy.value)));
        copy.value = saved;
        copy.readers = 0;
      }
    }
    return edge;
  }

  ExpressionPrinter &expressions;
  Variables &variables;
  bool marksRounding;
  const CType *result;
};

} // namespace

PrintedBlocks printBlocks(const Function &function, ExpressionPrinter &expressions,
                          Variables &variables, Audience audience, const CType *result) {
  BlockPrinter printer(expressions, variables, audience, result);
  PrintedBlocks blocks;
  // In this order each variable is assigned, and so has its type, before it is read.
  for (const BasicBlock *block : ReversePostOrderTraversal<const Function *>(&function))
    blocks[block] = printer.print(*block);
  return blocks;
}

} // namespace cuport::print
