#include "translator/keep/RestoreVariables.h"

#include "translator/lower/builder/Emitter.h"
#include "translator/support/AddressSpaces.h"
#include "translator/support/KeptSource.h"
#include "translator/support/SourceInfo.h"
#include "translator/support/SourceText.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include <deque>

using namespace llvm;

namespace cuport::keep {
namespace {

/// Blocks times slots. A larger function keeps the printer's own names.
constexpr size_t kMaxStateSize = size_t{1} << 24;

/// A variable that is one number or pointer, or such a member of a variable.
struct Slot {
  const DILocalVariable *variable;
  uint64_t offset;
  Type *type;
  unsigned assignments = 0;
  unsigned index = 0;
  AllocaInst *storage = nullptr; ///< Null if it is not restored.
  bool isMember = false;         ///< The storage holds the whole struct or array.
};

struct Assignment {
  Slot *slot;
  Value *value;
  Instruction *before;
  DebugLoc position;
  bool isWritten; ///< The source has it, and not only the promotion of its variable.
};

/// The value that each slot is known to hold, or null.
using State = std::vector<Value *>;

bool isBoolean(const DIType *type) {
  const auto *basic = dyn_cast_or_null<DIBasicType>(plainTypeOf(type));
  return basic && basic->getEncoding() == dwarf::DW_ATE_boolean;
}

bool isAggregate(const DIType *type) {
  type = plainTypeOf(type);
  return isa_and_nonnull<DICompositeType>(type) && type->getTag() != dwarf::DW_TAG_enumeration_type;
}

/// One of the cooperative groups, of whose fields only a rank or two are ever left.
bool isGroup(const DIType *type) {
  type = plainTypeOf(type);
  return isLibraryScope(*type) && type->getFilename().contains("/groups/");
}

/// What a record assigns, if that is a value of the program as it stands.
Value *assignedBy(const DbgVariableRecord &record, const DataLayout &layout) {
  using namespace PatternMatch;
  if (record.isAddressOfVariable() || record.hasArgList() || record.isKillLocation())
    return nullptr;
  Value *value = record.getVariableLocationOp(0), *narrow = nullptr;
  if (!isa<Instruction, Argument, ConstantInt, ConstantFP, ConstantPointerNull, GlobalVariable>(
          value))
    return nullptr;
  auto onlyHas = [&](std::initializer_list<uint64_t> allowed) {
    return all_of(record.getExpression()->expr_ops(),
                  [&](const auto &step) { return is_contained(allowed, step.getOp()); });
  };
  if (isBoolean(record.getVariable()->getType())) {
    if (auto *fixed = dyn_cast<ConstantInt>(value))
      value = ConstantInt::getBool(value->getContext(), !fixed->isZero());
    if (match(value, m_ZExt(m_Value(narrow)))) value = narrow;
    if (value->getType()->isIntegerTy(1))
      return onlyHas({dwarf::DW_OP_LLVM_convert, dwarf::DW_OP_stack_value}) ? value : nullptr;
  }
  Type *type = value->getType();
  bool fits = type->isIntOrPtrTy() || type->isFloatTy() || type->isDoubleTy();
  return fits && onlyHas({dwarf::DW_OP_LLVM_fragment}) &&
                 record.getFragmentSizeInBits() == layout.getTypeSizeInBits(type).getFixedValue() &&
                 is_contained({8U, 16U, 32U, 64U}, layout.getTypeSizeInBits(type).getFixedValue())
             ? value
             : nullptr;
}

class Restorer {
public:
  Restorer(Function &function, SourceText &text)
      : function(function), layout(function.getDataLayout()), text(text) {
    append_range(order, ReversePostOrderTraversal<Function *>(&function));
  }

  void run() {
    readRecords();
    if (order.size() * slots.size() > kMaxStateSize) return;
    for (auto &[instance, members] : variables) makeStorage(members, instance.second != nullptr);
    chooseAssignments();
    analyze();
    for (BasicBlock *block : order) rewrite(*block);
    removeHoused();
    removeUnread();
  }

private:
  void readRecords() {
    DominatorTree dominators(function);
    for (BasicBlock *block : order) {
      DebugLoc position;
      for (Instruction &instruction : *block) {
        bool isWritten = false;
        for (DbgRecord &each : instruction.getDbgRecordRange()) {
          auto *record = dyn_cast<DbgVariableRecord>(&each);
          if (!record) position = each.getDebugLoc();
          bool wasWritten = std::exchange(isWritten, !record);
          Value *value = record ? assignedBy(*record, layout) : nullptr;
          if (!value || record->getVariable()->isArtificial() ||
              record->getVariable()->getName().empty() ||
              isLibraryScope(*record->getVariable()->getScope()) ||
              !dominators.dominates(value, &instruction))
            continue;
          Slot &slot = slotOf(*record, value->getType());
          candidates.push_back({{&slot, value, &instruction, position, wasWritten}, record});
          // A store and the promotion of its variable may each leave a record.
          if (lastValues[&slot] != value) ++slot.assignments;
          lastValues[&slot] = value;
        }
      }
    }
  }

