add_executable(cuport-opt main.cpp)
target_link_libraries(cuport-opt PRIVATE cuport-translator)
