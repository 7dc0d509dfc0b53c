// A file whose every failure is an Error that names it.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace cuport::trace {

class File {
public:
  enum class Mode : uint8_t { Read, CreateNew, Overwrite };

  File(std::string path, Mode mode);
  File(const File &) = delete;
  File &operator=(const File &) = delete;
  ~File();

  const std::string &path() const { return name; }
  uint64_t size() const { return bytes; }
  void read(uint64_t offset, std::span<uint8_t> target) const;
  std::string readAll() const;
  void append(std::span<const uint8_t> data);

private:
  [[noreturn]] void fail(std::string_view action) const;

  std::string name;
  int descriptor = -1;
  uint64_t bytes = 0;
};

template <typename Range> std::span<const uint8_t> bytesOf(const Range &range) {
  return {reinterpret_cast<const uint8_t *>(range.data()), range.size() * sizeof(*range.data())};
}

} // namespace cuport::trace
