#include "runtime/memory/PageFaults.h"

#include "runtime/support/Error.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <linux/userfaultfd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <thread>
#include <unistd.h>

namespace cuport::runtime {
namespace {

void *pointerTo(uintptr_t address) { return reinterpret_cast<void *>(address); }

void wake(int file, uintptr_t begin, uintptr_t end) {
  uffdio_range range{begin, end - begin};
  ioctl(file, UFFDIO_WAKE, &range);
}

} // namespace

PageFaults *PageFaults::start(bool coversSystemCalls, std::function<void(uintptr_t)> serve) {
  if (sysconf(_SC_PAGESIZE) != kPageBytes) return nullptr;
  const auto file = static_cast<int>(
      syscall(SYS_userfaultfd, O_CLOEXEC | (coversSystemCalls ? 0 : UFFD_USER_MODE_ONLY)));
  if (file < 0) return nullptr;
  uffdio_api api{UFFD_API, UFFD_FEATURE_MISSING_SHMEM | UFFD_FEATURE_MINOR_SHMEM};
  if (ioctl(file, UFFDIO_API, &api) != 0) {
    close(file);
    return nullptr;
  }
  auto *faults = new PageFaults(file);
  std::thread(&PageFaults::listen, faults, std::move(serve)).detach();
  return faults;
}

void PageFaults::listen(const std::function<void(uintptr_t)> &serve) const {
  // A handler of the program's might touch the very pages that only this thread can show.
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
  for (uffd_msg message{}; read(file, &message, sizeof message) > 0 || errno == EINTR;) {
    const uintptr_t page = message.arg.pagefault.address;
    serve(page);
    wake(file, page, page + kPageBytes);
  }
}

std::unique_ptr<PageFaults::Pages> PageFaults::cover(uintptr_t address, size_t bytes) const {
  if ((address | bytes) % kPageBytes) return nullptr;
  void *alias = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                     MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (alias == MAP_FAILED) return nullptr;
  auto pages = std::make_unique<Pages>(file, address, bytes, static_cast<std::byte *>(alias));
  uffdio_register watch{{address, bytes},
                        UFFDIO_REGISTER_MODE_MISSING | UFFDIO_REGISTER_MODE_MINOR};
  // A child process would see stale pages; CUDA keeps managed memory from it too. Remapping no
  // bytes of a shared mapping makes a second one.
  if (madvise(alias, bytes, MADV_DONTFORK) != 0 ||
      mremap(alias, 0, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, pointerTo(address)) == MAP_FAILED ||
      ioctl(file, UFFDIO_REGISTER, &watch) != 0)
    return nullptr;
  return pages;
}

PageFaults::Pages::~Pages() {
  (void)mmap(pointerTo(address), bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
  munmap(alias, bytes);
}

void PageFaults::Pages::hide(uintptr_t begin, uintptr_t end) const {
  // The program may have locked its memory.
  if (madvise(pointerTo(begin), end - begin, MADV_DONTNEED) != 0 &&
      (munlock(pointerTo(begin), end - begin) != 0 ||
       madvise(pointerTo(begin), end - begin, MADV_DONTNEED) != 0))
    failAndExplain(cudaErrorOperatingSystem,
                   join("managed memory cannot leave the host (", std::strerror(errno),
                        "); CUPORT_MANAGED=host keeps it there"));
}

void PageFaults::Pages::show(uintptr_t begin, uintptr_t end) const {
  // A call may end early, and the next then says why. A page that is shown already is passed over.
  while (begin < end) {
    uffdio_continue request{{begin, end - begin}};
    if (ioctl(file, UFFDIO_CONTINUE, &request) == 0) return;
    if (request.mapped > 0)
      begin += request.mapped;
    else if (errno != EAGAIN)
      begin += kPageBytes;
  }
}

} // namespace cuport::runtime
