add_executable(cuport-translate main.cpp)
target_link_libraries(cuport-translate PRIVATE cuport-driver)
