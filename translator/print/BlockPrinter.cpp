#include "translator/print/BlockPrinter.h"

#include "translator/support/SourceInfo.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace cuport::print {
namespace {

class BlockPrinter {
public:
  BlockPrinter(ExpressionPrinter &expressions, Variables &variables, bool marksRounding)
      : expressions(expressions), variables(variables), marksRounding(marksRounding) {}

  PrintedBlock print(const BasicBlock &block) {
    PrintedBlock printed;
    for (const Instruction &instruction : block) {
      if (isa<PHINode, AllocaInst>(instruction) || instruction.isTerminator() ||
          variables.isInlined(instruction) ||
          (instruction.use_empty() && !instruction.mayHaveSideEffects()))
        continue;
      expressions.lastRounding = nullptr;
      printed.statements.push_back(marked(statementOf(instruction)));
    }
    if (const auto *choice = dyn_cast<SwitchInst>(block.getTerminator())) {
      printSwitch(*choice, printed);
      return printed;
    }
    const auto *branch = dyn_cast<BranchInst>(block.getTerminator());
    if (branch && branch->isConditional()) printed.test = expressions.condition(*branch->getCondition());
    for (const BasicBlock *target : successors(&block)) printed.edges.push_back(edge(block, *target));
    return printed;
  }

private:
  std::string statementOf(const Instruction &instruction) {
    if (const auto *store = dyn_cast<StoreInst>(&instruction))
      return expressions.assignment(expressions.accessed(*store),
                                    expressions.use(*store->getValueOperand()));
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
      if (isNew) printed.edges.push_back(edge(*choice.getParent(), *target));
      printed.edges[arm->second].labels += isNew ? text : " " + text;
    };
    for (const auto &each : choice.cases())
      label(each.getCaseSuccessor(),
            "case " + expressions.integerLiteral(each.getCaseValue()->getSExtValue(), selector.type).text + ":");
    label(choice.getDefaultDest(), "default:");
  }

  /// Phis take their values at once, so each variable is assigned after its last reader.
  PrintedBlock::Edge edge(const BasicBlock &from, const BasicBlock &to) {
    struct Copy {
      const PHINode *phi;
      Expr value;
      std::string target;
      const Instruction *rounding;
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
    PrintedBlock::Edge result{&to, {}, {}};
    auto isRead = [&](const Copy &copy) {
      return any_of(pending, [&](const Copy &other) {
        return &other != &copy && StringRef(other.value.text).contains(copy.target);
      });
    };
    while (!pending.empty()) {
      auto next = find_if_not(pending, isRead);
      if (next != pending.end()) {
        expressions.lastRounding = next->rounding;
        result.copies.push_back(marked(expressions.assignment(*next->phi, next->value)));
        pending.erase(next);
        continue;
      }
      for (Copy &copy : pending) {
        Expr saved = expressions.variable(variables.addTemporary(copy.value.type));
        result.copies.push_back(marked(expressions.assignment(saved, copy.value)));
        copy.value = saved;
      }
    }
    return result;
  }

  ExpressionPrinter &expressions;
  Variables &variables;
  bool marksRounding;
};

} // namespace

PrintedBlocks printBlocks(const Function &kernel, ExpressionPrinter &expressions,
                          Variables &variables, bool marksRounding) {
  BlockPrinter printer(expressions, variables, marksRounding);
  PrintedBlocks blocks;
  // In this order each variable is assigned, and so has its type, before it is read.
  for (const BasicBlock *block : ReversePostOrderTraversal<const Function *>(&kernel))
    blocks[block] = printer.print(*block);
  return blocks;
}

} // namespace cuport::print
