#include "runtime/trace/File.h"

#include "runtime/trace/Launch.h"

#include <cerrno>
#include <cstring>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace cuport::trace {

File::File(std::string path, Mode mode) : name(std::move(path)) {
  // Without O_NONBLOCK, opening a pipe by mistake would wait for ever.
  const int flags = mode == Mode::Read
                        ? O_RDONLY | O_NONBLOCK
                        : O_WRONLY | O_CREAT | (mode == Mode::CreateNew ? O_EXCL : O_TRUNC);
  descriptor = open(name.c_str(), flags | O_CLOEXEC, 0666);
  if (descriptor < 0) fail(mode == Mode::Read ? "open" : "create");
  if (mode != Mode::Read) return;
  struct stat status = {};
  if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
    close(descriptor);
    throw Error("'" + name + "' is not a regular file");
  }
  bytes = status.st_size;
}

File::~File() { close(descriptor); }

void File::read(uint64_t offset, std::span<uint8_t> target) const {
  while (!target.empty()) {
    const ssize_t count =
        pread(descriptor, target.data(), target.size(), static_cast<off_t>(offset));
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail("read");
    if (count == 0) throw Error("'" + name + "' is truncated");
    target = target.subspan(count);
    offset += count;
  }
}

std::string File::readAll() const {
  std::string text(bytes, '\0');
  read(0, {reinterpret_cast<uint8_t *>(text.data()), text.size()});
  return text;
}

void File::append(std::span<const uint8_t> data) {
  while (!data.empty()) {
    const ssize_t count = write(descriptor, data.data(), data.size());
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail("write");
    data = data.subspan(count);
    bytes += count;
  }
}

void File::fail(std::string_view action) const {
  throw Error("cannot " + std::string(action) + " '" + name + "': " + std::strerror(errno));
}

} // namespace cuport::trace
