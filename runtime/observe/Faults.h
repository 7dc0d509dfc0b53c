// On a CPU device, a kernel that faults takes the process with it. This gives it a last message.
#pragma once

#include <string>

namespace cuport::runtime {

struct FaultNote;

/// Call once for each program that is built for a CPU. `kernel` describes it to the user.
const FaultNote *watchForFaults(const std::string &entryName, const std::string &kernel);
/// Call before each of its launches.
void noteLaunch(const FaultNote *note);

} // namespace cuport::runtime
