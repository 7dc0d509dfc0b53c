if(TARGET cublas)
  cuport_add_cuda_library(cusolver 12)
  target_link_libraries(cusolver PRIVATE cublas)
endif()
