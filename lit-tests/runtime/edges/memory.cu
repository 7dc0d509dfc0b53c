// Allocations, copies and fills at their edges.
#include "../Inputs/show.h"

__device__ int table[4];
__constant__ int constants[4];
__managed__ int shared;

static char *device, *pinned, *managed, host[64];
alignas(4096) static char pages[3 * 4096];
static void *pointer;
static size_t size;
static unsigned flags;
static const size_t kHuge = size_t{1} << 50;
static const cudaMemLocation kDevice = {cudaMemLocationTypeDevice, 0};

static void allocation() {
  SHOW(cudaMalloc((void **)nullptr, 4));
  SHOW(cudaMalloc(&pointer, kHuge));
  SHOW(cudaMalloc(&pointer, ~size_t{0}));
  SHOW(cudaMallocHost((void **)nullptr, 4));
  SHOW(cudaMallocHost(&pointer, ~size_t{0}));
  SHOW(cudaMallocManaged((void **)nullptr, 4));
  SHOW(cudaHostAlloc(&pointer, 4, 8));
  SHOW(cudaMallocPitch(&pointer, nullptr, 4, 4));
  SHOW(cudaMallocPitch(&pointer, &size, kHuge, 4));
  SHOW(cudaMallocPitch(&pointer, &size, 4, kHuge));
  SHOW(cudaMallocPitch(&pointer, &size, 100, 0));
  VALUE(size);
  SHOW(cudaMallocPitch(&pointer, &size, 0, 4));
  VALUE(size);
  SHOW(cudaMallocPitch(&pointer, &size, 513, 4));
  VALUE(size);
  SHOW(cudaFree(pointer));
  SHOW(cudaFree(pointer));
  SHOW(cudaMalloc3D(nullptr, {4, 4, 4}));
  SHOW(cudaFree(nullptr));
  SHOW(cudaFreeHost(nullptr));
  SHOW(cudaFreeHost(managed));
  SHOW(cudaFreeHost(pinned + 4));
  SHOW(cudaMemGetInfo(nullptr, nullptr));
  SHOW(cudaGetSymbolAddress(&pointer, table));
  SHOW(cudaFree(pointer));
}

static void pinning() {
  SHOW(cudaHostRegister(nullptr, 4, 0));
  SHOW(cudaHostRegister(pages, 0, 0));
  SHOW(cudaHostRegister(pages, 4096, 64));
  SHOW(cudaHostRegister(device, 64, 0));
  SHOW(cudaHostRegister(managed, 64, 0));
  SHOW(cudaHostRegister(pages, 8192, 0));
  SHOW(cudaHostRegister(pages, 8192, 0));
  SHOW(cudaHostRegister(pages + 4096, 8192, 0));
  SHOW(cudaHostGetFlags(&flags, pages));
  VALUE(flags);
  SHOW(cudaMemcpy(device, pages + 8190, 4, cudaMemcpyHostToDevice));
  SHOW(cudaFreeHost(pages));
  SHOW(cudaFree(pages));
  SHOW(cudaHostUnregister(pages + 4));
  SHOW(cudaHostUnregister(pages));
  SHOW(cudaHostUnregister(pages));
  SHOW(cudaHostUnregister(nullptr));
  SHOW(cudaHostUnregister(pinned));
  SHOW(cudaHostUnregister(device));
  SHOW(cudaHostGetFlags(&flags, pinned + 4));
  VALUE(flags);
  SHOW(cudaHostGetFlags(&flags, device));
  SHOW(cudaHostGetFlags(&flags, managed));
  SHOW(cudaHostGetFlags(nullptr, pinned));
  SHOW(cudaHostGetDevicePointer(&pointer, pinned, 1));
  SHOW(cudaHostGetDevicePointer(&pointer, managed, 0));
  SHOW(cudaHostGetDevicePointer(&pointer, device, 0));
  SHOW(cudaHostGetDevicePointer(&pointer, nullptr, 0));
}

static void describe(const char *name, const void *asked) {
  cudaPointerAttributes found = {};
  const cudaError_t code = cudaPointerGetAttributes(&found, asked);
  printf("%s: %s, type %d, device %d, on the device %d, on the host %d\n", name,
         cudaGetErrorName(code), found.type, found.device, found.devicePointer == asked && asked,
         found.hostPointer == asked && asked);
}

