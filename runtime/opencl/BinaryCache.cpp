#include "runtime/opencl/BinaryCache.h"

#include "runtime/support/Arithmetic.h"
#include "runtime/support/Log.h"

#include <algorithm>
#include <cstdio>
#include <fcntl.h>
#include <filesystem>
#include <sys/stat.h>
#include <unistd.h>
#include <vector>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace cuport::runtime {
namespace {

/// An entry is this line, the digest of its key and binary, and the binary.
constexpr std::string_view kFormatLine = "cuport binary 1\n";
constexpr size_t kDigestLength = 32;
/// Only files that end like this are ever removed.
constexpr const char *kExtension = ".cuport-binary";

std::string headerOf(const std::string &key, const std::string &binary) {
  return join(kFormatLine, digestOf(key + binary));
}

/// Binaries are run, so nobody else may be able to put one here.
bool makePrivateFolder(const std::string &folder) {
  std::error_code ignored;
  if (std::filesystem::create_directories(folder, ignored)) chmod(folder.c_str(), S_IRWXU);
  struct stat status{};
  return stat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
         status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH));
}

std::string defaultFolder() {
  if (const char *cache = std::getenv("XDG_CACHE_HOME"); cache && *cache)
    return join(cache, "/cuport/kernels");
  const char *home = std::getenv("HOME");
  return home && *home ? join(home, "/.cache/cuport/kernels") : "";
}

} // namespace

std::string digestOf(const std::string &text) {
  const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
  char digits[kDigestLength + 1];
  std::snprintf(digits, sizeof digits, "%016llx%016llx",
                static_cast<unsigned long long>(hash.high64),
                static_cast<unsigned long long>(hash.low64));
  return digits;
}

bool writeAtomically(const std::string &path, const std::string &contents) {
  std::string temporary = path + ".XXXXXX";
  const int file = mkostemp(temporary.data(), O_CLOEXEC);
  if (file < 0) return false;
  const bool isWhole =
      write(file, contents.data(), contents.size()) == static_cast<ssize_t>(contents.size());
  if (close(file) == 0 && isWhole && rename(temporary.c_str(), path.c_str()) == 0) return true;
  unlink(temporary.c_str());
  return false;
}

BinaryCache BinaryCache::fromSettings() {
  return {settings().cacheFolder.empty() ? defaultFolder() : settings().cacheFolder,
          saturatingMultiply(settings().cacheMebibytes, kMebibyte)};
}

BinaryCache::BinaryCache(std::string wantedFolder, size_t capacityBytes)
    : capacityBytes(capacityBytes) {
  if (capacityBytes == 0 || wantedFolder.empty()) return;
  if (makePrivateFolder(wantedFolder))
    folder = std::move(wantedFolder);
  else
    log("the cache is off: ", wantedFolder, " is not a folder that only this user can write to");
}

std::string BinaryCache::pathOf(const std::string &key) const {
  return join(folder, "/", key, kExtension);
}

std::optional<std::string> BinaryCache::load(const std::string &key) const {
  const int file = isUsable() ? open(pathOf(key).c_str(), O_RDONLY | O_CLOEXEC) : -1;
  if (file < 0) return std::nullopt;
  struct stat status{};
  std::string contents;
  if (fstat(file, &status) == 0 && static_cast<size_t>(status.st_size) <= capacityBytes) {
    contents.resize(status.st_size);
    if (read(file, contents.data(), contents.size()) != status.st_size) contents.clear();
  }
  futimens(file, nullptr);
  close(file);
  std::string binary =
      contents.substr(std::min(contents.size(), kFormatLine.size() + kDigestLength));
  if (!contents.starts_with(headerOf(key, binary))) return std::nullopt;
  return binary;
}

void BinaryCache::store(const std::string &key, const std::string &binary) const {
  if (isUsable() && writeAtomically(pathOf(key), headerOf(key, binary) + binary)) trim();
}

void BinaryCache::trim() const {
  namespace fs = std::filesystem;
  struct Entry {
    fs::file_time_type used;
    size_t bytes;
    fs::path path;
  };
  std::vector<Entry> entries;
  size_t total = 0;
  std::error_code error;
  for (fs::directory_iterator file(folder, error); !error && file != fs::end(file);
       file.increment(error)) {
    std::error_code vanished;
    const size_t bytes = file->file_size(vanished);
    if (vanished || file->path().extension() != kExtension) continue;
    entries.push_back({file->last_write_time(vanished), bytes, file->path()});
    total += bytes;
  }
  std::sort(entries.begin(), entries.end(),
            [](const Entry &left, const Entry &right) { return left.used < right.used; });
  for (const Entry &entry : entries) {
    if (total <= capacityBytes) break;
    fs::remove(entry.path, error);
    total -= entry.bytes;
  }
}

} // namespace cuport::runtime
