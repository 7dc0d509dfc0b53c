#include "translator/pipeline/Translate.h"

#include "translator/block/BlockForm.h"
#include "translator/lower/Symbols.h"
#include "translator/pipeline/Describe.h"
#include "translator/pipeline/ExactDivision.h"
#include "translator/pipeline/KeptForm.h"
#include "translator/pipeline/KernelShares.h"
#include "translator/pipeline/Lowering.h"
#include "translator/print/Names.h"
#include "translator/print/ProgramPrinter.h"
#include "translator/support/KeptSource.h"
#include "translator/support/Kernels.h"
#include "translator/support/SourceInfo.h"
#include "translator/thread/ThreadForm.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuport {
namespace {

using print::Audience;
using print::ProgramPrinter;

/// Lowers `module`. With `keepsSource`, the result is a second version of it for people to read.
KeptModule lower(Module &module, PassContext &context, bool keepsSource, Reader reader) {
  if (keepsSource) return keepSource(module, reader, context);
  lowerModule(module, context);
  return {};
}

/// What stands before a kernel: the extensions that it needs, and where it cannot run.
print::KernelRequest requestFor(const image::Kernel &kernel, const image::Variant &variant,
                                bool isForRuntime, const KeptForm *kept) {
  print::KernelRequest request = kept ? kept->request : print::KernelRequest();
  request.sourceName = kernel.sourceName;
  request.isForRuntime = isForRuntime;
  request.keepsUnrolling = variant.form == image::Form::Thread;
  if (variant.features & image::Int64Atomics)
    request.preamble = "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n"
                       "#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable\n";
  if (!isForRuntime && variant.features & image::NvidiaScheduling)
    request.preamble += "#ifndef CUPORT_NVIDIA\n#error \"" +
                        print::legalName(print::readableFunctionName(kernel.sourceName)) +
                        " needs NVIDIA's warps; translate it with "
                        "--form=block\"\n#endif\n";
  else if (!kept && variant.form == image::Form::Thread && variant.features & image::WarpOperations)
    request.attributes = "#if defined(CUPORT_SUBGROUPS) && !defined(CUPORT_NVIDIA)\n"
                         "__attribute__((intel_reqd_sub_group_size(32)))\n#endif\n";
  // Intel's compiler would spend minutes on widening this again, across work-items.
  if (variant.form == image::Form::Block)
    request.attributes = "__attribute__((vec_type_hint(float16)))\n";
  // It also gets some nested loops wrong when it widens threads, which only sub-groups need.
  if (!kept && variant.form == image::Form::Thread && !(variant.features & image::WarpOperations))
    request.attributes =
        "#ifdef cl_intel_vec_len_hint\n__attribute__((intel_vec_len_hint(1)))\n#endif\n";
  // Knowing the block, the driver can tell how many registers a thread may have.
  if (variant.form == image::Form::Thread && variant.usesFixedBlockShape)
    request.attributes +=
        "#ifdef CUPORT_BLOCK_X\n__attribute__((reqd_work_group_size(CUPORT_BLOCK_X, "
        "CUPORT_BLOCK_Y, CUPORT_BLOCK_Z)))\n#endif\n";
  return request;
}

bool usesDouble(const Function &code) {
  auto isDouble = [](const Value *value) {
    return value->getType()->getScalarType()->isDoubleTy();
  };
  return any_of(instructions(code), [&](const Instruction &each) {
    const CallInst *call = asKeptCall(each);
    return isDouble(&each) || any_of(each.operand_values(), isDouble) ||
           (call && usesDouble(*call->getCalledFunction()));
  });
}

/// Prints `code`, and adds it to `kernel` as `variant`.
void addVariant(ProgramPrinter &printer, bool isForRuntime, Function &code, image::Variant variant,
                const KernelFacts &facts, image::Kernel &kernel, const KeptForm *kept) {
  if (facts.hasWideAtomics) variant.features |= image::Int64Atomics;
  if (facts.usesStoredPointers) variant.features |= image::StoredPointers;
  bool isFirstOfFile = !printer.needsFp64();
  print::PrintedKernel printed = printer.add(code, requestFor(kernel, variant, isForRuntime, kept));
  if (isFirstOfFile ? printer.needsFp64() : usesDouble(code)) variant.features |= image::Fp64;
  variant.entryName = printed.entryName;
  for (auto [argument, name] : zip(code.args(), printed.parameterNames)) {
    if (auto hidden = asHiddenParameter(argument))
      variant.hiddenParameters.push_back({hidden->kind, hidden->index, name});
    else
      kernel.parameters[argument.getArgNo()].name = name;
  }
  if (isForRuntime) variant.source = printer.text();
  kernel.variants.push_back(std::move(variant));
}

/// The runtime's extra parameters follow a comma.
void giveParameter(Function *&kernel) {
  if (kernel->arg_empty())
    hiddenParameter(kernel, {image::HiddenParameter::Kind::DynamicSharedBytes, 0, "sharedBytes"});
}

/// The number in `symbols` of `own[number]`. A kept function may read a table that inlining folds.
uint32_t adoptSymbol(std::vector<image::Symbol> &symbols, ArrayRef<image::Symbol> own,
                     uint32_t number) {
  const image::Symbol &symbol = own[number];
  auto known = find_if(symbols, [&](const image::Symbol &each) {
    return each.name == symbol.name && each.initialBytes == symbol.initialBytes;
  });
  auto adopted = static_cast<uint32_t>(known - symbols.begin());
  if (known != symbols.end()) return adopted;
  symbols.push_back(symbol);
  for (auto [at, relocation] : enumerate(symbol.relocations)) {
    uint32_t target = adoptSymbol(symbols, own, relocation.target);
    symbols[adopted].relocations[at].target = target;
  }
  return adopted;
}

image::KernelImage describeModule(Module &module, const PassContext &context) {
  image::KernelImage image;
  image.symbols = describeSymbols(module);
  image.flushDenormals = context.options.flushDenormals;
  return image;
}

} // namespace