static void attributes() {
  describe("null", nullptr);
  describe("host", host);
  describe("device", device + 5);
  describe("pinned", pinned + 5);
  describe("managed", managed + 5);
  describe("managed variable", &shared);
  cudaGetSymbolAddress(&pointer, constants);
  describe("constant", pointer);
  SHOW(cudaPointerGetAttributes(nullptr, device));
}

static void advice() {
  SHOW(cudaMemPrefetchAsync(managed, 0, kDevice, 0));
  SHOW(cudaMemPrefetchAsync(nullptr, 0, kDevice, 0));
  SHOW(cudaMemPrefetchAsync(nullptr, 4, kDevice, 0));
  SHOW(cudaMemPrefetchAsync(managed, 1 << 30, kDevice, 0));
  SHOW(cudaMemPrefetchAsync(managed, 64, kDevice, 1));
  SHOW(cudaMemPrefetchAsync(managed, 64, {cudaMemLocationTypeDevice, 99}, 0));
  SHOW(cudaMemPrefetchAsync(managed, 64, {cudaMemLocationTypeHost, 99}, 0));
  SHOW(cudaMemPrefetchAsync(managed, 64, {cudaMemLocationTypeInvalid, 0}, 0));
  SHOW(cudaMemPrefetchAsync(pinned, 64, kDevice, 0));
  SHOW(cudaMemAdvise(managed, 0, cudaMemAdviseSetReadMostly, kDevice));
  SHOW(cudaMemAdvise(managed, 64, cudaMemoryAdvise(0), kDevice));
  SHOW(cudaMemAdvise(managed, 64, cudaMemAdviseSetAccessedBy, {cudaMemLocationTypeDevice, 99}));
  SHOW(cudaMemAdvise(device, 64, cudaMemAdviseSetReadMostly, kDevice));
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  SHOW(cudaStreamAttachMemAsync(stream, managed, 0, cudaMemAttachSingle));
  SHOW(cudaStreamAttachMemAsync(stream, managed, 64, cudaMemAttachGlobal));
  SHOW(cudaStreamAttachMemAsync(stream, managed, 8, cudaMemAttachGlobal));
  SHOW(cudaStreamAttachMemAsync(stream, device, 0, cudaMemAttachGlobal));
  SHOW(cudaStreamAttachMemAsync(0, managed, 0, cudaMemAttachSingle));
}

