// cuSPARSE against the output of NVIDIA's on an H100.
// RUN: cuport-cc -std=c++17 %s -lcusparse -o %t && %t | diff -u %S/Inputs/cusparse.expected -
#include "Inputs/numbers.h"

#include <climits>
#include <cuda_fp16.h>
#include <cusparse.h>
#include <functional>

#define TYPED(name) JOIN(JOIN(cusparse, TYPE), name)
constexpr auto kAsIs = CUSPARSE_OPERATION_NON_TRANSPOSE, kTurned = CUSPARSE_OPERATION_TRANSPOSE;
constexpr auto kAdjoint = kIsComplex ? CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE : kTurned;
constexpr auto kCsr = CUSPARSE_FORMAT_CSR, kCsc = CUSPARSE_FORMAT_CSC, kCoo = CUSPARSE_FORMAT_COO;
constexpr auto kColumns = CUSPARSE_ORDER_COL, kRows = CUSPARSE_ORDER_ROW;
constexpr auto kInt = CUSPARSE_INDEX_32I;
constexpr auto kZero = CUSPARSE_INDEX_BASE_ZERO, kOne = CUSPARSE_INDEX_BASE_ONE;
using Elements = std::function<Number(int, int)>;

cusparseHandle_t handle;
cusparseMatDescr_t fromOne;
const T alpha = stored({2, 1}), beta = stored({-1, 2}), zero = stored(0);
size_t bytes;

void *buffer() { return zeros<char>(bytes); }
/// Calls a routine after the function that sizes its workspace.
#define SIZED(size, name, ...) do { OK(size(handle, __VA_ARGS__, &bytes)); OK(name(handle, __VA_ARGS__, buffer())); } while (0)
#define RUN(name, ...) SIZED(name##_bufferSize, name, __VA_ARGS__)

/// Every seventh row is empty.
Elements scattered(int seed, int oneIn) {
  return [=](int i, int j) { return i % 7 == 3 || mixed(i + seed, j) / 8 % oneIn ? 0 : number(i, j + seed); };
}
/// Hermitian, with a heavy diagonal.
Elements definite(int oneIn) {
  return [=](int i, int j) {
    const Number own = mixed(i + j, i * j) % oneIn ? 0 : number(i + j, i * j) / 8.0;
    return i == j ? 8 + i % 3 : i > j ? own : conj(own);
  };
}

template <class Index = int> struct Sparse {
  /// `next` skips the columns that hold nothing.
  Sparse(int m, int n, Elements element, cusparseFormat_t format = kCsr, cusparseIndexBase_t base = kOne, int (*next)(int, int) = nullptr) {
    std::vector<Index> starts{base}, outer, inner;
    std::vector<T> own;
    for (int i = 0; i < (format == kCsc ? n : m); i++, starts.push_back(own.size() + base))
      for (int j = 0; j < (format == kCsc ? m : n); j = next ? next(i, j) : j + 1)
        if (const Number value = format == kCsc ? element(j, i) : element(i, j); value != 0.0)
          outer.push_back(i + base), inner.push_back(j + base), own.push_back(stored(value));
    count = own.size(), offsets = upload(format == kCoo ? outer : starts), indices = upload(inner), values = upload(own);
    const auto type = sizeof(Index) == 4 ? kInt : CUSPARSE_INDEX_64I;
    OK(format == kCoo ? cusparseCreateCoo(&descr, m, n, count, offsets, indices, values, type, base, kType)
                      : (format == kCsr ? cusparseCreateCsr : cusparseCreateCsc)(&descr, m, n, count, offsets, indices, values, type, type, base, kType));
  }
  /// Takes new arrays for the size that a routine has found.
  void resize(decltype(cusparseCsrSetPointers) set = cusparseCsrSetPointers) {
    int64_t m, n, found;
    OK(cusparseSpMatGetSize(descr, &m, &n, &found));
    count = found, indices = zeros<Index>(count), values = zeros<T>(count);
    if (set == cusparseCooSetPointers) offsets = zeros<Index>(count);
    OK(set(descr, offsets, indices, values));
  }
  void show(const char *name, int offsetCount) const {
    printf("%s has %d\n", name, count);
    digest(" offsets", offsets, offsetCount), digest(" indices", indices, count), digest(" values", values, count);
  }
  int count;
  Index *offsets, *indices;
  T *values;
  cusparseSpMatDescr_t descr;
};
#define CSR(matrix) matrix.values, matrix.offsets, matrix.indices

