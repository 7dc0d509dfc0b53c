// Outputs appear under their names whole or not at all.
#pragma once

#include <string>
#include <string_view>

namespace cuport::diff {

/// A free name in the folder of `destination`. What is there is removed unless `commit` is called.
class PendingFile {
public:
  /// Fails at once if the destination cannot be written.
  explicit PendingFile(std::string destination);
  PendingFile(const PendingFile &) = delete;
  PendingFile &operator=(const PendingFile &) = delete;
  ~PendingFile();

  const std::string &path() const { return temporary; }
  void commit();

private:
  std::string destination;
  std::string temporary;
};

/// Also takes a device or a pipe, such as /dev/stdout.
void writeFile(const std::string &path, std::string_view text);
/// Fails now if `writeFile` would fail for want of a folder or a permission.
void checkWritable(const std::string &path);

} // namespace cuport::diff