std::optional<image::KernelImage> translateToImage(Module &module, PassContext &context) {
  KeptModule kept = lower(module, context, context.options.runsKeptSource, Reader::Person);
  if (context.diagnostics.hasErrors()) return std::nullopt;
  image::KernelImage image = describeModule(module, context);
  std::vector<image::Symbol> keptSymbols;
  if (kept.module) {
    keptSymbols = describeSymbols(*kept.module);
    for (Function *kernel : kernelsOf(*kept.module)) giveParameter(kernel);
  }
  const std::vector<Function *> kernels = kernelsOf(module);
  image.kernels.resize(kernels.size());
  auto translate = [&](Function *kernel, size_t number) {
    giveParameter(kernel);
    KernelFacts facts = factsOf(*kernel);
    image::Kernel &description = image.kernels[number] = describeKernel(*kernel, facts);
    std::optional<KeptForm> form;
    auto add = [&](Function &code, image::Variant variant) {
      bool isKept = code.getParent() != kernel->getParent();
      ProgramPrinter printer(isKept ? Audience::People : Audience::Runtime);
      if (facts.dividesFloats && !isKept) divideThroughHelpers(code);
      if (facts.dividesFloats && isKept) variant.features |= image::ExactDivide;
      addVariant(printer, true, code, std::move(variant), facts, description,
                 isKept ? &*form : nullptr);
      for (image::HiddenParameter &hidden : description.variants.back().hiddenParameters)
        if (isKept && hidden.kind == image::HiddenParameter::Kind::Symbol)
          hidden.index = adoptSymbol(image.symbols, keptSymbols, hidden.index);
    };
    if (kept.module) {
      form.emplace(*kernel, facts, kept);
      add(form->code, form->variant);
    } else {
      makeThreadForm(*kernel, Wanted::All, add);
    }
    makeBlockForm(*kernel, Wanted::All, add);
  };
  if (kept.module)
    for (auto [number, kernel] : enumerate(kernels)) translate(kernel, number);
  else
    shareKernels(module, translate);
  return image;
}

std::optional<SourceFile> translateToSource(Module &module, image::Form form, Reader reader,
                                            PassContext &context) {
  KeptModule kept = lower(module, context, form == image::Form::Thread, reader);
  if (context.diagnostics.hasErrors()) return std::nullopt;
  SourceFile file{"", describeModule(kept.module ? *kept.module : module, context)};
  ProgramPrinter printer(Audience::People);
  std::vector<Function *> kernels = kernelsOf(module);
  // CUB's headers bring one, by which its host code asks for the architecture.
  std::erase_if(kernels,
                [](Function *each) { return each->arg_empty() && isLibraryFunction(*each); });
  for (Function *kernel : kernels) printer.reserve(sourceNameOf(*kernel));
  for (Function *kernel : kernels) {
    KernelFacts facts = factsOf(*kernel);
    image::Kernel &description =
        file.description.kernels.emplace_back(describeKernel(*kernel, facts));
    std::optional<KeptForm> own;
    if (kept.module) own.emplace(*kernel, facts, kept);
    file.notes.push_back(own ? own->notes : KernelNotes());
    auto add = [&](Function &code, image::Variant variant) {
      if (facts.dividesFloats) variant.features |= image::ExactDivide;
      addVariant(printer, false, code, std::move(variant), facts, description,
                 own ? &*own : nullptr);
    };
    if (own)
      add(own->code, own->variant);
    else
      makeBlockForm(*kernel, Wanted::MostGeneral, add);
  }
  file.text = printer.text();
  return file;
}

} // namespace cuport
