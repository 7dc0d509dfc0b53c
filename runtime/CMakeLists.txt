file(GLOB image_sources CONFIGURE_DEPENDS image/*.cpp)
add_library(cuport-image STATIC ${image_sources})
