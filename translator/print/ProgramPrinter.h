// Prints kernels in either form as one OpenCL C 1.2 program.
#pragma once

#include "translator/print/Comments.h"
#include "translator/print/ConstantNames.h"
#include "translator/print/ExpressionPrinter.h"

namespace cuport::print {

struct KernelRequest {
  std::string sourceName;
  /// Directives, which go before the kernel and the functions that it calls.
  std::string preamble;
  std::string attributes;
  /// Uses the runtime's macros for further parameters and a prologue.
  bool isForRuntime = true;
  /// `#pragma unroll` is advice on a thread's loop, which in block form is another loop.
  bool keepsUnrolling = true;
  /// Directives that the whole file needs.
  std::string fileStart = {};
  /// Statements that the kernel starts with.
  std::string prologue = {};
  /// The pointer parameters that may reach the same bytes as one of another type.
  std::set<unsigned> aliasingParameters = {};
};

struct PrintedKernel {
  std::string entryName;
  std::vector<std::string> parameterNames;
};

class ProgramPrinter : private Callees {
public:
  explicit ProgramPrinter(Audience audience) : audience(audience) {}

  /// Gives a kernel that will be added its name before any function or type can take it.
  void reserve(const std::string &sourceName);
  /// Also prints the defined functions that it calls. No generic pointer may remain but to global
  /// memory.
  PrintedKernel add(llvm::Function &kernel, const KernelRequest &request);
  std::string text() const;
  bool needsFp64() const { return types.usesDouble() || helpers.needsFp64(); }

private:
  class Definition;

  const Callee &calleeOf(llvm::Function &function, bool mayAlias) override;
  Expr tableOf(const llvm::CallInst &read) override;
  std::string headMacroOf(const llvm::Function &function);
  std::string claimFunctionName(const std::string &sourceName);

  Audience audience;
  std::set<std::string> globalNames;
  std::multimap<std::string, std::string> reservedNames;
  CTypes types{globalNames};
  HelperSet helpers;
  SourceText sourceText;
  std::optional<ConstantNames> constants; ///< Only for kept source.
  std::set<std::string> preambles;
  std::string fileStart;
  std::map<std::pair<const llvm::Function *, bool>, Callee> callees;
  std::map<const llvm::MDNode *, Expr> tables;
  bool keepsUnrolling = true; ///< Of the kernel that is being added.
  std::string functions;
};

} // namespace cuport::print
