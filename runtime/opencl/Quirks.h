#pragma once

#include "runtime/opencl/DeviceInfo.h"

namespace cuport::runtime {

/// Fills in `device.quirks`, and corrects the limits that its driver misreports.
void applyQuirks(DeviceInfo &device);

} // namespace cuport::runtime
