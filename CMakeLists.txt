cmake_minimum_required(VERSION 3.25)
project(cuport VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")

option(CUPORT_WERROR "Treat compiler warnings as errors" OFF)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${CUPORT_WERROR}>:-Werror>)

# LLD links the programs in a fraction of the time.
include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=lld CUPORT_HAS_LLD)
add_link_options($<$<BOOL:${CUPORT_HAS_LLD}>:-fuse-ld=lld>)

# CMake's own spelling holds an absolute path that stops ccache sharing objects between checkouts.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  set(CMAKE_CXX_COMPILE_OPTIONS_USE_PCH -include-pch <PCH_FILE>)
endif()

# Includes are spelled from the top of the tree: "translator/support/Diagnostics.h".
include_directories(${PROJECT_SOURCE_DIR})

# The build tree is laid out like an installed one, so the programs find their files the same way
# in both. The toolkit folder is shaped like NVIDIA's, and is on no default search path.
set(CUPORT_TOOLKIT_SUBDIR lib/cuport)
set(CUPORT_TOOLKIT_DIR ${PROJECT_BINARY_DIR}/${CUPORT_TOOLKIT_SUBDIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CUPORT_TOOLKIT_DIR}/lib64)
file(MAKE_DIRECTORY ${CUPORT_TOOLKIT_DIR}/bin ${CUPORT_TOOLKIT_DIR}/lib64)
include(tools/packaging/Headers.cmake)

option(CUPORT_BUILD_TESTS "Build the tests and samples" ON)
find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)

# Adds each folder that matches one of the patterns and has a CMakeLists.txt.
function(cuport_add_folders)
  list(TRANSFORM ARGN APPEND /CMakeLists.txt OUTPUT_VARIABLE patterns)
  foreach(pattern IN LISTS patterns)
    file(GLOB lists CONFIGURE_DEPENDS ${pattern})
    foreach(list IN LISTS lists)
      cmake_path(GET list PARENT_PATH folder)
      add_subdirectory(${folder})
    endforeach()
  endforeach()
endfunction()

cuport_add_folders(runtime translator translator/* tools/*)
foreach(part Products Toolkit Install Packages)
  include(tools/packaging/${part}.cmake)
endforeach()
if(CUPORT_BUILD_TESTS)
  cuport_add_folders(samples unittests lit-tests .ci/*)
endif()
