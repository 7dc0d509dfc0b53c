file(GLOB sources CONFIGURE_DEPENDS *.cpp)
cuport_add_llvm_library(cuport-emit ${sources})
target_link_libraries(cuport-emit PUBLIC cuport-frontend)
