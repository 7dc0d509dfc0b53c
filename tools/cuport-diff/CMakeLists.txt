add_executable(cuport-diff main.cpp)
target_link_libraries(cuport-diff PRIVATE cuport-diff-library)
