// Every kind of fetch at pseudo-random places, against the hashes that nvcc 13.0 and an H200 gave.
// With an argument it prints the values too.
// RUN: cuport-cc -std=c++17 %s -o %t
// The thread form builds several times faster; the conformance programs cover the block form.
// RUN: CUPORT_FORM=thread %t | diff - %S/texture_fetches.expected
// Alone, a case runs in a build that has only the features of its texture.
// RUN: for name in "point border" "linear mirror normalized" "linear uchar" "point blended levels" \
// RUN:     "point plane" "linear plane of fractions"; do \
// RUN:   ONLY=$name CUPORT_FORM=thread %t | grep -Fxf - %S/texture_fetches.expected || exit 1; done
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

constexpr int kCount = 2048;
enum Kind { kLine, kPlane, kVolume, kLayers, kCube, kLevel, kGather, kElement };

static bool printsValues;
static unsigned seed;
static unsigned nextBits() { return (seed = seed * 1664525 + 1013904223) >> 8; }
static float nextUnit() { return nextBits() / 16777216.f; }

template <Kind kKind, class T>
__global__ void fetch(cudaTextureObject_t texture, const float4 *places, T *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 p = places[i];
  if (kKind == kLine) out[i] = tex1D<T>(texture, p.x);
  if (kKind == kPlane) out[i] = tex2D<T>(texture, p.x, p.y);
  if (kKind == kVolume) out[i] = tex3D<T>(texture, p.x, p.y, p.z);
  if (kKind == kLayers) out[i] = tex2DLayered<T>(texture, p.x, p.y, i % 5);
  if (kKind == kCube) out[i] = texCubemap<T>(texture, p.x - 0.5f, p.y - 0.5f, p.z - 0.5f);
  if (kKind == kLevel) out[i] = tex2DLod<T>(texture, p.x, p.y, p.w);
  if constexpr (kKind == kGather) out[i] = tex2Dgather<T>(texture, p.x, p.y, 1);
  if (kKind == kElement) out[i] = tex1Dfetch<T>(texture, i % 40 - 4);
}

enum Contents {
  kAnyBits,
  kWholeFloats,
  kAnyFloats,
  kAnyHalves,
  kExtremes,
  kSmallest,
  kCorners,
  kFarCorners
};

struct Case {
  std::string name;
  cudaChannelFormatDesc format;
  cudaExtent extent;
  Contents contents;
  cudaTextureDesc sampling;
  unsigned flags = 0;
};

static std::vector<char> makeTexels(const Case &test, size_t bytes) {
  std::vector<char> texels(bytes);
  for (char &byte : texels) byte = nextBits() >> 9;
  auto *floats = (float *)texels.data();
  for (size_t i = 0; i < bytes / 4; i++) {
    if (test.contents == kWholeFloats) floats[i] = nextBits() % 1000;
    if (test.contents == kAnyFloats) floats[i] = (nextUnit() - 0.3f) * (1 + nextBits() % 100);
    if (test.contents == kAnyHalves) ((unsigned *)floats)[i] &= 0xBFFFBFFF;
    const unsigned extremes[] = {0x7F800000, 0xFF800000, 0x7FC00001, 0x80000000,
                                 0,          0x00400001, 0x7F7FFFFF, 0x00800003,
                                 0x3F800000, 0x80800000, 0x00800000};
    if (test.contents == kExtremes) ((unsigned *)floats)[i] = extremes[nextBits() % 11];
    if (test.contents == kSmallest) ((unsigned *)floats)[i] &= 0x80018101;
    // Each channel is one in a single texel, so the results are the filter's weights.
    if (test.contents >= kCorners) floats[i] = i / 4 == i % 4 + 4 * (test.contents - kCorners);
  }
  return texels;
}

static void fill(const Case &test, cudaArray_t array) {
  cudaExtent extent;
  cudaArrayGetInfo(nullptr, &extent, nullptr, array);
  size_t row = extent.width * (test.format.x + test.format.y + 2 * test.format.z) / 8;
  cudaMemcpy3DParms copy = {};
  copy.extent = {extent.width, extent.height ? extent.height : 1, extent.depth ? extent.depth : 1};
  std::vector<char> texels = makeTexels(test, row * copy.extent.height * copy.extent.depth);
  copy.srcPtr = make_cudaPitchedPtr(texels.data(), row, extent.width, copy.extent.height);
  copy.dstArray = array;
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);
}

