find_package(nlohmann_json 3.11 REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_library(ZSTD_LIBRARY NAMES zstd REQUIRED)

file(GLOB trace_sources CONFIGURE_DEPENDS *.cpp)
add_library(cuport-trace STATIC ${trace_sources} cupti/CubinSymbols.cpp)
target_include_directories(cuport-trace SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(cuport-trace PRIVATE nlohmann_json::nlohmann_json ${ZSTD_LIBRARY})
set_target_properties(cuport-trace PROPERTIES CXX_VISIBILITY_PRESET hidden)

# The recorder for nvcc's programs is built where NVIDIA's toolkit is found.
option(CUPORT_CUPTI "Build the recorder for programs that nvcc built, if CUPTI is installed" ON)
if(CUPORT_CUPTI)
  set(toolkits ${CUDAToolkit_ROOT} $ENV{CUDA_HOME} $ENV{CUDA_PATH} /usr/local/cuda /opt/cuda)
  find_path(CUPTI_INCLUDE_DIR cupti.h HINTS ${toolkits} PATH_SUFFIXES include extras/CUPTI/include)
  find_path(NVIDIA_INCLUDE_DIR cudaTypedefs.h HINTS ${toolkits} PATH_SUFFIXES include)
  find_library(CUPTI_LIBRARY cupti HINTS ${toolkits} PATH_SUFFIXES lib64 lib extras/CUPTI/lib64)
  find_library(NVIDIA_DRIVER_LIBRARY cuda HINTS ${toolkits} PATH_SUFFIXES lib64/stubs lib/stubs)
endif()
if(CUPORT_CUPTI AND CUPTI_INCLUDE_DIR AND NVIDIA_INCLUDE_DIR AND CUPTI_LIBRARY
   AND NVIDIA_DRIVER_LIBRARY)
  # A kernel's parameters can be listed since CUDA 12.4.
  file(STRINGS ${NVIDIA_INCLUDE_DIR}/cuda.h lists_parameters REGEX cuFuncGetParamInfo)
endif()
if(lists_parameters)
  add_library(cuport-cupti MODULE cupti/Injection.cpp)
  target_include_directories(cuport-cupti SYSTEM PRIVATE ${CUPTI_INCLUDE_DIR} ${NVIDIA_INCLUDE_DIR})
  target_link_libraries(cuport-cupti PRIVATE cuport-trace ${CUPTI_LIBRARY} ${NVIDIA_DRIVER_LIBRARY})
  # The search path names CUPTI's folder only: the driver's stub must never be loaded.
  cmake_path(GET CUPTI_LIBRARY PARENT_PATH cupti_folder)
  set_target_properties(cuport-cupti PROPERTIES CXX_VISIBILITY_PRESET hidden
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH ${cupti_folder})
else()
  message(STATUS "No CUPTI 12.4 or later: cuport-diff will record only programs that cuport built")
endif()
