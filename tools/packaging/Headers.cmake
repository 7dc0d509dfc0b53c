# The toolkit's include folder: links to our headers and, if tools/setup has installed it, to CCCL.
# Host compilers and build systems look for that in include/cccl, or before CUDA 13 in include.
set(cache_home $ENV{XDG_CACHE_HOME})
if(NOT cache_home)
  set(cache_home $ENV{HOME}/.cache)
endif()
set(cccl ${cache_home}/cuport/conda/cccl/include)
set(toolkit_headers ${CUPORT_TOOLKIT_DIR}/include)

file(GLOB own_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/runtime/cuport/include/*)
file(REMOVE_RECURSE ${toolkit_headers})
file(MAKE_DIRECTORY ${toolkit_headers})
foreach(path IN LISTS own_headers)
  cmake_path(GET path FILENAME name)
  file(CREATE_LINK ${path} ${toolkit_headers}/${name} SYMBOLIC)
endforeach()

if(EXISTS ${cccl}/thrust/version.h)
  file(CREATE_LINK ${cccl} ${toolkit_headers}/cccl SYMBOLIC)
  install(DIRECTORY ${cccl}/ DESTINATION ${CUPORT_TOOLKIT_SUBDIR}/include/cccl COMPONENT compiler)
  foreach(part cub cuda nv thrust)
    file(CREATE_LINK cccl/${part} ${toolkit_headers}/${part} SYMBOLIC)
    install(FILES ${toolkit_headers}/${part} DESTINATION ${CUPORT_TOOLKIT_SUBDIR}/include
      COMPONENT compiler)
  endforeach()
endif()
