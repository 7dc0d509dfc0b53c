#include "runtime/kernel/WorkerFunction.h"

#include "runtime/kernel/Program.h"
#include "runtime/support/Arithmetic.h"

#include <algorithm>
#include <dlfcn.h>
#include <link.h>
#include <sstream>

#ifdef __x86_64__
#include <pmmintrin.h>
#endif

namespace cuport::runtime {
namespace {

/// Makes the kernel an ordinary function, whose last parameters stand for its place in the NDRange.
constexpr const char *kBefore = R"(
#define CUPORT_EXTRA_PARAMETERS , uint cuport_worker, uint cuport_workers
#define CUPORT_PROLOGUE
#define __kernel static
#define vec_type_hint(type)
#define get_group_id(axis) ((axis) ? 0 : (size_t)cuport_worker)
#define get_num_groups(axis) ((axis) ? 1 : (size_t)cuport_workers)
#define get_global_id get_group_id
#define get_global_size get_num_groups
)";

/// OpenCL C cannot take a function's address, so the symbol gets a second name, as data. The
/// kernel's call is never made, but drivers keep only the functions that a kernel calls.
constexpr const char *kAfter = R"(
#undef __kernel
#undef vec_type_hint
typedef struct __attribute__((packed, may_alias)) { CUPORT_FIELDS; } cuport_arguments;

__attribute__((noinline)) void cuport_function(ulong address, uint worker, uint workers) {
  __global const cuport_arguments *given = (__global const cuport_arguments *)address;
  cuport_entry(CUPORT_ARGUMENTS worker, workers);
}

extern __constant char cuport_code __asm__("cuport_function");

__attribute__((vec_type_hint(float16))) __kernel void CUPORT_LOCATOR(__global ulong *report) {
  if (report[0]) cuport_function(report[0], report[1], report[1] >> 32);
  report[0] = (ulong)&cuport_code;
  report[1] = sizeof(cuport_arguments);
}
)";

std::string digestOfLibrary(const std::string &path) {
  return digestOf(readFile(path, 256 * kMebibyte));
}

const link_map &placeOf(void *library) {
  const link_map *place = nullptr;
  dlinfo(library, RTLD_DI_LINKMAP, static_cast<void *>(&place));
  return *place;
}

std::optional<std::string> sourceOfFunction(const image::Kernel &signature,
                                            const image::Variant &variant) {
  const std::string &source = variant.source, &name = variant.entryName;
  const size_t end = source.rfind("CUPORT_EXTRA_PARAMETERS");
  const size_t start = source.rfind(join(" ", name, "("), end);
  if (end == std::string::npos || start == std::string::npos) return std::nullopt;
  const size_t open = start + name.size() + 1;
  std::string fields = source.substr(open + 1, end - open - 1), arguments;
  if (fields.find("__local") != std::string::npos) return std::nullopt;
  std::ranges::replace(fields, ',', ';');
  std::ranges::replace(fields, '\n', ' ');
  for (const image::Parameter &parameter : signature.parameters)
    arguments += join("given->", parameter.name, ", ");
  for (const image::HiddenParameter &hidden : variant.hiddenParameters)
    arguments += join("given->", hidden.name, ", ");
  return join(kBefore, source.substr(0, start), " cuport_entry", source.substr(open),
              "\n#define CUPORT_FIELDS ", fields, "\n#define CUPORT_ARGUMENTS ", arguments,
              "\n#define CUPORT_LOCATOR ", name, kAfter);
}

size_t argumentBytesOf(const image::Kernel &signature, const image::Variant &variant) {
  size_t bytes = 0;
  for (const image::Parameter &parameter : signature.parameters) bytes += parameter.size;
  for (const image::HiddenParameter &hidden : variant.hiddenParameters)
    bytes += isPointer(hidden.kind) ? sizeof(void *) : sizeof(uint32_t);
  return bytes;
}

} // namespace

std::unique_ptr<WorkerFunction> WorkerFunction::build(const Context &context,
                                                      const image::Kernel &signature,
                                                      const image::Variant &variant,
                                                      const std::string &options,
                                                      bool flushesDenormals) {
  const std::optional<std::string> source = sourceOfFunction(signature, variant);
  if (!source) return nullptr;
  auto made = std::make_unique<WorkerFunction>();
  made->flushesDenormals = flushesDenormals;
  const bool keepsNotes = context.info.quirks.cachesProgramsItself;
  const std::string key = join(context.keyOf(*source, options, variant.entryName), "-place");
  if (keepsNotes && made->follow(context.cache.load(key).value_or(""))) {
    log("loaded ", variant.entryName, " from the driver's cache");
    return made;
  }
  try {
    made->locator = context.buildKernel(*source, options, variant.entryName);
  } catch (const BuildFailure &failure) {
    log("the driver does not build ", variant.entryName, " as a function: ", failure.log);
    return nullptr;
  }
  if (!made->locate(context, argumentBytesOf(signature, variant))) return nullptr;
  if (keepsNotes && made->library) context.cache.store(key, made->note());
  return made;
}

std::string WorkerFunction::note() const {
  const link_map &place = placeOf(library.get());
  return join(reinterpret_cast<uintptr_t>(function) - place.l_addr, " ",
              digestOfLibrary(place.l_name), " ", place.l_name);
}

bool WorkerFunction::follow(const std::string &note) {
  std::istringstream fields(note);
  fields.imbue(std::locale::classic());
  uintptr_t offset = 0;
  std::string digest, path;
  if (!std::getline((fields >> offset >> digest).ignore(), path, '\0') ||
      digest != digestOfLibrary(path))
    return false;
  library.reset(dlopen(path.c_str(), RTLD_NOW));
  if (!library) return false;
  function = reinterpret_cast<decltype(function)>(placeOf(library.get()).l_addr + offset);
  return true;
}

bool WorkerFunction::locate(const Context &context, size_t argumentBytes) {
  struct {
    void *address;
    size_t argumentBytes;
  } report{};
  const size_t one = 1;
  CL_CALL(clSetKernelArgSVMPointer, locator.get(), 0, &report);
  const cl_int status = clEnqueueNDRangeKernel(context.serviceQueue(), locator.get(), 1, nullptr,
                                               &one, &one, 0, nullptr, nullptr);
  if (status == CL_OUT_OF_RESOURCES) return false;
  check(status, "clEnqueueNDRangeKernel");
  CL_CALL(clFinish, context.serviceQueue());
  if (report.argumentBytes != argumentBytes) return false;
  function = reinterpret_cast<decltype(function)>(report.address);
  // PoCL unloads the libraries of kernels that it has not launched for long.
  if (Dl_info place{}; dladdr(report.address, &place))
    library.reset(dlopen(place.dli_fname, RTLD_NOW | RTLD_NOLOAD));
  return true;
}

void WorkerFunction::CloseLibrary::operator()(void *library) const { dlclose(library); }

void WorkerFunction::call(const void *arguments, uint32_t worker, uint32_t workers) const {
#ifdef __x86_64__
  // Threads have the program's rounding, flushing and traps, which are not the kernel's.
  const unsigned programMode = _mm_getcsr();
  _mm_setcsr(_MM_MASK_MASK | (flushesDenormals ? _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON : 0));
  function(arguments, worker, workers);
  _mm_setcsr(programMode);
#endif
}

} // namespace cuport::runtime
