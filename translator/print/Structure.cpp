#include "translator/print/Structure.h"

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

/// Names are hints at the source's statements. Any choice that they lead to is a right one.
bool isNamed(Block block, std::initializer_list<StringRef> starts) {
  return any_of(starts, [&](StringRef start) { return block->getName().starts_with(start); });
}

std::string unrollingOf(const Loop &loop) {
  if (getBooleanLoopAttribute(&loop, "llvm.loop.unroll.disable")) return "#pragma unroll 1";
  if (std::optional<int> count = getOptionalIntLoopAttribute(&loop, "llvm.loop.unroll.count"))
    return "#pragma unroll " + std::to_string(*count);
  bool isWhole = getBooleanLoopAttribute(&loop, "llvm.loop.unroll.enable") ||
                 getBooleanLoopAttribute(&loop, "llvm.loop.unroll.full");
  return isWhole ? "#pragma unroll" : "";
}

class Structurer {
public:
  Structurer(Function &function, PrintedBlocks printed, StructureStyle style)
      : style(style), dominators(function), loops(dominators), blocks(std::move(printed)) {
    for (const BasicBlock &block : function) layout.try_emplace(&block, layout.size());
    for (Block block : ReversePostOrderTraversal<const Function *>(&function))
      order.push_back(block);
    countEntries();
    for (Block block : reverse(order))
      while (absorbCondition(block)) {
      }
    countEntries();
    for (const Loop *loop : loops.getLoopsInPreorder()) chooseEnding(*loop);
    for (Block block : drop_begin(order))
      if (!absorbedBy.contains(block) && !placed.contains(block)) place(block);
  }

