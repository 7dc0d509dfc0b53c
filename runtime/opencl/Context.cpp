#include "runtime/opencl/Context.h"

#include "runtime/opencl/Builtins.h"
#include "runtime/opencl/SpreadThreads.h"
#include "runtime/support/KeptRandomState.h"

#include <chrono>
#include <sys/stat.h>

namespace cuport::runtime {
namespace {

std::string binaryOf(cl_program program) {
  std::string binary(queryValue<size_t>(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES), '\0');
  char *start = binary.data();
  if (clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof start, &start, nullptr) != CL_SUCCESS)
    binary.clear();
  return binary;
}

void dump(const std::string &name, const std::string &options, const std::string &source) {
  const std::string &folder = settings().dumpFolder;
  mkdir(folder.c_str(), ACCESSPERMS);
  if (!writeAtomically(join(folder, "/", name, ".cl"), join("// ", options, "\n", source)))
    sayOnce(join("cannot write to ", folder, ", which CUPORT_DUMP names"));
}

} // namespace

Context::Context(const DeviceInfo &info, int ordinal) : info(info), ordinal(ordinal) {
  const cl_context_properties properties[] = {
      CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(info.platform), 0};
  context.reset(CL_CREATE(clCreateContext, +properties, 1, &info.id, nullptr, nullptr));
  service = createQueue(/*isTimed=*/false);
  if (info.quirks.wakesThreadsForEachKernel) spreadDriverThreads(*this);
}

ClQueue Context::createQueue(bool isTimed) const {
  return ClQueue(
      CL_CREATE(clCreateCommandQueue, handle(), info.id, isTimed ? CL_QUEUE_PROFILING_ENABLE : 0));
}

ClProgram Context::loadCached(const std::string &key, const std::string &options) const {
  const std::optional<std::string> binary = cache.load(key);
  if (!binary) return nullptr;
  const size_t bytes = binary->size();
  const auto *start = reinterpret_cast<const unsigned char *>(binary->data());
  ClProgram program(
      clCreateProgramWithBinary(handle(), 1, &info.id, &bytes, &start, nullptr, nullptr));
  if (program &&
      clBuildProgram(program.get(), 1, &info.id, options.c_str(), nullptr, nullptr) != CL_SUCCESS)
    program.reset();
  return program;
}

ClProgram Context::build(const std::string &source, const std::string &options, Source kind) const {
  const char *text = source.c_str();
  ClProgram program(kind == Source::Spirv
                        ? CL_CREATE(clCreateProgramWithIL, handle(), text, source.size())
                        : CL_CREATE(clCreateProgramWithSource, handle(), 1, &text, nullptr));
  if (const cl_int status =
          clBuildProgram(program.get(), 1, &info.id, options.c_str(), nullptr, nullptr))
    throw BuildFailure{
        join(openClErrorName(status), "\n",
             queryText(clGetProgramBuildInfo, program.get(), info.id, CL_PROGRAM_BUILD_LOG))};
  return program;
}

ClProgram Context::buildWithoutHeader(const std::string &source, const std::string &options) const {
  try {
    return build(declareBuiltinsOf(source) + source, join(options, " ", kSkipBuiltinHeader),
                 Source::Text);
  } catch (const BuildFailure &failure) {
    log("trying again with the driver's own header: ", failure.log);
    return nullptr;
  }
}

ClKernel Context::buildKernel(const std::string &source, const std::string &options,
                              const std::string &entryName, Source kind) const {
  const bool isSpirv = kind == Source::Spirv;
  const KeptRandomState keptRandomState;
  const auto start = std::chrono::steady_clock::now();
  const std::string key = digestOf(join(info.platformName, "\n", info.name, "\n", info.version,
                                        "\n", info.driverVersion, "\n", options, "\n", source));
  if (!settings().dumpFolder.empty() && !isSpirv)
    dump(join(entryName.substr(0, 128), "-", key.substr(0, 8)), options, source);

  const bool usesCache = cache.isUsable() && !info.quirks.cachesProgramsItself;
  ClProgram program = usesCache ? loadCached(key, options) : nullptr;
  const bool wasCached = program != nullptr;
  if (!wasCached) {
    if (info.quirks.readsBuiltinHeader && !isSpirv) program = buildWithoutHeader(source, options);
    if (!program) program = build(source, options, kind);
    if (const std::string binary = usesCache ? binaryOf(program.get()) : ""; !binary.empty())
      cache.store(key, binary);
  }
  log(wasCached ? "loaded " : "built ", entryName, isSpirv ? " from SPIR-V" : "", " in ",
      (std::chrono::steady_clock::now() - start) / std::chrono::milliseconds(1), " ms");
  return ClKernel(CL_CREATE(clCreateKernel, program.get(), entryName.c_str()));
}

ClKernel Context::buildServiceKernel(const std::string &source,
                                     const std::string &entryName) const {
  try {
    return buildKernel(source, "", entryName);
  } catch (const BuildFailure &failure) {
    failAndExplain(cudaErrorInitializationError,
                   join("the driver of ", info.name, " builds no kernel: ", failure.log));
  }
}

} // namespace cuport::runtime
