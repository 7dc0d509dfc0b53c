#include "translator/block/DeferAtomics.h"

#include "translator/analyze/GpuOperations.h"
#include "translator/block/CombineLanes.h"
#include "translator/block/MarkStreams.h"
#include "translator/block/Markers.h"
#include "translator/block/Plan.h"
#include "translator/support/AddressSpaces.h"
#include "translator/support/HelperCalls.h"
#include "translator/support/Kernels.h"
#include "translator/thread/LowerAtomics.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace cuport::block {
namespace {

constexpr StringLiteral kTable = "cuport.table";
/// Each launch clears and searches the table, which takes about a microsecond.
constexpr uint64_t kEntries = 2048;
constexpr size_t kMaxTables = 3;
/// No aligned address is this.
constexpr uint64_t kEmpty = 1;

uint64_t sizeOf(const AtomicTable &table) { return table.type->getScalarSizeInBits() / 8; }

uint64_t slotBytesOf(const AtomicTable &table) {
  return table.type->isIntegerTy() ? sizeOf(table) : kCacheLine;
}

/// An address, or kEmpty, and a slot: one integer, or a count and then a queue of reals.
class Entry {
public:
  Entry(Emitter &emit, const AtomicTable &table, Term memory, Term number)
      : tag(memory.offset(number * sizeof(uint64_t) + table.offset)),
        slot(memory.offset(number * slotBytesOf(table) +
                           (table.offset + kEntries * sizeof(uint64_t)))),
        emit(emit), table(table) {}

  Term address() const { return tag.load(emit.getInt64Ty()); }
  Term count() const { return slot.load(emit.getInt32Ty()); }
  Term queued(Term number) const { return slot.offset((number + 1).resize(64) * sizeOf(table)); }

  void flush() const {
    emit.ifThen(address() != kEmpty, [&] {
      Term target = address().as(emit.getPtrTy(kGlobalSpace));
      if (table.type->isIntegerTy()) {
        emit.CreateAtomicRMW(table.operation, target, slot.load(table.type), {},
                             AtomicOrdering::Monotonic);
        return;
      }
      updateAtomically(emit, target, table.type, [&](Term current) {
        emit.loop(
            emit.i32(0), [&](Term number) { return number < count(); },
            [&](Term number) {
              current.store(updatedValue(emit, table.operation, current.load(table.type),
                                         queued(number).load(table.type), true));
              return number + 1;
            });
      });
    });
  }

  Term tag;
  Term slot;

private:
  Emitter &emit;
  const AtomicTable &table;
};

void forEachEntry(Emitter &emit, const AtomicTable &table, Term memory,
                  function_ref<void(const Entry &)> visit) {
  emit.loop(
      emit.i64(0), [](Term number) { return number < kEntries; },
      [&](Term number) {
        visit(Entry(emit, table, memory, number));
        return number + 1;
      });
}

bool isDeferrable(const AtomicRMWInst &update) {
  return update.use_empty() && update.getType()->getScalarSizeInBits() >= 32 &&
         (canCombine(update.getOperation()) || update.getOperation() == AtomicRMWInst::FAdd);
}

/// All that is done through `parameter`, if that is deferrable atomics of one kind.
SmallVector<AtomicRMWInst *> atomicsOn(Argument &parameter) {
  SmallVector<AtomicRMWInst *> atomics;
  SmallVector<Value *> pending{&parameter};
  while (!pending.empty())
    for (User *user : pending.pop_back_val()->users()) {
      if (isa<GetElementPtrInst, AddrSpaceCastInst>(user)) {
        pending.push_back(user);
        continue;
      }
      auto *update = dyn_cast<AtomicRMWInst>(user);
      if (!update || !isDeferrable(*update)) return {};
      atomics.push_back(update);
      if (update->getOperation() != atomics.front()->getOperation() ||
          update->getType() != atomics.front()->getType())
        return {};
    }
  return atomics;
}

/// Whether other threads could learn from this that an earlier atomic has happened.
bool ordersAtomics(const Instruction &instruction) {
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction))
    return !instruction.use_empty() &&
           !isPointerInto(*getUnderlyingObject(instruction.getOperand(0), 0), kSharedSpace);
  return isa<FenceInst>(instruction) ||
         (isa<CallInst>(instruction) && instruction.mayWriteToMemory() &&
          operationOf(instruction) == GpuOperation::None);
}

} // namespace

void AtomicTable::clear(Emitter &emit, Term memory) const {
  forEachEntry(emit, *this, memory, [&](const Entry &entry) { entry.tag.store(emit.i64(kEmpty)); });
}

