# A plug-in that tools/lint loads into clang-tidy.
add_library(cuport-tidy-scope MODULE TidyScope.cpp)
cuport_use_llvm(cuport-tidy-scope)
set_target_properties(cuport-tidy-scope PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
