#pragma once

#include "runtime/support/Error.h"

#include <memory>
#include <mutex>
#include <unordered_map>

namespace cuport::runtime {

/// The objects of one kind that the program holds handles to. A handle is never given out twice,
/// so a stale one is an error and not another object.
template <class Handle, class Object, cudaError_t kStale = cudaErrorInvalidResourceHandle>
class HandleTable {
public:
  Handle add(std::shared_ptr<Object> object) {
    const std::lock_guard lock(mutex);
    const auto handle = reinterpret_cast<Handle>(next += kStep);
    objects.emplace(handle, std::move(object));
    return handle;
  }

  /// For objects that bring their own handle.
  void insert(Handle handle, std::shared_ptr<Object> object) {
    const std::lock_guard lock(mutex);
    objects.emplace(handle, std::move(object));
  }

  std::shared_ptr<Object> at(Handle handle) {
    const std::lock_guard lock(mutex);
    return entryOf(handle)->second;
  }

  std::shared_ptr<Object> remove(Handle handle) {
    const std::lock_guard lock(mutex);
    return std::move(objects.extract(entryOf(handle)).mapped());
  }

  template <class Predicate> void removeIf(Predicate matches) {
    const std::lock_guard lock(mutex);
    std::erase_if(objects, [&](const auto &entry) { return matches(*entry.second); });
  }

private:
  /// Steps over the small numbers that CUDA reserves, such as cudaStreamPerThread.
  static constexpr uintptr_t kStep = 16;

  auto entryOf(Handle handle) {
    const auto entry = objects.find(handle);
    require(entry != objects.end(), "the handle was never made, or was destroyed", kStale);
    return entry;
  }

  std::mutex mutex;
  std::unordered_map<Handle, std::shared_ptr<Object>> objects;
  uintptr_t next = 0;
};

} // namespace cuport::runtime
