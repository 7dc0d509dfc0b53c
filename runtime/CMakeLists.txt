find_library(ZSTD_LIBRARY zstd REQUIRED)
find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)

file(GLOB image_sources CONFIGURE_DEPENDS image/*.cpp)
add_library(cuport-image STATIC ${image_sources})
target_link_libraries(cuport-image PRIVATE ${ZSTD_LIBRARY})

# Finding, choosing and building for OpenCL devices, which the tools share with the runtime.
file(GLOB opencl_sources CONFIGURE_DEPENDS support/*.cpp opencl/*.cpp)
add_library(cuport-opencl STATIC ${opencl_sources})
target_include_directories(cuport-opencl PUBLIC cuport/include)
target_link_libraries(cuport-opencl PUBLIC OpenCL::OpenCL Threads::Threads)

file(GLOB cudart_sources CONFIGURE_DEPENDS
  api/*.cpp command/*.cpp device/*.cpp driver/*.cpp graph/*.cpp kernel/*.cpp memory/*.cpp
  observe/*.cpp queue/*.cpp texture/*.cpp)
add_library(cuport-runtime OBJECT ${cudart_sources})
target_link_libraries(cuport-runtime PUBLIC cuport-opencl cuport-image cuport-trace)
set_source_files_properties(command/Recording.cpp PROPERTIES
  COMPILE_DEFINITIONS CUPORT_VERSION="${PROJECT_VERSION}")
target_compile_options(cuport-runtime PRIVATE -fno-semantic-interposition)

add_library(cudart_static STATIC $<TARGET_OBJECTS:cuport-runtime>)
target_link_libraries(cudart_static PUBLIC cuport-opencl cuport-image cuport-trace)

add_library(cudart SHARED $<TARGET_OBJECTS:cuport-runtime>)
target_include_directories(cudart INTERFACE cuport/include)
target_link_libraries(cudart PRIVATE cuport-opencl cuport-image cuport-trace)
# Its threads and exit handler outlive a dlclose, so it is never unloaded.
target_link_options(cudart PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map,-z,defs,-z,nodelete)
set_target_properties(cudart PROPERTIES SOVERSION 13
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map)

add_subdirectory(nvrtc)
add_subdirectory(trace)
add_subdirectory(diff)
include(libraries/CudaLibrary.cmake)
add_subdirectory(cublas)
add_subdirectory(cufft)
add_subdirectory(curand)
add_subdirectory(cusolver)
add_subdirectory(cusparse)
