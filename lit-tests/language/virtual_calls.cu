#include "Inputs/show.h"

#include <new>

struct Shape {
  __device__ virtual ~Shape() {}
  __device__ virtual int area() const = 0;
  __device__ virtual int sides() const { return 0; }
};
struct Named {
  int letter = 'n';
  __device__ virtual int name(int salt) { return letter++ + salt; }
};
struct Square : Named, Shape {
  int side, *destroyed;
  __device__ Square(int side, int *destroyed) : side(side), destroyed(destroyed) {}
  __device__ ~Square() override { *destroyed += side; }
  __device__ int area() const override { return side * side; }
  __device__ int sides() const override { return 4; }
  __device__ int name(int salt) override { return Named::name(salt) + side; }
};
struct Group : Shape {
  Shape *members[2];
  __device__ Group(Shape *first, Shape *second) : members{first, second} {}
  __device__ ~Group() override {
    for (Shape *member : members) delete member;
  }
  __device__ int area() const override { return members[0]->area() + members[1]->area() + sides(); }
};

__global__ void build(Shape **shapes, int *out) {
  const int t = threadIdx.x;
  shapes[t] = new Square(t, out + t);
  for (int i = 0; i < t % 4; i++) shapes[t] = new Group(new Square(i + 2, out + t), shapes[t]);
}
__global__ void useAndDelete(Shape **shapes, int *out) {
  const int t = threadIdx.x;
  out[t] = shapes[t]->area() * 100 + shapes[t]->sides() * 10000000;
  delete shapes[t];
}

struct Top {
  int top = 1;
  __device__ virtual int get() { return top; }
};
struct Left : virtual Top {
  int left;
  __device__ Left() { left = get() + 1; }
  __device__ int get() override { return top + 10; }
};
struct Right : virtual Top {
  int right = 3;
  __device__ virtual int other() { return right + get(); }
};
struct Bottom : Left, Right {
  __device__ int get() override { return top + left + right; }
};

__global__ void diamond(int *out) {
  __shared__ __align__(8) char storage[sizeof(Bottom)];
  if (threadIdx.x == 0) new (storage) Bottom;
  __syncthreads();
  Left left;
  Right right;
  Bottom bottom;
  bottom.top = threadIdx.x;
  Top *tops[] = {&left, &right, &bottom, (Bottom *)storage};
  Right *rights[] = {&right, &bottom, (Bottom *)storage};
  out[threadIdx.x] = tops[threadIdx.x % 4]->get() * 1000 + rights[threadIdx.x % 3]->other();
}

struct Counter : Named {
  __device__ int plain(int step) { return letter * step; }
  __device__ int name(int salt) override { return -salt; }
};
__global__ void memberPointers(int *out) {
  int (Counter::*methods[])(int) = {&Counter::plain, &Counter::name, nullptr};
  Counter counter;
  int Counter::*field = &Counter::letter;
  counter.*field += threadIdx.x;
  auto method = methods[threadIdx.x % 3];
  out[threadIdx.x] = method ? (counter.*method)(threadIdx.x) + (method == &Counter::plain) : 7;
}

typedef float4 (*Filter)(float4, const float *);
__device__ float4 scale(float4 v, const float *by) { return {v.x * *by, v.y, v.z, v.w * *by}; }
__device__ float4 rotate(float4 v, const float *) { return {v.y, v.z, v.w, v.x}; }
__constant__ struct {
  int weight;
  Filter filter;
} filters[] = {{2, scale}, {3, rotate}};
__device__ Filter chosenOnDevice = rotate;

__global__ void tables(float4 *out, Filter fromHost) {
  const float by = threadIdx.x;
  Filter lambda = [](float4 v, const float *by) { return float4{*by, v.x, v.y, v.z}; };
  float4 v = filters[threadIdx.x % 2].filter({1, 2, 3, 4}, &by);
  v = (threadIdx.x % 3 ? lambda : fromHost)(v, &by);
  v.w += (fromHost == rotate) + filters[threadIdx.x % 2].weight;
  out[threadIdx.x] = v;
}

int main() {
  cudaDeviceSetLimit(cudaLimitStackSize, 4096);
  Shape **shapes = zeroed<Shape *>(40);
  SHOW(int, 40, build<<<1, 40>>>(shapes, out); useAndDelete<<<1, 40>>>(shapes, out));
  SHOW(int, 40, diamond<<<1, 40>>>(out));
  SHOW(int, 40, memberPointers<<<1, 40>>>(out));
  Filter filter;
  cudaMemcpyFromSymbol(&filter, chosenOnDevice, sizeof filter);
  SHOW(float4, 40, tables<<<1, 40>>>(out, filter));
}
