#include "runtime/memory/Slab.h"

#include "runtime/memory/UnreachableMemory.h"
#include "runtime/support/Arithmetic.h"

#include <atomic>
#include <sys/mman.h>

namespace cuport::runtime {
namespace {

constexpr size_t kPageBytes = 4 * kKibibyte;
constexpr const char *kAddressSource = R"(
__kernel void cuport_address(__global char *buffer, __global ulong *address) {
  *address = (ulong)buffer;
}
)";

std::atomic<uint64_t> lastSerial = 0;

std::shared_ptr<Slab> describeSlab(void *start, size_t bytes, Reach reach) {
  auto slab = std::make_shared<Slab>();
  slab->address = reinterpret_cast<uintptr_t>(start);
  slab->bytes = bytes;
  slab->reach = reach;
  if (reach == Reach::Mirror) hasMadeUnreachableMemory = true;
  return slab;
}

std::shared_ptr<Slab> mapPages(size_t bytes, int protection, Reach reach) {
  void *start = mmap(nullptr, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) return nullptr;
  // Kernels stride through large arrays, and small pages would spend their time in TLB misses.
  madvise(start, bytes, MADV_HUGEPAGE);
  auto slab = describeSlab(start, bytes, reach);
  slab->release = [=] { munmap(start, bytes); };
  return slab;
}

} // namespace

Slab::Slab() : serial(++lastSerial) {}

Slab::~Slab() {
  if (leaveHost) leaveHost();
  buffer.reset();
  if (release) release();
}

SlabSource::SlabSource(const Context &context) : context(context), model(context.info.memoryModel) {
  if (model == MemoryModel::Buffers && !context.info.quirks.keepsBuffersResident &&
      !keepsAddresses())
    model = MemoryModel::Offsets;
}

Reach SlabSource::deviceReach() const {
  const bool takesPointers = model == MemoryModel::Buffers
                                 ? context.info.quirks.takesBufferAddresses
                                 : model != MemoryModel::Offsets;
  return takesPointers ? Reach::Pointer : Reach::Buffer;
}

bool SlabSource::reservesAddresses() const {
  return model == MemoryModel::Offsets ||
         (model == MemoryModel::Buffers && context.info.quirks.reservesBufferAddresses);
}

/// Drivers without real addresses give a buffer one that depends on its place among the arguments.
bool SlabSource::keepsAddresses() {
  const ClBuffer first = createZeroedBuffer(kPageBytes, nullptr);
  const ClBuffer second = createZeroedBuffer(kPageBytes, nullptr);
  if (!first || !second) return false;
  const uintptr_t address = addressOf(first.get());
  return address && address != addressOf(second.get()) && address == addressOf(first.get());
}

uintptr_t SlabSource::addressOf(cl_mem buffer) {
  const std::lock_guard lock(addressMutex);
  if (!addressKernel) {
    addressResult.reset(
        CL_CREATE(clCreateBuffer, context.handle(), CL_MEM_READ_WRITE, sizeof(cl_ulong), nullptr));
    addressKernel = context.buildServiceKernel(kAddressSource, "cuport_address");
  }
  cl_mem result = addressResult.get();
  const size_t one = 1;
  cl_ulong address = 0;
  CL_CALL(clSetKernelArg, addressKernel.get(), 0, sizeof(cl_mem), &buffer);
  CL_CALL(clSetKernelArg, addressKernel.get(), 1, sizeof(cl_mem), &result);
  CL_CALL(clEnqueueNDRangeKernel, context.serviceQueue(), addressKernel.get(), 1, nullptr, &one,
          &one, 0, nullptr, nullptr);
  CL_CALL(clEnqueueReadBuffer, context.serviceQueue(), result, CL_TRUE, 0, sizeof address, &address,
          0, nullptr, nullptr);
  return address;
}

