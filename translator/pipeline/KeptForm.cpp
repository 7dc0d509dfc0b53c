#include "translator/pipeline/KeptForm.h"

#include "translator/analyze/KernelFacts.h"
#include "translator/keep/ConditionalBarriers.h"
#include "translator/keep/MeetInBlocks.h"
#include "translator/keep/ParameterHazards.h"
#include "translator/support/KeptCalls.h"
#include "translator/support/Kernels.h"
#include "translator/support/SeveralRows.h"
#include "translator/thread/ThreadForm.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuport {
namespace {

constexpr char kAgainstRepeatedLoads[] =
    "// PoCL 7 may repeat a load after a barrier, and see a later value, unless it is volatile.\n"
    "#if (defined(POCL_DEVICE_ADDRESS_BITS) && __clang_major__ > 15) || defined(CUPORT_SPIRV)\n"
    "#define __global volatile __global\n#define __local volatile __local\n#endif\n";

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

  if ((facts.hasBarriers || (facts.hasWarpOperations && kept.meetsInBlocks)) &&
      keep::carriesLoadsOverBarriers(lowered))
    request.fileStart = kAgainstRepeatedLoads;
  request.aliasingParameters = keep::aliasingParametersOf(lowered);
  if (notes.repeatingAxes[1] && lowered.hasFnAttribute(kSeveralRows) && !facts.hasBarriers)
    request.prologue =
        std::string("  // Added: a block's rows would all make the same updates. They race on a "
                    "GPU; here one runs.\n  if (get_local_id(1) > 0") +
        (notes.repeatingAxes[2] ? " || get_local_id(2) > 0" : "") + ") return;\n\n";
}

} // namespace cuport
