# The rest of the folder that is shaped like NVIDIA's toolkit: what builds link by name, and what
# build systems look for.
set(toolkit_libraries ${CUPORT_TOOLKIT_DIR}/lib64)

# Sets `objects` to those of every static library of ours that `target` links.
function(cuport_collect_objects target)
  get_target_property(libraries ${target} LINK_LIBRARIES)
  foreach(library IN LISTS libraries)
    if(TARGET ${library} AND library MATCHES "^cuport-")
      list(APPEND objects $<TARGET_OBJECTS:${library}>)
      cuport_collect_objects(${library})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES objects)
  set(objects ${objects} PARENT_SCOPE)
endfunction()

cuport_collect_objects(cuport-runtime)
add_library(cuport-static STATIC $<TARGET_OBJECTS:cuport-runtime> ${objects})
set_target_properties(cuport-static PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${toolkit_libraries})

macro(cuport_add_link_script name text)
  file(CONFIGURE OUTPUT ${toolkit_libraries}/${name} CONTENT "${text}\n")
  list(APPEND link_scripts ${toolkit_libraries}/${name})
endmacro()

# Builds name only this library, so a linker script brings in what it needs in turn.
cuport_add_link_script(libcudart_static.a
  "GROUP(libcuport-static.a -l:libOpenCL.so.1 -l:libzstd.so.1 -lstdc++ -lm -lpthread -ldl)")
# Builds link this whether or not they launch kernels from the device.
cuport_add_link_script(libcudadevrt.a "!<arch>")
# What cuport has of the driver API is in the runtime.
if(NOT TARGET cuda)
  cuport_add_link_script(libcuda.so "INPUT(AS_NEEDED(libcudart.so))")
endif()

file(CONFIGURE OUTPUT ${CUPORT_TOOLKIT_DIR}/nvvm/libdevice/README CONTENT
  "CMake recognises a CUDA toolkit by this folder. cuport-cc has its math library built in.\n")