struct Dense {
  Dense(int m, int n, int seed, cusparseOrder_t order = kColumns, int batch = 1) {
    const int lead = (order == kRows ? n : m) + 1, step = lead * (order == kRows ? m : n);
    values = numbers(count = step * batch, seed);
    OK(cusparseCreateDnVec(&vector, m, values, kType));
    OK(cusparseCreateDnMat(&descr, m, n, lead, values, kType, order));
    if (batch > 1) OK(cusparseDnMatSetStridedBatch(descr, batch, step));
  }
  void show(const char *name, bool isExact = true) const { digest(name, values, count, isExact); }
  int count;
  T *values;
  cusparseDnVecDescr_t vector;
  cusparseDnMatDescr_t descr;
};

void timesVector(const char *name, cusparseSpMatDescr_t a, int m, int n, cusparseOperation_t op = kAsIs, cusparseSpMVAlg_t algorithm = {}) {
  const Dense x(op == kAsIs ? n : m, 1, 1), y(op == kAsIs ? m : n, 1, 2);
  RUN(cusparseSpMV, op, &alpha, a, x.vector, &beta, y.vector, kType, algorithm);
  y.show(name);
}

void vectors() {
  std::vector<int> places;
  for (int i = 0; i < 5000; i++) places.push_back(i * 3 + i % 2 + 1);
  const Dense y(15000, 1, 1);
  T *values = numbers(5000, 2), sum;
  cusparseSpVecDescr_t x;
  OK(cusparseCreateSpVec(&x, 15000, 5000, upload(places), values, kInt, kOne, kType));
  RUN(cusparseSpVV, kIsComplex ? kAdjoint : kAsIs, x, y.vector, &sum, kType);
  digest("SpVV", &sum, 1);
  OK(cusparseAxpby(handle, &alpha, x, &beta, y.vector));
  y.show("Axpby");
  OK(cusparseGather(handle, y.vector, x));
  digest("Gather", values, 5000);
  const Dense z(15000, 1, 3);
  OK(cusparseScatter(handle, x, z.vector));
  z.show("Scatter");
}

void products() {
  for (const auto format : {kCsr, kCsc, kCoo})
    for (const auto op : {kAsIs, kAdjoint}) {
      printf("format %d, transposed %d\n", format, op != kAsIs);
      const Sparse a(70, 45, scattered(1, 5), format);
      timesVector(" SpMV", a.descr, 70, 45, op);
      timesVector(" 64 bits", Sparse<int64_t>(70, 45, scattered(2, 9), format, kZero).descr, 70, 45, op);
      for (const int n : {3, 37}) {
        const int m = op == kAsIs ? 70 : 45, k = 115 - m;
        const Dense b(k, n, 1), c(m, n, 2), turned(n, k, 3, kRows), rows(m, n, 4, kRows);
        RUN(cusparseSpMM, op, kAsIs, &alpha, a.descr, b.descr, &beta, c.descr, kType, CUSPARSE_SPMM_ALG_DEFAULT);
        RUN(cusparseSpMM, op, kAdjoint, &alpha, a.descr, turned.descr, &beta, rows.descr, kType, CUSPARSE_SPMM_ALG_DEFAULT);
        c.show(" SpMM"), rows.show(" SpMM by rows");
      }
    }
  timesVector("long rows", Sparse(200, 700, scattered(3, 2)).descr, 200, 700);
  timesVector("repeatable", Sparse(70, 45, scattered(3, 2), kCoo).descr, 70, 45, kAsIs, CUSPARSE_SPMV_COO_ALG2);
  timesVector("no entries", Sparse(9, 5, [](int, int) { return 0; }).descr, 9, 5);

  const Sparse a(40, 30, scattered(4, 4));
  const Dense b(30, 5, 1, kColumns, 3), c(40, 5, 2, kColumns, 3);
  OK(cusparseCsrSetStridedBatch(a.descr, 3, 0, 0));
  RUN(cusparseSpMM, kAsIs, kAsIs, &alpha, a.descr, b.descr, &beta, c.descr, kType, CUSPARSE_SPMM_ALG_DEFAULT);
  c.show("SpMM batch");
  for (const int k : {5, 130}) {
    const Sparse sampled(40, 30, scattered(4, 4));
    const Dense left(40, k, 1), right(30, k, 2, kRows);
    RUN(cusparseSDDMM, kAsIs, kTurned, &alpha, left.descr, right.descr, &beta, sampled.descr, kType, CUSPARSE_SDDMM_ALG_DEFAULT);
    digest("SDDMM", sampled.values, sampled.count);
  }
}

