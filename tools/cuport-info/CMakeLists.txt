add_executable(cuport-info main.cpp)
target_link_libraries(cuport-info PRIVATE cuport-opencl)
