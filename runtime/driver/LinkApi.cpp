// The linker and libraries. A kernel image is whole, so linking one hands it on.
#include "runtime/driver/DriverCall.h"
#include "runtime/support/HandleTable.h"
#include "runtime/support/Immortal.h"

#include <cstring>
#include <filesystem>
#include <fstream>

using namespace cuport::runtime;

namespace {

/// Each holds the text of its image.
auto &links() { return immortal<HandleTable<CUlinkState, std::string>>(); }

void add(CUlinkState state, CUjitInputType type, std::string text) {
  std::string &image = *links().at(state);
  if (!image.empty() || type >= CU_JIT_INPUT_OBJECT)
    failAndExplain(cudaErrorNotSupported, "the driver API links one kernel image, and no objects; "
                                          "compile the sources together with cuport-cc -fatbin");
  image = std::move(text);
}

CUmodule moduleOf(CUlibrary library) { return reinterpret_cast<CUmodule>(library); }

} // namespace

CUresult cuLinkCreate(CUPORT_JIT_OPTIONS, CUlinkState *state) {
  return driverCall(__func__, [&] {
    answerJitOptions(optionCount, options, values);
    deref(state) = nullptr;
    *state = links().add(std::make_shared<std::string>());
  });
}

CUresult cuLinkAddData(CUlinkState state, CUjitInputType type, void *data, size_t bytes,
                       const char *, CUPORT_JIT_OPTIONS) {
  return driverCall(__func__, [&] {
    answerJitOptions(optionCount, options, values);
    const char *text = &deref(static_cast<const char *>(data));
    add(state, type, {text, strnlen(text, bytes)});
  });
}

CUresult cuLinkAddFile(CUlinkState state, CUjitInputType type, const char *path,
                       CUPORT_JIT_OPTIONS) {
  return driverCall(__func__, [&] {
    answerJitOptions(optionCount, options, values);
    // cuport's is empty: a kernel that would need it is refused when it is compiled.
    if (std::filesystem::path(&deref(path)).filename() == "libcudadevrt.a") return;
    add(state, type, readImageFile(path));
  });
}

CUresult cuLinkComplete(CUlinkState state, void **image, size_t *bytes) {
  return driverCall(__func__, [&] {
    std::string &text = *links().at(state);
    require(!text.empty(), "nothing was added");
    deref(image) = text.data();
    if (bytes) *bytes = text.size() + 1;
  });
}

CUresult cuLinkDestroy(CUlinkState state) {
  return driverCall(__func__, [&] { links().remove(state); });
}

CUresult cuLibraryLoadData(CUlibrary *library, const void *image, CUjit_option *options,
                           void **values, unsigned optionCount, CUlibraryOption *, void **,
                           unsigned) {
  return cuModuleLoadDataEx(reinterpret_cast<CUmodule *>(library), image, optionCount, options,
                            values);
}

CUresult cuLibraryLoadFromFile(CUlibrary *library, const char *path, CUjit_option *options,
                               void **values, unsigned optionCount, CUlibraryOption *, void **,
                               unsigned) {
  const CUresult result =
      driverCall(__func__, [&] { answerJitOptions(optionCount, options, values); });
  return result ? result : cuModuleLoad(reinterpret_cast<CUmodule *>(library), path);
}

CUresult cuLibraryUnload(CUlibrary library) { return cuModuleUnload(moduleOf(library)); }

CUresult cuLibraryGetModule(CUmodule *module, CUlibrary library) {
  return driverCall(__func__, [&] { deref(module) = moduleOf(library); });
}

CUresult cuLibraryGetKernel(CUkernel *kernel, CUlibrary library, const char *name) {
  return cuModuleGetFunction(reinterpret_cast<CUfunction *>(kernel), moduleOf(library), name);
}

CUresult cuLibraryGetGlobal(CUdeviceptr *pointer, size_t *bytes, CUlibrary library,
                            const char *name) {
  return cuModuleGetGlobal(pointer, bytes, moduleOf(library), name);
}

CUresult cuKernelGetFunction(CUfunction *function, CUkernel kernel) {
  return driverCall(__func__, [&] { deref(function) = reinterpret_cast<CUfunction>(kernel); });
}
