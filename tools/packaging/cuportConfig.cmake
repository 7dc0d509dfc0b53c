# find_package(cuport) gives the targets cuport::cudart, cuport::cc and cuport::translate, and
# cuport_TOOLKIT_DIR. Unless the project has chosen a CUDA compiler, a later enable_language(CUDA)
# or find_package(CUDAToolkit) takes cuport.
get_filename_component(_cuport_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." REALPATH)
set(cuport_TOOLKIT_DIR "${_cuport_prefix}/lib/cuport")

if(NOT TARGET cuport::cudart)
  add_library(cuport::cudart SHARED IMPORTED)
  set_target_properties(cuport::cudart PROPERTIES
    IMPORTED_LOCATION "${cuport_TOOLKIT_DIR}/lib64/libcudart.so"
    IMPORTED_SONAME libcuport-cudart.so.13
    INTERFACE_INCLUDE_DIRECTORIES "${cuport_TOOLKIT_DIR}/include")
  foreach(_cuport_program cc translate)
    add_executable(cuport::${_cuport_program} IMPORTED)
    set_target_properties(cuport::${_cuport_program} PROPERTIES
      IMPORTED_LOCATION "${_cuport_prefix}/bin/cuport-${_cuport_program}")
  endforeach()
endif()

if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
  set(CMAKE_CUDA_COMPILER "${cuport_TOOLKIT_DIR}/bin/nvcc" CACHE FILEPATH "CUDA compiler")
  set(CUDAToolkit_ROOT "${cuport_TOOLKIT_DIR}")
endif()
unset(_cuport_prefix)