/// Scalars on the device, in a graph; a beta of zero hides what the result held.
void captured() {
  const Sparse a(70, 45, scattered(1, 5));
  const Dense x(45, 1, 1), y(70, 1, 2);
  T *scalars = upload<T>({alpha, zero});
  cudaMemset(y.values, 0xff, 70 * sizeof(T));
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t runnable;
  cudaStreamCreate(&stream);
  cusparseSetStream(handle, stream), cusparseSetPointerMode(handle, CUSPARSE_POINTER_MODE_DEVICE);
  OK(cusparseSpMV_bufferSize(handle, kAsIs, scalars, a.descr, x.vector, scalars + 1, y.vector, kType, CUSPARSE_SPMV_ALG_DEFAULT, &bytes));
  void *room = buffer();
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  OK(cusparseSpMV(handle, kAsIs, scalars, a.descr, x.vector, scalars + 1, y.vector, kType, CUSPARSE_SPMV_ALG_DEFAULT, room));
  OK(cudaStreamEndCapture(stream, &graph));
  cudaMemcpy(scalars, &beta, sizeof beta, cudaMemcpyDefault);
  cudaGraphInstantiate(&runnable, graph, 0), cudaGraphLaunch(runnable, stream);
  y.show("captured");
  cusparseSetStream(handle, nullptr), cusparseSetPointerMode(handle, CUSPARSE_POINTER_MODE_HOST);
}

void multiply(const Sparse<> &a, const Sparse<> &b, int m, int n) {
  Sparse c(m, n, [](int, int) { return 0; }, kCsr, kOne, [](int, int) { return INT_MAX; });
  cusparseSpGEMMDescr_t plan;
  cusparseSpGEMM_createDescr(&plan);
#define PRODUCT handle, kAsIs, kAsIs, &alpha, a.descr, b.descr, &zero, c.descr, kType, CUSPARSE_SPGEMM_DEFAULT, plan
  for (auto step : {cusparseSpGEMM_workEstimation, cusparseSpGEMM_compute}) {
    OK(step(PRODUCT, &bytes, nullptr));
    OK(step(PRODUCT, &bytes, buffer()));
  }
  c.resize();
  OK(cusparseSpGEMM_copy(PRODUCT));
  c.show("SpGEMM", m + 1);
  cusparseSpGEMM_destroyDescr(plan);
}

void sparseResults() {
  const Sparse a(60, 45, scattered(1, 8)), b(45, 50, scattered(2, 6)), other(60, 45, scattered(3, 5));
  multiply(a, b, 60, 50);
  cusparseSpGEMMDescr_t plan;
  Sparse reused(60, 50, [](int, int) { return 0; });
  size_t more[2];
  cusparseSpGEMM_createDescr(&plan);
#define PATTERNS handle, kAsIs, kAsIs, a.descr, b.descr, reused.descr, CUSPARSE_SPGEMM_DEFAULT, plan
  for (const bool runs : {false, true}) OK(cusparseSpGEMMreuse_workEstimation(PATTERNS, &bytes, runs ? buffer() : nullptr));
  OK(cusparseSpGEMMreuse_nnz(PATTERNS, &bytes, nullptr, more, nullptr, more + 1, nullptr));
  OK(cusparseSpGEMMreuse_nnz(PATTERNS, &bytes, buffer(), more, zeros<char>(more[0]), more + 1, zeros<char>(more[1])));
  reused.resize();
  for (const bool runs : {false, true}) OK(cusparseSpGEMMreuse_copy(PATTERNS, &bytes, runs ? buffer() : nullptr));
  for (const T *kept : {&zero, &beta})
    OK(cusparseSpGEMMreuse_compute(handle, kAsIs, kAsIs, &alpha, a.descr, b.descr, kept, reused.descr, kType, CUSPARSE_SPGEMM_DEFAULT, plan));
  reused.show("SpGEMMreuse", 61);

  Sparse sum(60, 45, [](int, int) { return 1; });
#define TERMS handle, 60, 45, &alpha, fromOne, a.count, CSR(a), &beta, fromOne, other.count, CSR(other), fromOne, CSR(sum)
  OK(TYPED(csrgeam2_bufferSizeExt)(TERMS, &bytes));
  void *room = buffer();
  OK(cusparseXcsrgeam2Nnz(handle, 60, 45, fromOne, a.count, a.offsets, a.indices, fromOne, other.count, other.offsets, other.indices, fromOne, sum.offsets, &sum.count, room));
  OK(TYPED(csrgeam2)(TERMS, room));
  sum.show("csrgeam2", 61);
}

