#pragma once

#include "translator/pipeline/KeepSource.h"
#include "translator/pipeline/Translate.h"
#include "translator/print/ProgramPrinter.h"

namespace cuport {

struct KernelFacts;

/// The kept version of one kernel, with the conditions that analysis of the inlined one gives.
struct KeptForm {
  KeptForm(llvm::Function &lowered, const KernelFacts &facts, const KeptModule &kept);

  llvm::Function &code;
  image::Variant variant;
  KernelNotes notes;
  print::KernelRequest request; ///< Only what kept source alone asks for.
};

} // namespace cuport
