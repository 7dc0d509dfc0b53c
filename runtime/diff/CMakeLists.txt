find_package(nlohmann_json 3.11 REQUIRED)

# The report's page becomes a string literal.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/Page.html)
file(READ report/Page.html page)
file(CONFIGURE OUTPUT Page.html.inc CONTENT [[R"page(@page@)page"]] @ONLY)

file(GLOB diff_sources CONFIGURE_DEPENDS */*.cpp)
add_library(cuport-diff-library STATIC ${diff_sources})
target_include_directories(cuport-diff-library PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(cuport-diff-library PRIVATE CUPORT_VERSION="${PROJECT_VERSION}"
  CUPORT_TOOLKIT_SUBDIR="${CUPORT_TOOLKIT_SUBDIR}")
target_link_libraries(cuport-diff-library PUBLIC cuport-trace
  PRIVATE cudart cuport-opencl cuport-image nlohmann_json::nlohmann_json)
# Only the comparison of values is worth the time that optimising takes.
target_compile_options(cuport-diff-library PRIVATE -fopenmp-simd $<$<CONFIG:Release>:-O1>)
file(GLOB number_sources numbers/*.cpp)
set_source_files_properties(${number_sources} PROPERTIES COMPILE_OPTIONS
  "-fno-trapping-math;$<$<CONFIG:Release>:-O2>")