  Statements run() {
    Statements body;
    writeSequence({order.front()}, {}, body);
    while (!tooDeep.empty()) {
      // A function that has a result cannot reach its end.
      if (any_of(order, [&](Block each) { return succ_empty(each) && !returnsValue(each); }))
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

  bool isBranch(Block block) {
    return blocks[block].edges.size() == 2 && blocks[block].selector.empty();
  }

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

  bool returnsValue(Block block) {
    return !blocks[block].statements.empty() && blocks[block].statements.back().isJump();
  }

  bool isPlainReturn(Block block) {
    return blocks[block].edges.empty() && blocks[block].statements.empty();
  }

  /// The block that a loop's own test leaves for.
  Block mainExitOf(const Loop &loop) {
    Block first = loop.getHeader(), second = loop.getLoopLatch();
    if (isNamed(first, {"do.body"})) std::swap(first, second);
    for (Block tester : {first, second})
      if (tester)
        for (const PrintedBlock::Edge &edge : blocks[representative(tester)].edges)
          if (!loop.contains(edge.target)) return edge.target;
    return nullptr;
  }

  /// A latch that can be a for loop's step or a do loop's test is where `continue` leads.
  void chooseEnding(const Loop &loop) {
    Block latch = loop.getLoopLatch();
    if (!latch || latch == loop.getHeader() || absorbedBy.contains(latch) ||
        loops.getLoopFor(latch) != &loop)
      return;
    const PrintedBlock &printed = blocks[latch];
    auto isExpression = [](const Statement &each) {
      return each.kind == Kind::Simple && each.comment.empty();
    };
    bool isStep = isNamed(latch, {"for.inc"}) && printed.edges.size() == 1 &&
                  all_of(printed.statements, isExpression) &&
                  all_of(printed.edges[0].copies, isExpression);
    bool isTest = isNamed(latch, {"do.cond"}) && isBranch(latch) &&
                  all_of(printed.statements, isExpression) && printed.edges[0].copies.empty() &&
                  printed.edges[1].copies.empty() && printed.edges[0].target == loop.getHeader() &&
                  printed.edges[1].target == mainExitOf(loop) &&
                  loop.getUniqueExitBlock() == printed.edges[1].target;
    if (!style.followsSource || (!isStep && !isTest)) return;
    endings[loop.getHeader()] = latch;
    placed.insert(latch);
  }

  /// Whether `block` is a case of `chooser` into which another case may fall.
  bool isSharedCase(Block chooser, Block block) {
    return !blocks[chooser].selector.empty() && entries[block] > 1 &&
           isNamed(block, {"sw.bb", "sw.default"}) &&
           any_of(blocks[chooser].edges, [&](const PrintedBlock::Edge &edge) {
             return edge.target == block && edge.copies.empty();
           });
  }

  /// Whether `block` follows an `if` whose body ends in a jump.
  bool followsEarlyExit(Block tester, Block block) {
    const DILocation *position = blocks[tester].position;
    // An assertion.
    if (style.followsSource && isBranch(tester) && blocks[tester].edges[0].target == block &&
        isNamed(blocks[tester].edges[1].target, {"cond.false"}) &&
        succ_size(blocks[tester].edges[1].target) == 0)
      return loops.getLoopFor(tester) == loops.getLoopFor(block);
    return style.followsSource && isNamed(block, {"if.end"}) && isBranch(tester) &&
           blocks[tester].edges[1].target == block && position && !position->getInlinedAt() &&
           loops.getLoopFor(tester) == loops.getLoopFor(block);
  }

  void place(Block block) {
    Block dominator = representative(dominators.getNode(block)->getIDom()->getBlock());
    const Loop *left = nullptr;
    for (const Loop *loop = loops.getLoopFor(dominator); loop && !loop->contains(block);
         loop = loop->getParentLoop())
      left = loop;
    if (left && (entries[block] > 1 || mainExitOf(*left) == block))
      afterLoop[left->getHeader()].push_back(block);
    else if (isSharedCase(dominator, block))
      sharedCases[block] = dominator;
    else if (entries[block] > 1 || followsEarlyExit(dominator, block))
      afterBlock[dominator].push_back(block);
    else
      return;
    placed.insert(block);
  }

  /// A loop's header has a second label, at the end of the loop's body.
  std::string labelOf(Block block, bool isAgain = false) {
    return "L" + std::to_string(labels.try_emplace(block, labels.size() + 1).first->second) +
           (isAgain ? "_again" : "");
  }

  void jump(Block from, Block target, const Exits &exits, Statements &out) {
    if (target == exits.next) return;
    Statement statement{.kind = Kind::Goto, .position = blocks[from].position};
    if (target && target == exits.onContinue) {
      statement.kind = Kind::Continue;
    } else if (target && target == exits.onBreak) {
      statement.kind = Kind::Break;
    } else if (!target || isPlainReturn(target)) {
      if (!exits.next || (isPlainReturn(exits.next) && !sharedCases.contains(exits.next))) return;
      statement.kind = Kind::Return;
    } else {
      statement.text = labelOf(target, dominators.dominates(target, from));
      usedLabels.insert(statement.text);
    }
    out.push_back(std::move(statement));
  }

  void follow(Block from, PrintedBlock::Edge &edge, Exits exits, Statements &out) {
    append(out, std::move(edge.copies));
    Block target = edge.target;
    if (placed.contains(target) || dominators.dominates(target, from))
      return jump(from, target, exits, out);
    if (exits.nesting <= kMaxNesting) return writeSequence({target}, exits, out);
    tooDeep.push_back(target);
    jump(from, target, exits, out);
  }

  void writeCases(Block block, Exits exits, Statements &cases) {
    std::vector<PrintedBlock::Edge> &edges = blocks[block].edges;
    bool fallsThrough =
        any_of(edges, [&](auto &edge) { return sharedCases.lookup(edge.target) == block; });
    if (fallsThrough)
      std::ranges::sort(edges, {},
                        [&](const PrintedBlock::Edge &edge) { return layout[edge.target]; });
    auto isShared = [&](size_t at) {
      return at < edges.size() && sharedCases.lookup(edges[at].target) == block;
    };
    exits.onBreak = exits.next;
    for (auto [at, edge] : enumerate(edges)) {
      Statement arm{Kind::Case, edge.labels};
      Exits inner = exits;
      if (isShared(at + 1)) inner.next = edges[at + 1].target;
      if (isShared(at))
        writeSequence({edge.target}, inner, arm.body);
      else
        follow(block, edge, inner, arm.body);
      if (!isShared(at + 1) && (arm.body.empty() || !arm.body.back().isJump()))
        arm.body.push_back({Kind::Break});
      bool isIdle = !isShared(at) && arm.body.size() == 1 && arm.body[0].kind == Kind::Break;
      if (!isIdle || !arm.text.ends_with("default:") || isShared(at + 1))
        cases.push_back(std::move(arm));
    }
  }

  void writeBranches(Block block, Exits exits, Statements &out) {
    PrintedBlock &printed = blocks[block];
    if (printed.edges.empty()) {
      if (!returnsValue(block)) jump(block, nullptr, exits, out);
      return;
    }
    if (printed.edges.size() == 1 && printed.selector.empty())
      return follow(block, printed.edges[0], exits, out);
    ++exits.nesting;
    Statement branch{.kind = isBranch(block) ? Kind::If : Kind::Switch,
                     .text = printed.selector,
                     .test = printed.test,
                     .position = printed.position};
    if (branch.kind == Kind::If) {
      follow(block, printed.edges[0], exits, branch.body);
      follow(block, printed.edges[1], exits, branch.otherwise);
    } else {
      writeCases(block, exits, branch.body);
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

  Statement loopAt(Block header, Block after, unsigned nesting) {
    const Loop &source = *loops.getLoopFor(header);
    Statement loop{.kind = Kind::Loop,
                   .pragma = style.keepsUnrolling ? unrollingOf(source) : "",
                   .isWhile =
                       style.followsSource && isNamed(header, {"while."}) && source.getLoopID(),
                   .position = source.getStartLoc()};
    Block ending = endings.lookup(header), again = ending ? ending : header;
    writeBlock(header, {again, again, after, nesting}, loop.body);
    loop.body.push_back({Kind::Label, labelOf(again, !ending)});
    if (!ending) return loop;
    PrintedBlock &last = blocks[ending];
    for (const Statement &step : concat<Statement>(last.statements, last.edges[0].copies))
      loop.step += (loop.step.empty() ? "" : ", ") + step.text;
    if (!isBranch(ending)) return loop;
    loop.kind = Kind::DoLoop;
    loop.test = last.test;
    if (!loop.step.empty()) loop.test.holds.text.insert(0, std::exchange(loop.step, "") + ", ");
    return loop;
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
      out.push_back(
          loopAt(block, followers.empty() ? inner.next : followers.front(), exits.nesting + 1));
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

  StructureStyle style;
  DominatorTree dominators;
  LoopInfo loops;
  PrintedBlocks blocks;
  std::vector<Block> order;
  DenseMap<Block, unsigned> entries; ///< Edges into a block, back edges apart.
  DenseMap<Block, Block> absorbedBy;
  DenseMap<Block, SmallVector<Block>> afterBlock;
  DenseMap<Block, SmallVector<Block>> afterLoop;
  DenseMap<Block, size_t> layout; ///< Clang lays blocks out in the order of the source.
  DenseMap<Block, Block> endings;
  DenseMap<Block, Block> sharedCases; ///< Each with its switch.
  DenseSet<Block> placed;
  SmallVector<Block> tooDeep;
  DenseMap<Block, size_t> labels;
  std::set<std::string> usedLabels;
};

} // namespace

Statements structure(Function &function, PrintedBlocks blocks, StructureStyle style) {
  return Structurer(function, std::move(blocks), style).run();
}

} // namespace cuport::print
