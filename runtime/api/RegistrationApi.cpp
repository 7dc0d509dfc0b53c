// What the host half of a compiled .cu file calls when it is loaded and unloaded.
#include "runtime/api/Call.h"
#include "runtime/kernel/Registry.h"
#include "runtime/memory/Quarantine.h"
#include "runtime/texture/References.h"

#include <cstring>

using namespace cuport::runtime;

namespace {

struct FatBinaryWrapper {
  int magic;
  int version;
  const void *image;
  const void *unused;
};

Module *moduleOf(void **handle) { return reinterpret_cast<Module *>(handle); }

/// These calls start no driver and return no code. What failed here fails again at its first use.
template <class Body> void quietly(const char *name, Body body) {
  try {
    body();
  } catch (...) {
    reportCurrentException(name);
  }
}

} // namespace

extern "C" {

void **__cudaRegisterFatBinary(void *wrapper) {
  return reinterpret_cast<void **>(registerModule(static_cast<FatBinaryWrapper *>(wrapper)->image));
}

int __cudaWatchFreedMemory() {
  watchFreedMemory();
  return 0;
}

void __cudaRegisterFatBinaryEnd(void ** /*handle*/) {}

void __cudaUnregisterFatBinary(void **handle) {
  // The system takes everything back, and the driver may be gone already.
  if (isExiting()) return;
  quietly(__func__, [&] {
    unregisterModule(moduleOf(handle));
    forgetBindings([](const Device &, const void *reference) { return !isVariable(reference); });
  });
}

void __cudaRegisterFunction(void **handle, const char *stub, char * /*deviceFunction*/,
                            const char *name, int /*threadLimit*/, uint3 * /*thread*/,
                            uint3 * /*block*/, dim3 * /*blockSize*/, dim3 * /*gridSize*/,
                            int * /*warpSize*/) {
  quietly(__func__, [&] { registerKernel(moduleOf(handle), stub, name); });
}

void __cudaRegisterVar(void **handle, char *hostVariable, char * /*deviceAddress*/,
                       const char *name, int /*isExternal*/, size_t /*bytes*/, int /*isConstant*/,
                       int /*isGlobal*/) {
  quietly(__func__, [&] { registerVariable(moduleOf(handle), hostVariable, name); });
}

const void *__cudaVariableNamed(const char *text, size_t bytes) {
  const void *variable = nullptr;
  quietly(__func__, [&] {
    if (!isVariable(text)) variable = findVariable({text, strnlen(text, bytes)});
  });
  return variable ? variable : text;
}

void __cudaRegisterTexture(void **handle, textureReference *reference, char * /*deviceAddress*/,
                           const char *name, int /*shape*/, int readsNormalized,
                           int /*isExternal*/) {
  quietly(__func__, [&] {
    registerVariable(moduleOf(handle), reference, name);
    registerTextureReference(reference, readsNormalized);
  });
}

void __cudaRegisterSurface(void **handle, surfaceReference *reference, char * /*deviceAddress*/,
                           const char *name, int /*shape*/, int /*isExternal*/) {
  quietly(__func__, [&] { registerVariable(moduleOf(handle), reference, name); });
}

} // extern "C"
