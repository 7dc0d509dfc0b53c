file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cuport-driver STATIC ${sources})
target_link_libraries(cuport-driver PUBLIC cuport-frontend cuport-translator)
target_compile_options(cuport-driver PRIVATE $<$<CONFIG:Release>:-O1>)
