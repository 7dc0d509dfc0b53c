#include "runtime/diff/replay/ImagePort.h"

#include "runtime/image/ImageReader.h"
#include "runtime/image/ImageText.h"
#include "runtime/image/LaunchAbi.h"
#include "runtime/trace/Names.h"
#include "runtime/trace/Reader.h"

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <sstream>

namespace cuport::diff {
namespace {

void check(cudaError_t result, const std::string &action) {
  if (result == cudaSuccess) return;
  cudaGetLastError();
  throw Error(action + " failed with " + cudaGetErrorName(result));
}

void check(CUresult result, const std::string &action) {
  check(static_cast<cudaError_t>(result), action);
}

} // namespace

/// An image, and the module that the runtime has made of it.
class LoadedImage {
public:
  explicit LoadedImage(Bytes serialized) : bytes(std::move(serialized)), reader(bytes) {
    check(cuModuleLoadData(&module, image::toText(bytes).c_str()), "loading the port's kernels");
  }
  LoadedImage(const LoadedImage &) = delete;
  LoadedImage &operator=(const LoadedImage &) = delete;
  ~LoadedImage() { cuModuleUnload(module); }

  const image::KernelImage &outline() const { return reader.outline(); }
  CUmodule handle() const { return module; }
  std::vector<image::Variant> variantsOf(size_t kernel) const {
    return reader.readVariants(kernel);
  }

private:
  Bytes bytes;
  image::ImageReader reader;
  CUmodule module = nullptr;
};

namespace {

using Hidden = image::HiddenParameter::Kind;

/// The thread form is the plainer text; the last variant of a form has the fewest conditions.
image::Variant plainestOf(std::vector<image::Variant> variants) {
  const auto rank = [](const image::Variant &variant) {
    if (variant.form == image::Form::Block) return 1;
    return (variant.features & (image::WarpOperations | image::NvidiaScheduling)) != 0 ? 0 : 2;
  };
  if (variants.empty()) throw Error("the port's kernel image holds no code for a kernel");
  return *std::max_element(variants.rbegin(), variants.rend(),
                           [&](const auto &a, const auto &b) { return rank(a) < rank(b); });
}

template <typename Symbols> auto *symbolNamed(Symbols &symbols, const std::string &name) {
  const auto found = std::ranges::find(symbols, trace::sourceName(name), [](const auto &symbol) {
    return trace::sourceName(symbol.name);
  });
  return name.empty() || found == symbols.end() ? nullptr : &*found;
}

class ImagePort final : public Port {
public:
  ImagePort(std::shared_ptr<LoadedImage> image, size_t kernelIndex)
      : image(std::move(image)), kernelIndex(kernelIndex),
        plainest(plainestOf(this->image->variantsOf(kernelIndex))) {}
  ~ImagePort() override { release(); }

  std::string obstacle(const TypedLaunch &launch) const override {
    if (std::ranges::count(plainest.hiddenParameters, Hidden::Heap, &image::HiddenParameter::kind))
      return "it uses the device heap, which a trace does not hold";
    for (const image::HiddenParameter &hidden : plainest.hiddenParameters)
      if (hidden.kind == Hidden::Symbol &&
          image->outline().symbols[hidden.index].name == image::kLaunchSymbol)
        return "it launches other kernels";
    return launch.unportableInput();
  }

  Variation original() const override { return {plainest.source, image->outline().flushDenormals}; }

  /// The printer ends a statement with `// file.cu:12`.
  std::vector<std::string> positions() const override {
    std::vector<std::string> result;
    std::istringstream lines(plainest.source);
    for (std::string line; std::getline(lines, line);) {
      const size_t comment = line.find(" // ");
      const size_t colon = line.find_last_not_of("0123456789");
      const bool isTagged =
          comment != std::string::npos && line[colon] == ':' && colon + 1 < line.size();
      result.push_back(isTagged ? line.substr(comment + 4) : "");
    }
    return result;
  }

