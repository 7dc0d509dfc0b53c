// Lists the OpenCL devices, and how cuport will use each.
#include "runtime/image/KernelImage.h"
#include "runtime/opencl/DeviceInfo.h"
#include "runtime/support/Arithmetic.h"

#include <cstdio>

using namespace cuport;
using namespace cuport::runtime;

namespace {

void printHelp(std::FILE *output) {
  std::fputs("usage: cuport-info\n\n"
             "Lists the OpenCL devices, and how programs built with cuport-cc will use each.\n"
             "Those programs read these environment variables:\n\n",
             output);
#define SETTING(type, field, variable, initial, explanation)                                       \
  std::fprintf(output, "  %-21s %s\n", variable, explanation);
#include "runtime/support/Settings.def"
#undef SETTING
}

const char *describeMemory(MemoryModel model) {
  switch (model) {
  case MemoryModel::Host: return "shared with the host";
  case MemoryModel::Svm: return "shared virtual memory";
  case MemoryModel::Buffers: return "buffers";
  case MemoryModel::Offsets: return "buffers without addresses";
  }
  return "";
}

std::string describeUse(size_t index, const std::vector<size_t> &chosen) {
  std::string ordinals;
  for (size_t ordinal = 0; ordinal < chosen.size(); ++ordinal)
    if (chosen[ordinal] == index) ordinals += join(ordinals.empty() ? "" : " and ", ordinal);
  return ordinals.empty() ? join("not used; CUPORT_DEVICE=", index, " selects it")
                          : join("CUDA device ", ordinals);
}

std::string describeLacks(const DeviceInfo &device) {
  std::string lacks;
  auto note = [&](image::Feature feature, const char *what) {
    if (!(device.features & feature)) lacks += join(lacks.empty() ? "" : ", ", what);
  };
  note(image::Fp64, "double");
  note(image::Int64Atomics, "64-bit atomics");
  note(image::ExactDivide, "exact division");
  return lacks.empty() ? "nothing" : lacks;
}

void print(size_t index, const DeviceInfo &device, const std::vector<size_t> &chosen) {
  auto line = [](const char *label, const std::string &value) {
    std::printf("   %-8s %s\n", label, value.c_str());
  };
  std::printf("%zu: %s\n", index, device.name.c_str());
  line("use", describeUse(index, chosen));
  line("driver", join(device.platformName, " ", device.driverVersion));
  line("kind", join(device.isCpu ? "CPU" : "GPU", ", compute units: ", device.computeUnits));
  line("form", device.prefersBlockForm() ? "block" : "thread");
  line("memory",
       join(device.memoryBytes / kMebibyte, " MiB, ", describeMemory(device.memoryModel)));
  line("groups", join("up to ", device.workGroupLimit, " work-items and ",
                      device.staticLocalBytes / kKibibyte, " KiB of local memory"));
  line("lacks", describeLacks(device));
}

} // namespace

int main(int count, char **arguments) {
  if (count > 1) {
    const std::string argument = arguments[1];
    const bool wantsHelp = argument == "--help" || argument == "-h";
    if (!wantsHelp) std::fprintf(stderr, "cuport-info: unknown argument '%s'\n", arguments[1]);
    printHelp(wantsHelp ? stdout : stderr);
    return wantsHelp ? 0 : 2;
  }
  std::vector<DeviceInfo> devices;
  std::vector<size_t> chosen;
  std::string problem;
  try {
    devices = findDevices();
    chosen = selectDevices(devices, settings());
  } catch (const Error &error) {
    problem = error.cause;
  }
  for (size_t index = 0; index < devices.size(); ++index) print(index, devices[index], chosen);
  if (!problem.empty()) std::fprintf(stderr, "cuport-info: %s\n", problem.c_str());
  return problem.empty() ? 0 : 1;
}
