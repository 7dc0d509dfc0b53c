#include "translator/optimize/SharedArray.h"

#include "translator/lower/builder/Emitter.h"
#include "translator/support/AddressSpaces.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuport {
namespace {

/// All accesses to the array, or none if it is used in any other way.
std::vector<MemoryAccess> accessesOf(Function &kernel, const GlobalVariable &array) {
  std::vector<MemoryAccess> accesses;
  SmallVector<const Use *> uses(make_pointer_range(array.uses()));
  while (!uses.empty()) {
    const Use *use = uses.pop_back_val();
    auto *user = dyn_cast<Instruction>(use->getUser());
    if (!user || user->getFunction() != &kernel) continue;
    if (isa<GetElementPtrInst, AddrSpaceCastInst>(user)) {
      append_range(uses, make_pointer_range(user->uses()));
      continue;
    }
    MemoryAccess access(*user);
    if (access.pointer != use || (access.bytes != 4 && access.bytes != 8) ||
        (!accesses.empty() && access.bytes != accesses[0].bytes) ||
        (isa<LoadInst, StoreInst>(user) && getLoadStoreAlignment(user) != access.bytes))
      return {};
    accesses.push_back(access);
  }
  return accesses;
}

} // namespace

std::optional<SharedArray> SharedArray::of(Function &kernel, GlobalVariable &variable) {
  SharedArray array;
  for (const MemoryAccess &access : accessesOf(kernel, variable)) {
    Polynomial index = array.polynomials.of(access.address()) - array.polynomials.of(variable);
    for (auto &[product, factor] : index.terms) {
      // Other factors would lose their top bits in the division.
      if (factor % access.bytes != 0 || !isInt<24>(static_cast<int32_t>(factor)))
        return std::nullopt;
      factor = static_cast<int32_t>(factor) / static_cast<int32_t>(access.bytes);
    }
    array.uses.push_back({access, index});
  }
  if (array.uses.empty()) return std::nullopt;
  array.bytes = array.uses.front().access.bytes;
  array.count =
      divideCeil(kernel.getDataLayout().getTypeAllocSize(variable.getValueType()), array.bytes);
  return array;
}

void SharedArray::rearrange(uint64_t newCount,
                            function_ref<Value *(Emitter &, const Polynomial &)> placeOf) {
  const MemoryAccess &first = uses.front().access;
  Type *element = Type::getIntNTy(first.instruction->getContext(), bytes * 8);
  Type *type = ArrayType::get(element, newCount);
  auto *moved =
      new GlobalVariable(*first.instruction->getModule(), type, false, GlobalValue::InternalLinkage,
                         UndefValue::get(type), first.objectName(), nullptr,
                         GlobalValue::NotThreadLocal, kSharedSpace);
  moved->setAlignment(Align(bytes));
  for (const auto &[access, index] : uses) {
    Emitter emit(*access.instruction);
    Term place = emit(placeOf(emit, index)).resize(64, /*isSigned=*/true);
    access.pointer->set(emit.CreatePointerBitCastOrAddrSpaceCast(
        emit.Insert(GetElementPtrInst::Create(element, moved, {place})),
        access.address().getType()));
  }
}

} // namespace cuport