void formats() {
  for (const auto format : {kCsr, kCsc, kCoo}) {
    const Dense full(70, 150, 1, format == kCsc ? kRows : kColumns);
    RUN(cusparseSparseToDense, Sparse(70, 150, scattered(1, 6), format).descr, full.descr, CUSPARSE_SPARSETODENSE_ALG_DEFAULT);
    Sparse<int64_t> back(70, 150, [](int, int) { return 0; }, format, kZero);
    OK(cusparseDenseToSparse_bufferSize(handle, full.descr, back.descr, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, &bytes));
    void *room = buffer();
    OK(cusparseDenseToSparse_analysis(handle, full.descr, back.descr, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, room));
    back.resize(format == kCsr ? cusparseCsrSetPointers : format == kCsc ? cusparseCscSetPointers : cusparseCooSetPointers);
    OK(cusparseDenseToSparse_convert(handle, full.descr, back.descr, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, room));
    // NVIDIA's leaves the entries of a row in no order.
    const Dense again(70, 150, 2);
    RUN(cusparseSparseToDense, back.descr, again.descr, CUSPARSE_SPARSETODENSE_ALG_DEFAULT);
    full.show("SparseToDense"), again.show(" and back");
    digest(" offsets", back.offsets, format == kCsr ? 71 : format == kCsc ? 151 : back.count);
    if (format == kCsc) continue;
    int *counts = zeros<int>(150), total;
    OK(TYPED(nnz)(handle, format == kCsr ? CUSPARSE_DIRECTION_ROW : CUSPARSE_DIRECTION_COLUMN, 70, 150, fromOne, full.values, 71, counts, &total));
    digest("nnz", counts, 150), digest(" total", &total, 1);
  }

  const Sparse a(70, 45, scattered(1, 4)), turned(70, 45, [](int, int) { return 1; }, kCsc);
  RUN(cusparseCsr2cscEx2, 70, 45, a.count, CSR(a), CSR(turned), kType, CUSPARSE_ACTION_NUMERIC, kOne, CUSPARSE_CSR2CSC_ALG1);
  turned.show("Csr2cscEx2", 46);
  int *rows = zeros<int>(a.count), *order = zeros<int>(a.count), *offsets = zeros<int>(71);
  OK(cusparseXcsr2coo(handle, a.offsets, a.count, 70, rows, kOne));
  OK(cusparseXcoo2csr(handle, rows, a.count, 70, offsets, kOne));
  digest("csr2coo", rows, a.count), digest("coo2csr", offsets, 71);

  // Within each row, these columns are distinct and in no order.
  std::vector<int> shuffled, unsorted;
  for (int i = 0; i < a.count; i++) shuffled.push_back(i * 22 % 45 + 1), unsorted.push_back(mixed(i, 5) % 70);
  int *columns = upload(shuffled);
  OK(cusparseCreateIdentityPermutation(handle, a.count, order));
  OK(cusparseXcsrsort_bufferSizeExt(handle, 70, 45, a.count, a.offsets, columns, &bytes));
  OK(cusparseXcsrsort(handle, 70, 45, a.count, fromOne, a.offsets, columns, order, buffer()));
  digest("csrsort", columns, a.count), digest(" order", order, a.count);
  rows = upload(unsorted);
  for (auto sort : {cusparseXcoosortByRow, cusparseXcoosortByColumn}) {
    OK(cusparseXcoosort_bufferSizeExt(handle, 70, 46, a.count, rows, columns, &bytes));
    OK(sort(handle, 70, 46, a.count, rows, columns, order, buffer()));
    digest("coosort", rows, a.count), digest(" columns", columns, a.count), digest(" order", order, a.count);
  }
}

