find_package(nlohmann_json 3.11 REQUIRED)
cuport_add_unittest(fuzz cuport-diff-library cuport-driver cuport-image
  nlohmann_json::nlohmann_json ${ZSTD_LIBRARY})
target_sources(fuzz-tests PRIVATE ${PROJECT_SOURCE_DIR}/runtime/device/Printf.cpp)
