// Calls of the device library's helpers and of the translator's own markers, as the IR spells them.
#pragma once

#include "translator/devicelib/DeviceLibrary.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

namespace llvm {
class CallInst;
class IRBuilderBase;
class Instruction;
class Type;
class Value;
} // namespace llvm

namespace cuport {

enum class Effects {
  None,
  ReadsMemory,
  Any,
  /// Depends on which lanes run it, but touches no memory that the kernel can see.
  AcrossLanes,
};

/// The helper that stands for a vector literal: it takes one value for all lanes, or one for each.
constexpr llvm::StringLiteral kVectorLiteral = "vector";

/// Calls `__cuport_NAME`, declaring it for these types and this `use`.
llvm::CallInst *callHelper(llvm::IRBuilderBase &builder, llvm::StringRef name, llvm::Type *result,
                           llvm::ArrayRef<llvm::Value *> arguments, Effects effects = Effects::None,
                           const HelperUse &use = {});

/// NAME for a call of `__cuport_NAME`; empty for any other value.
llvm::StringRef helperNameOf(const llvm::Value &value);
HelperUse helperUseOf(const llvm::CallInst &call);

/// `float`, `uint` or, for a pointer, `ulong`: the ELEMENT that holds a scalar of `type`.
std::string elementNameOf(const llvm::Type &type);
/// `__global`. Generic pointers reach the printer only in the block form, where all are global.
std::string spaceNameOf(unsigned addressSpace);

} // namespace cuport