static void copies() {
  SHOW(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyKind(7)));
  SHOW(cudaMemcpy(nullptr, host, 4, cudaMemcpyDefault));
  SHOW(cudaMemcpy(nullptr, device, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(host, host + 8, 4, cudaMemcpyDefault));
  SHOW(cudaMemcpy(device, device, 4, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(managed, pinned, 4, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(device, pinned, 65, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, managed, 65, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpyAsync(host, host + 8, 4, cudaMemcpyHostToHost));
  SHOW(cudaMemcpyAsync(host, device, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(device, 8, host, 4, 8, 1, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(device, 4, host, 8, 8, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(device, 0, host, 0, 0, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(device, 8, host, 0, 8, 2, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(device, 512, host, 8, 8, 3, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(device, 1016, host, 8, 8, 2, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(device, 8, host, 8, 8, 2, cudaMemcpyKind(7)));
  SHOW(cudaMemcpyPeer(device, 0, device + 8, 0, 8));
  SHOW(cudaMemcpyPeer(device, 99, device + 8, 0, 8));
  SHOW(cudaMemcpyPeer(device, 0, host, 0, 8));
  SHOW(cudaMemcpyPeerAsync(device, 0, device + 8, 99, 8));
  SHOW(cudaMemcpy3D(nullptr));
  cudaMemcpy3DParms box = {};
  SHOW(cudaMemcpy3D(&box));
  box.srcPtr = {host, 8, 8, 2}, box.dstPtr = {device, 16, 8, 2}, box.kind = cudaMemcpyDefault;
  SHOW((box.extent = {8, 2, 0}, cudaMemcpy3D(&box)));
  SHOW((box.extent = {8, 2, 2}, cudaMemcpy3D(&box)));
  SHOW((box.extent = {9, 2, 2}, cudaMemcpy3D(&box)));
  SHOW((box.extent = {9, 1, 1}, cudaMemcpy3D(&box)));
  SHOW((box.extent = {8, 3, 1}, cudaMemcpy3D(&box)));
  SHOW((box.extent = {8, 3, 2}, cudaMemcpy3D(&box)));
  SHOW((box.extent = {8, 2, 2}, box.dstPos = {9, 0, 0}, cudaMemcpy3D(&box)));
  SHOW((box.extent = {8, 2, 2}, box.dstPos = {0, 1, 0}, cudaMemcpy3D(&box)));
  SHOW((box.dstPos = {}, box.dstPtr.ysize = 0, cudaMemcpy3D(&box)));
}

static void fills() {
  SHOW(cudaMemset(nullptr, 0, 4));
  SHOW(cudaMemset(managed, 0x1234, 4));
  VALUE(cudaDeviceSynchronize(), managed[1]);
  SHOW(cudaMemsetAsync(host, 0, 4));
  SHOW(cudaMemset2D(device, 4, 0, 8, 1));
  SHOW(cudaMemset2D(device, 0, 0, 8, 2));
  SHOW(cudaMemset2D(device, 4, 0, 8, 0));
  SHOW(cudaMemset2D(device, 512, 0, 8, 3));
  SHOW(cudaMemset3D({device, 16, 8, 2}, 0, {8, 3, 1}));
  SHOW(cudaMemset3D({device, 16, 8, 2}, 0, {8, 3, 2}));
  SHOW(cudaMemset3D({device, 16, 8, 2}, 0, {17, 2, 2}));
  SHOW(cudaMemset3D({nullptr, 16, 8, 2}, 0, {0, 0, 0}));
}

static void variables() {
  SHOW(cudaMemcpyToSymbol(table, host, 0, 16));
  SHOW(cudaMemcpyToSymbol(table, host, 0, 17));
  SHOW(cudaMemcpyToSymbol(table, host, 4, 13));
  SHOW(cudaMemcpyToSymbol(table, nullptr, 4));
  SHOW(cudaMemcpyToSymbol(host, host, 0));
  SHOW(cudaMemcpyToSymbol((const void *)nullptr, host, 4));
  SHOW(cudaMemcpyToSymbol((const void *)(table + 1), host, 4));
  SHOW(cudaMemcpyToSymbol((const void *)"table", host, 4));
  SHOW(cudaMemcpyToSymbol(table, host, 4, 0, cudaMemcpyHostToHost));
  SHOW(cudaMemcpyToSymbol(shared, host, 4));
  SHOW(cudaMemcpyFromSymbol(host, constants, 4, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpyFromSymbol(host, constants, 4, 0, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(table, host, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemset(table, 0, 4));
  SHOW(cudaGetSymbolSize(&size, host));
  SHOW(cudaGetSymbolAddress(&pointer, (const void *)nullptr));
  SHOW(cudaGetSymbolAddress(&pointer, (const void *)variables));
}

static void pools() {
  cudaMemPool_t pool, other;
  unsigned long long bytes = 1;
  SHOW(cudaMallocAsync(&pointer, 0, 0));
  SHOW(cudaMallocAsync((void **)nullptr, 4, 0));
  SHOW(cudaMallocAsync(&pointer, kHuge, 0));
  SHOW(cudaFreeAsync(nullptr, 0));
  SHOW(cudaFreeAsync(host, 0));
  SHOW(cudaFreeAsync(pinned, 0));
  SHOW(cudaFreeAsync(device + 4, 0));
  SHOW(cudaMallocAsync(&pointer, 100, 0));
  SHOW(cudaDeviceGetDefaultMemPool(&pool, 99));
  SHOW(cudaDeviceGetDefaultMemPool(&pool, 0));
  SHOW(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &bytes));
  VALUE(bytes);
  SHOW(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &bytes));
  SHOW(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &bytes));
  SHOW(cudaFree(pointer));
  SHOW(cudaMemPoolDestroy(pool));
  SHOW(cudaMemPoolDestroy(nullptr));
  SHOW(cudaDeviceSetMemPool(0, nullptr));
  SHOW(cudaDeviceSetMemPool(99, pool));
  SHOW(cudaMallocFromPoolAsync(&pointer, 4, nullptr, 0));
  cudaMemPoolProps properties = {};
  SHOW(cudaMemPoolCreate(&other, &properties));
  properties.allocType = cudaMemAllocationTypePinned;
  SHOW((properties.location = {cudaMemLocationTypeDevice, 99}, cudaMemPoolCreate(&other, &properties)));
  SHOW(cudaFreeAsync(managed, 0));
}

int main() {
  cudaMalloc(&device, 1024);
  cudaMallocHost(&pinned, 64);
  cudaMallocManaged(&managed, 64);
  allocation();
  pinning();
  attributes();
  advice();
  copies();
  fills();
  variables();
  pools();
}
