#pragma once

#include <cstddef>
#include <functional>

namespace cuport::runtime {

/// How many threads are worth using for a copy.
size_t copyThreadCount();

/// Calls `task` with each number below `count`, on this thread and on helper threads. If tasks
/// throw, one of their exceptions arrives here once all have ended.
void runInParallel(size_t count, const std::function<void(size_t)> &task);

} // namespace cuport::runtime
