#pragma once

#include "runtime/image/KernelImage.h"
#include "runtime/opencl/Context.h"

namespace cuport::runtime {

/// A block-form kernel as a function of this process. A CPU driver compiles it, and says where it
/// is. The runtime's threads call it, because a launch through such a driver takes tens of
/// microseconds, which is longer than many kernels run.
class WorkerFunction {
public:
  /// Null if the variant cannot be made a function, so that the driver has to launch it.
  static std::unique_ptr<WorkerFunction> build(const Context &context,
                                               const image::Kernel &signature,
                                               const image::Variant &variant,
                                               const std::string &options, bool flushesDenormals);

  /// `arguments` holds each one's bytes, with no padding.
  void call(const void *arguments, uint32_t worker, uint32_t workers) const;

private:
  struct CloseLibrary {
    void operator()(void *library) const;
  };

  bool locate(const Context &context, size_t argumentBytes);
  /// A note says where the function lies in the driver's own cache, which takes the driver tens of
  /// milliseconds to find out.
  std::string note() const;
  bool follow(const std::string &note);

  void (*function)(const void *, uint32_t, uint32_t) = nullptr;
  bool flushesDenormals = false;
  /// These keep the code in memory.
  ClKernel locator;
  std::unique_ptr<void, CloseLibrary> library;
};

} // namespace cuport::runtime
