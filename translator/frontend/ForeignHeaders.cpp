#include "translator/frontend/ForeignHeaders.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

using namespace llvm;

namespace cuport {

constexpr StringRef kNvidiaNames[] = {"cuda",     "cublas", "cufft",  "curand", "cusolver",
                                      "cusparse", "cudnn",  "cupti",  "nccl",   "npp",
                                      "nv",       "sm_",    "device_"};

namespace {

constexpr std::pair<StringRef, StringRef> kAbsentHeaders[] = {
    {"cudnn.*|nccl.*|npp.*|nvjpeg.*|nvblas|cufftw|cutensor.*|cufile|cusparse.*|cusolver.*|cudla.*|"
     "nvsci.*|nvcuvid|cuviddec|optix.*|nvshmem.*|nvvm",
     "cuport has no version of this NVIDIA library, or of this part of it"},
    {"cupti.*|nvperf.*", "cuport has no version of NVIDIA's profiling interfaces"},
    {"cuda(GL|EGL|VDPAU|D3D[0-9]+).*|cuda_.*_interop", "cuport has no graphics interoperability"},
    {"cuda_(fp[46]|occupancy|awbarrier)|cuda.*Typedefs|nvtx3/.*|crt/.*|curand_.*",
     "cuport has no version of this header of the CUDA toolkit"},
    {"cutil(_.*)?|helper_(cuda.*|functions|image|math|string|timer)",
     "this header belongs to NVIDIA's samples, not to the toolkit; name its folder with -I"}};

void explainIfAbsent(Message &message) {
  for (const auto &[names, cause] : kAbsentHeaders)
    if (Regex(("^'(" + names + ")[.]h(pp)?' file not found").str()).match(message.key)) {
      message.text.insert(message.text.find('\n'), ": " + cause.str());
      return;
    }
}

} // namespace

bool isNvidiaHeaderFolder(const std::string &folder) {
  return sys::fs::exists(folder + "/crt/host_config.h") &&
         !sys::fs::exists(folder + "/cuport/device.h");
}

void explainNvidiaHeaders(FrontendResult &failed) {
  for (Message &message : failed.messages) explainIfAbsent(message);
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