void blocks() {
  const Sparse a(70, 45, scattered(1, 20));
  for (const auto direction : {CUSPARSE_DIRECTION_ROW, CUSPARSE_DIRECTION_COLUMN}) {
    Sparse b(72, 48, [](int, int) { return 1; }), back(72, 48, [](int, int) { return 1; });
    OK(cusparseXcsr2bsrNnz(handle, direction, 70, 45, fromOne, a.offsets, a.indices, 4, fromOne, b.offsets, &b.count));
    OK(TYPED(csr2bsr)(handle, direction, 70, 45, fromOne, CSR(a), 4, fromOne, CSR(b)));
    b.show("csr2bsr", 19);
    OK(TYPED(bsr2csr)(handle, direction, 18, 12, fromOne, CSR(b), 4, fromOne, CSR(back)));
    back.show("bsr2csr", 73);
    const Dense x(48, 3, 1), y(72, 3, 2);
    OK(TYPED(bsrmv)(handle, direction, kAsIs, 18, 12, b.count, &alpha, fromOne, CSR(b), 4, x.values, &beta, y.values));
    OK(TYPED(bsrmm)(handle, direction, kAsIs, kAsIs, 18, 3, 12, b.count, &alpha, fromOne, CSR(b), 4, x.values, 49, &beta, y.values, 73));
    y.show("bsrmv and bsrmm");
  }
  for (const auto order : {kRows, kColumns}) {
    cusparseSpMatDescr_t tiles;
    OK(cusparseCreateBsr(&tiles, 2, 3, 4, 2, 2, upload<int>({0, 1, 4}), upload<int>({1, 0, 1, 2}), numbers(16, 1), kInt, kInt, kZero, kType, order));
    timesVector("BSR", tiles, 4, 6);
  }
  cusparseSpMatDescr_t slices;
  OK(cusparseCreateSlicedEll(&slices, 5, 4, 8, 10, 2, upload<int>({0, 4, 6, 10}), upload<int>({0, 1, 3, 2, 2, 0, 1, -1, 3, -1}), numbers(10, 1), kInt, kInt, kZero, kType));
  timesVector("sliced", slices, 5, 4);
}

void halves() {
  std::vector<__half> values;
  for (int i = 0; i < 64; i++) values.push_back(float(mixed(i, 3) % 7) - 3);
  __half *c = upload(values);
  cusparseSpMatDescr_t a;
  cusparseDnMatDescr_t b, result;
  OK(cusparseCreateBlockedEll(&a, 8, 8, 2, 4, upload<int>({0, 2, 1, 3, 2, 3, 0, 1}), upload(values), kInt, kZero, CUDA_R_16F));
  cusparseCreateDnMat(&b, 8, 8, 8, upload(values), CUDA_R_16F, kColumns), cusparseCreateDnMat(&result, 8, 8, 8, c, CUDA_R_16F, kColumns);
  const float factors[] = {2, -1};
  RUN(cusparseSpMM, kAsIs, kAsIs, factors, a, b, factors + 1, result, CUDA_R_32F, CUSPARSE_SPMM_ALG_DEFAULT);
  digest("blocked halves", (const unsigned short *)c, 64);
}