  Slot &slotOf(const DbgVariableRecord &record, Type *type) {
    auto fragment = record.getExpression()->getFragmentInfo();
    uint64_t offset = fragment ? fragment->OffsetInBits / 8 : 0;
    auto &members = variables[{record.getVariable(), record.getDebugLoc().getInlinedAt()}];
    for (Slot *slot : members)
      if (slot->offset == offset && slot->type == type) return *slot;
    slots.push_back({record.getVariable(), offset, type});
    slots.back().index = slots.size() - 1;
    return *members.emplace_back(&slots.back());
  }

  AllocaInst *allocate(Type *type, Align alignment, const SourceVariable &source) {
    auto *storage = new AllocaInst(type, kPrivateSpace, nullptr, alignment, "",
                                   function.getEntryBlock().begin());
    setRestoredVariable(*storage, source);
    return storage;
  }

  /// Memory holds a pointer as a number, which would lose its space; and slots must not overlap.
  bool fitsInWhole(const Slot &slot, ArrayRef<Slot *> members) const {
    uint64_t size = layout.getTypeStoreSize(slot.type);
    return !slot.type->isPointerTy() && slot.offset % size == 0 &&
           none_of(members, [&](const Slot *other) {
             return other != &slot && other->offset < slot.offset + size &&
                    slot.offset < other->offset + layout.getTypeStoreSize(other->type);
           });
  }

  void makeStorage(ArrayRef<Slot *> members, bool isInlined) {
    const DILocalVariable &variable = *members.front()->variable;
    // A parameter that never changes has its value at hand. So has most of an inlined function.
    if ((isInlined || variable.isParameter()) &&
        all_of(members, [](const Slot *each) { return each->assignments == 1; }))
      return;
    AllocaInst *whole = nullptr;
    for (Slot *slot : members) {
      Align alignment = layout.getABITypeAlign(slot->type);
      slot->isMember = isAggregate(variable.getType()) && !isGroup(variable.getType()) &&
                       fitsInWhole(*slot, members);
      if (!slot->isMember) {
        slot->storage = allocate(slot->type, alignment, memberOf(variable, slot->offset));
        continue;
      }
      if (!whole)
        whole = allocate(ArrayType::get(Type::getInt8Ty(function.getContext()),
                                        variable.getSizeInBits().value_or(0) / 8),
                         alignment, {&variable, variable.getName().str(), variable.getType()});
      whole->setAlignment(std::max(whole->getAlign(), alignment));
      slot->storage = whole;
    }
  }

  /// A phi lives in the slot that is first said to hold it, and is then assigned on its edges.
  bool house(const Assignment &assignment) {
    auto *phi = dyn_cast<PHINode>(assignment.value);
    if (!phi || phi->getParent()->getFirstNonPHI() != assignment.before || homes.contains(phi) ||
        any_of(phi->getParent()->phis(),
               [&](PHINode &other) { return homes.lookup(&other) == assignment.slot; }))
      return false;
    homes[phi] = assignment.slot;
    return true;
  }

  void chooseAssignments() {
    for (auto &[assignment, record] : candidates) {
      if (!assignment.slot->storage) continue;
      record->eraseFromParent();
      if (!isa<Constant>(assignment.value)) holders[assignment.value].push_back(assignment.slot);
      if (!house(assignment)) assignments[assignment.before].push_back(assignment);
    }
    // What an inlined function called the value would only add a copy.
    for (Value *value : make_first_range(holders)) {
      SmallVector<DbgValueInst *> intrinsics;
      SmallVector<DbgVariableRecord *> records;
      findDbgValues(intrinsics, value, &records);
      for (DbgVariableRecord *record : records) {
        // It is still the best name for a temporary.
        if (isa<Instruction>(value) && !record->getExpression()->getFragmentInfo() &&
            !isLibraryScope(*record->getVariable()->getScope()))
          value->setName(record->getVariable()->getName() + ".");
        record->eraseFromParent();
      }
    }
  }

