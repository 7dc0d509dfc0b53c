// Makes the FAIL_AT-th call of the function FAIL_CALL return FAIL_STATUS.
#include "tools/test-layer/Layer.h"

#include <atomic>
#include <cstdlib>
#include <string>
#include <tuple>
#include <type_traits>

namespace cuport::layer {
namespace {

cl_icd_dispatch driver;
std::atomic<int> calls;

int setting(const char *name) { return std::stoi(std::getenv(name)); }

template <auto kMember, class Result, class... Parameters> Result failing(Parameters... arguments) {
  if (++calls != setting("FAIL_AT")) return (driver.*kMember)(arguments...);
  const cl_int status = setting("FAIL_STATUS");
  if constexpr (std::is_pointer_v<Result>) {
    if (cl_int *out = std::get<sizeof...(arguments) - 1>(std::tuple(arguments...))) *out = status;
    return nullptr;
  } else {
    return status;
  }
}

template <auto kMember, class Result, class... Parameters>
void intercept(std::string_view name, Result (*&entry)(Parameters...)) {
  if (name == std::getenv("FAIL_CALL")) entry = failing<kMember, Result, Parameters...>;
}

} // namespace

void addFailures(cl_icd_dispatch &table) {
  if (!std::getenv("FAIL_CALL")) return;
  driver = table;
#define INTERCEPT(function) intercept<&cl_icd_dispatch::function>(#function, table.function)
  INTERCEPT(clCreateContext);
  INTERCEPT(clCreateCommandQueue);
  INTERCEPT(clCreateBuffer);
  INTERCEPT(clBuildProgram);
  INTERCEPT(clEnqueueNDRangeKernel);
  INTERCEPT(clFinish);
}

} // namespace cuport::layer