  void release() override {
    for (void *allocation : allocations) cudaFree(allocation);
    allocations.clear();
    pointers.clear();
    varied.reset();
  }

private:
  std::vector<uint64_t> prepare(const Inputs &inputs, const Variation *variation) override {
    if (variation) varied = std::make_unique<LoadedImage>(serialize(imageFor(inputs, *variation)));
    std::vector<uint64_t> addresses;
    for (const Inputs::Buffer &buffer : inputs.buffers) {
      void *pointer = nullptr;
      if (const image::Symbol *symbol = symbolNamed(current().outline().symbols, buffer.symbol)) {
        if (symbol->size != buffer.size)
          throw Error(trace::sourceName(buffer.symbol) + " has another size in the port");
        CUdeviceptr address = 0;
        check(cuModuleGetGlobal(&address, nullptr, current().handle(), symbol->name.c_str()),
              "finding a variable");
        pointer = reinterpret_cast<void *>(address);
      } else {
        check(cudaMalloc(&pointer, buffer.size), "allocating a buffer");
        allocations.push_back(pointer);
      }
      pointers.push_back(static_cast<uint8_t *>(pointer));
      addresses.push_back(reinterpret_cast<uint64_t>(pointer));
    }
    return addresses;
  }

  /// Sizes come from the inputs, as a run in double precision changes them.
  image::KernelImage imageFor(const Inputs &inputs, const Variation &variation) const {
    image::KernelImage result{image->outline().symbols,
                              {image->outline().kernels[kernelIndex]},
                              variation.flushesDenormals};
    image::Kernel &kernel = result.kernels.front();
    kernel.variants = {plainest};
    kernel.variants[0].source = variation.source;
    kernel.variants[0].spirv.clear();
    for (size_t i = 0; i < kernel.parameters.size(); ++i)
      kernel.parameters[i].size = inputs.arguments[i].bytes.size();
    for (const Inputs::Buffer &buffer : inputs.buffers)
      if (image::Symbol *symbol = symbolNamed(result.symbols, buffer.symbol)) {
        symbol->size = buffer.size;
        symbol->alignment = std::max<uint32_t>(symbol->alignment, sizeof(double));
      }
    return result;
  }

  void write(size_t buffer, uint64_t offset, std::span<const uint8_t> bytes) override {
    check(cudaMemcpy(pointers[buffer] + offset, bytes.data(), bytes.size(), cudaMemcpyHostToDevice),
          "writing a buffer");
  }

  void read(size_t buffer, uint64_t offset, std::span<uint8_t> bytes) override {
    check(cudaMemcpy(bytes.data(), pointers[buffer] + offset, bytes.size(), cudaMemcpyDeviceToHost),
          "reading a buffer");
  }

  void launch(const Inputs &inputs, std::vector<Bytes> &arguments) override {
    const image::Kernel &kernel = current().outline().kernels[varied ? 0 : kernelIndex];
    if (!std::ranges::equal(kernel.parameters, arguments, {}, &image::Parameter::size,
                            &Bytes::size))
      throw Error("the port's kernel takes other arguments");
    std::vector<void *> values;
    for (Bytes &argument : arguments) values.push_back(argument.data());
    const trace::Shape &shape = inputs.shape;
    CUfunction function = nullptr;
    check(cuModuleGetFunction(&function, current().handle(), kernel.name.c_str()),
          "finding the kernel");
    check(cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                             static_cast<int>(shape.sharedBytes)),
          "reserving shared memory");
    // The runtime knows by itself which kernels are cooperative.
    check(cuLaunchKernel(function, shape.grid[0], shape.grid[1], shape.grid[2], shape.block[0],
                         shape.block[1], shape.block[2], shape.sharedBytes, nullptr, values.data(),
                         nullptr),
          "the launch");
    check(cudaDeviceSynchronize(), "the kernel");
  }

  const LoadedImage &current() const { return varied ? *varied : *image; }

  std::shared_ptr<LoadedImage> image;
  size_t kernelIndex;
  image::Variant plainest;
  std::unique_ptr<LoadedImage> varied;
  std::vector<uint8_t *> pointers;
  std::vector<void *> allocations;
};

} // namespace

std::shared_ptr<Port> ImagePorts::portOf(const std::shared_ptr<const trace::Kernel> &kernel) {
  std::shared_ptr<Port> &port = ports[kernel];
  if (port || kernel->image.size == 0) return port;
  std::shared_ptr<LoadedImage> &loaded = images[kernel->image.chunks];
  if (!loaded) loaded = std::make_shared<LoadedImage>(portTrace.readAll(kernel->image));
  const std::vector<image::Kernel> &kernels = loaded->outline().kernels;
  const auto found = std::ranges::find(kernels, kernel->name, &image::Kernel::name);
  if (found != kernels.end()) port = std::make_shared<ImagePort>(loaded, found - kernels.begin());
  return port;
}

} // namespace cuport::diff
