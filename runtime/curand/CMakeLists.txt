cuport_add_cuda_library(curand 10)