  State stateAtStart(BasicBlock &block) {
    std::optional<State> state;
    for (BasicBlock *earlier : predecessors(&block)) {
      auto known = statesAtEnd.find(earlier);
      if (known == statesAtEnd.end()) continue;
      if (!state) state = known->second;
      for (auto [held, other] : zip(*state, known->second))
        if (held != other) held = nullptr;
    }
    if (!state) state.emplace(slots.size());
    for (PHINode &phi : block.phis())
      if (Slot *slot = homes.lookup(&phi)) (*state)[slot->index] = &phi;
    return *state;
  }

  ArrayRef<Assignment> assignmentsBefore(Instruction &instruction) const {
    auto found = assignments.find(&instruction);
    return found == assignments.end() ? ArrayRef<Assignment>() : found->second;
  }

  void analyze() {
    for (bool hasChanged = true; std::exchange(hasChanged, false);)
      for (BasicBlock *block : order) {
        State state = stateAtStart(*block);
        for (Instruction &instruction : *block)
          for (const Assignment &each : assignmentsBefore(instruction))
            state[each.slot->index] = each.value;
        hasChanged |= !statesAtEnd.contains(block) || statesAtEnd[block] != state;
        statesAtEnd[block] = std::move(state);
      }
  }

  static Value *addressOf(Emitter &emit, const Slot &slot) {
    return slot.offset && slot.isMember ? emit(slot.storage).offset(slot.offset)
                                        : static_cast<Value *>(slot.storage);
  }

  static LoadInst *load(const Slot &slot, Instruction &before) {
    Emitter emit(before);
    return emit.CreateLoad(slot.type, addressOf(emit, slot));
  }

  static void store(const Slot &slot, Value *value, Instruction &before, const DebugLoc &position) {
    Emitter emit(before);
    emit.SetCurrentDebugLocation(position);
    emit.CreateStore(value, addressOf(emit, slot));
  }

  /// After `a = b` both hold the value. The source's line tells which one it names.
  Slot *chooseHolder(Value *value, const DebugLoc &position) {
    auto found = holders.find(value);
    if (found == holders.end()) return nullptr;
    auto held = to_vector(make_filter_range(
        found->second, [&](const Slot *each) { return current[each->index] == value; }));
    bool isOwnName = isa<Argument>(value) && !found->second.front()->variable->isParameter();
    if (held.empty() || (isOwnName && text.mentions(position, value->getName()))) return nullptr;
    if (held.size() == 1) return held.front();
    auto *named = find_if(
        held, [&](const Slot *each) { return text.mentions(position, each->variable->getName()); });
    return named == held.end() ? held.front() : *named;
  }

  Value *read(Value *value, Instruction &before, const DebugLoc &position) {
    Slot *slot = chooseHolder(value, position);
    if (!slot) return overwritten.lookup(value) ? overwritten.lookup(value) : value;
    if (!slot->type->isPointerTy()) return load(*slot, before);
    // The pieces of a copy are known by their common base.
    Value *&loaded = pointers[slot];
    return loaded ? loaded : loaded = load(*slot, before);
  }

  void assign(const Assignment &assignment) {
    const Slot &slot = *assignment.slot;
    Value *&held = current[slot.index];
    if (held == assignment.value && !(assignment.isWritten && isa<Constant>(held))) return;
    Value *value = read(assignment.value, *assignment.before, assignment.position);
    if (held && !isa<Constant>(held)) {
      overwritten[held] = load(slot, *assignment.before);
      overwritten[held]->setName("old_" + slot.variable->getName());
    }
    store(slot, value, *assignment.before, assignment.position);
    if (auto *parameter = dyn_cast<Argument>(value);
        parameter && slot.variable->isParameter() && assignment.before->getParent()->isEntryBlock())
      parameters.insert({parameter, {assignment.before->getPrevNode(), &slot}});
    held = assignment.value;
    pointers.erase(&slot);
  }

  void rewrite(BasicBlock &block) {
    current = stateAtStart(block);
    overwritten.clear();
    pointers.clear();
    for (Instruction *instruction : to_vector(make_pointer_range(block))) {
      if (isa<PHINode>(instruction)) continue;
      for (const Assignment &each : assignmentsBefore(*instruction)) assign(each);
      for (Use &operand : instruction->operands())
        operand.set(read(operand, *instruction, instruction->getDebugLoc()));
    }
    Instruction &end = *block.getTerminator();
    for (BasicBlock *next : SetVector<BasicBlock *>(succ_begin(&block), succ_end(&block)))
      for (PHINode &phi : next->phis()) {
        Value *incoming = phi.getIncomingValueForBlock(&block);
        Slot *home = homes.lookup(&phi);
        if (!home)
          phi.setIncomingValueForBlock(&block, read(incoming, end, end.getDebugLoc()));
        else if (current[home->index] != incoming)
          edgeCopies[{&block, next}].emplace_back(home, read(incoming, end, end.getDebugLoc()));
      }
  }

