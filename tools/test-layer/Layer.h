// An OpenCL layer that makes a test device act as others do. docs/testing.md lists its settings.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

namespace cuport::layer {

/// Each puts its own functions into `table`, in front of those that are there.
void addLimits(cl_icd_dispatch &table);
void addFailures(cl_icd_dispatch &table);

} // namespace cuport::layer
