// nvcc reads `kernel << <grid, block >> > ()`, which some editors make of a launch. Clang does not.
#pragma once

#include <llvm/ADT/IntrusiveRefCntPtr.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace cuport {

/// `files`, with the chevrons of each launch moved together. All other text keeps its position.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
joiningLaunchChevrons(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files);

} // namespace cuport
