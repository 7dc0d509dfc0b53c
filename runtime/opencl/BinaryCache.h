#pragma once

#include <optional>
#include <string>

namespace cuport::runtime {

/// 32 hexadecimal digits that stand for `text`.
std::string digestOf(const std::string &text);

/// Writes a file so that readers see all of it or none. False if that failed.
bool writeAtomically(const std::string &path, const std::string &contents);

/// Driver binaries on disk, shared by a user's processes. It never fails: what is damaged, out of
/// reach or someone else's counts as missing.
class BinaryCache {
public:
  /// The cache that the settings name.
  static BinaryCache fromSettings();
  BinaryCache(std::string folder, size_t capacityBytes);

  bool isUsable() const { return !folder.empty(); }
  std::optional<std::string> load(const std::string &key) const;
  /// Makes room by removing the entries that were used longest ago.
  void store(const std::string &key, const std::string &binary) const;

private:
  std::string pathOf(const std::string &key) const;
  void trim() const;

  std::string folder;
  size_t capacityBytes;
};

} // namespace cuport::runtime
