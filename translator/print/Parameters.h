// The C types of what a function declares before its statements.
#pragma once

#include "translator/print/Audience.h"
#include "translator/print/CTypes.h"

namespace llvm {
class Argument;
class DataLayout;
class Function;
} // namespace llvm

namespace cuport::print {

/// The type of a variable in memory: the source's if it has the right size.
const CType *objectType(CTypes &types, const llvm::DIType *declared, llvm::Type *held,
                        const llvm::DataLayout &layout);
const CType *parameterType(CTypes &types, const llvm::Argument &parameter, Audience audience,
                           bool mayAlias);
/// Null for void.
const CType *resultType(CTypes &types, const llvm::Function &function);

/// What a host has to pass for a kernel's parameter that CUDA does not have; empty for the others.
std::string explanationOf(const llvm::Argument &parameter);

} // namespace cuport::print
