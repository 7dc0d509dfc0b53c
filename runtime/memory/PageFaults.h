// Host pages that a thread of the runtime fills when they are touched, through Linux's userfaultfd.
// Unlike page protection, it needs no signal handler, and works inside system calls too.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

namespace cuport::runtime {

class PageFaults {
public:
  static constexpr size_t kPageBytes = 4096;

  /// `serve` gets the address of each fault, and must show that page. Null if Linux refuses, as it
  /// does for most users unless system calls are left out. The object is never destroyed.
  static PageFaults *start(bool coversSystemCalls, std::function<void(uintptr_t)> serve);

  /// Pages over a range of addresses that is reserved and unused. All start hidden.
  class Pages {
  public:
    Pages(int file, uintptr_t address, size_t bytes, std::byte *alias)
        : address(address), bytes(bytes), alias(alias), file(file) {}
    Pages(const Pages &) = delete;
    /// Leaves the range reserved.
    ~Pages();

    /// The same memory at addresses that never fault.
    std::byte *aliasOf(uintptr_t shown) const { return alias + (shown - address); }
    /// Hidden pages keep their contents.
    void hide(uintptr_t begin, uintptr_t end) const;
    /// Lets those who wait for the pages go on. They must have been written through the alias.
    void show(uintptr_t begin, uintptr_t end) const;

    const uintptr_t address;
    const size_t bytes;

  private:
    std::byte *const alias;
    const int file;
  };

  /// Null if there is no memory, or Linux is too old.
  std::unique_ptr<Pages> cover(uintptr_t address, size_t bytes) const;

private:
  explicit PageFaults(int file) : file(file) {}
  void listen(const std::function<void(uintptr_t)> &serve) const;

  const int file;
};

} // namespace cuport::runtime
