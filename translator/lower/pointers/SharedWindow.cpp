#include "translator/lower/pointers/SharedWindow.h"

#include "translator/support/AddressSpaces.h"
#include "translator/support/HelperCalls.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

using namespace llvm;

namespace cuport {
namespace {

/// NVIDIA's first variable is here too. Programs swizzle addresses within such a range.
constexpr uint64_t kRangeAlignment = 1024;
constexpr uint64_t kDynamicRangeBytes = 1 << 24;

/// The shared variables that an address or an offset may have been computed from.
struct Origins {
  explicit Origins(Value *start) {
    SmallSetVector<std::pair<Value *, int>, 16> seen;
    seen.insert({start, false});
    for (size_t next = 0; next < seen.size(); ++next) {
      auto [value, isConverted] = seen[next];
      auto *user = dyn_cast<Operator>(value);
      StringRef marker = helperNameOf(*value);
      if (isa<GlobalVariable>(value) && isPointerInto(*value, kSharedSpace)) {
        variables.insert(value);
        isGeneric &= !isConverted;
      } else if (marker == "shared_offset" || marker == "shared_pointer" ||
                 isa<GEPOperator>(value)) {
        seen.insert({user->getOperand(0), isConverted || marker == "shared_offset"});
      } else if (isa<LoadInst, AtomicRMWInst, ExtractValueInst>(value) ||
                 (isa<CallInst>(value) && cast<CallInst>(value)->arg_size() > 0)) {
        isComplete = false;
      } else if (user && !isa<CallInst, CmpInst>(value)) {
        for (Value *operand : user->operands()) seen.insert({operand, isConverted});
      }
    }
    isGeneric &= !variables.empty();
  }

  SmallSetVector<Value *, 4> variables;
  /// False if something came from memory or another lane, and so may stem from any variable.
  bool isComplete = true;
  /// A generic address that was only truncated, which happens to work on NVIDIA's GPUs.
  bool isGeneric = true;
};

class Window {
public:
  Window(Function &kernel, ArrayRef<Value *> objects) {
    uint64_t next = kRangeAlignment;
    for (bool isDynamic : {false, true})
      for (Value *object : objects) {
        auto *variable = dyn_cast<GlobalVariable>(object);
        if (!variable || !isPointerInto(*variable, kSharedSpace) ||
            variable->isDeclaration() != isDynamic)
          continue;
        // All dynamic arrays start at one place. The gap holds addresses just past the end.
        uint64_t bytes = kernel.getDataLayout().getTypeAllocSize(variable->getValueType());
        ranges.push_back({variable, next, isDynamic ? kDynamicRangeBytes : bytes});
        if (!isDynamic) next = alignTo(next + bytes + 1, kRangeAlignment);
      }
  }

  Value *toOffset(CallInst &marker) const {
    Emitter emit(marker);
    Term address = emit(marker.getArgOperand(0)).asInteger();
    Value *offset = nullptr;
    // Later ranges take precedence, so the dynamic one, whose size is unknown, goes first.
    const std::vector<Range> candidates = candidatesFor(Origins(marker.getArgOperand(0)));
    for (const Range &range : reverse(candidates)) {
      Term distance = address - startOf(emit, range).asInteger();
      Term own = distance.resize(32) + range.offset;
      offset = offset ? (distance < range.bytes).choose(own, offset) : own;
    }
    return offset ? offset : emit.getInt32(0);
  }

  Value *toPointer(CallInst &marker) const {
    Emitter emit(marker);
    Term offset = emit(marker.getArgOperand(0));
    Origins origins(offset);
    Value *pointer = nullptr;
    for (const Range &range : candidatesFor(origins)) {
      Term start = startOf(emit, range);
      Term distance =
          offset - (origins.isGeneric ? start.asInteger().resize(32) : emit.i32(range.offset));
      Term own = start.offset(distance.resize(64, true));
      pointer = pointer ? (distance <= range.bytes).choose(own, pointer) : own;
    }
    return pointer ? pointer : Constant::getNullValue(marker.getType());
  }

private:
  struct Range {
    GlobalVariable *variable;
    uint64_t offset;
    uint64_t bytes;
  };

  static Term startOf(Emitter &emit, const Range &range) {
    return emit(emit.CreateAddrSpaceCast(range.variable, emit.getPtrTy()));
  }

  std::vector<Range> candidatesFor(const Origins &origins) const {
    std::vector<Range> candidates = ranges;
    if (origins.isComplete && !origins.variables.empty())
      erase_if(candidates,
               [&](const Range &each) { return !origins.variables.contains(each.variable); });
    return candidates;
  }

  std::vector<Range> ranges;
};

} // namespace

Term sharedOffsetOf(Emitter &emit, Value *pointer) {
  return emit.helper("shared_offset", emit.getInt32Ty(),
                     emit.CreateAddrSpaceCast(pointer, emit.getPtrTy()));
}

Term sharedPointerAt(Emitter &emit, Value *offset) {
  return emit.helper("shared_pointer", emit.getPtrTy(), {emit(offset).resize(32)});
}

Term nativeSharedAddressOf(Emitter &emit, Value *pointer) {
  return emit.helper("shared_address", emit.getInt32Ty(), {pointer});
}

bool isNativeSharedAddress(const Value &value) { return helperNameOf(value) == "shared_address"; }

void resolveSharedWindow(Function &kernel, ArrayRef<Value *> objects) {
  const Window window(kernel, objects);
  // Origins are traced through the markers, so none goes until all have an answer.
  std::vector<std::pair<CallInst *, WeakTrackingVH>> answers;
  for (CallInst *call : instructionsOf<CallInst>(kernel)) {
    if (helperNameOf(*call) == "shared_offset") answers.emplace_back(call, window.toOffset(*call));
    if (helperNameOf(*call) == "shared_pointer")
      answers.emplace_back(call, window.toPointer(*call));
  }
  for (auto &[marker, answer] : answers) replace(*marker, answer);
}

} // namespace cuport