void triangles() {
  for (auto fill : {CUSPARSE_FILL_MODE_LOWER, CUSPARSE_FILL_MODE_UPPER})
    for (const auto op : {kAsIs, kAdjoint}) {
      auto diagonal = fill == CUSPARSE_FILL_MODE_UPPER && op == kAsIs ? CUSPARSE_DIAG_TYPE_UNIT : CUSPARSE_DIAG_TYPE_NON_UNIT;
      const Sparse a(90, 90, definite(9), op == kAsIs ? kCsr : kCoo);
      OK(cusparseSpMatSetAttribute(a.descr, CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill));
      OK(cusparseSpMatSetAttribute(a.descr, CUSPARSE_SPMAT_DIAG_TYPE, &diagonal, sizeof diagonal));
      const Dense b(90, 1, 1), x(90, 1, 2), many(4, 90, 3), xs(90, 4, 4, kRows);
      cusparseSpSVDescr_t one;
      cusparseSpSMDescr_t several;
      cusparseSpSV_createDescr(&one), cusparseSpSM_createDescr(&several);
#define VECTOR op, &alpha, a.descr, b.vector, x.vector, kType, CUSPARSE_SPSV_ALG_DEFAULT, one
#define MATRIX op, kTurned, &alpha, a.descr, many.descr, xs.descr, kType, CUSPARSE_SPSM_ALG_DEFAULT, several
      SIZED(cusparseSpSV_bufferSize, cusparseSpSV_analysis, VECTOR);
      OK(cusparseSpSV_solve(handle, VECTOR));
      SIZED(cusparseSpSM_bufferSize, cusparseSpSM_analysis, MATRIX);
      OK(cusparseSpSM_solve(handle, MATRIX));
      x.show("SpSV", false), xs.show("SpSM", false);
      if (op != kAsIs || diagonal == CUSPARSE_DIAG_TYPE_UNIT) continue;
      OK(cusparseSpSV_updateMatrix(handle, one, numbers(90, 5), CUSPARSE_SPSV_UPDATE_DIAGONAL));
      OK(cusparseSpSV_solve(handle, VECTOR));
      x.show(" new diagonal", false);
    }
}

void showPivot(int status, const int &position) { printf("zero pivot: status %d at %d\n", status, position); }

