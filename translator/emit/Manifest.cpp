#include "translator/emit/Manifest.h"

#include "translator/emit/Description.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

using namespace llvm;

namespace cuport {
namespace {

constexpr int kManifestVersion = 1;

using Kind = image::HiddenParameter::Kind;

/// File names are bytes, and JSON is Unicode.
std::string asText(const std::string &bytes) {
  return json::isUTF8(bytes) ? bytes : json::fixUTF8(bytes);
}

class ManifestWriter {
public:
  ManifestWriter(const SourceFile &source, raw_ostream &stream)
      : image(source.description), notes(source.notes), names(symbolNames(image)),
        json(stream, /*IndentSize=*/2) {}

  void write(const std::string &sourceFile) {
    json.object([&] {
      json.attribute("format", "cuport-manifest");
      json.attribute("version", kManifestVersion);
      json.attribute("source", asText(sourceFile));
      json.attribute("buildOptions", buildOptionsOf(image, /*withDivision=*/true));
      objects("kernels", image.kernels, [&](const auto &kernel) { writeKernel(kernel); });
      objects("symbols", image.symbols, [&](const auto &symbol) { writeSymbol(symbol); });
    });
  }

private:
  void objects(StringRef key, const auto &items, const auto &writeFields) {
    json.attributeArray(key, [&] {
      for (const auto &item : items) json.object([&] { writeFields(item); });
    });
  }

  const KernelNotes &notesOn(const image::Kernel &kernel) const {
    return notes[&kernel - image.kernels.data()];
  }

  void writeKernel(const image::Kernel &kernel) {
    const image::Variant &variant = kernel.variants.front();
    json.attribute("name", variant.entryName);
    json.attribute("cudaName", asText(kernel.sourceName));
    json.attribute("file", asText(kernel.file));
    json.attribute("line", kernel.line);
    json.attributeArray("arguments", [&] {
      for (const auto &parameter : kernel.parameters) json.object([&] { writeOwn(parameter); });
      for (const auto &hidden : variant.hiddenParameters) json.object([&] { writeHidden(hidden); });
    });
    json.attribute("staticSharedBytes", kernel.staticSharedBytes);
    json.attributeArray("features", [&] {
      for (const FeatureName &name : kFeatureNames)
        if (variant.features & name.feature) json.value(name.key);
      if (notesOn(kernel).hasConditionalBarriers) json.value("conditional-barriers");
    });
    json.attributeObject("launch", [&] { writeLaunch(kernel, variant); });
  }

  void writeArgument(StringRef name, StringRef type, uint64_t size, StringRef space, bool isConst) {
    json.attribute("name", name);
    json.attribute("type", type);
    json.attribute("size", size);
    json.attribute("addressSpace", space);
    json.attribute("const", isConst);
  }

  void writeOwn(const image::Parameter &parameter) {
    writeArgument(parameter.name, asText(parameter.cudaType), parameter.size,
                  parameter.isPointer ? "global" : "private",
                  parameter.isPointer && !parameter.mayBeWritten);
    json.attribute("alignment", parameter.alignment);
  }

  void writeHidden(const image::HiddenParameter &hidden) {
    const bool isLocal = hidden.kind == Kind::DynamicShared;
    if (isLocal ||
        is_contained({Kind::Symbol, Kind::Status, Kind::Heap, Kind::Scratch}, hidden.kind))
      writeArgument(hidden.name, "void *", sizeof(uint64_t), isLocal ? "local" : "global", false);
    else
      writeArgument(hidden.name, "unsigned int", sizeof(uint32_t), "private", false);
    json.attribute("role", roleOf(hidden.kind));
    if (hidden.kind == Kind::Symbol) json.attribute("symbol", names[hidden.index]);
    if (hidden.kind == Kind::GridDim || hidden.kind == Kind::BlockDim)
      json.attribute("axis", hidden.index);
  }

  void writeLaunch(const image::Kernel &kernel, const image::Variant &variant) {
    const bool isThreadForm = variant.form == image::Form::Thread;
    json.attribute("form", isThreadForm ? "thread" : "block");
    json.attribute("globalSize", isThreadForm          ? "grid * block"
                                 : variant.isResumable ? "blocks"
                                                       : "workers");
    json.attribute("localSize", isThreadForm ? "block" : "1");
    json.attribute("maxThreadsPerBlock", kernel.maxThreadsPerBlock);
    json.attribute("gridSync", kernel.usesGridSync);
    objects("blockShapes", variant.blockShapes, [&](const image::BlockShapes &shapes) {
      json.attribute("minX", shapes.minX);
      json.attribute("maxX", shapes.maxX);
      json.attribute("multipleOfX", shapes.multipleOfX);
      json.attribute("maxY", shapes.maxY);
      json.attribute("maxZ", shapes.maxZ);
    });
    json.attributeArray("repeatingAxes", [&] {
      for (auto [axis, repeats] : enumerate(notesOn(kernel).repeatingAxes))
        if (repeats) json.value(axis);
    });
    if (!isThreadForm) json.attribute("workerScratchBytes", variant.workerScratchBytes);
  }

  void writeSymbol(const image::Symbol &symbol) {
    json.attribute("name", names[&symbol - image.symbols.data()]);
    json.attribute("cudaName", asText(symbol.name));
    json.attribute("size", symbol.size);
    json.attribute("alignment", symbol.alignment);
    json.attribute("initialBytes", toHex(symbol.initialBytes, /*LowerCase=*/true));
    objects("addresses", symbol.relocations, [&](const image::Symbol::Relocation &relocation) {
      json.attribute("offset", relocation.offset);
      json.attribute("symbol", names[relocation.target]);
      json.attribute("addend", relocation.addend);
    });
  }

  const image::KernelImage &image;
  const std::vector<KernelNotes> &notes;
  const std::vector<std::string> names;
  json::OStream json;
};

} // namespace

std::string manifestOf(const SourceFile &source, const std::string &sourceFile) {
  std::string text;
  raw_string_ostream stream(text);
  ManifestWriter(source, stream).write(sourceFile);
  return text + "\n";
}

} // namespace cuport
