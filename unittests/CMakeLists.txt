find_package(GTest REQUIRED)

# Builds the current folder's sources into build/unittests/NAME-tests, linked to the libraries given.
function(cuport_add_unittest name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}-tests ${sources})
  target_link_libraries(${name}-tests PRIVATE GTest::gtest_main ${ARGN})
  # Optimising the assertion macros takes far longer than running them.
  target_compile_options(${name}-tests PRIVATE -O0)
  set_target_properties(${name}-tests PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/unittests)
endfunction()

cuport_add_folders(*)

configure_file(lit.cfg.py . COPYONLY)
