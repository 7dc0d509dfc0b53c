#include "translator/driver/TranslateTool.h"

#include "translator/driver/CompileDatabase.h"
#include "translator/driver/NvccCommand.h"
#include "translator/driver/ReportCommand.h"
#include "translator/emit/Description.h"
#include "translator/emit/HostCode.h"
#include "translator/emit/Layout.h"
#include "translator/emit/Manifest.h"
#include "translator/emit/Spirv.h"
#include "translator/emit/Summary.h"
#include "translator/frontend/Instantiations.h"
#include "translator/pipeline/Translate.h"
#include "translator/system/Failure.h"
#include "translator/system/Files.h"
#include "translator/system/Installation.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>

using namespace llvm;

namespace cuport {
namespace {

constexpr StringRef kHelp = R"(usage: cuport-translate [FLAG...] FILE.cu
Writes a CUDA file's kernels as OpenCL, to keep and to use without cuport.

  -o FILE                 the output; the default is standard output
  --emit=opencl           OpenCL C 1.2 (the default, unless -o ends in one of the below)
  --emit=spirv            a SPIR-V module (.spv)
  --emit=manifest         JSON with each kernel's arguments and launch rule (.json)
  --emit=host             a C++ header with the kernels and a typed launcher for each (.hpp)
  --emit=llvm             Clang's IR of the device code, for cuport-opt (.ll)
  --form=thread           a work-item for each thread: for GPUs, and to read (the default)
  --form=block            a work-item for each block, in vector code: for CPUs
  --instantiate 'K<ARGS>' also translate this instance of a template kernel; may be repeated
  --spirv-version=1.N     the newest SPIR-V version to use, from 1.0 (the default) to 1.4
  --report[=text|json]    instead, what each access and branch costs, and what the optimizer does
  --block X,Y,Z, --grid X,Y,Z, --arg NAME=N, --kernel NAME
                          the launch to report on; what is left out is assumed
  -p FOLDER|FILE          take the file's flags from this compile_commands.json
  -q, --quiet             no summary
  --version, --help

-I, -D, -std, --use_fast_math, -fmad and nvcc's other flags work as for cuport-cc.
)";

struct Request {
  std::string emit;
  image::Form form = image::Form::Thread;
  std::string spirvVersion = kDefaultSpirvVersion.str();
  std::string database;
  Arguments instantiations;
  bool quiet = false;
  ReportCommand report;
  Arguments nvccArguments;
};

std::string oneOf(StringRef flag, const std::string &value, ArrayRef<StringRef> choices) {
  if (!is_contained(choices, value))
    throw Failure("'" + flag.str() + "' takes " + join(choices, "|") + ", not '" + value + "'");
  return value;
}

Request parseRequest(const Arguments &arguments) {
  Request request;
  for (size_t at = 0; at < arguments.size(); ++at) {
    const StringRef argument = arguments[at];
    const StringRef flag = argument.split('=').first;
    const auto value = [&] {
      if (argument.contains('=')) return argument.split('=').second.str();
      if (++at == arguments.size()) throw Failure("'" + flag.str() + "' needs a value");
      return arguments[at];
    };
    if (flag == "--emit")
      request.emit = oneOf(flag, value(), {"opencl", "spirv", "manifest", "host", "llvm"});
    else if (flag == "--form")
      request.form = oneOf(flag, value(), {"thread", "block"}) == "block" ? image::Form::Block
                                                                          : image::Form::Thread;
    else if (flag == "--spirv-version")
      request.spirvVersion = oneOf(flag, value(), kSpirvVersions);
    else if (flag == "--instantiate")
      request.instantiations.push_back(value());
    else if (flag == "-p")
      request.database = value();
    else if (argument == "-q" || argument == "--quiet")
      request.quiet = true;
    else if (!request.report.parse(argument, value))
      request.nvccArguments.push_back(argument.str());
  }
  request.report.validate();
  if (request.report.isWanted && !request.emit.empty())
    throw Failure("--report and --emit are two outputs; ask for one at a time");
  for (const std::string &id : request.instantiations)
    if (!isTemplateId(id))
      throw Failure("'--instantiate' takes a kernel and its template arguments, such as "
                    "'sum<float>', not '" +
                    id + "'");
  return request;
}

StringRef emitFor(StringRef output) {
  return StringSwitch<StringRef>(sys::path::extension(output).lower())
      .Case(".spv", "spirv")
      .Case(".json", "manifest")
      .Cases(".hpp", ".hh", ".hxx", "host")
      .Case(".ll", "llvm")
      .Default("opencl");
}

std::string emitted(const Request &request, const SourceFile &source, const std::string &file) {
  if (request.emit == "spirv") return compileToSpirv(source.text, request.spirvVersion);
  if (request.emit == "manifest") return manifestOf(source, file);
  const std::string text = layOut(source.text);
  return request.emit == "host" ? hostCodeOf(source, text, file)
                                : headingOf(source.description, file) + text;
}

void translate(const Request &request, const NvccCommand &command, const std::string &file,
               const std::string &output) {
  SourceOptions options = command.source;
  options.instantiations = request.instantiations;
  options.relocatable = false;
  const FrontendResult device = compileHalf(Half::Device, file, options);
  printMessages(device.messages);
  if (!device.succeeded && any_of(device.messages, [](const auto &message) {
        return StringRef(message.text).contains("--instantiate:");
      }))
    throw Failure("'--instantiate' needs a template kernel of this file, with its namespace and "
                  "all its template arguments");
  if (!device.succeeded) throw Failure();
  if (request.emit == "llvm" && !request.report.isWanted) {
    std::string text;
    raw_string_ostream(text) << *device.module;
    return writeFile(output, text);
  }
  Diagnostics diagnostics(errs());
  PassContext context{command.translate, diagnostics};
  if (request.report.isWanted)
    return writeFile(output, request.report.run(*device.module, context, file, output));
  const std::optional<SourceFile> source =
      translateToSource(*device.module, request.form,
                        request.emit == "spirv" ? Reader::Compiler : Reader::Person, context);
  if (!source) throw Failure();
  if (source->description.kernels.empty()) {
    errs() << warningsAbout(device.unusedTemplates);
    throw Failure("'" + file + "' has no kernel to translate");
  }
  for (const image::Kernel &kernel : source->description.kernels)
    if (kernel.variants.empty())
      throw Failure(kernel.file + ":" + std::to_string(kernel.line) + ": '" + kernel.sourceName +
                    "' has no translation in this form; try the other --form");
  writeFile(output, emitted(request, *source, file));
  errs() << warningsAbout(device.unusedTemplates);
  if (!request.quiet) errs() << summaryOf(*source, file);
}

} // namespace

int runTranslateTool(const Arguments &arguments) {
  Request request = parseRequest(arguments);
  NvccCommand command = parseNvccCommand(request.nvccArguments);
  if (command.goal == Goal::Help || command.goal == Goal::Version) {
    outs() << (command.goal == Goal::Help
                   ? kHelp.str()
                   : "cuport-translate " + std::string(cuportVersion()) + "\n");
    return 0;
  }
  Arguments files;
  for (const Operand &operand : command.operands)
    if (operand.kind == Operand::Kind::File) files.push_back(operand.text);
  if (files.size() != 1) throw Failure("name one CUDA file; --help lists the flags");
  const std::string &file = files.front();
  requireInputFile(file);
  requireDifferentFiles(file, command.output);
  if (request.emit.empty()) request.emit = emitFor(command.output);
  const std::string output = command.output.empty() ? "-" : command.output;
  if (request.emit == "spirv" && output == "-" && outs().is_displayed())
    throw Failure("SPIR-V is binary; name a file for it with -o");
  if (!request.database.empty())
    command = parseNvccCommand(request.nvccArguments, findRecordedCommand(request.database, file));
  translate(request, command, file, output);
  return 0;
}

} // namespace cuport
