find_library(CUPORT_CLANG_LIBRARY clang-cpp REQUIRED HINTS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
cuport_add_llvm_library(cuport-frontend ${sources})
target_link_libraries(cuport-frontend PUBLIC ${CUPORT_CLANG_LIBRARY})
set_source_files_properties(Installation.cpp PROPERTIES COMPILE_DEFINITIONS
  "CUPORT_CLANG=\"${LLVM_TOOLS_BINARY_DIR}/clang++\";CUPORT_TOOLKIT_SUBDIR=\"${CUPORT_TOOLKIT_SUBDIR}\";CUPORT_VERSION=\"${PROJECT_VERSION}\"")
