add_executable(cuport-cc main.cpp)
target_link_libraries(cuport-cc PRIVATE cuport-driver)
file(CREATE_LINK ../../../bin/cuport-cc ${CUPORT_TOOLKIT_DIR}/bin/nvcc SYMBOLIC)
