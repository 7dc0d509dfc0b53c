#include "runtime/diff/arrays/Array.h"

#include "runtime/diff/arrays/Npy.h"
#include "runtime/diff/arrays/TextTable.h"
#include "runtime/trace/File.h"

#include <algorithm>
#include <filesystem>
#include <numeric>

namespace cuport::diff {
namespace {

std::string extensionOf(const std::string &path) {
  std::string extension = std::filesystem::path(path).extension();
  for (char &letter : extension) letter = static_cast<char>(std::tolower(letter));
  return extension.empty() ? "" : extension.substr(1);
}

bool isText(const std::string &extension, std::string_view start) {
  if (extension == "bin" || extension == "raw" || parseScalar(extension)) return false;
  if (extension == "csv" || extension == "tsv" || extension == "txt" ||
      start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF"))
    return true;
  return std::ranges::none_of(
             start,
             [](unsigned char letter) { return letter < ' ' && std::isspace(letter) == 0; }) &&
         start.find_first_of("0123456789") != std::string_view::npos;
}

} // namespace

uint64_t Array::count() const {
  return std::accumulate(shape.begin(), shape.end(), uint64_t{1}, std::multiplies());
}

void holdInMemory(Array &array, Bytes bytes) {
  array.read = [held = std::make_shared<Bytes>(std::move(bytes))](uint64_t offset,
                                                                  std::span<uint8_t> target) {
    std::copy_n(held->data() + offset, target.size(), target.data());
  };
}

Array openArray(const std::string &path, std::optional<Scalar> type) {
  const auto file = std::make_shared<trace::File>(path, trace::File::Mode::Read);
  if (file->size() == 0) throw Error("'" + path + "' is empty");
  std::string start(std::min<uint64_t>(file->size(), 4096), '\0');
  file->read(0, {reinterpret_cast<uint8_t *>(start.data()), start.size()});
  const std::string extension = extensionOf(path);
  if (start.starts_with(kNpyMagic)) return openNpy(file);
  if (extension == "npy") throw Error("'" + path + "' does not start as a .npy file does");
  if (start.starts_with("PK\3\4") || start.starts_with("\x1f\x8b\x08"))
    throw Error("'" + path + "' is an archive or a spreadsheet; save it as .npy or CSV");
  if (isText(extension, start)) return readTextTable(*file, type);

  if (!type) type = parseScalar(extension);
  const uint64_t size = type ? sizeOf(*type) : 1;
  if (file->size() % size != 0)
    throw Error("'" + path + "' has " + std::to_string(file->size()) +
                " bytes, which is no whole number of " + std::string(factsOf(*type).name) +
                " values");
  return {"raw binary",
          type,
          {file->size() / size},
          [file](uint64_t offset, std::span<uint8_t> target) { file->read(offset, target); }};
}

} // namespace cuport::diff
