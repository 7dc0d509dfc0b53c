#include "translator/frontend/ForeignHeaders.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

using namespace llvm;

namespace cuport {

bool isNvidiaHeaderFolder(const std::string &folder) {
  return sys::fs::exists(folder + "/crt/host_config.h") &&
         !sys::fs::exists(folder + "/cuport/device.h");
}

void explainNvidiaHeaders(FrontendResult &failed) {
  for (const IncludedFile &file : failed.files) {
    // The folder may be /usr/include, which holds much else.
    const StringRef name = sys::path::filename(file.path);
    const bool hasNvidiaName =
        name.starts_with("cu") || name.starts_with("nv") || name.starts_with("npp") || name == "nccl.h";
    if (!hasNvidiaName || !isNvidiaHeaderFolder(sys::path::parent_path(file.path).str())) continue;
    const std::string note =
        "note: '" + file.path + "' is NVIDIA's; cuport has no version of this header\n";
    failed.messages.push_back({note, note});
    return;
  }
}

} // namespace cuport