/// Drivers allocate at first use, so it is the fill that finds out whether the memory is there.
ClBuffer SlabSource::createZeroedBuffer(size_t bytes, void *svm) {
  ClBuffer buffer(clCreateBuffer(
      context.handle(), CL_MEM_READ_WRITE | (svm ? CL_MEM_USE_HOST_PTR : 0), bytes, svm, nullptr));
  const cl_uint4 zero{};
  if (!buffer ||
      clEnqueueFillBuffer(context.serviceQueue(), buffer.get(), &zero, sizeof zero, 0, bytes, 0,
                          nullptr, nullptr) != CL_SUCCESS ||
      clFinish(context.serviceQueue()) != CL_SUCCESS)
    return nullptr;
  return buffer;
}

std::shared_ptr<Slab> SlabSource::makeSvmSlab(size_t bytes, cl_svm_mem_flags flags) {
  void *start = clSVMAlloc(context.handle(), CL_MEM_READ_WRITE | flags, bytes, 0);
  if (!start) return nullptr;
  auto slab = describeSlab(start, bytes, Reach::Pointer);
  slab->isSvm = true;
  slab->release = [handle = context.handle(), start] { clSVMFree(handle, start); };
  return slab;
}

std::shared_ptr<Slab> SlabSource::makeDeviceSlab(size_t bytes) {
  if (model == MemoryModel::Host) return makeHostSlab(bytes);
  std::shared_ptr<Slab> slab;
  if (model == MemoryModel::Svm)
    slab = makeSvmSlab(bytes, 0);
  else if (model == MemoryModel::Offsets)
    slab = mapPages(bytes, PROT_NONE, Reach::Buffer);
  else
    slab = describeSlab(nullptr, bytes, deviceReach());
  if (!slab) return nullptr;
  slab->buffer =
      createZeroedBuffer(bytes, slab->isSvm ? reinterpret_cast<void *>(slab->address) : nullptr);
  if (!slab->buffer) return nullptr;
  if (model == MemoryModel::Buffers) slab->address = addressOf(slab->buffer.get());
  return slab;
}

/// A buffer that stays mapped, and that no command names, is how OpenCL spells pinned memory.
std::shared_ptr<Slab> SlabSource::makePinnedSlab(void *start, size_t bytes) {
  cl_command_queue queue = context.serviceQueue();
  ClBuffer pinned(clCreateBuffer(context.handle(),
                                 start ? CL_MEM_USE_HOST_PTR : CL_MEM_ALLOC_HOST_PTR, bytes, start,
                                 nullptr));
  void *mapped = pinned ? clEnqueueMapBuffer(queue, pinned.get(), CL_TRUE, CL_MAP_READ, 0, bytes, 0,
                                             nullptr, nullptr, nullptr)
                        : nullptr;
  if (!mapped) return nullptr;
  auto slab = describeSlab(mapped, bytes, Reach::Address);
  slab->release = [=, buffer = pinned.release()] {
    clEnqueueUnmapMemObject(queue, buffer, mapped, 0, nullptr, nullptr);
    clFinish(queue);
    clReleaseMemObject(buffer);
  };
  return slab;
}

std::shared_ptr<Slab> SlabSource::makeHostSlab(size_t bytes) {
  if (context.info.quirks.reachesMappedMemory) return makePinnedSlab(nullptr, bytes);
  if (model == MemoryModel::Svm && context.info.hasFineGrainedSvm)
    return makeSvmSlab(bytes, CL_MEM_SVM_FINE_GRAIN_BUFFER);
  return mapPages(bytes, PROT_READ | PROT_WRITE,
                  model == MemoryModel::Host ? Reach::Pointer : Reach::Mirror);
}

std::shared_ptr<Slab> SlabSource::adoptHostMemory(void *start, size_t bytes, bool mayPin) {
  // Whole pages are pinned, so a range that shares one with another cannot be.
  if (mayPin && context.info.quirks.reachesMappedMemory &&
      (reinterpret_cast<uintptr_t>(start) | bytes) % kPageBytes == 0)
    if (auto pinned = makePinnedSlab(start, bytes)) return pinned;
  return describeSlab(start, bytes, model == MemoryModel::Host ? Reach::Pointer : Reach::Mirror);
}

} // namespace cuport::runtime
