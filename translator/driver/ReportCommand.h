// `cuport-translate --report` and its flags.
#pragma once

#include "translator/report/Findings.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

namespace cuport {

struct ReportCommand {
  /// Takes `argument` if it is one of the report's flags; `value` gives what goes with it.
  bool parse(llvm::StringRef argument, llvm::function_ref<std::string()> value);
  /// Refuses flags that describe a launch when no report was asked for.
  void validate() const;
  /// The report on `module`, which is consumed. `output` picks the format if no flag has.
  std::string run(llvm::Module &module, PassContext &context, const std::string &file,
                  llvm::StringRef output) const;

  bool isWanted = false;
  std::string format;
  std::string kernel;
  SampleLaunch launch;
};

} // namespace cuport
