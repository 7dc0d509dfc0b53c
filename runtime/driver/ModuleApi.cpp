// Modules that a program loads while it runs, and launches of their kernels.
#include "runtime/driver/DriverCall.h"
#include "runtime/image/ImageText.h"
#include "runtime/kernel/Registry.h"
#include "runtime/support/HandleTable.h"
#include "runtime/support/Immortal.h"

#include <cuda_runtime.h>
#include <fstream>

using namespace cuport;
using namespace cuport::runtime;

namespace {

/// Registers an image as a compiled program does, with stand-ins for the host's stubs and
/// variables.
class LoadedModule {
public:
  explicit LoadedModule(std::vector<uint8_t> image) : bytes(std::move(image)) {
    const image::KernelImage outline = image::ImageReader(bytes).outline();
    module = registerModule(bytes.data());
    for (const image::Kernel &kernel : outline.kernels)
      registerKernel(module, &stubs[kernel.name], kernel.name.c_str());
    for (const image::Symbol &symbol : outline.symbols) {
      std::vector<Cell> &variable = variables[symbol.name];
      variable.resize(1 + (symbol.isManaged ? symbol.size / sizeof(Cell) : 0));
      registerVariable(module, variable.data(), symbol.name.c_str());
    }
  }
  LoadedModule(const LoadedModule &) = delete;
  ~LoadedModule() { unregisterModule(module); }

  void *stub(const char *name) { return &find(stubs, name); }
  void *variable(const char *name) {
    const bool isExact = variables.contains(&deref(name));
    return find(variables, isExact ? name : staticName(name).c_str()).data();
  }

private:
  struct alignas(64) Cell {
    std::byte bytes[64];
  };

  template <class T> static T &find(std::map<std::string, T> &all, const char *name) {
    const auto entry = all.find(&deref(name));
    require(entry != all.end(), "the module has nothing of this name", cudaErrorSymbolNotFound);
    return entry->second;
  }

  const std::vector<uint8_t> bytes;
  Module *module = nullptr;
  std::map<std::string, char> stubs;
  std::map<std::string, std::vector<Cell>> variables;
};

auto &modules() { return immortal<HandleTable<CUmodule, LoadedModule>>(); }

CUmodule load(const char *text) {
  std::string problem = "it is NVIDIA's code, or is damaged";
  try {
    if (auto bytes = image::fromText(text))
      return modules().add(std::make_shared<LoadedModule>(std::move(*bytes)));
  } catch (const image::ImageError &error) {
    problem = error.what();
  }
  failAndExplain(
      cudaErrorInvalidKernelImage,
      join("cannot load a module: ", problem, "; make it from its source with cuport-cc -fatbin"));
}

/// The addresses of arguments that come packed in one buffer.
std::vector<void *> unpackArguments(const Kernel &kernel, void **extra) {
  std::byte *buffer = nullptr;
  size_t bytes = 0;
  for (; *extra != CU_LAUNCH_PARAM_END; extra += 2) {
    require(*extra == CU_LAUNCH_PARAM_BUFFER_POINTER || *extra == CU_LAUNCH_PARAM_BUFFER_SIZE,
            "an unknown launch parameter");
    if (*extra == CU_LAUNCH_PARAM_BUFFER_POINTER)
      buffer = static_cast<std::byte *>(extra[1]);
    else
      bytes = deref(static_cast<size_t *>(extra[1]));
  }
  require(buffer && bytes >= kernel.parameterOffsets.back(), "the buffer lacks arguments");
  std::vector<void *> addresses;
  for (const size_t offset : kernel.parameterOffsets) addresses.push_back(buffer + offset);
  return addresses;
}

} // namespace

void cuport::runtime::answerJitOptions(CUPORT_JIT_OPTIONS) {
  require(optionCount == 0 || (options && values), "the options are null");
  for (unsigned index = 0; index < optionCount; ++index) {
    const CUjit_option option = options[index];
    if (values[index] && (option == CU_JIT_INFO_LOG_BUFFER || option == CU_JIT_ERROR_LOG_BUFFER))
      *static_cast<char *>(values[index]) = '\0';
    if (option == CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES ||
        option == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES || option == CU_JIT_WALL_TIME)
      values[index] = nullptr;
  }
}

