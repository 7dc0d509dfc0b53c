#include "translator/keep/KeepTables.h"

#include "translator/lower/Symbols.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/support/HelperCalls.h"
#include "translator/support/KeptCalls.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace cuport::keep {
namespace {

/// Half of the constant memory that every device has; helpers have tables too.
constexpr uint64_t kMaxBytes = 32 << 10;

using Indices = SmallVector<Value *, 2>;
using Reads = std::vector<std::pair<LoadInst *, Indices>>;

/// False if `address`, which is of a `type`, has any use but the loads of single elements.
bool collectReads(Value &address, Type *type, const Indices &indices, Reads &reads) {
  return all_of(address.users(), [&](User *user) {
    if (isa<AddrSpaceCastOperator>(user)) return collectReads(*user, type, indices, reads);
    // Clang lists the variables that the host may name.
    if (isa<ConstantArray>(user))
      return all_of(user->users(), [](User *list) { return list->getName().starts_with("llvm."); });
    Indices inner = indices;
    if (auto *load = dyn_cast<LoadInst>(user)) {
      Type *element = type;
      for (; element->isArrayTy(); element = element->getArrayElementType())
        inner.push_back(ConstantInt::get(Type::getInt64Ty(type->getContext()), 0));
      reads.emplace_back(load, inner);
      return load->isSimple() && load->getType() == element;
    }
    auto *element = dyn_cast<GEPOperator>(user);
    if (!element || element->getSourceElementType() != type ||
        !match(element->getOperand(1), PatternMatch::m_Zero()))
      return false;
    append_range(inner, drop_begin(element->indices()));
    return collectReads(*element, element->getResultElementType(), inner, reads);
  });
}

bool isArrayOfNumbers(Type *type) {
  if (!type->isArrayTy() || type->getArrayNumElements() == 0) return false;
  Type *element = type->getArrayElementType();
  return isArrayOfNumbers(element) || element->isFloatTy() || element->isDoubleTy() ||
         (element->isIntegerTy() && element->getIntegerBitWidth() <= 64);
}

bool holdsOnlyNumbers(const Constant &values) {
  return isa<ConstantDataArray, ConstantAggregateZero>(values) ||
         (isa<ConstantArray>(values) && all_of(values.operand_values(), [](const Value *row) {
            return holdsOnlyNumbers(*cast<Constant>(row));
          }));
}

} // namespace

void keepTables(Module &module) {
  uint64_t bytes = 0;
  for (GlobalVariable &variable : module.globals()) {
    const DIGlobalVariable *source = debugInfoOf(variable);
    // Some programs call an array const that their host fills.
    if (!variable.isConstant() || variable.isDeclaration() || !source ||
        source->getName().empty() || !isArrayOfNumbers(variable.getValueType()) ||
        variable.getInitializer()->isNullValue() || !holdsOnlyNumbers(*variable.getInitializer()))
      continue;
    uint64_t size = module.getDataLayout().getTypeAllocSize(variable.getValueType());
    Reads reads;
    if (bytes + size > kMaxBytes || !collectReads(variable, variable.getValueType(), {}, reads))
      continue;
    bytes += size;
    NamedMDNode &tables = *module.getOrInsertNamedMetadata(kTables);
    for (auto &[load, indices] : reads) {
      Emitter emit(*load);
      CallInst *read =
          callHelper(emit, kTableElement, load->getType(), indices, Effects::ReadsMemory);
      read->addFnAttr(
          Attribute::get(module.getContext(), kTableNumber, utostr(tables.getNumOperands())));
      replace(*load, read);
    }
    tables.addOperand(
        MDNode::get(module.getContext(), {const_cast<DIGlobalVariable *>(source),
                                          ConstantAsMetadata::get(variable.getInitializer())}));
  }
}

} // namespace cuport::keep
