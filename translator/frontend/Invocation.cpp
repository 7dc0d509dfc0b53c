#include "translator/frontend/Invocation.h"

#include "translator/frontend/OpenMp.h"
#include "translator/system/Installation.h"

#include <clang/Basic/Diagnostic.h>
#include <clang/Driver/Options.h>
#include <clang/Frontend/CompilerInvocation.h>
#include <clang/Frontend/Utils.h>
#include <llvm/Option/ArgList.h>

using namespace llvm;
namespace flag = clang::driver::options;

namespace cuport {
namespace {

/// What nvcc with GCC accepts in silence, and Clang makes an error or a warning.
const Arguments kLeniency = {"-Wno-c++11-narrowing",
                             "-Wno-register",
                             "-Wno-invalid-source-encoding",
                             "-Wno-implicit-const-int-float-conversion",
                             "-Wno-deprecated-register",
                             "-Wno-reserved-user-defined-literal",
                             "-Wno-dynamic-exception-spec",
                             "-Wno-enum-constexpr-conversion",
                             "-Wno-invalid-constexpr",
                             "-Wno-missing-template-arg-list-after-template-kw",
                             "-Wno-vla-cxx-extension",
                             "-Wno-gnu-folding-constant",
                             "-Wno-c99-designator",
                             "-Wno-c++20-extensions",
                             "-Wno-c++17-extensions",
                             "-Wno-c++14-extensions",
                             "-Wno-error=non-pod-varargs",
                             "-Wno-error=address-of-temporary",
                             "-Wno-error=increment-bool",
                             "-Wno-error=return-mismatch",
                             "-Wno-undefined-inline",
                             "-Wno-pass-failed",
                             "-Wno-cuda-compat",
                             "-Wno-unknown-pragmas",
                             "-Wno-unknown-warning-option",
                             "-Wno-ignored-optimization-argument",
                             "-Wno-unknown-cuda-version",
                             "-Qunused-arguments"};

/// Whether a host compiler flag changes what the source means, so that both halves must have it.
bool shapesSource(const opt::Option &option) {
  static constexpr flag::ID kShaping[] = {flag::OPT_Preprocessor_Group,
                                          flag::OPT_W_Group,
                                          flag::OPT_w,
                                          flag::OPT_std_EQ,
                                          flag::OPT_pthread,
                                          flag::OPT_march_EQ,
                                          flag::OPT_m_Group,
                                          flag::OPT_funsigned_char,
                                          flag::OPT_fsigned_char,
                                          flag::OPT_fno_signed_char,
                                          flag::OPT_fshort_enums,
                                          flag::OPT_fshort_wchar,
                                          flag::OPT_fpack_struct,
                                          flag::OPT_fpack_struct_EQ,
                                          flag::OPT_fno_exceptions,
                                          flag::OPT_fno_rtti,
                                          flag::OPT_fms_extensions,
                                          flag::OPT_ftemplate_depth_EQ,
                                          flag::OPT_fconstexpr_depth_EQ,
                                          flag::OPT_fwrapv,
                                          flag::OPT_fchar8__t,
                                          flag::OPT_fno_char8__t,
                                          flag::OPT__sysroot_EQ,
                                          flag::OPT_fno_access_control};
  return !option.matches(flag::OPT_mfpmath_EQ) &&
         any_of(kShaping, [&](flag::ID id) { return option.matches(id); });
}

/// Clang warns of other things than GCC does, so `-Werror` would fail builds that nvcc passes.
bool isAboutGccWarnings(StringRef spelling) {
  return spelling.starts_with("-Werror") || spelling == "-pedantic-errors" ||
         spelling == "-fpermissive";
}

/// GCC has many ways to tune its code that Clang lacks, and links only its own coverage library.
bool isForGccAlone(const opt::Arg &argument) {
  const opt::Option &option = argument.getOption();
  if (option.matches(flag::OPT_UNKNOWN))
    return StringRef(argument.getValue()).starts_with("-f") ||
           StringRef(argument.getValue()).starts_with("-m");
  return option.matches(flag::OPT_coverage) || option.matches(flag::OPT_fprofile_arcs) ||
         option.matches(flag::OPT_ftest_coverage);
}

void appendUserFlags(Arguments &arguments, Half half, const Arguments &flags) {
  unsigned missingIndex = 0;
  unsigned missingCount = 0;
  const std::vector<const char *> pointers = pointersTo(flags);
  const opt::InputArgList parsed = clang::driver::getDriverOptTable().ParseArgs(
      pointers, missingIndex, missingCount, opt::Visibility(flag::ClangOption));
  for (const opt::Arg *argument : parsed) {
    const opt::Option &option = argument->getOption();
    if (isAboutGccWarnings(parsed.getArgString(argument->getIndex()))) continue;
    if (isForGccAlone(*argument)) continue;
    if (half == Half::Device && !shapesSource(option)) continue;
    opt::ArgStringList rendered;
    argument->render(parsed, rendered);
    arguments.insert(arguments.end(), rendered.begin(), rendered.end());
  }
}

/// The toolkit's headers need C++11, which takes nearly all older code.
std::string standardOf(const SourceOptions &options) {
  const StringRef asked = options.standard;
  if (asked.ends_with("98") || asked.ends_with("03")) return "gnu++11";
  return asked.empty() ? "gnu++17" : asked.str();
}

void appendInternal(Arguments &arguments, const Arguments &flags) {
  for (const std::string &internal : flags) append(arguments, {"-Xclang", internal});
}

void appendDeviceFlags(Arguments &arguments, const SourceOptions &options) {
  append(arguments,
         {"--cuda-device-only", "--cuda-feature=+ptx80", "-S", "-O0", "-fno-discard-value-names",
          "-fno-threadsafe-statics", "-fno-finite-loops", "-fcheck-new",
          options.fuseMultiplyAdd ? "-ffp-contract=fast" : "-ffp-contract=off"});
  appendInternal(arguments, {"-disable-O0-optnone", "-no-enable-noundef-analysis",
                             "-debug-info-kind=standalone", "-dwarf-version=5",
                             // Keeps Clang from cutting the working folder off the names of files.
                             "-fdebug-compilation-dir=."});
  // Files often choose their includes by this, and must parse alike in both halves.
  if (options.usesOpenMp()) arguments.emplace_back("-D_OPENMP=202011");
  if (options.fastMath) append(arguments, {"-D__CUPORT_FAST_MATH__", "-fapprox-func"});
  if (!options.fuseMultiplyAdd) arguments.emplace_back("-D__CUPORT_NO_FMAD__");
}

} // namespace

Arguments clangArguments(Half half, const SourceOptions &options) {
  // A toolkit on this machine must not matter, so Clang is shown ours, which it finds unusable.
  Arguments arguments = {clangProgram(),
                         "-nocudainc",
                         "-nocudalib",
                         "--cuda-path=" + toolkitFolder(),
                         "--cuda-gpu-arch=sm_80",
                         "-fno-strict-return",
                         "-fno-strict-float-cast-overflow",
                         "-fbracket-depth=2048",
                         "-fconstexpr-steps=33554432",
                         "-ffp-contract=off",
                         "-std=" + standardOf(options)};
  // The release decides which runtime functions a launch calls.
  appendInternal(arguments, {"-target-sdk-version=12.5", "-fcuda-allow-variadic-functions"});
  append(arguments, toolkitFlags(options));
  append(arguments, {"-D__CUDACC__", "-include", includeFolder() + "/cuda_runtime.h"});
  if (options.extendedLambda) arguments.emplace_back("-D__CUDACC_EXTENDED_LAMBDA__");
  if (options.relaxedConstexpr) arguments.emplace_back("-D__CUDACC_RELAXED_CONSTEXPR__");
  if (options.deviceDebug) arguments.emplace_back("-D__CUDACC_DEBUG__");
  if (options.relocatable) append(arguments, {"-fgpu-rdc", "-D__CUDACC_RDC__"});
  // Random number generators overflow `int`. GCC, which nvcc uses, wraps there; Clang widens.
  if (half == Half::Host) arguments.emplace_back("-fwrapv");
  appendUserFlags(arguments, half, options.compilerFlags);
  append(arguments, kLeniency);
  if (half == Half::Device) {
    appendDeviceFlags(arguments, options);
  } else {
    append(arguments, {"--cuda-host-only", "-c"});
    // Clang ignores the pragmas if it is told that the library is GCC's.
    if (options.usesOpenMp())
      append(arguments,
             {"-fopenmp=libomp", "-include", includeFolder() + "/cuport/openmp/clang_on_gomp.h"});
    // Clang registers kernels only if it is given an image. The real one replaces this later.
    appendInternal(arguments, {"-fcuda-include-gpubinary", "/dev/null"});
  }
  return arguments;
}

std::shared_ptr<clang::CompilerInvocation> makeInvocation(const Arguments &arguments,
                                                          const std::string &file,
                                                          clang::DiagnosticConsumer &consumer) {
  std::vector<const char *> pointers = pointersTo(arguments);
  pointers.insert(pointers.end(), {"-x", "cuda", "--", file.c_str()});
  clang::CreateInvocationOptions settings;
  settings.Diags = makeIntrusiveRefCnt<clang::DiagnosticsEngine>(
      new clang::DiagnosticIDs, new clang::DiagnosticOptions, &consumer, /*ShouldOwnClient=*/false);
  settings.Diags->setIgnoreAllWarnings(true);
  std::shared_ptr<clang::CompilerInvocation> invocation =
      clang::createInvocation(pointers, settings);
  if (!invocation || settings.Diags->hasErrorOccurred()) return nullptr;

  useGccOpenMpHeader(*invocation);
  // With C++20's modules on, reading a precompiled header takes host and device overloads for
  // conflicting definitions. nvcc has no modules either.
  clang::LangOptions &language = invocation->getLangOpts();
  language.Modules = language.CPlusPlusModules = language.ModulesLocalVisibility = false;
  clang::CodeGenOptions &codeGen = invocation->getCodeGenOpts();
  // Both halves are reshaped before any pass runs.
  codeGen.DisableLLVMPasses = true;
  codeGen.ClearASTBeforeBackend = false;
  // Otherwise -O0 would mark every device function `noinline`.
  if (invocation->getLangOpts().CUDAIsDevice)
    codeGen.setInlining(clang::CodeGenOptions::NormalInlining);
  return invocation;
}

} // namespace cuport
