#include "translator/pipeline/KeptForm.h"

#include "translator/analyze/KernelFacts.h"
#include "translator/keep/ConditionalBarriers.h"
#include "translator/keep/Guards.h"
#include "translator/keep/MeetInBlocks.h"
#include "translator/keep/ParameterHazards.h"
#include "translator/support/KeptCalls.h"
#include "translator/support/Kernels.h"
#include "translator/support/SingleAxes.h"
#include "translator/thread/ThreadForm.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuport {
namespace {

constexpr char kAgainstRepeatedLoads[] =
    "// PoCL 7 may repeat a load after a barrier, and see a later value, unless it is volatile.\n"
    "#if (defined(POCL_DEVICE_ADDRESS_BITS) && __clang_major__ > 15) || defined(CUPORT_SPIRV)\n"
    "#define __global volatile __global\n#define __local volatile __local\n#endif\n";

/// The start of a kernel whose threads would repeat each other's updates along `repeats`. Its file
/// launches it with one thread along `singleAxes`.
std::string againstRepeatedUpdates(std::array<bool, 3> repeats, StringRef singleAxes) {
  SmallVector<std::string> tests;
  for (auto [axis, letter] : enumerate(StringRef("xyz")))
    if (repeats[axis] && !singleAxes.contains(letter))
      tests.push_back("get_local_id(" + utostr(axis) + ") > 0");
  if (tests.empty()) return "";
  return "  // Added: these threads would repeat the same updates, which only a GPU hides.\n  if "
         "(" +
         join(tests, " || ") + ") return;\n\n";
}

} // namespace

KeptForm::KeptForm(Function &lowered, const KernelFacts &facts, const KeptModule &kept)
    : code(*kept.module->getFunction(lowered.getName())),
      notes{keep::repeatingAxesOf(lowered, facts), keep::hasConditionalBarriers(code)} {
  makeThreadForm(lowered, Wanted::MostGeneral, [&](Function &general, image::Variant made) {
    for (auto [analyzed, parameter] : zip(general.args(), code.args()))
      if (!asHiddenParameter(parameter) && !analyzed.hasNoAliasAttr())
        parameter.removeAttr(Attribute::NoAlias);
    variant = std::move(made);
  });
  if (kept.meetsInBlocks) {
    variant.features &= ~(image::WarpOperations | image::NvidiaScheduling);
    variant.blockShapes.clear();
    if (keep::countsOnWholeWarps(code)) variant.blockShapes = {{.multipleOfX = kWarpSize}};
  } else if (variant.features & image::WarpOperations &&
             !(variant.features & image::NvidiaScheduling)) {
    code.addFnAttr(kHeadMacro, "whole_warps");
  }
  if (!(variant.features & image::WarpOperations) && keep::mayBeWidenedWrongly(lowered))
    code.addFnAttr(kHeadMacro,
                   code.getFnAttribute(kHeadMacro).getValueAsString().str() + " not_widened");

  if ((facts.hasBarriers || (facts.hasWarpOperations && kept.meetsInBlocks)) &&
      keep::carriesLoadsOverBarriers(lowered))
    request.fileStart = kAgainstRepeatedLoads;
  request.aliasingParameters = keep::aliasingParametersOf(lowered);
  const StringRef singleAxes = lowered.getFnAttribute(kSingleAxes).getValueAsString();
  if (facts.hasBarriers)
    request.prologue = keep::phasesPrologueOf(code);
  else if (kept.reader == Reader::Compiler)
    request.prologue = againstRepeatedUpdates(notes.repeatingAxes, "");
  else if (lowered.hasFnAttribute(kSingleAxes))
    request.prologue = againstRepeatedUpdates(notes.repeatingAxes, singleAxes);
}

} // namespace cuport
