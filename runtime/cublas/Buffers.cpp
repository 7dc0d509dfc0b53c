#include "runtime/cublas/Buffers.h"

namespace cuport::blas {
namespace {

cl_mem allocate(cl_command_queue queue, size_t bytes) {
  cl_context context = nullptr;
  clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), static_cast<void *>(&context),
                        nullptr);
  return clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, nullptr, nullptr);
}

} // namespace

std::shared_ptr<ProductRoom> makeProductRoom() { return std::make_shared<ProductRoom>(); }

cl_mem ProductRoom::take(cl_command_queue user, size_t wanted) {
  constexpr size_t kMostBytes = size_t{1} << 30;
  if (wanted == 0 || wanted > kMostBytes) return nullptr;
  if (user == queue && wanted <= bytes) return buffer;
  release();
  buffer = allocate(user, wanted);
  // Held, the queue's address cannot pass to another.
  if (buffer) clRetainCommandQueue(queue = user), bytes = wanted;
  return buffer;
}

void ProductRoom::release() {
  if (buffer) clReleaseMemObject(buffer), clReleaseCommandQueue(queue);
  buffer = nullptr, queue = nullptr;
}

BufferCopy::BufferCopy(cl_command_queue queue, cuportBuffer original, size_t width, size_t columns,
                       size_t pitch)
    : buffer(allocate(queue, width * columns)), queue(queue), original(original), width(width),
      columns(columns), pitch(pitch) {}

BufferCopy::~BufferCopy() {
  if (buffer) clReleaseMemObject(buffer);
}

bool BufferCopy::transfer(bool toOriginal) const {
  struct Side {
    cl_mem buffer;
    size_t origin[3], pitch;
  } from{original.buffer, {original.offset}, pitch}, to{buffer, {}, width};
  if (toOriginal) std::swap(from, to);
  if (pitch == width || columns == 1)
    return clEnqueueCopyBuffer(queue, from.buffer, to.buffer, from.origin[0], to.origin[0],
                               width * columns, 0, nullptr, nullptr) == CL_SUCCESS;
  const size_t region[] = {width, columns, 1};
  return clEnqueueCopyBufferRect(queue, from.buffer, to.buffer, from.origin, to.origin, region,
                                 from.pitch, 0, to.pitch, 0, 0, nullptr, nullptr) == CL_SUCCESS;
}

} // namespace cuport::blas
