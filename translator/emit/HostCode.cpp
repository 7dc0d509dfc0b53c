#include "translator/emit/HostCode.h"

#include "runtime/image/DeviceAbi.h"
#include "translator/emit/Description.h"
#include "translator/emit/Layout.h"
#include "translator/lower/PoolLiterals.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>

using namespace llvm;

namespace cuport {
namespace {

#include "LauncherParts.inc"

// The parts spell these out, as they have to stand alone.
static_assert(image::kScratchAlignment == 128 && offsetof(image::ScratchHeader, unfinished) == 4);
static_assert(image::workerStride(0, 1) == 256 && sizeof(image::HeapHeader) == 8);
static_assert(sizeof(image::StatusHeader) == 16 && sizeof(image::PrintRecord) == 16);

/// Part of the guards, so that headers from different releases clash instead of mixing.
constexpr unsigned kLauncherVersion = 1;

using Kind = image::HiddenParameter::Kind;

/// Octal escapes, unlike hexadecimal ones, cannot run into the next character.
std::string stringLiteral(ArrayRef<uint8_t> bytes) {
  constexpr size_t kBytesPerLine = 64;
  std::string text = "\"";
  raw_string_ostream stream(text);
  for (auto [index, byte] : enumerate(bytes)) {
    if (index && index % kBytesPerLine == 0) stream << "\"\n\"";
    if (isPrint(byte) && !StringRef("\"\\?").contains(byte))
      stream << char(byte);
    else
      stream << format("\\%03o", byte);
  }
  return text + "\"";
}

/// `vector_add.cu` gives `VectorAddKernels`.
std::string classNameOf(StringRef file) {
  std::string name;
  bool startsWord = true;
  for (const char character : sys::path::stem(file)) {
    if (isAlnum(character)) name += startsWord ? toUpper(character) : character;
    startsWord = !isAlnum(character);
  }
  return name.empty() || isDigit(name.front()) ? "Kernels" + name : name + "Kernels";
}

/// `f32`, if the layout is that of one plain number.
std::string scalarOf(const std::string &layout) {
  const std::optional<json::Value> table = expectedToOptional(json::parse(layout));
  const json::Array *types = table ? table->getAsArray() : nullptr;
  if (!types || types->empty()) return {};
  const json::Array &fields = *types->front().getAsObject()->getArray("fields");
  if (fields.size() != 1) return {};
  const json::Object &field = *fields.front().getAsObject();
  return field.get("name") || field.get("count") ? "" : field.getString("type")->str();
}

std::string hostTypeOf(const image::Parameter &parameter) {
  if (parameter.isPointer) return "const cl::Buffer &";
  const std::string bytes = formatv("const cuport_launcher::Bytes<{0}> &", parameter.size);
  return StringSwitch<StringRef>(scalarOf(parameter.layout))
      .Case("i8", "cl_char ")
      .Case("u8", "cl_uchar ")
      .Case("i16", "cl_short ")
      .Case("u16", "cl_ushort ")
      .Case("i32", "cl_int ")
      .Case("u32", "cl_uint ")
      .Case("i64", "cl_long ")
      .Case("u64", "cl_ulong ")
      .Case("f32", "cl_float ")
      .Case("f64", "cl_double ")
      .Default(bytes)
      .str();
}

std::string shapeCondition(const image::Variant &variant, StringRef launch) {
  std::vector<std::string> choices;
  for (const image::BlockShapes &shapes : variant.blockShapes)
    choices.push_back(formatv("({0}.block.x >= {1} && {0}.block.x <= {2} && {0}.block.x % {3} == 0 "
                              "&& {0}.block.y <= {4} && {0}.block.z <= {5})",
                              launch, shapes.minX, shapes.maxX, shapes.multipleOfX, shapes.maxY,
                              shapes.maxZ));
  return join(choices, " || ");
}

/// The index of the argument, if the kernel has one of that kind.
std::optional<size_t> findHidden(const image::Kernel &kernel, Kind kind) {
  for (auto [index, hidden] : enumerate(kernel.variants.front().hiddenParameters))
    if (hidden.kind == kind) return kernel.parameters.size() + index;
  return std::nullopt;
}

class ClassWriter {
public:
  ClassWriter(const SourceFile &source, const std::string &file)
      : image(source.description), notes(source.notes), symbolName(symbolNames(image)) {
    for (const image::Kernel &kernel : image.kernels) {
      usersNames.insert(kernel.variants.front().entryName);
      for (const image::Parameter &parameter : kernel.parameters) usersNames.insert(parameter.name);
    }
    className = own(classNameOf(file));
  }

  std::string supportingCode() const {
    std::string text;
    const auto add = [&](bool isNeeded, StringRef name, StringRef part) {
      if (isNeeded)
        text += formatv("#ifndef CUPORT_LAUNCHER_{0}_{1}\n#define CUPORT_LAUNCHER_{0}_{1}\n{2}"
                        "#endif\n\n",
                        kLauncherVersion, name, part);
    };
    add(true, "PROGRAM", kProgramText);
    add(hasMemory(), "MEMORY", kMemoryText);
    add(uses(Kind::Status), "STATUS", kStatusText);
    add(hasWorkers(), "WORKERS", kWorkersText);
    return text;
  }

