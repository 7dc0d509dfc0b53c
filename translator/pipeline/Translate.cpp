#include "translator/pipeline/Translate.h"

#include "translator/block/BlockForm.h"
#include "translator/lower/Symbols.h"
#include "translator/pipeline/Describe.h"
#include "translator/pipeline/Lowering.h"
#include "translator/print/ProgramPrinter.h"
#include "translator/support/Kernels.h"
#include "translator/thread/ThreadForm.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuport {
namespace {

using print::Audience;
using print::ProgramPrinter;

void makeForm(image::Form form, Function &kernel, Wanted wanted, VariantSink sink) {
  (form == image::Form::Thread ? makeThreadForm : makeBlockForm)(kernel, wanted, sink);
}

/// What stands before a kernel: the extensions that it needs, and where it cannot run.
std::string preambleOf(const image::Variant &variant, Audience audience) {
  std::string text;
  if (variant.features & image::Int64Atomics)
    text += "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n"
            "#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable\n";
  if (audience == Audience::People && variant.features & image::NvidiaScheduling)
    return text + "#ifndef CUPORT_NVIDIA\n#error \"this kernel relies on how NVIDIA GPUs run a warp; "
                  "translate it with --form=block\"\n#endif\n";
  if (variant.form == image::Form::Thread && variant.features & image::WarpOperations)
    text += "#if defined(CUPORT_SUBGROUPS) && !defined(CUPORT_NVIDIA)\n"
            "__attribute__((intel_reqd_sub_group_size(32)))\n#endif\n";
  return text;
}

/// Prints `code`, and adds it to `kernel` as `variant`.
void addVariant(ProgramPrinter &printer, Audience audience, Function &code, image::Variant variant,
                const KernelFacts &facts, image::Kernel &kernel) {
  if (facts.hasWideAtomics) variant.features |= image::Int64Atomics;
  if (facts.dividesFloats) variant.features |= image::ExactDivide;
  if (facts.usesStoredPointers) variant.features |= image::StoredPointers;
  print::PrintedKernel printed = printer.add(code, kernel.sourceName, preambleOf(variant, audience));
  if (printer.needsFp64()) variant.features |= image::Fp64;
  variant.entryName = printed.entryName;
  for (auto [argument, name] : zip(code.args(), printed.parameterNames)) {
    if (auto hidden = asHiddenParameter(argument))
      variant.hiddenParameters.push_back({hidden->kind, hidden->index, name});
    else
      kernel.parameters[argument.getArgNo()].name = name;
  }
  if (audience == Audience::Runtime) variant.source = printer.text();
  kernel.variants.push_back(std::move(variant));
}

image::KernelImage describeModule(Module &module, const PassContext &context) {
  image::KernelImage image;
  image.symbols = describeSymbols(module);
  image.flushDenormals = context.options.flushDenormals;
  return image;
}

} // namespace

std::optional<image::KernelImage> translateToImage(Module &module, PassContext &context) {
  lowerModule(module, context);
  if (context.diagnostics.hasErrors()) return std::nullopt;
  image::KernelImage image = describeModule(module, context);
  for (Function *kernel : kernelsOf(module)) {
    // The runtime's extra parameters follow a comma.
    if (kernel->arg_empty())
      hiddenParameter(kernel, {image::HiddenParameter::Kind::DynamicSharedBytes, 0, "sharedBytes"});
    KernelFacts facts = factsOf(*kernel);
    image::Kernel &description = image.kernels.emplace_back(describeKernel(*kernel, facts));
    for (image::Form form : {image::Form::Thread, image::Form::Block})
      makeForm(form, *kernel, Wanted::All, [&](Function &code, image::Variant variant) {
        ProgramPrinter printer(Audience::Runtime);
        addVariant(printer, Audience::Runtime, code, std::move(variant), facts, description);
      });
  }
  return image;
}

std::optional<SourceFile> translateToSource(Module &module, image::Form form, PassContext &context) {
  lowerModule(module, context);
  if (context.diagnostics.hasErrors()) return std::nullopt;
  SourceFile file{"", describeModule(module, context)};
  ProgramPrinter printer(Audience::People);
  for (Function *kernel : kernelsOf(module)) {
    KernelFacts facts = factsOf(*kernel);
    image::Kernel &description = file.description.kernels.emplace_back(describeKernel(*kernel, facts));
    makeForm(form, *kernel, Wanted::MostGeneral, [&](Function &code, image::Variant variant) {
      addVariant(printer, Audience::People, code, std::move(variant), facts, description);
    });
  }
  file.text = printer.text();
  return file;
}

} // namespace cuport
