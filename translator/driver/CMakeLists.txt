file(GLOB sources CONFIGURE_DEPENDS *.cpp)
cuport_add_llvm_library(cuport-driver ${sources})
target_link_libraries(cuport-driver PUBLIC cuport-emit cuport-translator)
