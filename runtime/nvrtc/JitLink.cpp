// nvJitLink as a device link by the compiler.
#include "runtime/nvrtc/Compiler.h"

#include <cstring>
#include <cuda.h>
#include <nvJitLink.h>

using namespace cuport::nvrtc;

struct nvJitLink {
  std::vector<std::string> objects;
  std::string image, errorLog, infoLog;
};

namespace {

nvJitLinkResult add(nvJitLink &link, std::string bytes) {
  if (!bytes.starts_with("\177ELF") && !bytes.starts_with("!<arch>")) {
    link.errorLog = "cuport: only code from NVRTC's -dlto or from cuport-cc -dc can be linked\n";
    return NVJITLINK_ERROR_INVALID_INPUT;
  }
  link.objects.push_back(std::move(bytes));
  return NVJITLINK_SUCCESS;
}

void complete(nvJitLink &link) {
  const TemporaryFolder folder;
  std::vector<std::string> command = {compilerPath(), "-dlink", "-fatbin", "-o",
                                      folder.path / "image"};
  for (const std::string &object : link.objects) {
    command.push_back(folder.path / (std::to_string(&object - link.objects.data()) + ".o"));
    writeFile(command.back(), object);
  }
  runWithLog(command, folder.path / "log");
  link.image = readFile(folder.path / "image");
  (link.image.empty() ? link.errorLog : link.infoLog) = readFile(folder.path / "log");
}

using Text = std::string nvJitLink::*;

/// An empty text has no terminator either.
nvJitLinkResult giveSize(nvJitLinkHandle link, Text text, size_t *bytes) {
  if (!link || !bytes) return NVJITLINK_ERROR_NULL_INPUT;
  *bytes = (link->*text).empty() ? 0 : (link->*text).size() + 1;
  return NVJITLINK_SUCCESS;
}

nvJitLinkResult giveText(nvJitLinkHandle link, Text text, void *out) {
  size_t bytes = 0;
  if (giveSize(link, text, &bytes) || !out) return NVJITLINK_ERROR_NULL_INPUT;
  std::memcpy(out, (link->*text).c_str(), bytes);
  return NVJITLINK_SUCCESS;
}

} // namespace

nvJitLinkResult nvJitLinkVersion(unsigned *major, unsigned *minor) {
  if (!major || !minor) return NVJITLINK_ERROR_NULL_INPUT;
  *major = CUDA_VERSION / 1000;
  *minor = CUDA_VERSION % 1000 / 10;
  return NVJITLINK_SUCCESS;
}

nvJitLinkResult nvJitLinkCreate(nvJitLinkHandle *link, uint32_t optionCount, const char **options) {
  if (!link || (optionCount && !options)) return NVJITLINK_ERROR_NULL_INPUT;
  *link = new nvJitLink;
  // These would change results, and each object has its own already. The rest only tune.
  for (uint32_t index = 0; index < optionCount; ++index)
    for (const char *numeric : {"-ftz", "-prec-", "-fma"})
      if (options[index] && std::string_view(options[index]).starts_with(numeric)) {
        (*link)->errorLog = std::string("cuport: give ") + options[index] + " to the compiler\n";
        return NVJITLINK_ERROR_UNRECOGNIZED_OPTION;
      }
  return NVJITLINK_SUCCESS;
}

nvJitLinkResult nvJitLinkDestroy(nvJitLinkHandle *link) {
  if (!link || !*link) return NVJITLINK_ERROR_NULL_INPUT;
  delete *link;
  *link = nullptr;
  return NVJITLINK_SUCCESS;
}

nvJitLinkResult nvJitLinkAddData(nvJitLinkHandle link, nvJitLinkInputType /*type*/,
                                 const void *data, size_t bytes, const char * /*name*/) {
  if (!link || !data) return NVJITLINK_ERROR_NULL_INPUT;
  return add(*link, {static_cast<const char *>(data), bytes});
}

nvJitLinkResult nvJitLinkAddFile(nvJitLinkHandle link, nvJitLinkInputType /*type*/,
                                 const char *path) {
  if (!link || !path) return NVJITLINK_ERROR_NULL_INPUT;
  std::error_code ignored;
  if (fs::is_regular_file(path, ignored)) return add(*link, readFile(path));
  link->errorLog = std::string("cuport: there is no file ") + path + "\n";
  return NVJITLINK_ERROR_INVALID_INPUT;
}

nvJitLinkResult nvJitLinkComplete(nvJitLinkHandle link) {
  if (!link) return NVJITLINK_ERROR_NULL_INPUT;
  try {
    complete(*link);
  } catch (const std::exception &error) {
    link->errorLog = std::string("cuport: ") + error.what() + "\n";
    return NVJITLINK_ERROR_INTERNAL;
  }
  return link->image.empty() ? NVJITLINK_ERROR_NVVM_COMPILE : NVJITLINK_SUCCESS;
}

#define GIVE(name, Out, text)                                                                      \
  nvJitLinkResult nvJitLinkGet##name##Size(nvJitLinkHandle link, size_t *bytes) {                  \
    return giveSize(link, &nvJitLink::text, bytes);                                                \
  }                                                                                                \
  nvJitLinkResult nvJitLinkGet##name(nvJitLinkHandle link, Out out) {                              \
    return giveText(link, &nvJitLink::text, out);                                                  \
  }
GIVE(LinkedCubin, void *, image)
GIVE(LinkedPtx, char *, image)
GIVE(ErrorLog, char *, errorLog)
GIVE(InfoLog, char *, infoLog)
