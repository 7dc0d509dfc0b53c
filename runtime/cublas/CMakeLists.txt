find_library(CLBLAST_LIBRARY clblast)
if(NOT CLBLAST_LIBRARY)
  message(STATUS "No CLBlast: building without cuBLAS")
  return()
endif()
cuport_add_cuda_library(cublas 13)
target_link_libraries(cublas PRIVATE ${CLBLAST_LIBRARY} OpenCL::OpenCL)
# These only pass arguments on, in several hundred instances.
set_source_files_properties(TypedRoutines.cpp PROPERTIES COMPILE_OPTIONS -O0)
