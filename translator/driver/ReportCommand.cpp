#include "translator/driver/ReportCommand.h"

#include "translator/report/Formats.h"
#include "translator/support/Kernels.h"
#include "translator/system/Failure.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace cuport {
namespace {

using Size = std::array<unsigned, 3>;

constexpr Size kLargestBlock{1024, 1024, 64}, kLargestGrid{0x7FFFFFFF, 65535, 65535};

Size parseSize(StringRef flag, const std::string &text, const Size &largest) {
  SmallVector<StringRef> parts;
  StringRef(text).split(parts, StringRef(text).contains('x') ? 'x' : ',');
  Size size{1, 1, 1};
  for (auto [axis, part] : enumerate(parts))
    if (axis >= size.size() || part.trim().getAsInteger(10, size[axis]) || size[axis] == 0 ||
        size[axis] > largest[axis])
      throw Failure(formatv("'{0}' takes X[,Y[,Z]], from 1 up to {1},{2},{3}, not '{4}'", flag,
                            largest[0], largest[1], largest[2], text)
                        .str());
  return size;
}

} // namespace

bool ReportCommand::parse(StringRef argument, function_ref<std::string()> value) {
  StringRef flag = argument.split('=').first;
  if (flag == "--report") {
    isWanted = true;
    if (argument != flag && (format = value()) != "text" && format != "json")
      throw Failure("'--report' takes text|json, not '" + format + "'");
  } else if (flag == "--block") {
    launch.block = parseSize(flag, value(), kLargestBlock);
    if (launch.block[0] * launch.block[1] * launch.block[2] > kMaxBlockThreads)
      throw Failure("'--block' asks for more than the 1024 threads that a block can have");
  } else if (flag == "--grid") {
    launch.grid = parseSize(flag, value(), kLargestGrid);
  } else if (flag == "--kernel") {
    kernel = value();
  } else if (flag == "--arg") {
    std::string text = value();
    auto [name, number] = StringRef(text).split('=');
    if (name.empty() || number.getAsInteger(10, launch.arguments[name.str()]))
      throw Failure("'--arg' takes a parameter and a whole number, such as n=4096, not '" + text +
                    "'");
  } else {
    return false;
  }
  return true;
}

void ReportCommand::validate() const {
  if (!isWanted && (launch.block[0] || launch.grid || !launch.arguments.empty() || !kernel.empty()))
    throw Failure(
        "--block, --grid, --arg and --kernel describe a launch for --report; add that flag");
}

std::string ReportCommand::run(Module &module, PassContext &context, const std::string &file,
                               StringRef output) const {
  auto reports = report::reportOn(module, launch, kernel, context);
  if (!reports) throw Failure();
  if (reports->empty())
    throw Failure("'" + file + "' has no kernel " +
                  (kernel.empty() ? "to report on" : "whose name holds '" + kernel + "'"));
  for (const auto &argument : launch.arguments)
    if (none_of(*reports, [&](const report::KernelReport &each) {
          return each.launch.arguments.contains(argument.first);
        }))
      throw Failure("no kernel has an integer parameter called '" + argument.first + "'");
  bool isJson = format.empty() ? output.ends_with_insensitive(".json") : format == "json";
  return isJson ? report::jsonOf(*reports) : report::textOf(*reports);
}

} // namespace cuport
