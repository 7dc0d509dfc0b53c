// Loads, stores, atomics and fences.
#include "translator/lower/intrinsics/Operations.h"
#include "translator/lower/pointers/SharedWindow.h"
#include "translator/lower/ptx/Addresses.h"
#include "translator/lower/ptx/AsynchronousCopies.h"
#include "translator/support/AddressSpaces.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

using namespace llvm;

namespace cuport::ptx {
namespace {

constexpr AtomicOrdering kRelaxed = AtomicOrdering::Monotonic;

/// Hints change no result. `policyIndex` is where the operand of `.L2::cache_hint` would stand.
void takeCacheHints(Operation &op, unsigned policyIndex) {
  if (op.take("L2::cache_hint")) op.operand(policyIndex);
  op.takePrefixed("L1::");
  op.takePrefixed("L2::");
}

/// The memory order of one access, which becomes fences around it.
class Order {
public:
  explicit Order(Operation &op)
      : emit(op.emit),
        order(op.takeAny({"weak", "volatile", "relaxed", "acquire", "release", "acq_rel"})),
        scope(op.takeAny({"cta", "cluster", "gpu", "sys"})) {}

  bool isVisibleToOthers() const { return !order.empty() && order != "weak"; }
  bool spansBlocks() const { return scope == "gpu" || scope == "sys"; }
  void before() const {
    if (order == "release" || order == "acq_rel") fenceMemory(emit, scope);
  }
  void after() const {
    if (order == "acquire" || order == "acq_rel") fenceMemory(emit, scope);
  }

private:
  Emitter &emit;
  StringRef order;
  StringRef scope;
};

/// Two 64-bit words that were in memory together: the first is the same before and after the
/// second. Without fences, NVIDIA's OpenCL compiler reorders even these volatile loads.
std::array<Value *, 2> loadTogether(Emitter &emit, Term pointer) {
  const auto load = [&](int offset) {
    return emit(emit.CreateAlignedLoad(emit.getInt64Ty(), pointer.offset(offset), Align(8), true));
  };
  Term first = emit.variable(emit.getInt64Ty(), "first");
  Term second = emit.variable(emit.getInt64Ty(), "second");
  const auto attempt = [&](Term) {
    Term before = load(0);
    first.store(before);
    fenceMemory(emit, "cta");
    second.store(load(8));
    fenceMemory(emit, "cta");
    return load(0) != before;
  };
  emit.loop(emit.getTrue(), [](Term isTorn) { return isTorn; }, attempt);
  return {first.load(emit.getInt64Ty()), second.load(emit.getInt64Ty())};
}

/// A vector of up to 16 bytes is one access on NVIDIA, and CUB's scans rely on that to publish a
/// flag together with a value.
void accessUntorn(Operation &op, Term pointer, ArrayRef<Operand> registers, ValueType type) {
  Emitter &emit = op.emit;
  const unsigned partBits = type.bits * type.lanes, totalBits = partBits * registers.size();
  const unsigned wordBits = std::min(totalBits, 64U), perWord = wordBits / partBits;
  Type *word = emit.getIntNTy(wordBits);
  std::array<Value *, 2> words = {Constant::getNullValue(word), Constant::getNullValue(word)};
  if (op.opcode() == "st") {
    for (auto [index, each] : enumerate(registers)) {
      Term part = emit(op.registers.read(each, type)).asInteger().resize(wordBits);
      words[index / perWord] = (part << (index % perWord * partBits)) | words[index / perWord];
    }
    if (totalBits == wordBits)
      emit.CreateAlignedStore(words[0], pointer, Align(wordBits / 8), true);
    else
      emit.service("store_together", emit.getVoidTy(), {pointer.asInteger(), words[0], words[1]});
    return;
  }
  if (totalBits == wordBits)
    words[0] = emit.CreateAlignedLoad(word, pointer, Align(wordBits / 8), true);
  else
    words = loadTogether(emit, pointer);
  for (auto [index, each] : enumerate(registers)) {
    Term part = (emit(words[index / perWord]) >> (index % perWord * partBits)).resize(partBits);
    op.registers.write(each, part.as(type.in(emit.getContext())), type.isSigned());
  }
}

void loadOrStore(Operation &op) {
  bool isStore = op.opcode() == "st";
  Order order(op);
  // `.cg` and `.cv` bypass the first cache, which programs use to see other blocks' writes.
  bool bypassesCache = !op.takeAny({"cg", "cv"}).empty();
  bool isVolatile = bypassesCache || order.isVisibleToOthers();
  op.takeAny({"nc", "mmio"});
  op.takeAny({"ca", "cs", "lu", "wb", "wt"});
  takeCacheHints(op, 2);
  Term pointer = pointerAt(op, isStore ? 0 : 1, takeSpace(op));
  StringRef vector = op.takeAny({"v2", "v4", "v8"});
  std::vector<Operand> registers =
      op.elementsOf(isStore ? 1 : 0, vector.empty() ? 1 : vector[1] - '0');
  ValueType type = op.takeType();
  if (type.bits < 8) op.unsupported();
  uint64_t bytes = type.bits * type.lanes / 8;
  order.before();
  // Sixteen bytes cost more to keep whole, so that is for pairs of words that pass between blocks.
  bool isMessage = bytes * registers.size() == 16 && bytes <= 8 &&
                   (order.spansBlocks() || (bypassesCache && bytes == 8));
  if (isVolatile && registers.size() > 1 && (bytes * registers.size() <= 8 || isMessage)) {
    accessUntorn(op, pointer, registers, type);
    return order.after();
  }
  for (auto [index, each] : enumerate(registers)) {
    Term address = index ? pointer.offset(index * bytes) : pointer;
    Align alignment = commonAlignment(Align(bytes * registers.size()), index * bytes);
    if (isStore) {
      op.emit.CreateAlignedStore(op.registers.read(each, type), address, alignment, isVolatile);
      continue;
    }
    Value *value =
        op.emit.CreateAlignedLoad(type.in(op.emit.getContext()), address, alignment, isVolatile);
    op.registers.write(each, op.emit(value), type.isSigned());
  }
  order.after();
}

AtomicRMWInst::BinOp updateOf(Operation &op, StringRef name, ValueType type) {
  if (type.isFloat() && name != "add") op.unsupported();
  return StringSwitch<AtomicRMWInst::BinOp>(name)
      .Case("add", type.isFloat() ? AtomicRMWInst::FAdd : AtomicRMWInst::Add)
      .Case("inc", AtomicRMWInst::UIncWrap)
      .Case("dec", AtomicRMWInst::UDecWrap)
      .Case("min", type.isSigned() ? AtomicRMWInst::Min : AtomicRMWInst::UMin)
      .Case("max", type.isSigned() ? AtomicRMWInst::Max : AtomicRMWInst::UMax)
      .Case("and", AtomicRMWInst::And)
      .Case("or", AtomicRMWInst::Or)
      .Case("xor", AtomicRMWInst::Xor)
      .Default(AtomicRMWInst::Xchg);
}

/// Each half of a pair is atomic on its own.
Term updateAtomically(Operation &op, StringRef name, ValueType type, Term pointer, Term value) {
  Emitter &emit = op.emit;
  if (type.lanes == 1)
    return emit(emit.CreateAtomicRMW(updateOf(op, name, type), pointer, value, {}, kRelaxed));
  Term both = emit.i32(0);
  for (unsigned lane : {0, 1}) {
    Term part = (value >> (16 * lane)).resize(16).as(type.lane().in(emit.getContext()));
    Term old = updateAtomically(op, name, type.lane(), pointer.offset(2 * lane), part);
    both = (old.asInteger().resize(32) << (16 * lane)) | both;
  }
  return both;
}

void atomic(Operation &op) {
  Emitter &emit = op.emit;
  unsigned first = op.opcode() == "atom" ? 1 : 0;
  Order order(op);
  StringRef name =
      op.takeOneOf({"add", "inc", "dec", "min", "max", "and", "or", "xor", "exch", "cas"});
  takeCacheHints(op, first + 2);
  ValueType type = op.takeType();
  if (type.bits == 16 && type.isFloat())
    op.take("noftz");
  else if (type.bits < 16 || type.lanes > 1)
    op.unsupported();
  StringRef vector = type.isFloat() ? op.takeAny({"v2", "v4", "v8"}) : "";
  Term pointer = pointerAt(op, first, takeSpace(op));
  SmallVector<Term> values;
  for (const Operand &each : op.elementsOf(first + 1, vector.empty() ? 1 : vector[1] - '0'))
    values.push_back(op.registers.read(each, type));
  order.before();
  for (auto [index, value] : enumerate(values))
    if (name == "cas" && !type.isFloat())
      value = emit(
          emit.CreateExtractValue(emit.CreateAtomicCmpXchg(pointer, value, op.read(first + 2, type),
                                                           {}, kRelaxed, kRelaxed),
                                  0));
    else
      value = updateAtomically(op, name, type,
                               index ? pointer.offset(index * type.lanes * type.bits / 8) : pointer,
                               value);
  order.after();
  if (!first) return;
  for (auto [target, old] : zip(op.elementsOf(0, values.size()), values))
    op.registers.write(target, old);
}

void adviseCache(Operation &op) {
  op.takePrefixed("L");
  takeSpace(op);
  op.operand(op.opcode().starts_with("prefetch") ? 0 : 1);
}

void createPolicy(Operation &op) {
  op.takeOneOf({"fractional", "range"});
  op.takePrefixed("L2::");
  op.operand(op.operandCount() - 1);
  op.finish(op.emit.i32(0).resize(op.takeInteger(64).bits));
}

void fence(Operation &op) {
  op.takeAny({"sc", "acq_rel", "acquire", "release"});
  // No access here goes through a proxy, and each cluster is one block.
  if (op.take("proxy")) {
    op.takeOneOf({"async", "alias"});
    takeSpace(op);
    return;
  }
  op.take("mbarrier_init");
  fenceMemory(op.emit, op.takeOneOf({"cta", "cluster", "gl", "gpu", "sys"}));
}

/// Only shared memory has addresses of its own; the other spaces use generic ones.
void convertAddress(Operation &op) {
  bool isToSpace = op.take("to");
  unsigned space = takeSpace(op);
  op.takeInteger(64);
  if (space == kGenericSpace) op.unsupported();
  Term pointer = pointerIn(op, op.operand(1), isToSpace ? kGenericSpace : space);
  op.finish(isToSpace && space == kSharedSpace ? sharedOffsetOf(op.emit, pointer).resize(64)
                                               : pointer);
}

void testSpace(Operation &op) {
  Intrinsic::ID query = Intrinsic::not_intrinsic;
  switch (takeSpace(op)) {
  case kGlobalSpace: query = Intrinsic::nvvm_isspacep_global; break;
  case kSharedSpace: query = Intrinsic::nvvm_isspacep_shared; break;
  case kConstantSpace: query = Intrinsic::nvvm_isspacep_const; break;
  case kPrivateSpace: query = Intrinsic::nvvm_isspacep_local; break;
  default: op.unsupported();
  }
  op.finish(
      op.emit.intrinsic(query, op.emit.getInt1Ty(), {pointerIn(op, op.operand(1), kGenericSpace)}));
}

} // namespace

Handler memoryHandler(StringRef opcode) {
  return StringSwitch<Handler>(opcode)
      .Cases("ld", "ldu", "st", loadOrStore)
      .Cases("atom", "red", atomic)
      .Case("cp", copyAsynchronously)
      .Cases("prefetch", "prefetchu", "discard", "applypriority", adviseCache)
      .Case("createpolicy", createPolicy)
      .Cases("membar", "fence", fence)
      .Case("cvta", convertAddress)
      .Case("isspacep", testSpace)
      .Default(nullptr);
}

} // namespace cuport::ptx
