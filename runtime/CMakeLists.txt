find_library(ZSTD_LIBRARY zstd REQUIRED)

file(GLOB image_sources CONFIGURE_DEPENDS image/*.cpp)
add_library(cuport-image STATIC ${image_sources})
target_link_libraries(cuport-image PRIVATE ${ZSTD_LIBRARY})
add_subdirectory(trace)