  std::string classText() {
    line("/// A member function for each kernel. Use an object on one thread at a time.");
    line("class {0} {{\npublic:", className);
    line("static const char *{0}();\n", own("openClSource"));
    writeConstructor();
    for (const image::Kernel &kernel : image.kernels) writeLauncher(kernel);
    writeMembers();
    line("};");
    return text;
  }

  std::string sourceFunction(const std::string &source) const {
    std::string delimiter = "opencl";
    for (unsigned attempt = 0; StringRef(source).contains(")" + delimiter + "\""); ++attempt)
      delimiter = "opencl" + std::to_string(attempt);
    return formatv("inline const char *{0}::{1}() {{\n  return R\"{2}({3}){2}\";\n}\n", className,
                   own("openClSource"), delimiter, source);
  }

private:
  /// `name`, changed if a kernel or a parameter has it.
  std::string own(std::string name) const {
    while (usersNames.contains(name)) name += '_';
    return name;
  }

  template <class... Values> void line(const char *pattern, Values &&...values) {
    text += formatv(pattern, std::forward<Values>(values)...).str() + "\n";
  }

  bool uses(Kind kind) const {
    return any_of(image.kernels, [&](const auto &kernel) { return findHidden(kernel, kind); });
  }
  bool storesPointers() const {
    return (featuresOf(image) & image::StoredPointers) ||
           any_of(image.symbols, [](const auto &symbol) { return !symbol.relocations.empty(); });
  }
  bool hasMemory() const { return storesPointers() || uses(Kind::Heap) || !image.symbols.empty(); }
  bool hasWorkers() const {
    return uses(Kind::Scratch) || image.kernels.front().variants.front().form == image::Form::Block;
  }
  std::string symbol(size_t index) const { return own("symbols") + "." + symbolName[index]; }

  void writeConstructor() {
    std::vector<StringRef> needs;
    if (featuresOf(image) & image::ExactDivide)
      needs.emplace_back("cuport_launcher::Program::ExactDivide");
    if (featuresOf(image) & image::WarpOperations)
      needs.emplace_back("cuport_launcher::Program::WarpOperations");
    line("explicit {0}(const cl::CommandQueue &queue, const std::string &source = {1}(){2})",
         className, own("openClSource"), uses(Kind::Heap) ? ", cl_ulong heapBytes = 8 << 20" : "");
    line(": {0}(queue, source, \"{1}\", {2})", own("program"),
         buildOptionsOf(image, /*withDivision=*/false), needs.empty() ? "0" : join(needs, " | "));
    if (hasMemory())
      line(", {0}({1}, /*isShared=*/{2})", own("memory"), own("program"), storesPointers());
    if (uses(Kind::Status)) line(", {0}({1})", own("status"), own("program"));
    if (hasWorkers()) line(", {0}({1})", own("workers"), own("program"));
    if (uses(Kind::Heap)) line(", {0}({1}.heap(heapBytes))", own("heap"), own("memory"));
    line("{{");
    for (size_t index = 0; index < image.symbols.size(); ++index) writeAllocation(index);
    for (auto [index, one] : enumerate(image.symbols))
      for (const image::Symbol::Relocation &relocation : one.relocations)
        line("{0}.storeAddress({1}, {2}, {3}, {4});", own("memory"), symbol(index),
             relocation.offset, symbol(relocation.target), relocation.addend);
    line("}\n");
  }

  void writeAllocation(size_t index) {
    const image::Symbol &one = image.symbols[index];
    if (one.initialBytes.empty())
      return line("{0} = {1}.allocate({2});", symbol(index), own("memory"), one.size);
    line("{{\nconst std::string initial({0}, {1});", stringLiteral(one.initialBytes),
         one.initialBytes.size());
    line("{0} = {1}.allocate({2}, initial);", symbol(index), own("memory"), one.size);
    if (uses(Kind::Status))
      line("{0}.addLiterals({1}.addressOf({2}), initial);", own("status"), own("memory"),
           symbol(index));
    line("}");
  }

  std::string valueOf(const image::HiddenParameter &hidden, const image::Variant &variant) const {
    const std::string launch = own("launch");
    switch (hidden.kind) {
    case Kind::DynamicShared: return "cuport_launcher::dynamicShared(" + launch + ")";
    case Kind::DynamicSharedBytes: return launch + ".sharedBytes";
    case Kind::Symbol: return symbol(hidden.index);
    case Kind::Status: return own("status") + ".buffer";
    case Kind::Heap: return own("heap");
    case Kind::GridDim: return launch + ".grid." + "xyz"[hidden.index];
    case Kind::BlockDim: return launch + ".block." + "xyz"[hidden.index];
    case Kind::Phase: return "/*phase=*/cl_uint{0}";
    case Kind::BlocksPerWorker: return "/*blocksPerWorker=*/cl_uint{1}";
    case Kind::Scratch:
      if (variant.form == image::Form::Thread) return own("workers") + ".scratch()";
      return formatv("{0}.scratch({1}, {2}, {3}.sharedBytes)", own("workers"), own("workerCount"),
                     variant.workerScratchBytes, launch);
    }
    llvm_unreachable("every kind has a value");
  }

