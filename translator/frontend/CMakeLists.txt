find_library(CUPORT_CLANG_LIBRARY clang-cpp REQUIRED HINTS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
cuport_add_llvm_library(cuport-frontend ${sources})
target_link_libraries(cuport-frontend PUBLIC cuport-system ${CUPORT_CLANG_LIBRARY})
