#pragma once

#include "translator/print/Audience.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLFunctionalExtras.h>

namespace llvm {
class Function;
class Value;
} // namespace llvm

namespace cuport::print {

/// The values that are written inside the expressions that use them, and so are computed there. No
/// read moves past a write that could change it, and effects keep their order.
llvm::DenseSet<const llvm::Value *>
chooseInlined(const llvm::Function &function, Audience audience,
              llvm::function_ref<bool(const llvm::Value &)> hasSourceName);

} // namespace cuport::print
