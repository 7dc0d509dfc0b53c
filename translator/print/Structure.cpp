#include "translator/print/Structure.h"

#include "translator/print/Polish.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Dominators.h>

using namespace llvm;

namespace cuport::print {
namespace {

using Kind = Statement::Kind;
using Block = const BasicBlock *;

/// Compilers limit nesting to 256; blocks that would stand deeper than this are reached by goto.
constexpr unsigned kMaxNesting = 48;

/// Where control goes from the statements that are being written.
struct Exits {
  Block next = nullptr; ///< When they end; null for the kernel's end.
  Block onContinue = nullptr;
  Block onBreak = nullptr;
  unsigned nesting = 0;
};

void append(Statements &to, Statements more) {
  to.insert(to.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

bool isSame(const Statements &left, const Statements &right) {
  return std::ranges::equal(left, right, {}, &Statement::text, &Statement::text);
}

class Structurer {
public:
  Structurer(Function &function, PrintedBlocks printed)
      : dominators(function), loops(dominators), blocks(std::move(printed)) {
    for (Block block : ReversePostOrderTraversal<const Function *>(&function)) order.push_back(block);
    countEntries();
    for (Block block : reverse(order))
      while (absorbCondition(block)) {}
    countEntries();
    for (Block block : drop_begin(order))
      if (!absorbedBy.contains(block)) place(block);
  }

  Statements run() {
    Statements body;
    writeSequence({order.front()}, {}, body);
    while (!tooDeep.empty()) {
      body.push_back({Kind::Return});
      writeSequence({tooDeep.pop_back_val()}, {}, body);
    }
    removeUnusedLabels(body);
    return body;
  }

private:
  void countEntries() {
    entries.clear();
    for (Block block : order)
      for (const PrintedBlock::Edge &edge : blocks[block].edges)
        if (!dominators.dominates(edge.target, block)) ++entries[edge.target];
  }

  bool isBranch(Block block) { return blocks[block].edges.size() == 2 && blocks[block].selector.empty(); }

  /// Joins `if (a) { if (b) goto X; } goto Y;` and its mirror images into one test.
  bool absorbCondition(Block block) {
    if (!isBranch(block)) return false;
    PrintedBlock &outer = blocks[block];
    for (unsigned side : {0, 1}) {
      Block second = outer.edges[side].target;
      if (entries[second] != 1 || loops.isLoopHeader(second) || !isBranch(second) ||
          loops.getLoopFor(second) != loops.getLoopFor(block) || !outer.edges[side].copies.empty())
        continue;
      PrintedBlock &inner = blocks[second];
      const PrintedBlock::Edge &shared = outer.edges[1 - side];
      for (unsigned other : {0, 1}) {
        if (!inner.statements.empty() || inner.edges[1 - other].target != shared.target ||
            !isSame(inner.edges[1 - other].copies, shared.copies))
          continue;
        if (!dominators.dominates(shared.target, block)) --entries[shared.target];
        Condition both = (side ? !outer.test : outer.test) && (other ? !inner.test : inner.test);
        outer.test = side ? !both : both;
        outer.edges[side] = std::move(inner.edges[other]);
        inner.edges.clear();
        absorbedBy[second] = block;
        return true;
      }
    }
    return false;
  }

  Block representative(Block block) {
    while (Block outer = absorbedBy.lookup(block)) block = outer;
    return block;
  }

  bool isPlainReturn(Block block) {
    return blocks[block].edges.empty() && blocks[block].statements.empty();
  }

  /// The block that a loop's own test leaves for.
  Block mainExitOf(const Loop &loop) {
    for (Block tester : {Block(loop.getHeader()), Block(loop.getLoopLatch())})
      if (tester)
        for (const PrintedBlock::Edge &edge : blocks[representative(tester)].edges)
          if (!loop.contains(edge.target)) return edge.target;
    return nullptr;
  }

  void place(Block block) {
    Block dominator = representative(dominators.getNode(block)->getIDom()->getBlock());
    const Loop *left = nullptr;
    for (const Loop *loop = loops.getLoopFor(dominator); loop && !loop->contains(block);
         loop = loop->getParentLoop())
      left = loop;
    if (left && (entries[block] > 1 || mainExitOf(*left) == block))
      afterLoop[left->getHeader()].push_back(block);
    else if (entries[block] > 1)
      afterBlock[dominator].push_back(block);
    else
      return;
    placed.insert(block);
  }

  std::string labelOf(Block block) {
    return "L" + std::to_string(labels.try_emplace(block, labels.size() + 1).first->second);
  }

  void jump(Block target, const Exits &exits, Statements &out) {
    if (target == exits.next) return;
    if (target && target == exits.onContinue) return out.push_back({Kind::Continue});
    if (target && target == exits.onBreak) return out.push_back({Kind::Break});
    if (!target || isPlainReturn(target)) {
      if (exits.next && !isPlainReturn(exits.next)) out.push_back({Kind::Return});
      return;
    }
    out.push_back({Kind::Goto, labelOf(target)});
    usedLabels.insert(labelOf(target));
  }

  void follow(Block from, PrintedBlock::Edge &edge, Exits exits, Statements &out) {
    append(out, std::move(edge.copies));
    Block target = edge.target;
    if (placed.contains(target) || dominators.dominates(target, from)) return jump(target, exits, out);
    if (exits.nesting <= kMaxNesting) return writeSequence({target}, exits, out);
    tooDeep.push_back(target);
    jump(target, exits, out);
  }

  void writeBranches(Block block, Exits exits, Statements &out) {
    PrintedBlock &printed = blocks[block];
    if (printed.edges.empty()) return jump(nullptr, exits, out);
    if (printed.edges.size() == 1) return follow(block, printed.edges[0], exits, out);
    ++exits.nesting;
    Statement branch{isBranch(block) ? Kind::If : Kind::Switch, printed.selector, {}, printed.test};
    if (branch.kind == Kind::If) {
      follow(block, printed.edges[0], exits, branch.body);
      follow(block, printed.edges[1], exits, branch.otherwise);
    } else {
      exits.onBreak = exits.next;
      for (PrintedBlock::Edge &edge : printed.edges) {
        Statement &arm = branch.body.emplace_back(Statement{Kind::Case, edge.labels});
        follow(block, edge, exits, arm.body);
        if (arm.body.empty() || !arm.body.back().isJump()) arm.body.push_back({Kind::Break});
      }
    }
    out.push_back(std::move(branch));
  }

  /// A block, and those where its branches meet again.
  void writeBlock(Block block, const Exits &exits, Statements &out) {
    append(out, blocks[block].statements);
    SmallVector<Block> joins = afterBlock.lookup(block);
    Exits inner = exits;
    if (!joins.empty()) inner.next = joins.front();
    writeBranches(block, inner, out);
    writeSequence(joins, exits, out);
  }

  void writeSequence(ArrayRef<Block> sequence, const Exits &exits, Statements &out) {
    for (auto [index, block] : enumerate(sequence)) {
      Exits inner = exits;
      if (index + 1 < sequence.size()) inner.next = sequence[index + 1];
      out.push_back({Kind::Label, labelOf(block)});
      if (!loops.isLoopHeader(block)) {
        writeBlock(block, inner, out);
        continue;
      }
      SmallVector<Block> followers = afterLoop.lookup(block);
      Statement loop{Kind::Loop};
      writeBlock(block, {block, block, followers.empty() ? inner.next : followers.front(), exits.nesting + 1},
                 loop.body);
      out.push_back(std::move(loop));
      writeSequence(followers, inner, out);
    }
  }

  void removeUnusedLabels(Statements &statements) {
    std::erase_if(statements, [&](const Statement &each) {
      return each.kind == Kind::Label && !usedLabels.contains(each.text);
    });
    for (Statement &statement : statements) {
      removeUnusedLabels(statement.body);
      removeUnusedLabels(statement.otherwise);
    }
  }

  DominatorTree dominators;
  LoopInfo loops;
  PrintedBlocks blocks;
  std::vector<Block> order;
  DenseMap<Block, unsigned> entries; ///< Edges into a block, back edges apart.
  DenseMap<Block, Block> absorbedBy;
  DenseMap<Block, SmallVector<Block>> afterBlock;
  DenseMap<Block, SmallVector<Block>> afterLoop;
  DenseSet<Block> placed;
  SmallVector<Block> tooDeep;
  DenseMap<Block, size_t> labels;
  std::set<std::string> usedLabels;
};

} // namespace

Statements structure(Function &function, PrintedBlocks blocks) {
  Statements body = Structurer(function, std::move(blocks)).run();
  polish(body);
  return body;
}

} // namespace cuport::print
