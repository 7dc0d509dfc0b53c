#include "translator/driver/DeviceLink.h"

#include "runtime/image/ImageText.h"
#include "translator/driver/CompileCuda.h"
#include "translator/driver/LinkedImageObject.h"
#include "translator/driver/Registration.h"
#include "translator/system/Failure.h"
#include "translator/system/Files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Object/Archive.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace cuport {
namespace {

/// Holds a UnitHeader and bitcode for each unit; `ld -r` leaves several, with zeros between them.
constexpr StringRef kSectionName = ".cuport.device";
constexpr uint32_t kUnitVersion = 1;
constexpr size_t kUnitAlignment = 8;

struct UnitHeader {
  support::ulittle32_t version;
  uint8_t flushDenormals;
  uint8_t preciseDivision;
  uint8_t preciseSquareRoot;
  uint8_t checkMemory;
  support::ulittle64_t id;
  support::ulittle64_t bitcodeBytes;
};

struct Unit {
  std::string origin; ///< `libx.a(y.o)`
  std::string id;
  TranslateOptions options;
  StringRef bitcode;
  bool isInLibrary = false;
};

template <typename T> T orFail(Expected<T> value, const std::string &origin) {
  if (!value) throw Failure("cannot read '" + origin + "': " + toString(value.takeError()));
  return std::move(*value);
}

class UnitFinder {
public:
  void addFile(const std::string &path) {
    files.push_back(readFile(path));
    const MemoryBufferRef bytes = files.back()->getMemBufferRef();
    if (identify_magic(bytes.getBuffer()) != file_magic::archive)
      return addObject(bytes, path, false);
    archives.push_back(orFail(object::Archive::create(bytes), path));
    Error error = Error::success();
    for (const object::Archive::Child &member : archives.back()->children(error))
      addObject(orFail(member.getMemoryBufferRef(), path),
                path + "(" + orFail(member.getName(), path).str() + ")", true);
    if (error) throw Failure("cannot read '" + path + "': " + toString(std::move(error)));
  }

  /// Each once, those of libraries last, and none that an earlier device link registers.
  std::vector<Unit> unlinkedUnits() {
    std::vector<Unit> unlinked;
    for (const bool inLibraries : {false, true})
      for (const Unit &unit : units)
        if (unit.isInLibrary == inLibraries &&
            registered.insert(linkedRegistrationName(unit.id)).second)
          unlinked.push_back(unit);
    return unlinked;
  }

private:
  void addObject(MemoryBufferRef bytes, const std::string &origin, bool isInLibrary) {
    if (identify_magic(bytes.getBuffer()) != file_magic::elf_relocatable) return;
    const auto object = orFail(object::ObjectFile::createObjectFile(bytes), origin);
    for (const object::SectionRef &section : object->sections()) {
      const StringRef name = orFail(section.getName(), origin);
      if (name == kSectionName)
        addUnits(orFail(section.getContents(), origin), origin, isInLibrary);
      if (name == ".nv_fatbin" || name == "__nv_relfatbin")
        throw Failure("'" + origin + "' holds kernels compiled by nvcc; rebuild it with cuport-cc");
    }
    for (const object::SymbolRef &symbol : object->symbols()) {
      const StringRef name = orFail(symbol.getName(), origin);
      if (name.starts_with(linkedRegistrationName("")) &&
          !(orFail(symbol.getFlags(), origin) & object::SymbolRef::SF_Undefined))
        registered.insert(name);
    }
  }

  void addUnits(StringRef bytes, const std::string &origin, bool isInLibrary) {
    for (; !bytes.empty(); bytes = bytes.ltrim('\0')) {
      UnitHeader header{};
      std::memcpy(&header, bytes.data(), std::min(sizeof header, bytes.size()));
      if (header.version > kUnitVersion)
        throw Failure("'" + origin + "' comes from a later release of cuport; rebuild it");
      if (bytes.size() < sizeof header || header.bitcodeBytes > bytes.size() - sizeof header)
        throw Failure("the device code in '" + origin + "' is damaged; rebuild it");
      const TranslateOptions options{.flushDenormals = header.flushDenormals != 0,
                                     .preciseDivision = header.preciseDivision != 0,
                                     .preciseSquareRoot = header.preciseSquareRoot != 0,
                                     .checkMemory = header.checkMemory != 0};
      units.push_back({origin, utohexstr(header.id, /*LowerCase=*/true), options,
                       bytes.substr(sizeof header, header.bitcodeBytes), isInLibrary});
      bytes = bytes.drop_front(sizeof header + header.bitcodeBytes);
    }
  }

