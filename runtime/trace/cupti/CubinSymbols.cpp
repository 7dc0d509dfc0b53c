#include "runtime/trace/cupti/CubinSymbols.h"

#include <cstring>
#include <elf.h>

namespace cuport::trace {
namespace {

/// What relocatable cubins give their variables in place of STT_OBJECT.
constexpr unsigned kCudaObject = STT_LOPROC;

std::string_view slice(std::string_view bytes, uint64_t offset, uint64_t size) {
  return offset <= bytes.size() ? bytes.substr(offset, size) : std::string_view();
}

/// Element `index` of the table at `offset`; zeros if that lies outside `bytes`.
template <typename Entry> Entry entryAt(std::string_view bytes, uint64_t offset, uint64_t index) {
  Entry entry{};
  const std::string_view source = slice(bytes, offset + index * sizeof entry, sizeof entry);
  if (source.size() == sizeof entry) std::memcpy(&entry, source.data(), sizeof entry);
  return entry;
}

} // namespace

std::vector<std::string> variablesIn(std::string_view cubin) {
  const auto header = entryAt<Elf64_Ehdr>(cubin, 0, 0);
  if (!cubin.starts_with(ELFMAG) || header.e_ident[EI_CLASS] != ELFCLASS64) return {};
  std::vector<std::string> names;
  for (unsigned i = 0; i < header.e_shnum; ++i) {
    const auto section = entryAt<Elf64_Shdr>(cubin, header.e_shoff, i);
    if (section.sh_type != SHT_SYMTAB) continue;
    const auto stringSection = entryAt<Elf64_Shdr>(cubin, header.e_shoff, section.sh_link);
    const std::string_view strings = slice(cubin, stringSection.sh_offset, stringSection.sh_size);
    const std::string_view symbols = slice(cubin, section.sh_offset, section.sh_size);
    for (size_t j = 0; j < symbols.size() / sizeof(Elf64_Sym); ++j) {
      const auto symbol = entryAt<Elf64_Sym>(symbols, 0, j);
      const unsigned type = ELF64_ST_TYPE(symbol.st_info);
      if ((type != STT_OBJECT && type != kCudaObject) || symbol.st_size == 0) continue;
      std::string_view name = slice(strings, symbol.st_name, strings.size());
      name = name.substr(0, name.find('\0'));
      // The rest are the compiler's: string literals, tables of the maths library, and metadata.
      if (!name.empty() && !name.starts_with('$') && !name.starts_with('.') &&
          !name.starts_with("__cudart") && !name.starts_with("__unnamed"))
        names.emplace_back(name);
    }
  }
  return names;
}

} // namespace cuport::trace