  /// Where a phi's or a parameter's value outlives its variable, that is read at the start.
  void removeHoused() {
    for (auto &[edge, copies] : edgeCopies) {
      auto [from, to] = edge;
      if (!from->getSingleSuccessor()) from = SplitBlockPredecessors(to, {from}, ".edge");
      // The zero of an uninitialised variable should not come between a loop and its start.
      auto *last = dyn_cast_or_null<StoreInst>(from->getTerminator()->getPrevNode());
      for (auto [slot, value] : copies) {
        bool goesFirst = isa<Constant>(value) && last &&
                         isPlainVariable(*last->getPointerOperand()) &&
                         last->getPointerOperand() != slot->storage;
        store(*slot, value, goesFirst ? *last : *from->getTerminator(), {});
      }
    }
    for (auto [phi, slot] : homes) {
      LoadInst *atStart = load(*slot, *phi->getParent()->getFirstNonPHI());
      atStart->setName("old_" + slot->variable->getName());
      phi->replaceAllUsesWith(atStart);
    }
    for (PHINode *phi : make_first_range(homes)) phi->eraseFromParent();
    for (auto [parameter, start] : parameters) {
      Instruction *first = start.first;
      LoadInst *atStart = load(*start.second, *first->getNextNode());
      atStart->setName("first_" + parameter->getName());
      parameter->replaceUsesWithIf(atStart, [&](Use &use) {
        auto *user = cast<Instruction>(use.getUser());
        return user->getParent() != first->getParent() || first->comesBefore(user);
      });
    }
  }

  static bool collectStores(Value &address, SmallVectorImpl<Instruction *> &stores) {
    return all_of(address.users(), [&](User *user) {
      if (isa<StoreInst>(user)) stores.push_back(cast<Instruction>(user));
      return isa<StoreInst>(user) || (isa<GetElementPtrInst>(user) && collectStores(*user, stores));
    });
  }

  void removeUnread() {
    for (bool hasChanged = true; std::exchange(hasChanged, false);) {
      SmallVector<WeakTrackingVH> all(make_pointer_range(instructions(function)));
      RecursivelyDeleteTriviallyDeadInstructionsPermissive(all);
      for (AllocaInst *storage : instructionsOf<AllocaInst>(function)) {
        SmallVector<Instruction *> stores;
        if (!isRestoredVariable(*storage) || !collectStores(*storage, stores)) continue;
        for (Instruction *unread : stores) unread->eraseFromParent();
        hasChanged |= !stores.empty();
      }
    }
  }

  Function &function;
  const DataLayout &layout;
  SourceText &text;
  std::vector<BasicBlock *> order;
  std::deque<Slot> slots;
  MapVector<std::pair<const DILocalVariable *, const DILocation *>, SmallVector<Slot *>> variables;
  DenseMap<const Slot *, Value *> lastValues;
  std::vector<std::pair<Assignment, DbgVariableRecord *>> candidates;
  DenseMap<Instruction *, SmallVector<Assignment, 1>> assignments;
  MapVector<PHINode *, Slot *> homes;
  DenseMap<Value *, SmallVector<Slot *, 1>> holders;
  DenseMap<BasicBlock *, State> statesAtEnd;
  MapVector<std::pair<BasicBlock *, BasicBlock *>, SmallVector<std::pair<Slot *, Value *>>>
      edgeCopies;
  /// The store that starts each parameter's variable.
  MapVector<Argument *, std::pair<Instruction *, const Slot *>> parameters;

  // Of the block that is being rewritten.
  State current;
  DenseMap<Value *, Value *> overwritten;
  DenseMap<const Slot *, Value *> pointers;
};

} // namespace

void markAssignments(Function &function) {
  DISubprogram *source = function.getSubprogram();
  if (!source || isLibraryFunction(function)) return;
  DILabel *nameless = DILabel::get(function.getContext(), source, "", source->getFile(), 0);
  for (StoreInst *store : instructionsOf<StoreInst>(function))
    if (store->getDebugLoc())
      store->getParent()->insertDbgRecordBefore(new DbgLabelRecord(nameless, store->getDebugLoc()),
                                                store->getIterator());
}

void restoreVariables(Function &function, SourceText &text) { Restorer(function, text).run(); }

} // namespace cuport::keep