  std::vector<std::unique_ptr<MemoryBuffer>> files;
  std::vector<std::unique_ptr<object::Archive>> archives;
  std::vector<Unit> units;
  StringSet<> registered;
};

/// The static library that `-lNAME` means, if it is in a folder that the command names.
std::optional<std::string> findStaticLibrary(const NvccCommand &command, const std::string &name) {
  for (const std::string &folder : command.libraryFolders) {
    if (sys::fs::exists(folder + "/lib" + name + ".so")) break;
    std::string path =
        folder + (name.starts_with(':') ? "/" + name.substr(1) : "/lib" + name + ".a");
    if (sys::fs::exists(path)) return path;
  }
  return std::nullopt;
}

/// A precise result is also a valid fast one, but denormals are flushed or kept for a whole image.
TranslateOptions commonOptions(const std::vector<Unit> &units) {
  TranslateOptions options = units.front().options;
  for (const Unit &unit : units) {
    if (unit.options.flushDenormals != options.flushDenormals)
      throw Failure("'" + units.front().origin + "' and '" + unit.origin +
                    "' differ in -ftz or -use_fast_math; device code that is linked must agree");
    options.preciseDivision |= unit.options.preciseDivision;
    options.preciseSquareRoot |= unit.options.preciseSquareRoot;
    options.checkMemory |= unit.options.checkMemory;
  }
  return options;
}

bool isUniqueDefinition(const GlobalValue *value) {
  return value && value->hasExternalLinkage() && !value->isDeclaration();
}

std::unique_ptr<Module> linkUnits(const std::vector<Unit> &units, LLVMContext &context) {
  auto linked = std::make_unique<Module>("device code", context);
  Linker linker(*linked);
  for (const Unit &unit : units) {
    auto module = orFail(parseBitcodeFile({unit.bitcode, unit.origin}, context), unit.origin);
    for (GlobalValue &value : module->global_values()) {
      if (!isUniqueDefinition(&value) ||
          !isUniqueDefinition(linked->getNamedValue(value.getName())))
        continue;
      // As for host code, a library gives way to what came before it.
      if (!unit.isInLibrary)
        throw Failure("'" + unit.origin + "' defines '" + demangle(value.getName()) +
                      "' in device code a second time");
      value.setLinkage(GlobalValue::WeakAnyLinkage);
    }
    if (linker.linkInModule(std::move(module))) throw Failure();
  }
  return linked;
}

} // namespace

void embedDeviceUnit(Module &host, Module &device, StringRef unitId,
                     const TranslateOptions &options) {
  std::string bitcode;
  raw_string_ostream stream(bitcode);
  WriteBitcodeToFile(device, stream);
  UnitHeader header{};
  header.version = kUnitVersion;
  header.flushDenormals = options.flushDenormals;
  header.preciseDivision = options.preciseDivision;
  header.preciseSquareRoot = options.preciseSquareRoot;
  header.checkMemory = options.checkMemory;
  header.id = std::stoull(unitId.str(), nullptr, 16);
  header.bitcodeBytes = bitcode.size();
  bitcode.insert(0, reinterpret_cast<const char *>(&header), sizeof header);
  // The section is marked so that it stays out of the linked program.
  embedBufferInModule(host, {bitcode, ""}, kSectionName, Align(kUnitAlignment));
}

std::optional<std::string> linkDeviceCode(const NvccCommand &command,
                                          const std::vector<Operand> &operands) {
  UnitFinder finder;
  for (const Operand &operand : operands) {
    if (operand.kind == Operand::Kind::File) finder.addFile(operand.text);
    if (operand.kind == Operand::Kind::Library)
      if (const auto path = findStaticLibrary(command, operand.text)) finder.addFile(*path);
  }
  const std::vector<Unit> units = finder.unlinkedUnits();
  if (units.empty()) return std::nullopt;

  LLVMContext context;
  TranslateOptions options = commonOptions(units);
  options.runsKeptSource = command.translate.runsKeptSource;
  auto image = buildImage(*linkUnits(units, context), options, errs());
  if (!image) throw Failure();
  if (command.goal == Goal::Module) return image::toText(packImage(*image, command));
  std::vector<std::string> ids;
  for (const Unit &unit : units) ids.push_back(unit.id);
  return linkedImageObject(packImage(*image, command), ids);
}

} // namespace cuport
