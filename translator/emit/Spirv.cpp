#include "translator/emit/Spirv.h"

#include "translator/frontend/OpenClFrontend.h"
#include "translator/system/Failure.h"
#include "translator/system/Files.h"
#include "translator/system/Installation.h"
#include "translator/system/Process.h"

namespace cuport {
namespace {

std::string requireProgram(const std::string &name, const std::string &package) {
  std::string path = spirvProgram(name);
  if (path.empty())
    throw Failure("SPIR-V needs the program " + name + "; install the package " + package);
  return path;
}

} // namespace

std::string compileToSpirv(const std::string &openClSource, llvm::StringRef version) {
  const std::string translator = requireProgram("llvm-spirv", "llvm-spirv-19 (conda-forge has it)");
  const std::string validator = requireProgram("spirv-val", "spirv-tools");
  TemporaryFolder temporary;
  const std::string bitcode = temporary.newPath("kernels.bc");
  const std::string module = temporary.newPath("kernels.spv");
  writeFile(bitcode, compileOpenClToBitcode(openClSource));
  // Intel's CPU runtime gets `do ... while (++i <= n)` wrong unless it is told that i cannot wrap.
  if (execute({translator, "--spirv-max-version=" + version.str(), "--spirv-fp-contract=off",
               "--spirv-ext=+SPV_KHR_no_integer_wrap_decoration", bitcode, "-o", module}) != 0)
    throw Failure("llvm-spirv could not write these kernels as SPIR-V " + version.str());
  if (execute({validator, "--target-env", "spv" + version.str(), module}) != 0)
    throw Failure("spirv-val rejects the module that llvm-spirv wrote");
  return readFile(module)->getBuffer().str();
}

void addSpirv(image::KernelImage &image) {
  for (image::Kernel &kernel : image.kernels) {
    for (image::Variant &variant : kernel.variants) {
      if (variant.features & (image::WarpOperations | image::NvidiaScheduling)) continue;
      const std::string module = compileToSpirv(variant.source, kDefaultSpirvVersion);
      variant.spirv.assign(module.begin(), module.end());
    }
  }
}

} // namespace cuport