#define FACTOR(name, elements, isShown) \
  do { \
    const Sparse a(90, 90, elements); \
    int size, position; \
    OK(TYPED(name##_bufferSize)(handle, 90, a.count, fromOne, CSR(a), name, &size)); \
    void *room = zeros<char>(size); \
    OK(TYPED(name##_analysis)(handle, 90, a.count, fromOne, CSR(a), name, CUSPARSE_SOLVE_POLICY_USE_LEVEL, room)); \
    showPivot(cusparseX##name##_zeroPivot(handle, name, &position), position); \
    OK(TYPED(name)(handle, 90, a.count, fromOne, CSR(a), name, CUSPARSE_SOLVE_POLICY_USE_LEVEL, room)); \
    showPivot(cusparseX##name##_zeroPivot(handle, name, &position), position); \
    if (isShown) digest(#name, a.values, a.count, false); \
  } while (0)

void factors() {
  const Elements gap = [](int i, int j) { return i == 17 && j == 17 ? 0 : definite(9)(i, j); };
  const Elements singular = [](int i, int j) { return i / 2 == 20 || j / 2 == 20 ? Number(i / 2 == j / 2) : definite(9)(i, j); };
  for (const int variant : {0, 1, 2, 3}) {
    csrilu02Info_t csrilu02;
    csric02Info_t csric02;
    cusparseCreateCsrilu02Info(&csrilu02), cusparseCreateCsric02Info(&csric02);
    double tolerance = 0.5;
    T boost = alpha;
    if (variant == 3) OK(TYPED(csrilu02_numericBoost)(handle, csrilu02, 1, &tolerance, &boost));
    const Elements elements = variant == 0 ? definite(9) : variant == 1 ? gap : singular;
    FACTOR(csrilu02, elements, variant % 3 == 0);
    if (variant < 3) FACTOR(csric02, elements, variant == 0);
  }
}

void bands() {
  // The ends that lie outside the matrices are zero.
  auto band = [](int k, int m, int count, bool isInterleaved, double weight) {
    std::vector<T> values(m * count);
    for (int i = 0; i < m * count; i++)
      if (unsigned((isInterleaved ? i / count : i % m) + k) < unsigned(m)) values[i] = stored(number(i, k + 9) + weight);
    return upload(values);
  };
  const Dense b(33, 4, 1), strided(33, 5, 2), three(33, 5, 3), five(33, 5, 4);
  SIZED(TYPED(gtsv2_bufferSizeExt), TYPED(gtsv2), 33, 4, band(-1, 33, 1, false, 6), band(0, 33, 1, false, 0), band(1, 33, 1, false, -6), b.values, 34);
  SIZED(TYPED(gtsv2StridedBatch_bufferSizeExt), TYPED(gtsv2StridedBatch), 33, band(-1, 33, 5, false, 0), band(0, 33, 5, false, 12), band(1, 33, 5, false, 0), strided.values, 5, 33);
  SIZED(TYPED(gtsvInterleavedBatch_bufferSizeExt), TYPED(gtsvInterleavedBatch), 1, 33, band(-1, 33, 5, true, 0), band(0, 33, 5, true, 12), band(1, 33, 5, true, 0), three.values, 5);
  SIZED(TYPED(gpsvInterleavedBatch_bufferSizeExt), TYPED(gpsvInterleavedBatch), 0, 33, band(-2, 33, 5, true, 9), band(-1, 33, 5, true, 0), band(0, 33, 5, true, 8), band(1, 33, 5, true, 0), band(2, 33, 5, true, -9), five.values, 5);
  b.show("gtsv2", false), strided.show("strided", false), three.show("interleaved", false), five.show("five bands", false);
}

/// More rows than a grid has, in levels that double in width; and rows that need a whole warp.
void large() {
  const Sparse tree(70000, 70000, [](int i, int j) { return j == i ? 8 : j > 0 ? number(i, j) : 0; }, kCsr, kOne,
                    [](int i, int j) { return j < i / 3 ? i / 3 : j < i / 2 ? i / 2 : j < i ? i : 70000; });
  const Sparse full(420, 420, [](int i, int j) { return i == j ? 900 : number(i, j); });
  for (const auto &[a, n] : {std::pair(tree, 70000), std::pair(full, 420)}) {
    const Dense b(n, 12, 1), x(n, 12, 2);
    RUN(cusparseSpMM, kTurned, kAsIs, &alpha, a.descr, b.descr, &beta, x.descr, kType, CUSPARSE_SPMM_ALG_DEFAULT);
    x.show("large SpMM");
    cusparseSpSMDescr_t plan;
    cusparseSpSM_createDescr(&plan);
#define SYSTEM kAsIs, kAsIs, &alpha, a.descr, b.descr, x.descr, kType, CUSPARSE_SPSM_ALG_DEFAULT, plan
    SIZED(cusparseSpSM_bufferSize, cusparseSpSM_analysis, SYSTEM);
    OK(cusparseSpSM_solve(handle, SYSTEM));
    x.show("large SpSM", false);
  }
  multiply(tree, tree, 70000, 70000);
}

void mistakes() {
  const Sparse a(9, 5, scattered(1, 2));
  const Dense x(5, 1, 1), y(9, 1, 2);
  cusparseSpMatDescr_t made;
  cusparseDnMatDescr_t full;
  void *room = zeros<char>(4096);
  SHOW(cusparseCreateCsr(&made, -1, 5, 3, a.offsets, a.indices, a.values, kInt, kInt, kZero, kType));
  SHOW(cusparseCreateCsr(&made, 2, 2, 5, a.offsets, a.indices, a.values, kInt, kInt, kZero, kType));
  SHOW(cusparseCreateDnMat(&full, 9, 5, 8, y.values, kType, kColumns));
  SHOW(cusparseSpMV(handle, kAsIs, &alpha, a.descr, y.vector, &beta, y.vector, kType, CUSPARSE_SPMV_ALG_DEFAULT, room));
  SHOW(cusparseSpMV(handle, kAsIs, &alpha, a.descr, x.vector, &beta, y.vector, CUDA_R_32I, CUSPARSE_SPMV_ALG_DEFAULT, room));
  SHOW(cusparseSpMV(handle, kAsIs, nullptr, a.descr, x.vector, &beta, y.vector, kType, CUSPARSE_SPMV_ALG_DEFAULT, room));
  SHOW(cusparseSpMV(nullptr, kAsIs, &alpha, a.descr, x.vector, &beta, y.vector, kType, CUSPARSE_SPMV_ALG_DEFAULT, room));
  SHOW(cusparseSetPointerMode(handle, cusparsePointerMode_t(2)));
  puts(cusparseGetErrorName(CUSPARSE_STATUS_ZERO_PIVOT));
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  OK(cusparseCreate(&handle));
  cusparseCreateMatDescr(&fromOne), cusparseSetMatIndexBase(fromOne, kOne);
  vectors(), products(), captured(), sparseResults(), formats(), triangles(), factors(), bands(), blocks(), halves(), large(), mistakes();
  OK(cusparseDestroy(handle));
}
