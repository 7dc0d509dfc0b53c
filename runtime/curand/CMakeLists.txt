# libcurand is itself a CUDA program, which cuport-cc compiles.
file(GLOB headers CONFIGURE_DEPENDS *.cuh ../cuport/include/curand*.h ../cuport/include/cuport/random/*)
add_custom_command(OUTPUT Generator.o
  COMMAND cuport-cc -O2 -Xcompiler -fPIC -c ${CMAKE_CURRENT_SOURCE_DIR}/Generator.cu -o Generator.o
  DEPENDS cuport-cc Generator.cu ${headers} VERBATIM)
add_library(curand SHARED Generator.o)
target_link_libraries(curand PRIVATE cudart)
set_target_properties(curand PROPERTIES LINKER_LANGUAGE CXX SOVERSION 10 INSTALL_RPATH $ORIGIN)
