# Parsing LLVM's headers takes most of each file's compile time, so the common ones are parsed once.
set(common_llvm_headers
  <algorithm> <functional> <map> <memory> <optional> <set> <string> <variant> <vector>
  <llvm/ADT/MapVector.h> <llvm/ADT/PostOrderIterator.h> <llvm/ADT/SetVector.h>
  <llvm/ADT/StringExtras.h> <llvm/ADT/StringSet.h> <llvm/ADT/StringSwitch.h>
  <llvm/Analysis/LoopInfo.h> <llvm/Analysis/ValueTracking.h>
  <llvm/IR/DebugInfoMetadata.h> <llvm/IR/Dominators.h> <llvm/IR/IRBuilder.h>
  <llvm/IR/InstIterator.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/IntrinsicsNVPTX.h>
  <llvm/IR/Module.h> <llvm/IR/PassManager.h> <llvm/IR/PatternMatch.h>
  <llvm/Support/FileSystem.h> <llvm/Support/FormatVariadic.h> <llvm/Support/raw_ostream.h>
  <llvm/Transforms/Utils/BasicBlockUtils.h> <llvm/Transforms/Utils/Cloning.h>
  <llvm/Transforms/Utils/Local.h>)

function(cuport_use_llvm target)
  target_include_directories(${target} SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
  # The time goes into LLVM's own library, so heavier optimisation here only slows the build.
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endfunction()

file(CONFIGURE OUTPUT LlvmHeaders.cpp CONTENT "")
add_library(cuport-llvm-headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/LlvmHeaders.cpp)
cuport_use_llvm(cuport-llvm-headers)
target_precompile_headers(cuport-llvm-headers PRIVATE ${common_llvm_headers})
target_compile_options(cuport-llvm-headers PRIVATE
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
# With pch_external_checksum set, ccache hashes this instead, and shares objects between checkouts.
file(CONFIGURE OUTPUT CMakeFiles/cuport-llvm-headers.dir/cmake_pch.hxx.pch.sum
  CONTENT "${LLVM_PACKAGE_VERSION} ${common_llvm_headers}")

function(cuport_add_llvm_library target)
  add_library(${target} STATIC ${ARGN})
  cuport_use_llvm(${target})
  target_precompile_headers(${target} REUSE_FROM cuport-llvm-headers)
  target_link_libraries(${target} PUBLIC LLVM)
endfunction()
