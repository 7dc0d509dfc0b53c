#include "translator/driver/TranslateTool.h"

#include "translator/driver/Failure.h"
#include "translator/driver/Files.h"
#include "translator/driver/NvccCommand.h"
#include "translator/frontend/Frontend.h"
#include "translator/pipeline/Translate.h"

#include <llvm/IR/Module.h>
#include <llvm/Support/raw_ostream.h>

using namespace llvm;

namespace cuport {

int runTranslateTool(const Arguments &arguments) {
  Arguments rest;
  bool emitLlvm = false;
  image::Form form = image::Form::Thread;
  for (const std::string &argument : arguments) {
    if (argument == "--emit=llvm")
      emitLlvm = true;
    else if (argument == "--form=block")
      form = image::Form::Block;
    else if (argument != "--form=thread" && argument != "--emit=opencl")
      rest.push_back(argument);
  }
  const NvccCommand command = parseNvccCommand(rest);
  if (command.operands.size() != 1) throw Failure("name one CUDA file");
  const std::string &file = command.operands.front().text;
  requireInputFile(file);
  requireDifferentFiles(file, command.output);

  const FrontendResult device = compileHalf(Half::Device, file, command.source);
  printMessages(device.messages);
  if (!device.succeeded) throw Failure();
  std::string text;
  if (emitLlvm) {
    raw_string_ostream(text) << *device.module;
  } else {
    Diagnostics diagnostics(errs());
    PassContext context{command.translate, diagnostics};
    const std::optional<SourceFile> source = translateToSource(*device.module, form, context);
    if (!source) throw Failure();
    text = source->text;
  }
  writeFile(command.output.empty() ? "-" : command.output, text);
  return 0;
}

} // namespace cuport
