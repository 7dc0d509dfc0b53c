// What the IR records when it is translated for people to keep; see translator/keep.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>
#include <vector>

namespace llvm {
class AllocaInst;
class Argument;
class CallInst;
class DILocalVariable;
class DIType;
class Function;
class Instruction;
class Module;
class Value;
} // namespace llvm

namespace cuport {

/// Whether the function's branches must stay as the source has them.
bool keepsShape(const llvm::Function &function);
void setKeepsShape(llvm::Function &function, bool keeps);

/// A call of the user's own function that stays a call.
const llvm::CallInst *asKeptCall(const llvm::Value &value);
void keepCall(llvm::CallInst &call);
std::vector<llvm::CallInst *> keptCallsIn(llvm::Function &function);
/// The kernels, and the functions that their kept calls reach, each after those that it calls.
std::vector<llvm::Function *> bodiesOf(llvm::Module &module);

/// A kept function returns a struct through a last, sret parameter, which is printed as its result.
llvm::Argument *resultParameterOf(const llvm::Function &function);

/// The helper that stands for `*address = (T){a, b, ...}`. Its fields are numbers of one size.
constexpr llvm::StringLiteral kStructLiteral = "struct";

/// Tells versions of one function apart: `_local`.
llvm::StringRef nameSuffixOf(const llvm::Function &function);
void setNameSuffix(llvm::Function &function, llvm::StringRef suffix);

/// An operand of `?:`, `&&` or `||`. It stands before its select, but must be printed inside it,
/// since it may run only when it is chosen.
bool isLazy(const llvm::Instruction &instruction);
void setLazy(llvm::Instruction &instruction);

/// A variable of the source, or one member of it.
struct SourceVariable {
  const llvm::DILocalVariable *whole = nullptr;
  std::string name;
  const llvm::DIType *type = nullptr;
};
/// `v_x` for the number that starts `offset` bytes into `v`.
SourceVariable memberOf(const llvm::DILocalVariable &variable, uint64_t offset);
/// Looks through typedefs and qualifiers.
const llvm::DIType *plainTypeOf(const llvm::DIType *type);

/// Set on the allocas that stand for restored variables. Nothing holds their addresses.
std::optional<SourceVariable> asRestoredVariable(const llvm::Value &value);
bool isRestoredVariable(const llvm::Value &value);
/// A restored variable that is one number or pointer.
bool isPlainVariable(const llvm::Value &value);
void setRestoredVariable(llvm::AllocaInst &storage, const SourceVariable &variable);

/// Notes on a fused multiply-add where its product came from.
void setFusedProduct(llvm::Instruction &fused, const llvm::Instruction &product);
constexpr llvm::StringLiteral kFusedProduct = "cuport.product";

} // namespace cuport
