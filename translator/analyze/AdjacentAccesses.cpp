#include "translator/analyze/AdjacentAccesses.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/Instructions.h>

#include <map>
#include <set>

using namespace llvm;

namespace cuport {
namespace {

/// Bounds the work on one index, whose terms may share terms.
constexpr unsigned kMaxSteps = 64;
/// Bounds the work on one access.
constexpr size_t kMaxOpenSets = 32;

enum class Extension : uint8_t { None, Signed, Unsigned };

/// A sum of multiples of values, and a constant; all modulo 2^64.
struct LinearAddress {
  std::map<std::pair<const Value *, Extension>, uint64_t> terms;
  uint64_t offset = 0;
  unsigned steps = 0;

  void add(const Value &value, uint64_t scale, Extension extension) {
    if (const auto *fixed = dyn_cast<ConstantInt>(&value)) {
      offset += scale *
                (extension == Extension::Unsigned ? fixed->getZExtValue() : fixed->getSExtValue());
      return;
    }
    if (++steps > kMaxSteps || !expand(value, scale, extension))
      terms[{&value, extension}] += scale;
  }

private:
  bool expand(const Value &value, uint64_t scale, Extension extension) {
    if (const auto *element = dyn_cast<GetElementPtrInst>(&value)) return expandElement(*element);
    if (isa<AddrSpaceCastInst>(value) ||
        (isa<SExtInst, ZExtInst>(value) && extension == Extension::None)) {
      add(*cast<User>(value).getOperand(0), scale,
          isa<SExtInst>(value)   ? Extension::Signed
          : isa<ZExtInst>(value) ? Extension::Unsigned
                                 : extension);
      return true;
    }
    const auto *operation = dyn_cast<OverflowingBinaryOperator>(&value);
    if (!operation) return false;
    const Value &left = *operation->getOperand(0), &right = *operation->getOperand(1);
    const auto *fixed = dyn_cast<ConstantInt>(&right);
    unsigned opcode = operation->getOpcode();
    bool isExact = extension == Extension::None ||
                   (extension == Extension::Signed ? operation->hasNoSignedWrap()
                                                   : operation->hasNoUnsignedWrap()) ||
                   // `4 * i + 3` cannot carry.
                   (opcode == Instruction::Add && fixed && isa<Instruction>(value) &&
                    haveNoCommonBitsSet(&left, &right, cast<Instruction>(value).getDataLayout()));
    if (!isExact) return false;
    if (opcode == Instruction::Add || opcode == Instruction::Sub) {
      add(left, scale, extension);
      add(right, opcode == Instruction::Add ? scale : -scale, extension);
      return true;
    }
    if (opcode != Instruction::Mul || !fixed || fixed->isNegative()) return false;
    add(left, scale * fixed->getZExtValue(), extension);
    return true;
  }

  bool expandElement(const GetElementPtrInst &element) {
    const DataLayout &layout = element.getDataLayout();
    add(*element.getPointerOperand(), 1, Extension::None);
    for (auto step = gep_type_begin(element); step != gep_type_end(element); ++step) {
      const Value &index = *step.getOperand();
      if (StructType *record = step.getStructTypeOrNull())
        offset += layout.getStructLayout(record)->getElementOffset(
            cast<ConstantInt>(index).getZExtValue());
      else
        add(index, step.getSequentialElementStride(layout),
            index.getType()->isIntegerTy(64) ? Extension::None : Extension::Signed);
    }
    return true;
  }
};

/// Accesses of one kind and size whose addresses differ by constants.
struct AccessSet {
  decltype(LinearAddress::terms) terms;
  const Value *object = nullptr;
  bool isStore = false;
  uint64_t size = 0;
  std::map<int64_t, Instruction *> byOffset;
  std::set<int64_t> overwritten; ///< Since the first load, which later ones move up to.
};

bool areDistinct(const Value *one, const Value *other) {
  auto isRoot = [](const Value *object) {
    return isIdentifiedObject(object) || isa<Argument>(object);
  };
  // Global and shared memory are apart, as is a restricted parameter from every other.
  return one != other && isRoot(one) && isRoot(other) &&
         (isIdentifiedObject(one) || isIdentifiedObject(other) ||
          one->getType() != other->getType());
}

class RunFinder {
public:
  void visit(Instruction &instruction) {
    if (!instruction.mayReadOrWriteMemory()) return;
    const Value *pointer = getLoadStorePointerOperand(&instruction);
    if (!pointer || instruction.isVolatile() || instruction.isAtomic()) return closeAll();
    LinearAddress address;
    address.add(*pointer, 1, Extension::None);
    AccessSet own{address.terms,
                  getUnderlyingObject(pointer),
                  isa<StoreInst>(instruction),
                  instruction.getDataLayout().getTypeStoreSize(getLoadStoreType(&instruction)),
                  {},
                  {}};
    auto offset = static_cast<int64_t>(address.offset);
    auto isBeside = [&](const AccessSet &set) {
      return set.size == own.size && set.terms == own.terms &&
             (offset - set.byOffset.begin()->first) % static_cast<int64_t>(set.size) == 0;
    };
    auto belongs = [&](const AccessSet &set) {
      return set.isStore == own.isStore && isBeside(set) && !set.byOffset.contains(offset) &&
             !set.overwritten.contains(offset);
    };
    closeIf([&](const AccessSet &set) {
      bool passes = isBeside(set) && !(set.isStore && set.byOffset.contains(offset));
      return (set.isStore || own.isStore) && !passes && !areDistinct(set.object, own.object);
    });
    if (open.size() == kMaxOpenSets) closeAll();
    auto set = find_if(open, belongs);
    AccessSet &joined = set == open.end() ? open.emplace_back(own) : *set;
    joined.byOffset[offset] = &instruction;
    // The earlier stores of the set may now move here too.
    for (AccessSet &loads : open)
      if (own.isStore && !loads.isStore && isBeside(loads))
        for (int64_t stored : make_first_range(joined.byOffset)) loads.overwritten.insert(stored);
  }

  void closeAll() {
    closeIf([](const AccessSet &) { return true; });
  }

  std::vector<AccessRun> runs;

private:
  void closeIf(function_ref<bool(const AccessSet &)> ends) {
    std::erase_if(open, [&](const AccessSet &set) {
      if (!ends(set)) return false;
      AccessRun run;
      for (auto [offset, access] : set.byOffset) {
        run.push_back(access);
        if (set.byOffset.contains(offset + static_cast<int64_t>(set.size))) continue;
        if (run.size() > 1) runs.push_back(run);
        run.clear();
      }
      return true;
    });
  }

  std::vector<AccessSet> open;
};

} // namespace

std::vector<AccessRun> adjacentAccessesIn(BasicBlock &block) {
  RunFinder finder;
  for (Instruction &instruction : block) finder.visit(instruction);
  finder.closeAll();
  return std::move(finder.runs);
}

} // namespace cuport