static cudaResourceDesc makeResource(const Case &test, Kind kind) {
  cudaResourceDesc resource = {};
  if (kind == kElement) {
    std::vector<char> texels = makeTexels(test, 512);
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {nullptr, test.format, test.extent.width};
    cudaMalloc(&resource.res.linear.devPtr, 512);
    cudaMemcpy(resource.res.linear.devPtr, texels.data(), 512, cudaMemcpyHostToDevice);
  } else if (kind == kLevel) {
    resource.resType = cudaResourceTypeMipmappedArray;
    cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &test.format, test.extent, 3);
    for (int level = 0; level < 3; level++) {
      cudaArray_t array;
      cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, level);
      fill(test, array);
    }
  } else {
    cudaMalloc3DArray(&resource.res.array.array, &test.format, test.extent, test.flags);
    fill(test, resource.res.array.array);
  }
  return resource;
}

template <Kind kKind, class T> static void run(const Case &test) {
  if (const char *only = getenv("ONLY"); only && test.name != only) return;
  seed = 1;
  cudaResourceDesc resource = makeResource(test, kKind);
  cudaTextureObject_t texture = 0;
  if (cudaError_t error = cudaCreateTextureObject(&texture, &resource, &test.sampling, nullptr)) {
    printf("%s: %s\n", test.name.c_str(), cudaGetErrorName(error));
    return;
  }
  float4 *places;
  T *out;
  cudaMallocManaged(&places, kCount * sizeof(float4));
  cudaMallocManaged(&out, kCount * sizeof(T));
  auto place = [&](size_t size) {
    if (test.contents >= kCorners) return nextUnit() + 0.5f;
    // Half of the places lie on a grid, where rounding has ties.
    float unit = nextBits() & 256 ? nextUnit() : nextBits() % 512 / 512.f;
    if (kKind == kCube) return unit;
    return test.sampling.normalizedCoords ? unit * 4 - 1.5f : unit * (size + 3) - 1.5f;
  };
  for (int i = 0; i < kCount; i++)
    places[i] = {place(test.extent.width), place(test.extent.height), place(test.extent.depth),
                 nextUnit() * 4 - 1};
  fetch<kKind><<<kCount / 64, 64>>>(texture, places, out);
  if (cudaDeviceSynchronize()) exit(1);
  unsigned hash = 2166136261u;
  for (size_t i = 0; i < kCount * sizeof(T); i++)
    hash = (hash ^ ((unsigned char *)out)[i]) * 16777619u;
  printf("%s: %08x\n", test.name.c_str(), hash);
  for (int i = 0; printsValues && i < kCount; i++) {
    printf(" %a %a %a %a", places[i].x, places[i].y, places[i].z, places[i].w);
    for (size_t word = 0; word < sizeof(T) / 4; word++)
      printf(" %08x", ((unsigned *)&out[i])[word]);
    printf("\n");
  }
}

static cudaTextureDesc sampling(int filter, int mode = cudaAddressModeClamp, int isNormalized = 0,
                                int readMode = cudaReadModeElementType) {
  cudaTextureDesc result = {};
  for (auto &each : result.addressMode) each = cudaTextureAddressMode(mode);
  result.filterMode = cudaTextureFilterMode(filter);
  result.readMode = cudaTextureReadMode(readMode);
  result.normalizedCoords = isNormalized;
  for (int channel = 0; channel < 4; channel++) result.borderColor[channel] = 0.75f + channel;
  return result;
}

