include(LlvmLibrary.cmake)

file(GLOB translator_sources CONFIGURE_DEPENDS
  support/*.cpp devicelib/*.cpp analyze/*.cpp lower/*.cpp lower/*/*.cpp check/*.cpp optimize/*.cpp
  thread/*.cpp block/*.cpp keep/*.cpp print/*.cpp pipeline/*.cpp report/*.cpp)
include(devicelib/Embed.cmake)
cuport_embed_device_library(${CMAKE_CURRENT_BINARY_DIR}/EmbeddedHelpers.cpp)
cuport_add_llvm_library(cuport-translator ${translator_sources}
  ${CMAKE_CURRENT_BINARY_DIR}/EmbeddedHelpers.cpp)
target_link_libraries(cuport-translator PUBLIC cuport-image)
