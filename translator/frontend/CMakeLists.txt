find_library(CUPORT_CLANG_LIBRARY clang-cpp REQUIRED HINTS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cuport-frontend STATIC ${sources})
target_include_directories(cuport-frontend SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
target_link_libraries(cuport-frontend PUBLIC ${CUPORT_CLANG_LIBRARY} LLVM)
# The time goes into Clang's own library, so heavier optimisation here only slows the build.
target_compile_options(cuport-frontend PRIVATE $<$<CONFIG:Release>:-O1>)
set_source_files_properties(Installation.cpp PROPERTIES COMPILE_DEFINITIONS
  "CUPORT_CLANG=\"${LLVM_TOOLS_BINARY_DIR}/clang++\";CUPORT_TOOLKIT_SUBDIR=\"${CUPORT_TOOLKIT_SUBDIR}\";CUPORT_VERSION=\"${PROJECT_VERSION}\"")
