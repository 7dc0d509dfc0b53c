#include "translator/driver/CompileCuda.h"

#include "runtime/image/ImageText.h"
#include "translator/driver/DeviceLink.h"
#include "translator/driver/Program.h"
#include "translator/driver/Registration.h"
#include "translator/emit/Spirv.h"
#include "translator/frontend/HostBackend.h"
#include "translator/pipeline/Translate.h"
#include "translator/system/Failure.h"
#include "translator/system/Files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/thread.h>
#include <llvm/Support/xxhash.h>

using namespace llvm;

namespace cuport {
namespace {

/// The same for the same command, so that builds are repeatable.
std::string unitIdOf(const NvccCommand &command, const std::string &file,
                     const std::string &identity) {
  SmallString<128> path(file);
  std::ignore = sys::fs::make_absolute(path);
  const std::string all =
      join_items('\n', path, identity, join(command.source.compilerFlags, "\n"));
  return utohexstr(xxh3_64bits(all), /*LowerCase=*/true);
}

} // namespace

std::optional<image::KernelImage> buildImage(Module &device, const TranslateOptions &options,
                                             raw_ostream &messages) {
  Diagnostics diagnostics(messages);
  PassContext context{options, diagnostics};
  return translateToImage(device, context);
}

std::vector<uint8_t> packImage(image::KernelImage &image, const NvccCommand &command) {
  if (command.embedSpirv) addSpirv(image);
  return image::serialize(image);
}

CompiledObject compileCuda(const NvccCommand &command, const std::string &file,
                           const std::string &identity) {
  SourceOptions options = command.source;
  // A module is never linked, so it must be whole.
  if (command.goal == Goal::Module) options.relocatable = false;
  if (options.relocatable) options.unitId = unitIdOf(command, file, identity);

  FrontendResult device;
  std::optional<image::KernelImage> image;
  std::string translatorMessages;
  llvm::thread deviceThread(std::optional(kStackBytes), [&] {
    device = compileHalf(Half::Device, file, options);
    if (!device.succeeded || options.relocatable) return;
    raw_string_ostream messages(translatorMessages);
    image = buildImage(*device.module, command.translate, messages);
    device.succeeded = image.has_value();
  });
  FrontendResult host = compileHalf(Half::Host, file, options);
  if (host.succeeded) {
    prepareRegistration(*host.module, options.unitId);
    optimizeHost(host);
  }
  deviceThread.join();

  printMessages(host.messages, device.messages);
  errs() << translatorMessages;
  if (!host.succeeded || !device.succeeded) throw Failure();
  if (command.goal == Goal::Module)
    return {image::toText(packImage(*image, command)), std::move(device.files)};
  if (options.relocatable)
    embedDeviceUnit(*host.module, *device.module, options.unitId, command.translate);
  else if (registersDeviceCode(*host.module))
    embedImage(*host.module, packImage(*image, command));

  std::optional<std::string> bytes =
      command.goal == Goal::HostSource ? emitHostSource(host) : emitHostObject(host);
  if (!bytes) throw Failure();
  append_range(host.files, device.files);
  return {std::move(*bytes), std::move(host.files)};
}

} // namespace cuport
