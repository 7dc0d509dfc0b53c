__device__ int square(int value);
__global__ void squareInPlace(int *value) { *value = square(*value); }
void launch(int *value) { squareInPlace<<<1, 1>>>(value); }
