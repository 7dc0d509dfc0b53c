// Heat spreading over a plate whose rows are shared out among MPI ranks, each with a device of its
// own. Neighbours swap their edge rows after every step.
//   cuport-cc samples/mpi_halo.cu $(mpicxx --showme:compile) $(mpicxx --showme:link) -o mpi_halo
//   mpirun -np 2 ./mpi_halo
#include <mpi.h>

#include <cstdio>
#include <utility>
#include <vector>

constexpr int kWidth = 64;
constexpr int kRowsPerRank = 16;
constexpr int kSteps = 40;
constexpr size_t kRowBytes = kWidth * sizeof(float);

#define CHECK(call)                                                                                \
  if (const cudaError_t error = (call); error != cudaSuccess) {                                    \
    fprintf(stderr, "%s: %s\n", #call, cudaGetErrorString(error));                                 \
    MPI_Abort(MPI_COMM_WORLD, 1);                                                                  \
  }

__host__ __device__ float meanOfNeighbours(const float *cell) {
  return ((cell[-1] + cell[1]) + (cell[-kWidth] + cell[kWidth])) / 4;
}

// The first and last rows are the neighbours', and the first and last columns are fixed.
__global__ void relax(float *next, const float *now) {
  const int x = threadIdx.x;
  const int at = (blockIdx.x + 1) * kWidth + x;
  if (x > 0 && x < kWidth - 1) next[at] = meanOfNeighbours(now + at);
}

/// Sends one of this rank's rows to `to`, and fills a halo row with the one from `from`.
void passRow(const float *sentRow, int to, float *haloRow, int from) {
  float sent[kWidth];
  float received[kWidth];
  CHECK(cudaMemcpy(sent, sentRow, kRowBytes, cudaMemcpyDeviceToHost));
  MPI_Sendrecv(sent, kWidth, MPI_FLOAT, to, 0, received, kWidth, MPI_FLOAT, from, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  if (from != MPI_PROC_NULL) CHECK(cudaMemcpy(haloRow, received, kRowBytes, cudaMemcpyHostToDevice));
}

std::vector<float> relaxOnHost(std::vector<float> now) {
  std::vector<float> next = now;
  for (int step = 0; step < kSteps; ++step, now.swap(next))
    for (size_t at = kWidth; at < now.size() - kWidth; ++at)
      if (at % kWidth > 0 && at % kWidth < kWidth - 1) next[at] = meanOfNeighbours(&now[at]);
  return now;
}

/// The ranks on one machine take its devices in turn.
void chooseDevice() {
  MPI_Comm machine;
  int rankOnMachine = 0;
  int devices = 0;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &rankOnMachine);
  MPI_Comm_free(&machine);
  CHECK(cudaGetDeviceCount(&devices));
  CHECK(cudaSetDevice(rankOnMachine % devices));
}

int main(int argc, char **argv) {
  int rank = 0;
  int ranks = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  chooseDevice();

  std::vector<float> plate((ranks * kRowsPerRank + 2) * kWidth);
  for (size_t at = 0; at < plate.size(); ++at) plate[at] = at * 37 % 101;
  const int start = rank * kRowsPerRank * kWidth;
  const size_t stripBytes = (kRowsPerRank + 2) * kRowBytes;
  float *now = nullptr;
  float *next = nullptr;
  for (float **strip : {&now, &next}) {
    CHECK(cudaMalloc(strip, stripBytes));
    CHECK(cudaMemcpy(*strip, &plate[start], stripBytes, cudaMemcpyHostToDevice));
  }

  const int above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  const int below = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
  for (int step = 0; step < kSteps; ++step) {
    relax<<<kRowsPerRank, kWidth>>>(next, now);
    std::swap(now, next);
    passRow(now + kWidth, above, now + (kRowsPerRank + 1) * kWidth, below);
    passRow(now + kRowsPerRank * kWidth, below, now, above);
  }

  std::vector<float> strip(stripBytes / sizeof(float));
  CHECK(cudaMemcpy(strip.data(), now, stripBytes, cudaMemcpyDeviceToHost));
  const std::vector<float> expected = relaxOnHost(plate);
  int wrong = 0;
  for (size_t at = 0; at < strip.size(); ++at) wrong += strip[at] != expected[start + at];
  MPI_Allreduce(MPI_IN_PLACE, &wrong, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0) printf("%d ranks, %d steps: %d cells differ from the host's\n", ranks, kSteps, wrong);
  CHECK(cudaFree(now));
  CHECK(cudaFree(next));
  MPI_Finalize();
  return wrong != 0;
}