  /// The launch, with one thread along each axis where all would make the same updates.
  std::string withoutRepeats(const image::Kernel &kernel) const {
    const std::array<bool, 3> &repeats = notes[&kernel - image.kernels.data()].repeatingAxes;
    const std::string launch = own("launch");
    if (!is_contained(repeats, true)) return launch;
    std::vector<std::string> block;
    for (auto [axis, isOne] : enumerate(repeats))
      block.push_back(isOne ? "1" : launch + ".block." + "xyz"[axis]);
    return "{" + launch + ".grid, {" + join(block, ", ") + "}}";
  }

  std::string runCall(const image::Kernel &kernel) const {
    if (kernel.variants.front().form == image::Form::Thread)
      return formatv("{0}.runThreads({1}, {2})", own("program"), own("bound"),
                     withoutRepeats(kernel));
    if (const std::optional<size_t> phase = findHidden(kernel, Kind::Phase))
      return formatv("{0}.runPhases({1}, {2}, {3})", own("workers"), own("bound"),
                     own("workerCount"), *phase);
    return formatv("{0}.run({1}, {2})", own("workers"), own("bound"), own("workerCount"));
  }

  void writeChecks(const image::Kernel &kernel) {
    const image::Variant &variant = kernel.variants.front();
    const std::string shapes = shapeCondition(variant, own("launch"));
    line("cuport_launcher::check({0}, {1}{2});", own("launch"), kernel.maxThreadsPerBlock,
         shapes.empty() ? "" : ", " + shapes);
    if (variant.form == image::Form::Block)
      line("const std::size_t {0} = {1}.countFor({2}, /*isResumable=*/{3});", own("workerCount"),
           own("workers"), own("launch"), variant.isResumable);
    else if (kernel.usesGridSync)
      line("if ({0}.grid.count() > {1}.computeUnits()) throw std::invalid_argument(\"a grid-wide "
           "barrier needs a compute unit for each block\");",
           own("launch"), own("program"));
  }

  void writeLauncher(const image::Kernel &kernel) {
    const image::Variant &variant = kernel.variants.front();
    std::string parameters;
    std::string arguments;
    for (const image::Parameter &parameter : kernel.parameters) {
      parameters += ", " + hostTypeOf(parameter) + parameter.name;
      arguments += ", " + parameter.name;
    }
    for (const image::HiddenParameter &hidden : variant.hiddenParameters)
      arguments += ", " + valueOf(hidden, variant);

    line("/// {0}, from {1}:{2}", asComment(kernel.sourceName),
         asComment(sys::path::filename(kernel.file)), kernel.line);
    line("cl::Event {0}(const cuport_launcher::Launch &{1}{2}) {{", variant.entryName,
         own("launch"), parameters);
    writeChecks(kernel);
    line("cl::Kernel {0} = {1}.bind(\"{2}\"{3});", own("bound"), own("program"), variant.entryName,
         arguments);
    if (storesPointers()) line("{0}.expose({1});", own("memory"), own("bound"));
    if (findHidden(kernel, Kind::Status))
      line("cl::Event {0} = {1};\n{2}.report(\"{3}\");\nreturn {0};", own("done"), runCall(kernel),
           own("status"), variant.entryName);
    else
      line("return {0};", runCall(kernel));
    line("}\n");
  }

  void writeMembers() {
    line("cuport_launcher::Program {0};", own("program"));
    if (storesPointers())
      line("/// Make each buffer whose address is kept in memory with its allocate().");
    if (hasMemory()) line("cuport_launcher::Memory {0};", own("memory"));
    if (uses(Kind::Status)) line("cuport_launcher::Status {0};", own("status"));
    if (hasWorkers()) line("cuport_launcher::Workers {0};", own("workers"));
    if (uses(Kind::Heap)) line("cl::Buffer {0};", own("heap"));
    if (image.symbols.empty()) return;
    line("/// The __device__ and __constant__ variables, and constant data.\nstruct {{");
    for (const std::string &name : symbolName) line("cl::Buffer {0};", name);
    line("} {0};", own("symbols"));
  }

  const image::KernelImage &image;
  const std::vector<KernelNotes> &notes;
  const std::vector<std::string> symbolName;
  StringSet<> usersNames;
  std::string className;
  std::string text;
};

} // namespace

std::string hostCodeOf(const SourceFile &source, const std::string &openClSource,
                       const std::string &sourceFile) {
  ClassWriter writer(source, sourceFile);
  return "// The kernels of " + asComment(sys::path::filename(sourceFile)) +
         " and their launchers, from cuport-translate. Link with OpenCL.\n#pragma once\n\n" +
         writer.supportingCode() + layOut(writer.classText()) + "\n" +
         writer.sourceFunction(openClSource);
}

} // namespace cuport
