#include "translator/pipeline/KernelShares.h"

#include "translator/support/Diagnostics.h"
#include "translator/support/Kernels.h"
#include "translator/support/ThreadStack.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Threading.h>
#include <llvm/Support/thread.h>

#include <atomic>

using namespace llvm;

namespace cuport {
namespace {

/// This many instructions take about a fifth of a second, far more than a copy of the module.
constexpr size_t kLeastShare = 600;
constexpr size_t kMostShares = 24;
constexpr unsigned kMostThreads = 8;

/// The number of the first kernel in each share, and then the count of kernels.
std::vector<size_t> cutIntoShares(ArrayRef<Function *> kernels) {
  size_t left = 0, size = 0;
  for (const Function *kernel : kernels) left += kernel->getInstructionCount();
  const size_t wanted = std::max(kLeastShare, left / kMostShares);
  std::vector<size_t> starts{0};
  for (auto [number, kernel] : enumerate(kernels)) {
    if (size >= wanted && left >= wanted / 2) {
      starts.push_back(number);
      size = 0;
    }
    size += kernel->getInstructionCount();
    left -= kernel->getInstructionCount();
  }
  starts.push_back(kernels.size());
  return starts;
}

void check(Error error) {
  if (error) internalError(toString(std::move(error)));
}

} // namespace

void shareKernels(Module &module, function_ref<void(Function *, size_t)> work) {
  const std::vector<Function *> all = kernelsOf(module);
  const std::vector<size_t> starts = cutIntoShares(all);
  const size_t shares = starts.size() - 1;
  if (shares == 1) {
    for (auto [number, kernel] : enumerate(all)) work(kernel, number);
    return;
  }

  // LLVM lets only one thread use a context, and bitcode is the way into another.
  SmallString<0> bitcode;
  raw_svector_ostream stream(bitcode);
  WriteBitcodeToFile(module, stream, /*ShouldPreserveUseListOrder=*/true);
  auto runShare = [&](size_t share) {
    LLVMContext context;
    Expected<std::unique_ptr<Module>> copy = getLazyBitcodeModule({bitcode, ""}, context);
    check(copy.takeError());
    (*copy)->setIsNewDbgInfoFormat(true);
    const std::vector<Function *> kernels = kernelsOf(**copy);
    for (size_t number = starts[share]; number < starts[share + 1]; ++number)
      check(kernels[number]->materialize());
    for (size_t number = starts[share]; number < starts[share + 1]; ++number)
      work(kernels[number], number);
  };
  std::atomic<size_t> next = 0;
  std::vector<llvm::thread> threads(
      std::min<size_t>({shares, kMostThreads, hardware_concurrency().compute_thread_count()}));
  for (llvm::thread &each : threads)
    each = llvm::thread(std::optional(kStackBytes), [&] {
      for (size_t share = next++; share < shares; share = next++) runShare(share);
    });
  for (llvm::thread &each : threads) each.join();
}

} // namespace cuport
