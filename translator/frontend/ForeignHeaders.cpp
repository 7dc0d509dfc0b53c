#include "translator/frontend/ForeignHeaders.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

using namespace llvm;

namespace cuport {

constexpr StringRef kNvidiaNames[] = {"cuda",     "cublas", "cufft",  "curand", "cusolver",
                                      "cusparse", "cudnn",  "cupti",  "nccl",   "npp",
                                      "nv",       "sm_",    "device_"};

bool isNvidiaHeaderFolder(const std::string &folder) {
  return sys::fs::exists(folder + "/crt/host_config.h") &&
         !sys::fs::exists(folder + "/cuport/device.h");
}

void explainNvidiaHeaders(FrontendResult &failed) {
  // The folder may be /usr/include, which holds much else.
  const auto header = find_if(failed.files, [](const IncludedFile &file) {
    const StringRef name = sys::path::filename(file.path);
    return any_of(kNvidiaNames, [&](StringRef start) { return name.starts_with(start); }) &&
           isNvidiaHeaderFolder(sys::path::parent_path(file.path).str());
  });
  if (header == failed.files.end()) return;
  const std::string folder = sys::path::parent_path(header->path).str() + "/";
  const auto isInFolder = [&](const Message &message) {
    return StringRef(message.key).contains(folder);
  };
  if (none_of(failed.messages, isInFolder)) return;
  const std::string text = failed.files.front().path + ": error: cuport has no version of <" +
                           sys::path::filename(header->path).str() + ">, and NVIDIA's in " +
                           folder + " works only with nvcc\n";
  failed.messages = {{text, text}};
}

} // namespace cuport
