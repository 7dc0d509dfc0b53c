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
# As one object it is linked whole. So where several libraries of a program hold a copy, the first
# answers every call, and they share one state.
add_custom_command(OUTPUT cuport-runtime.o
  COMMAND ${CMAKE_LINKER} -r $<TARGET_OBJECTS:cuport-runtime> ${objects} -o cuport-runtime.o
  DEPENDS cudart $<TARGET_OBJECTS:cuport-runtime> ${objects} COMMAND_EXPAND_LISTS VERBATIM)
add_library(cuport-static STATIC cuport-runtime.o)
set_target_properties(cuport-static PROPERTIES LINKER_LANGUAGE CXX
  ARCHIVE_OUTPUT_DIRECTORY ${toolkit_libraries})
add_dependencies(cuport-programs cuport-static)

macro(cuport_add_link_script name text)
  file(CONFIGURE OUTPUT ${toolkit_libraries}/${name} CONTENT "${text}\n")
  list(APPEND link_scripts ${toolkit_libraries}/${name})
endmacro()

# Builds name only this library, so a linker script brings in what it needs in turn.
cuport_add_link_script(libcudart_static.a
  "GROUP(libcuport-static.a AS_NEEDED(-l:libOpenCL.so.1 -l:libzstd.so.1 -lstdc++ -lm -lpthread -ldl))")
# Builds link this whether or not they launch kernels from the device.
cuport_add_link_script(libcudadevrt.a "!<arch>")
# NVIDIA's static libraries need the first. What there is of the second is in its header.
cuport_add_link_script(libculibos.a "!<arch>")
cuport_add_link_script(libnvToolsExt.so "!<arch>")
# What it has of NVML is in the runtime.
cuport_add_link_script(libnvidia-ml.so "INPUT(AS_NEEDED(libcudart.so))")
# What cuport has of the driver API is in the runtime.
if(NOT TARGET cuda)
  cuport_add_link_script(libcuda.so "INPUT(AS_NEEDED(libcudart.so))")
endif()

cuport_add_link_script(libnvJitLink.so "INPUT(AS_NEEDED(libnvrtc.so))")

if(TARGET cublas)
  foreach(name libcublasLt.so libcublasLt_static.a)
    cuport_add_link_script(${name} "INPUT(AS_NEEDED(libcublas.so))")
  endforeach()
endif()

# Programs load our libraries by names of their own, so that a real toolkit on LD_LIBRARY_PATH cannot
# take their place. NVIDIA's names are links: for builds, and for programs that were linked to those.
foreach(product IN LISTS products)
  get_target_property(version ${product} SOVERSION)
  if(version)
    set_target_properties(${product} PROPERTIES OUTPUT_NAME cuport-${product})
    foreach(name lib${product}.so lib${product}.so.${version})
      file(CREATE_LINK libcuport-${product}.so.${version} ${toolkit_libraries}/${name} SYMBOLIC)
    endforeach()
    list(APPEND link_scripts ${toolkit_libraries}/lib${product}.so)
    list(APPEND loaded_names ${toolkit_libraries}/lib${product}.so.${version})
    # Only the runtime has a static build. CMake prefers the .so, and gives a run path to it.
    if(NOT product STREQUAL cudart)
      foreach(suffix a so)
        cuport_add_link_script(lib${product}_static.${suffix} "INPUT(AS_NEEDED(lib${product}.so))")
      endforeach()
    endif()
  endif()
endforeach()

# Makefiles look for the driver's libraries in lib64/stubs. cuport-cc links through `link`: CMake
# takes a compiler's folders for system ones, and would give a program no run path to lib64 if that
# were among them. Its FindCUDAToolkit tries link/lib64 first, and so finds the libraries themselves.
set(link_folder ${CUPORT_TOOLKIT_DIR}/link)
file(MAKE_DIRECTORY ${toolkit_libraries}/stubs ${link_folder})
file(CREATE_LINK ../lib64 ${link_folder}/lib64 SYMBOLIC)
foreach(path IN LISTS link_scripts ITEMS libcuport-static.a libcuport-cudart.so.13)
  cmake_path(GET path FILENAME name)
  file(CREATE_LINK ../${name} ${toolkit_libraries}/stubs/${name} SYMBOLIC)
  # A CMake project that names these two has no run path, and links the static runtime anyway.
  if(name MATCHES "^lib(cuda|nvidia-ml)[.]so$")
    file(CONFIGURE OUTPUT ${link_folder}/${name} CONTENT "INPUT(libcudart_static.a)\n")
  else()
    file(CREATE_LINK ../lib64/${name} ${link_folder}/${name} SYMBOLIC)
  endif()
endforeach()

# Older makefiles name this folder.
file(CREATE_LINK lib64 ${CUPORT_TOOLKIT_DIR}/lib SYMBOLIC)

file(CONFIGURE OUTPUT ${CUPORT_TOOLKIT_DIR}/nvvm/libdevice/README CONTENT
  "CMake recognises a CUDA toolkit by this folder. cuport-cc has its math library built in.\n")
