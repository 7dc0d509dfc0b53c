#include "runtime/kernel/UsualPrograms.h"

#include "runtime/device/Device.h"
#include "runtime/kernel/Registry.h"
#include "runtime/support/Immortal.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace cuport::runtime {
namespace {

/// Bounds the time lost if a run needs other kernels than the last.
constexpr size_t kMostPrograms = 128;

/// A list in the cache is the digest of its command, and a line for each program: the kernel's
/// name, the variant's number and the digest of its source, and the specialization.
struct List {
  std::string key, stored, current;
  size_t programs = 0;
};

struct Lists {
  const BinaryCache cache = BinaryCache::fromSettings();
  std::mutex mutex;
  std::map<int, List> byDevice;
};

void visitNumbers(auto &specialization, auto visit) {
  auto &[shape, offsets, addresses, sharedBytes, registers, small, divisors, textures, aligned] =
      specialization;
  for (auto &number : shape) visit(number);
  for (auto &number : small) visit(number);
  for (auto &number : divisors) visit(number);
  visit(offsets), visit(addresses), visit(sharedBytes), visit(registers);
  visit(textures), visit(aligned);
}

void storeLists() {
  Lists &lists = immortal<Lists>();
  const std::lock_guard lock(lists.mutex);
  for (const auto &[ordinal, list] : lists.byDevice)
    if (list.programs && list.current != list.stored) lists.cache.store(list.key, list.current);
}

/// The lines that the last run left, if it was of the same command.
std::string openList(const Device &device) {
  std::ostringstream arguments;
  arguments << std::ifstream("/proc/self/cmdline").rdbuf();
  const Settings &chosen = settings();
  const std::string command = digestOf(join(arguments.str(), static_cast<int>(chosen.form),
                                            static_cast<int>(chosen.memory), chosen.variant));
  std::error_code ignored;
  const std::string executable = std::filesystem::read_symlink("/proc/self/exe", ignored);

  Lists &lists = immortal<Lists>();
  const std::lock_guard lock(lists.mutex);
  if (lists.byDevice.empty()) std::atexit(storeLists);
  List &list = lists.byDevice[device.context.ordinal];
  // Commands share 16 places, so that a program that is run in many ways leaves few files.
  list.key = digestOf(join("usual programs\n", executable, "\n", device.info.name, "\n",
                           device.info.driverVersion, "\n", device.context.ordinal, command[0]));
  list.current = command + "\n";
  list.stored = lists.cache.load(list.key).value_or("");
  return list.stored.starts_with(list.current) ? list.stored.substr(list.current.size()) : "";
}

void load(Device &device, const std::string &line) {
  std::istringstream words(line);
  std::string name, source;
  Specialization specialization;
  size_t index = 0;
  words >> name >> index >> source;
  visitNumbers(specialization, [&]<class Number>(Number &number) {
    uint64_t value = 0;
    words >> value;
    number = static_cast<Number>(value);
  });
  if (!words || !words.eof()) return;
  for (const void *stub : stubsNamed(name)) {
    const std::shared_ptr<Kernel> kernel = kernelOf(stub);
    if (index >= kernel->variants.size()) continue;
    const image::Variant &variant = kernel->variants[index];
    if (digestOf(variant.source) != source) continue;
    kernel->preload(device.memory, variant, specialization);
    for (const image::HiddenParameter &hidden : variant.hiddenParameters)
      if (hidden.kind == image::HiddenParameter::Kind::Symbol)
        kernel->module->symbolOn(device, hidden.index);
  }
}

} // namespace

void loadUsualPrograms(Device &device) {
  std::call_once(device.hasLoadedUsualPrograms, [&] {
    std::istringstream lines(openList(device));
    try {
      for (std::string line; std::getline(lines, line);) load(device, line);
    } catch (const Error &) {
      log("the programs of the last run are not loaded; a launch that needs one will say why");
    }
  });
}

void noteUsualProgram(const Kernel &kernel, const Program &program) {
  std::string line = join(kernel.signature.name, " ", &program.variant - kernel.variants.data(),
                          " ", digestOf(program.variant.source));
  visitNumbers(program.specialization, [&](uint64_t number) { line += join(" ", number); });
  Lists &lists = immortal<Lists>();
  const std::lock_guard lock(lists.mutex);
  const auto list = lists.byDevice.find(program.memory.context.ordinal);
  if (list != lists.byDevice.end() && ++list->second.programs <= kMostPrograms)
    list->second.current += line + "\n";
}

} // namespace cuport::runtime
