// Runs single passes of the translator on LLVM IR, for tests and for finding faults.
#include "translator/pipeline/PassRegistry.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/InitLLVM.h>
#include <llvm/Support/SourceMgr.h>

using namespace llvm;

namespace {

cl::OptionCategory category("cuport-opt");
cl::opt<std::string> input(cl::Positional, cl::init("-"), cl::desc("FILE.ll"), cl::cat(category));
cl::list<std::string> passes("passes", cl::CommaSeparated, cl::desc("The passes to run, in order"),
                             cl::cat(category));
cl::opt<bool> flushDenormals("ftz", cl::desc("As nvcc's flag"), cl::cat(category));
cl::opt<bool> preciseDivision("prec-div", cl::init(true), cl::desc("As nvcc's flag"),
                              cl::cat(category));
cl::opt<bool> preciseSquareRoot("prec-sqrt", cl::init(true), cl::desc("As nvcc's flag"),
                                cl::cat(category));

int fail(const Twine &message) {
  errs() << "cuport-opt: error: " << message << "\n";
  return 1;
}

} // namespace

int main(int argc, char **argv) {
  const InitLLVM llvm(argc, argv);
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(argc, argv, "Runs translator passes on LLVM IR and prints it\n");

  LLVMContext llvmContext;
  SMDiagnostic problem;
  const std::unique_ptr<Module> module = parseIRFile(input, problem, llvmContext);
  if (!module) {
    problem.print("cuport-opt", errs());
    return 1;
  }
  if (verifyModule(*module, &errs())) return fail("the input is not valid IR");

  cuport::Diagnostics diagnostics(errs());
  cuport::PassContext context{{.flushDenormals = flushDenormals,
                               .preciseDivision = preciseDivision,
                               .preciseSquareRoot = preciseSquareRoot},
                              diagnostics};
  for (const std::string &name : passes) {
    if (!cuport::runNamedPass(name, *module, context))
      return fail("no pass is called '" + name + "'; there are " + join(cuport::passNames(), ", "));
    if (diagnostics.hasErrors()) return 1;
    if (verifyModule(*module, &errs())) return fail("'" + name + "' left invalid IR");
  }
  outs() << *module;
  return 0;
}
