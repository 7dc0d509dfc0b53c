#include "translator/lower/RefuseLongDouble.h"

#include "translator/support/KeptSource.h"
#include "translator/support/Kernels.h"
#include "translator/support/SourceInfo.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuport {
namespace {

bool holdsLongDouble(const DICompositeType &record) {
  SmallSetVector<const DIType *, 16> types;
  types.insert(&record);
  for (size_t at = 0; at < types.size(); ++at) {
    const DIType *type = plainTypeOf(types[at]);
    if (isa_and_nonnull<DIBasicType>(type) && type->getName() == "long double") return true;
    const auto *whole = dyn_cast_or_null<DICompositeType>(type);
    if (!whole) continue;
    types.insert(whole->getBaseType());
    for (const DINode *element : whole->getElements())
      if (is_contained({dwarf::DW_TAG_member, dwarf::DW_TAG_inheritance}, element->getTag()) &&
          !cast<DIDerivedType>(element)->isStaticMember())
        types.insert(cast<DIDerivedType>(element)->getBaseType());
  }
  return false;
}

} // namespace

void refuseLongDouble(Module &module, PassContext &context) {
  for (const Function *kernel : kernelsOf(module))
    for (const Argument &parameter : kernel->args()) {
      if (asHiddenParameter(parameter)) continue;
      const DIType *type = plainTypeOf(declaredTypeOf(parameter));
      while (const auto *pointer = dyn_cast_or_null<DIDerivedType>(type))
        type = plainTypeOf(pointer->getBaseType());
      const auto *record = dyn_cast_or_null<DICompositeType>(type);
      if (record && record->getTag() != dwarf::DW_TAG_array_type && holdsLongDouble(*record))
        context.diagnostics.error(*kernel,
                                  "parameter '" + parameter.getName() +
                                      "' has a struct with a long double, which the host lays out "
                                      "differently",
                                  "make that member a double, as it is to device code");
    }
}

} // namespace cuport
