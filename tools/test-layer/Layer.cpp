#include "tools/test-layer/Layer.h"

#include <algorithm>
#include <cstring>

cl_int clGetLayerInfo(cl_layer_info name, size_t /*room*/, void *value, size_t *bytes) {
  if (name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
  if (value) *static_cast<cl_layer_api_version *>(value) = CL_LAYER_API_VERSION_100;
  if (bytes) *bytes = sizeof(cl_layer_api_version);
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch *target, cl_uint *ownEntries,
                   const cl_icd_dispatch **own) {
  static cl_icd_dispatch table;
  *ownEntries = std::min<cl_uint>(entries, sizeof table / sizeof(void *));
  std::memcpy(&table, target, *ownEntries * sizeof(void *));
  cuport::layer::addLimits(table);
  cuport::layer::addFailures(table);
  *own = &table;
  return CL_SUCCESS;
}