int main(int count, char **) {
  printsValues = count > 1;
  auto f1 = cudaCreateChannelDesc<float>(), f4 = cudaCreateChannelDesc<float4>();
  const cudaExtent line = {13}, plane = {7, 5}, volume = {5, 3, 4};
  run<kPlane, float4>({"plane weights", f4, {2, 2}, kCorners, sampling(1)});
  run<kVolume, float4>({"near volume weights", f4, {2, 2, 2}, kCorners, sampling(1)});
  run<kVolume, float4>({"far volume weights", f4, {2, 2, 2}, kFarCorners, sampling(1)});
  const std::string filters[] = {"point ", "linear "};
  const char *modes[] = {"wrap", "clamp", "mirror", "border"};
  for (int filter = 0; filter < 2; filter++) {
    const std::string &name = filters[filter];
    for (int mode = 0; mode < 4; mode++) {
      run<kLine, float>({name + modes[mode], f1, line, kWholeFloats, sampling(filter, mode)});
      run<kLine, float>(
          {name + modes[mode] + " normalized", f1, line, kWholeFloats, sampling(filter, mode, 1)});
    }
    run<kLine, float>({name + "long normalized", f1, {3001}, kWholeFloats, sampling(filter, 0, 1)});
    run<kLine, float>({name + "line of fractions", f1, line, kAnyFloats, sampling(filter)});
    run<kPlane, float>({name + "plane of fractions", f1, plane, kAnyFloats, sampling(filter)});
    run<kPlane, float>({name + "plane", f1, plane, kWholeFloats, sampling(filter)});
    run<kPlane, float>({name + "plane wrapped", f1, plane, kWholeFloats, sampling(filter, 0, 1)});
    run<kVolume, float>({name + "volume", f1, volume, kWholeFloats, sampling(filter, 2, 1)});
    run<kLayers, float>(
        {name + "layers", f1, volume, kWholeFloats, sampling(filter), cudaArrayLayered});
    run<kCube, float>(
        {name + "cube", f1, {4, 4, 6}, kWholeFloats, sampling(filter, 1, 1), cudaArrayCubemap});
    run<kCube, float>({name + "cube wrapped",
                       f1,
                       {4, 4, 6},
                       kWholeFloats,
                       sampling(filter, 0, 1),
                       cudaArrayCubemap});
    cudaTextureDesc levels = sampling(filter, 1, 1);
    levels.maxMipmapLevelClamp = 2;
    run<kLevel, float>({name + "nearest level", f1, {8, 8}, kWholeFloats, levels});
    levels.mipmapFilterMode = cudaFilterModeLinear;
    run<kLevel, float>({name + "blended levels", f1, {8, 8}, kWholeFloats, levels});
    const cudaTextureDesc unit = sampling(filter, 3, 0, cudaReadModeNormalizedFloat);
    run<kLine, float>(
        {name + "uchar", cudaCreateChannelDesc<unsigned char>(), line, kAnyBits, unit});
    run<kPlane, float>(
        {name + "uchar plane", cudaCreateChannelDesc<unsigned char>(), plane, kAnyBits, unit});
    run<kLine, float>({name + "char", cudaCreateChannelDesc<signed char>(), line, kAnyBits, unit});
    run<kLine, float>(
        {name + "ushort", cudaCreateChannelDesc<unsigned short>(), line, kAnyBits, unit});
    run<kLine, float>({name + "short", cudaCreateChannelDesc<short>(), line, kAnyBits, unit});
    run<kLine, float>(
        {name + "half", cudaCreateChannelDescHalf(), {14}, kAnyHalves, sampling(filter, 3)});
    run<kPlane, float4>({name + "missing channels", cudaCreateChannelDesc<float2>(), plane,
                         kWholeFloats, sampling(filter, 3)});
    run<kPlane, int4>({name + "whole numbers", cudaCreateChannelDesc<short2>(), plane, kAnyBits,
                       sampling(filter, 3)});
    run<kElement, float4>({name + "elements", f1, {100}, kAnyFloats, sampling(filter)});
  }
  run<kLine, float>({"longer normalized", f1, {20001}, kWholeFloats, sampling(1, 0, 1)});
  run<kLine, float>({"longest normalized", f1, {100001}, kWholeFloats, sampling(1, 1, 1)});
  run<kLine, float>({"extremes", f1, {200}, kExtremes, sampling(1)});
  run<kVolume, float>({"uchar volume", cudaCreateChannelDesc<unsigned char>(), volume, kAnyBits,
                       sampling(1, 1, 1, 1)});
  run<kLine, float>({"smallest char",
                     cudaCreateChannelDesc<signed char>(),
                     {40},
                     kSmallest,
                     sampling(1, 1, 0, 1)});
  run<kLine, float>(
      {"smallest short", cudaCreateChannelDesc<short>(), {40}, kSmallest, sampling(1, 1, 0, 1)});
  run<kLine, float>({"smallest half", cudaCreateChannelDescHalf(), {40}, kSmallest, sampling(1)});
  run<kLine, float>({"any half", cudaCreateChannelDescHalf(), {200}, kAnyBits, sampling(1)});
  run<kGather, float4>({"gather", f4, plane, kWholeFloats, sampling(0), cudaArrayTextureGather});
  run<kLine, float>({"normalized float", f1, line, kAnyFloats, sampling(0, 1, 0, 1)});
  run<kLine, float>(
      {"normalized half", cudaCreateChannelDescHalf(), {14}, kAnyHalves, sampling(0, 1, 0, 1)});
  run<kLine, float>(
      {"normalized int", cudaCreateChannelDesc<int>(), line, kAnyBits, sampling(0, 1, 0, 1)});
}
