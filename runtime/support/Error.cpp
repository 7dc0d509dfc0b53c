#include "runtime/support/Error.h"

#include <new>

namespace cuport::runtime {

void fail(cudaError_t code, std::string cause) { throw Error{code, std::move(cause), false}; }

void failAndExplain(cudaError_t code, std::string cause) {
  throw Error{code, std::move(cause), true};
}

cudaError_t reportCurrentException(const char *call) {
  try {
    throw;
  } catch (const Error &error) {
    if (error.isExplained) sayOnce(error.cause);
    log(call, ": ", errorName(error.code), ": ", error.cause);
    return error.code;
  } catch (const std::bad_alloc &) {
    return cudaErrorMemoryAllocation;
  } catch (const std::exception &error) {
    sayOnce(join(call, " failed: ", error.what()));
    return cudaErrorUnknown;
  }
}

const char *errorName(cudaError_t code) {
  switch (code) {
#define CUPORT_ERROR(name, value, text)                                                            \
  case name: return #name;
#include <cuport/types/errors.def>
#undef CUPORT_ERROR
  }
  return "unrecognized error code";
}

const char *errorText(cudaError_t code) {
  switch (code) {
#define CUPORT_ERROR(name, value, text)                                                            \
  case name: return text;
#include <cuport/types/errors.def>
#undef CUPORT_ERROR
  }
  return "unrecognized error code";
}

} // namespace cuport::runtime
