// The forms of the entry points that `--default-stream per-thread` selects.
#include "runtime/api/Call.h"

#include <utility>

namespace {

template <auto kFunction> struct PerThread;

template <class... Parameters, cudaError_t (*kFunction)(Parameters...)>
struct PerThread<kFunction> {
  static cudaError_t call(Parameters... arguments) {
    bool &isPerThread = cuport::runtime::isPerThreadCall();
    const bool before = std::exchange(isPerThread, true);
    const cudaError_t code = kFunction(arguments...);
    isPerThread = before;
    return code;
  }
};

} // namespace

#ifdef __clang__
#define UNSANITIZED __attribute__((disable_sanitizer_instrumentation))
#else
#define UNSANITIZED __attribute__((no_sanitize_thread))
#endif

// An indirect function gives a template's instance a C name, so no signature is written twice. The
// loader calls the resolver before any sanitizer has started.
#define CUPORT_PER_THREAD(name, suffix)                                                            \
  extern "C" UNSANITIZED decltype(name) *resolve_##name() { return PerThread<name>::call; }        \
  extern "C" __attribute__((ifunc("resolve_" #name))) decltype(name) name##suffix;
#include <cuport/api/per_thread.def>
