#include "runtime/opencl/LibraryAhead.h"

#include "runtime/opencl/Builtins.h"
#include "runtime/support/Log.h"

#include <atomic>

namespace cuport::runtime {

namespace {

/// An image's start holds its length. To mistake one program for another costs only time.
constexpr size_t kTellingBytes = size_t{32} * 1024;

std::atomic<size_t> identity = 0;

} // namespace

void noteDeviceCode(std::span<const uint8_t> image) {
  identity += std::hash<std::string_view>()(
      {reinterpret_cast<const char *>(image.data()), std::min(image.size(), kTellingBytes)});
}

std::future<void> loadLibraryAhead(const Context &context) {
  const DeviceInfo &device = context.info;
  if (!device.quirks.readsBuiltinHeader || identity == 0) return {};
  const BinaryCache cache = BinaryCache::fromSettings();
  const std::string key =
      digestOf(join("has run\n", device.name, device.driverVersion, identity.load()));
  if (!cache.isUsable() || cache.load(key)) return {};
  cache.store(key, "");

  // Compiling may draw on `rand`, so only the link may run beside the program.
  const char *source = "void nothing(void) {}";
  ClProgram empty(clCreateProgramWithSource(context.handle(), 1, &source, nullptr, nullptr));
  if (!empty || clCompileProgram(empty.get(), 1, &device.id, kSkipBuiltinHeader, 0, nullptr,
                                 nullptr, nullptr, nullptr) != CL_SUCCESS)
    return {};
  return std::async(std::launch::async, [&context, empty = std::move(empty)] {
    cl_program input = empty.get();
    const ClProgram linked(clLinkProgram(context.handle(), 1, &context.info.id, "", 1, &input,
                                         nullptr, nullptr, nullptr));
  });
}

} // namespace cuport::runtime
