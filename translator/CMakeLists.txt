find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)

file(GLOB translator_sources CONFIGURE_DEPENDS
  support/*.cpp devicelib/*.cpp analyze/*.cpp lower/*.cpp lower/*/*.cpp optimize/*.cpp
  thread/*.cpp block/*.cpp print/*.cpp pipeline/*.cpp)
include(devicelib/Embed.cmake)
cuport_embed_device_library(${CMAKE_CURRENT_BINARY_DIR}/EmbeddedHelpers.cpp)
add_library(cuport-translator STATIC ${translator_sources}
  ${CMAKE_CURRENT_BINARY_DIR}/EmbeddedHelpers.cpp)
target_include_directories(cuport-translator SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
target_link_libraries(cuport-translator PUBLIC LLVM cuport-image)
# The time goes into LLVM's own library, so heavier optimisation here only slows the build.
target_compile_options(cuport-translator PRIVATE $<$<CONFIG:Release>:-O1>)
