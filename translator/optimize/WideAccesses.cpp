#include "translator/optimize/WideAccesses.h"

#include "translator/analyze/AdjacentAccesses.h"
#include "translator/analyze/FlowOrder.h"
#include "translator/analyze/GpuOperations.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/optimize/MemoryAccess.h"
#include "translator/optimize/Polynomial.h"
#include "translator/support/AddressSpaces.h"
#include "translator/support/HelperCalls.h"
#include "translator/support/Kernels.h"

using namespace llvm;

namespace cuport {
namespace {

constexpr uint64_t kWidestBytes = 16;

/// Parts of `size` bytes within a wide access, which is made of words of at least four.
struct Packing {
  Packing(Instruction &first, unsigned size, unsigned bytes) : size(size), bytes(bytes) {
    Type *part = getLoadStoreType(&first);
    word = size >= 4 ? part : Type::getIntNTy(first.getContext(), std::min(bytes, 4U) * 8);
    wordBytes = word->getScalarSizeInBits() / 8;
    whole = bytes == wordBytes ? word : FixedVectorType::get(word, bytes / wordBytes);
  }

  unsigned size, bytes, wordBytes;
  Type *word, *whole;
};

bool comesBefore(const Instruction *one, const Instruction *other) {
  return one->comesBefore(other);
}

void joinLoads(ArrayRef<Instruction *> loads, const Packing &packing) {
  const auto *earliest = min_element(loads, comesBefore);
  Emitter emit(**earliest);
  Term address = emit(getLoadStorePointerOperand(*earliest))
                     .offset((loads.begin() - earliest) * int64_t{packing.size});
  Value *whole = emit.CreateAlignedLoad(packing.whole, address, Align(packing.bytes));
  for (auto [index, load] : enumerate(loads)) {
    Emitter at(*load);
    unsigned start = index * packing.size;
    Term part =
        at(packing.whole->isVectorTy() ? at.CreateExtractElement(whole, start / packing.wordBytes)
                                       : whole);
    if (packing.size < packing.wordBytes)
      part = (part >> start % packing.wordBytes * 8).resize(packing.size * 8);
    replace(*load, part.as(load->getType()));
  }
}

void joinStores(ArrayRef<Instruction *> stores, const Packing &packing) {
  Emitter emit(**max_element(stores, comesBefore));
  SmallVector<Value *> words;
  for (auto [index, store] : enumerate(stores)) {
    Term part = emit(store->getOperand(0));
    if (packing.size < packing.wordBytes) part = part.resize(packing.wordBytes * 8);
    if (unsigned start = index * packing.size % packing.wordBytes)
      words.back() = (part << start * 8) | words.back();
    else
      words.push_back(part.as(packing.word));
  }
  Value *whole =
      words.size() == 1 ? words[0] : callHelper(emit, kVectorLiteral, packing.whole, words);
  emit.CreateAlignedStore(whole, getLoadStorePointerOperand(stores[0]), Align(packing.bytes));
  for (Instruction *store : stores) store->eraseFromParent();
}

/// Joins the first accesses of `run` if it can, and returns how many it has dealt with.
size_t joinFront(ArrayRef<Instruction *> run, Notes &notes) {
  MemoryAccess first(*run[0]);
  uint64_t bytes = std::min(getLoadStoreAlignment(run[0]).value(), kWidestBytes);
  // A load may take in an unused last quarter: the `w` of a `float4`.
  uint64_t present = run.size() * first.bytes;
  while (bytes > present && (first.writes || bytes * 3 > present * 4)) bytes /= 2;
  ArrayRef<Instruction *> parts = run.take_front(bytes / first.bytes);
  auto isNumber = [](Instruction *access) {
    Type *type = getLoadStoreType(access);
    return type->isFloatingPointTy() || (type->isIntegerTy() && !type->isIntegerTy(1));
  };
  if (parts.size() < 2 || !(first.isIn(kGlobalSpace) || first.isIn(kSharedSpace)) ||
      !all_of(parts, isNumber))
    return 1;
  notes.add("wide accesses", *run[0],
            std::string(first.writes ? "stores to " : "loads from ") + first.objectName() +
                " take " + std::to_string(bytes) + " bytes at a time");
  (first.writes ? joinStores : joinLoads)(parts, Packing(*run[0], first.bytes, bytes));
  return parts.size();
}

/// Whether threads are at least two elements apart, so that each may have neighbouring ones.
bool leavesRoom(const MemoryAccess &access, Polynomials &polynomials) {
  bool hasWideStep = false;
  for (const auto &[product, factor] : polynomials.of(access.address()).terms) {
    if (product.empty() || polynomials.atom(product[0]) == access.object()) continue;
    if (factor % (2 * access.bytes) == 0 || product.size() > 1)
      hasWideStep = true;
    else if (!isa<PHINode, Argument>(polynomials.atom(product[0])))
      return false;
  }
  return hasWideStep;
}

} // namespace

uint64_t pointersWorthAligning(Function &kernel, Notes &notes) {
  FlowOrder flow(kernel);
  Polynomials polynomials;
  uint64_t seen = 0, chosen = 0;
  for (BasicBlock *block : flow.blocks())
    for (Instruction &instruction : *block) {
      MemoryAccess access(instruction);
      if (!access.isPlain || !access.isIn(kGlobalSpace) || access.bytes >= kWidestBytes) continue;
      const auto *pointer = dyn_cast_or_null<Argument>(access.object());
      if (!pointer || pointer->getArgNo() >= 64 || asHiddenParameter(*pointer) ||
          !leavesRoom(access, polynomials))
        continue;
      const uint64_t bit = uint64_t{1} << pointer->getArgNo();
      if (!(chosen & bit) && ((seen & bit) || flow.loops.getLoopFor(block))) {
        chosen |= bit;
        notes.add("specialised", kernel,
                  "the driver is told if " + access.objectName() + " is aligned to 16 bytes");
      }
      seen |= bit;
    }
  return chosen;
}

void widenAccesses(Function &kernel, Notes &notes) {
  for (BasicBlock &block : kernel)
    for (const AccessRun &run : adjacentAccessesIn(block))
      for (ArrayRef<Instruction *> rest = run; !rest.empty();)
        rest = rest.drop_front(joinFront(rest, notes));
}

void shareAddresses(Function &kernel) {
  Polynomials polynomials;
  // The block's size is a constant by the time that the driver builds the kernel.
  auto isFixed = [&](const auto &term) {
    return all_of(term.first, [&](unsigned number) {
      return operationOf(*polynomials.atom(number)) == GpuOperation::BlockSize;
    });
  };
  for (BasicBlock &block : kernel) {
    std::map<decltype(Polynomial::terms), Value *> leaders;
    for (Instruction &instruction : block) {
      MemoryAccess access(instruction);
      if (!access.isIn(kGlobalSpace)) continue;
      Polynomial address = polynomials.of(access.address()), varying = address;
      std::erase_if(varying.terms, isFixed);
      auto [leader, isNew] = leaders.try_emplace(varying.terms, &access.address());
      if (isNew) continue;
      Emitter emit(instruction);
      Term distance = emit(polynomials.emit(emit, address - polynomials.of(*leader->second)));
      access.pointer->set(emit(leader->second).offset(distance.resize(64, /*isSigned=*/true)));
    }
  }
}

} // namespace cuport
