// The entry points that take a handle and compute.
#include "runtime/cusparse/Formats.h"
#include "runtime/cusparse/Products.h"
#include "runtime/cusparse/SparseResults.h"
#include "runtime/cusparse/Systems.h"

using namespace cuport::sparse;

// Most algorithms and all workspaces make no difference.
#pragma GCC diagnostic ignored "-Wunused-parameter"
#define AFTER_CALL(...) call __VA_OPT__(, ) __VA_ARGS__
#define DEFINE(name, how, arguments, ...)                                                          \
  cusparseStatus_t cusparse##name(cusparseHandle_t handle, __VA_ARGS__) {                          \
    return guarded([&] {                                                                           \
      Call call(deref(handle));                                                                    \
      how(AFTER_CALL arguments);                                                                   \
    });                                                                                            \
  }
CUPORT_SPARSE_ROUTINES(DEFINE)
