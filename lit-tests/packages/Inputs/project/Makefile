CUDA_PATH ?= /usr/local/cuda

user: main.o launch.o square.o
	$(CUDA_PATH)/bin/nvcc -arch=sm_52 $^ -L$(CUDA_PATH)/lib64 -lcuda -lcudart -o $@
%.o: %.cpp
	$(CXX) -I$(CUDA_PATH)/include -c $<
%.o: %.cu
	$(CUDA_PATH)/bin/nvcc -arch=sm_52 -O3 -dc $<
