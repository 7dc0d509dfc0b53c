// Times cuSPARSE on a five-point stencil and on long random rows. The same file builds with nvcc:
//   cuport-cc -O3 -std=c++17 sparse_speed.cu -lcusparse -o sparse_speed && ./sparse_speed [SIDE]
#include "timing.h"

#include <cusparse.h>
#include <vector>

constexpr auto kAsIs = CUSPARSE_OPERATION_NON_TRANSPOSE;
constexpr auto kInt = CUSPARSE_INDEX_32I;
constexpr auto kBase = CUSPARSE_INDEX_BASE_ZERO;
constexpr auto kType = CUDA_R_32F;
const float one = 1, zero = 0;
cusparseHandle_t handle;
size_t bytes;

#define CALL(name, ...) require(cusparse##name(handle, __VA_ARGS__) == CUSPARSE_STATUS_SUCCESS, #name)
#define TIME(label, name, ...) reportCuda(label, [] {}, [&] { CALL(name, __VA_ARGS__); })
#define TIME_SIZED(label, name, ...) \
  do { \
    CALL(name##_bufferSize, __VA_ARGS__, &bytes); \
    void *room = allocate<char>(bytes); \
    TIME(label, name, __VA_ARGS__, room); \
  } while (0)

template <class T> T *allocate(size_t count) {
  T *start;
  require(cudaMalloc(&start, (count + 1) * sizeof(T)) == cudaSuccess && cudaMemset(start, 0, count * sizeof(T)) == cudaSuccess, "cudaMalloc");
  return start;
}

template <class T> T *upload(const std::vector<T> &values) {
  T *start = allocate<T>(values.size());
  cudaMemcpy(start, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return start;
}

struct Square {
  /// `columnsOf` lists a row's columns in order.
  template <class Columns> Square(int n, Columns columnsOf) {
    std::vector<int> starts{0}, columns;
    std::vector<float> numbers;
    for (int row = 0; row < n; starts.push_back(columns.size()), ++row)
      for (const int column : columnsOf(row))
        if (column >= 0 && column < n) columns.push_back(column), numbers.push_back(column == row ? 5 : -1);
    count = columns.size(), offsets = upload(starts), indices = upload(columns), values = upload(numbers);
    cusparseCreateCsr(&descr, n, n, count, offsets, indices, values, kInt, kInt, kBase, kType);
    cusparseCreateDnVec(&x, n, upload(std::vector<float>(n, 1)), kType);
    cusparseCreateDnVec(&y, n, allocate<float>(n), kType);
  }
  int count, *offsets, *indices;
  float *values;
  cusparseSpMatDescr_t descr;
  cusparseDnVecDescr_t x, y;
};

void square(const Square &a, int n) {
  const Square c(n, [](int) { return std::vector<int>(); });
  void *rooms[2] = {};
  int *indices = allocate<int>(13 * n);
  float *values = allocate<float>(13 * n);
  reportCuda("SpGEMM, stencil", [] {}, [&] {
    cusparseSpGEMMDescr_t plan;
    cusparseSpGEMM_createDescr(&plan);
#define PRODUCT kAsIs, kAsIs, &one, a.descr, a.descr, &zero, c.descr, kType, CUSPARSE_SPGEMM_DEFAULT, plan
    CALL(SpGEMM_workEstimation, PRODUCT, &bytes, nullptr);
    CALL(SpGEMM_workEstimation, PRODUCT, &bytes, rooms[0] = rooms[0] ? rooms[0] : allocate<char>(bytes));
    CALL(SpGEMM_compute, PRODUCT, &bytes, nullptr);
    CALL(SpGEMM_compute, PRODUCT, &bytes, rooms[1] = rooms[1] ? rooms[1] : allocate<char>(bytes));
    cusparseCsrSetPointers(c.descr, c.offsets, indices, values);
    CALL(SpGEMM_copy, PRODUCT);
    cusparseSpGEMM_destroyDescr(plan);
  });
}

int main(int count, char **arguments) {
  const int side = count > 1 ? std::max(std::atoi(arguments[1]), 16) : 1024, n = side * side, few = 16 * side;
  require(cusparseCreate(&handle) == CUSPARSE_STATUS_SUCCESS, "cusparseCreate");
  const Square stencil(n, [&](int i) { return std::vector<int>{i - side, i % side ? i - 1 : -1, i, (i + 1) % side ? i + 1 : -1, i + side}; });
  const Square random(few, [&](int) {
    std::vector<int> columns;
    for (int j = std::rand() % 64; j < few; j += std::rand() % 127 + 1) columns.push_back(j);
    return columns;
  });
  TIME_SIZED("SpMV, stencil", SpMV, kAsIs, &one, stencil.descr, stencil.x, &zero, stencil.y, kType, CUSPARSE_SPMV_ALG_DEFAULT);
  TIME_SIZED("SpMV, random", SpMV, kAsIs, &one, random.descr, random.x, &zero, random.y, kType, CUSPARSE_SPMV_ALG_DEFAULT);
  TIME_SIZED("SpMV, transposed", SpMV, CUSPARSE_OPERATION_TRANSPOSE, &one, stencil.descr, stencil.x, &zero, stencil.y, kType, CUSPARSE_SPMV_ALG_DEFAULT);

  cusparseDnMatDescr_t b, c;
  for (cusparseDnMatDescr_t *each : {&b, &c}) cusparseCreateDnMat(each, few, 128, 128, allocate<float>(128 * few), kType, CUSPARSE_ORDER_ROW);
  TIME_SIZED("SpMM, random", SpMM, kAsIs, kAsIs, &one, random.descr, b, &zero, c, kType, CUSPARSE_SPMM_ALG_DEFAULT);
  TIME_SIZED("SDDMM, random", SDDMM, kAsIs, CUSPARSE_OPERATION_TRANSPOSE, &one, b, c, &zero, random.descr, kType, CUSPARSE_SDDMM_ALG_DEFAULT);
  float *newValues = allocate<float>(random.count);
  int *newOffsets = allocate<int>(few + 1), *newIndices = allocate<int>(random.count);
  TIME_SIZED("Csr2cscEx2, random", Csr2cscEx2, few, few, random.count, random.values, random.offsets, random.indices, newValues, newOffsets, newIndices, kType,
             CUSPARSE_ACTION_NUMERIC, kBase, CUSPARSE_CSR2CSC_ALG1);

  cusparseSpSVDescr_t plan;
  cusparseSpSV_createDescr(&plan);
#define SYSTEM kAsIs, &one, stencil.descr, stencil.x, stencil.y, kType, CUSPARSE_SPSV_ALG_DEFAULT, plan
  CALL(SpSV_bufferSize, SYSTEM, &bytes);
  void *room = allocate<char>(bytes);
  TIME("SpSV_analysis, stencil", SpSV_analysis, SYSTEM, room);
  TIME("SpSV_solve, stencil", SpSV_solve, SYSTEM);
  square(stencil, n);
}
