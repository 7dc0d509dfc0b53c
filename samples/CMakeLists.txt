# The benchmark, as build/samples/benchmark. Its host code is plain C++; cuport-cc compiles the
# kernels, and links.
file(GLOB host_sources CONFIGURE_DEPENDS benchmarks/*/*.cpp)
add_library(benchmark-host OBJECT EXCLUDE_FROM_ALL ${host_sources})
target_include_directories(benchmark-host SYSTEM PRIVATE ${CUPORT_TOOLKIT_DIR}/include)

file(GLOB kernel_sources CONFIGURE_DEPENDS benchmarks/kernels/*.cu)
foreach(source IN LISTS kernel_sources)
  cmake_path(GET source FILENAME name)
  add_custom_command(OUTPUT ${name}.o
    COMMAND cuport-cc -O3 -c ${source} -o ${name}.o
    DEPENDS cuport-cc ${source} benchmarks/harness/Register.h VERBATIM)
  list(APPEND kernel_objects ${name}.o)
endforeach()

add_custom_command(OUTPUT benchmark
  COMMAND cuport-cc ${kernel_objects} $<TARGET_OBJECTS:benchmark-host> -lOpenCL -o benchmark
  DEPENDS cuport-cc cudart cuport-static ${kernel_objects} benchmark-host $<TARGET_OBJECTS:benchmark-host>
  COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(cuport-benchmark DEPENDS benchmark)