std::string cuport::runtime::readImageFile(const char *path) {
  std::ifstream file(&deref(path));
  std::string text;
  require(!std::getline(file, text).fail(), "the file cannot be read", cudaErrorFileNotFound);
  return text;
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
  return driverCall(__func__, [&] {
    deref(module) = nullptr;
    *module = load(&deref(static_cast<const char *>(image)));
  });
}

CUresult cuModuleLoadFatBinary(CUmodule *module, const void *image) {
  return cuModuleLoadData(module, image);
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned optionCount,
                            CUjit_option *options, void **values) {
  const CUresult result =
      driverCall(__func__, [&] { answerJitOptions(optionCount, options, values); });
  return result ? result : cuModuleLoadData(module, image);
}

CUresult cuModuleLoad(CUmodule *module, const char *path) {
  return driverCall(__func__, [&] {
    deref(module) = nullptr;
    *module = load(readImageFile(path).c_str());
  });
}

CUresult cuModuleUnload(CUmodule module) {
  return driverCall(__func__, [&] { modules().remove(module); });
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
  return driverCall(__func__, [&] {
    deref(function) = static_cast<CUfunction>(modules().at(module)->stub(name));
  });
}

CUresult cuModuleGetGlobal(CUdeviceptr *pointer, size_t *bytes, CUmodule module, const char *name) {
  return driverCall(__func__, [&] {
    const Allocation variable = variableOf(modules().at(module)->variable(name), currentDevice());
    if (pointer) *pointer = variable.address;
    if (bytes) *bytes = variable.bytes;
  });
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function) {
  return driverCall(__func__, [&] {
    cudaFuncAttributes all{};
    const cudaError_t code = cudaFuncGetAttributes(&all, function);
    const int values[] = {all.maxThreadsPerBlock,
                          static_cast<int>(all.sharedSizeBytes),
                          static_cast<int>(all.constSizeBytes),
                          static_cast<int>(all.localSizeBytes),
                          all.numRegs,
                          all.ptxVersion,
                          all.binaryVersion,
                          all.cacheModeCA,
                          all.maxDynamicSharedSizeBytes,
                          all.preferredShmemCarveout};
    require(static_cast<size_t>(attribute) < std::size(values), "no such attribute");
    deref(value) = values[attribute];
    return code;
  });
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
  return viaRuntime([&] {
    return cudaFuncSetAttribute(function, static_cast<cudaFuncAttribute>(attribute), value);
  });
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction function,
                                                     int blockSize, size_t sharedBytes) {
  return viaRuntime([&] {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, blockSize, sharedBytes);
  });
}

CUresult cuOccupancyMaxPotentialBlockSize(int *minGridSize, int *blockSize, CUfunction function,
                                          CUoccupancyB2DSize sharedBytesOf, size_t sharedBytes,
                                          int blockSizeLimit) {
  auto bytesFor = [&](int size) { return sharedBytesOf ? sharedBytesOf(size) : sharedBytes; };
  return viaRuntime([&] {
    return cudaOccupancyMaxPotentialBlockSizeVariableSMem(minGridSize, blockSize, function,
                                                          bytesFor, blockSizeLimit);
  });
}

CUresult cuLaunchKernel(CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ,
                        unsigned blockX, unsigned blockY, unsigned blockZ, unsigned sharedBytes,
                        CUstream stream, void **arguments, void **extra) {
  return driverCall(__func__, [&] {
    require(!arguments || !extra, "the arguments are given twice");
    std::vector<void *> unpacked;
    if (extra) unpacked = unpackArguments(*kernelOf(function), extra);
    return cudaLaunchKernel(function, {gridX, gridY, gridZ}, {blockX, blockY, blockZ},
                            extra ? unpacked.data() : arguments, sharedBytes, stream);
  });
}

CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned gridX, unsigned gridY,
                                   unsigned gridZ, unsigned blockX, unsigned blockY,
                                   unsigned blockZ, unsigned sharedBytes, CUstream stream,
                                   void **arguments) {
  return cuLaunchKernel(function, gridX, gridY, gridZ, blockX, blockY, blockZ, sharedBytes, stream,
                        arguments, nullptr);
}