void AtomicTable::add(Emitter &emit, Term memory, Term address, Term operand) const {
  Term place = address.asInteger();
  Entry entry(emit, *this, memory, (place >> Log2_64(sizeOf(*this))) & (kEntries - 1));
  bool isQueue = !type->isIntegerTy();
  Term isTaken = entry.address() != place;
  if (isQueue) isTaken = (entry.count() == kCacheLine / sizeOf(*this) - 1) | isTaken;
  emit.ifThen(isTaken, [&] {
    entry.flush();
    entry.tag.store(place);
    entry.slot.store(isQueue ? emit.i32(0) : identityOf(operation, *type));
    callHelper(emit, "prefetch", emit.getVoidTy(), {address}, Effects::Any);
  });
  if (!isQueue) return entry.slot.store(combined(emit, operation, entry.slot.load(type), operand));
  Term count = entry.count();
  entry.queued(count).store(operand);
  entry.slot.store(count + 1);
}

void AtomicTable::flush(Emitter &emit, Term memory) const {
  forEachEntry(emit, *this, memory, [](const Entry &entry) { entry.flush(); });
}

std::vector<AtomicRMWInst *> deferrableAtomicsOf(Function &kernel, const KernelFacts &facts) {
  if (!facts.hasSignals || facts.usesStoredPointers || facts.hasWaitingLoops ||
      facts.hasGridBarriers || any_of(instructions(kernel), ordersAtomics))
    return {};
  normalizeFlow(kernel);
  Divergence divergence = shapesInWholeRows(kernel);
  markStreams(kernel);
  auto isThreadsOwn = [&](const AtomicRMWInst *update) {
    return isStream(*update) && divergence.shapeOf(*update->getPointerOperand()).stride != 0;
  };
  std::vector<AtomicRMWInst *> all;
  SmallDenseSet<std::pair<unsigned, Type *>> kinds;
  for (Argument &parameter : kernel.args()) {
    auto hidden = asHiddenParameter(parameter);
    if (!isPointerInto(parameter, kGlobalSpace) ||
        (hidden && hidden->kind != image::HiddenParameter::Kind::Symbol))
      continue;
    SmallVector<AtomicRMWInst *> atomics = atomicsOn(parameter);
    if (all_of(atomics, isThreadsOwn)) continue;
    kinds.insert({atomics.front()->getOperation(), atomics.front()->getType()});
    if (kinds.size() <= kMaxTables) append_range(all, atomics);
  }
  return all;
}

std::vector<AtomicTable> deferAtomics(ArrayRef<AtomicRMWInst *> atomics, uint64_t &bytes) {
  std::vector<AtomicTable> tables;
  for (AtomicRMWInst *update : atomics) {
    auto table = find_if(tables, [&](const AtomicTable &each) {
      return each.operation == update->getOperation() && each.type == update->getType();
    });
    if (table == tables.end()) {
      table = tables.insert(table, {update->getOperation(), update->getType(), bytes});
      bytes += kEntries * (sizeof(uint64_t) + slotBytesOf(*table));
    }
    setNumber(*update, kTable, table->offset);
  }
  return tables;
}

std::optional<AtomicTable> tableOf(const Instruction &access) {
  std::optional<uint64_t> offset = numberOf(access, kTable);
  if (!offset) return std::nullopt;
  return AtomicTable{cast<AtomicRMWInst>(access).getOperation(), access.getType(), *offset};
}

void updateAtomically(Emitter &emit, Term address, Type *type, function_ref<void(Term)> update) {
  constexpr AtomicOrdering kRelaxed = AtomicOrdering::Monotonic;
  Type *word = emit.getIntNTy(type->getScalarSizeInBits());
  Term seen = emit.variable(word, "seen"), current = emit.variable(type, "current");
  seen.store(emit.CreateLoad(word, address, /*isVolatile=*/true));
  emit.loop(
      emit.getTrue(), [](Term hasFailed) { return hasFailed; },
      [&](Term) {
        Term expected = seen.load(word);
        current.store(expected.as(type));
        update(current);
        Term wanted = current.load(type).asInteger();
        // A maximum that stands needs no write.
        emit.ifThen(wanted != expected, [&] {
          seen.store(emit.CreateExtractValue(
              emit.CreateAtomicCmpXchg(address, expected, wanted, {}, kRelaxed, kRelaxed), 0));
        });
        return seen.load(word) != expected;
      });
}

} // namespace cuport::block
