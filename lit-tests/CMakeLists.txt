find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
find_program(CUPORT_LIT NAMES lit.py lit REQUIRED
  HINTS ${LLVM_INSTALL_PREFIX}/build/utils/lit ${LLVM_TOOLS_BINARY_DIR})

file(CONFIGURE OUTPUT cuport-lit.in @ONLY CONTENT [[#!/bin/sh
exec '@Python3_EXECUTABLE@' '@CUPORT_LIT@' --param 'build=@PROJECT_BINARY_DIR@' \
  --param 'llvm=@LLVM_TOOLS_BINARY_DIR@' "$@"
]])
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/bin/cuport-lit
  INPUT ${CMAKE_CURRENT_BINARY_DIR}/cuport-lit.in
  FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ
                   WORLD_EXECUTE)

cuport_add_folders(*)
