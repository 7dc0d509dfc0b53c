# A library of the toolkit that is itself a CUDA program: cuport-cc compiles its .cu files.
function(cuport_add_cuda_library name version)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  file(GLOB cuda_sources CONFIGURE_DEPENDS *.cu)
  foreach(source IN LISTS cuda_sources)
    cmake_path(GET source FILENAME file)
    add_custom_command(OUTPUT ${file}.o
      COMMAND cuport-cc -std=c++20 -O2 -Xcompiler -fPIC -I${PROJECT_SOURCE_DIR} -c ${source}
        -o ${CMAKE_CURRENT_BINARY_DIR}/${file}.o -MD -MF ${file}.d
      DEPENDS cuport-cc ${source} DEPFILE ${file}.d VERBATIM)
    list(APPEND sources ${file}.o)
  endforeach()
  add_library(${name} SHARED ${sources})
  target_link_libraries(${name} PRIVATE cudart)
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX SOVERSION ${version}
    INSTALL_RPATH $ORIGIN)
endfunction()
