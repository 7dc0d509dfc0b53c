// Functions that link, so that programs which rarely call them still run.
#include "runtime/api/Call.h"

#include <cuda_gl_interop.h>

using namespace cuport::runtime;

#define REFUSE(reason, name, ...)                                                                  \
  cudaError_t name(__VA_ARGS__) { return refuseCall(#name, reason); }

namespace {
constexpr const char *kIpc = "OpenCL shares nothing between processes; copy through the host";
constexpr const char *kGraphics =
    "graphics interoperability is not provided; copy through the host";
} // namespace

REFUSE(kIpc, cudaIpcGetMemHandle, cudaIpcMemHandle_t *, void *)
REFUSE(kIpc, cudaIpcOpenMemHandle, void **, cudaIpcMemHandle_t, unsigned int)
REFUSE(kIpc, cudaIpcCloseMemHandle, void *)
REFUSE(kIpc, cudaIpcGetEventHandle, cudaIpcEventHandle_t *, cudaEvent_t)
REFUSE(kIpc, cudaIpcOpenEventHandle, cudaEvent_t *, cudaIpcEventHandle_t)
REFUSE(kGraphics, cudaGraphicsMapResources, int, cudaGraphicsResource_t *, cudaStream_t)
REFUSE(kGraphics, cudaGraphicsUnmapResources, int, cudaGraphicsResource_t *, cudaStream_t)
REFUSE(kGraphics, cudaGraphicsUnregisterResource, cudaGraphicsResource_t)
REFUSE(kGraphics, cudaGraphicsResourceSetMapFlags, cudaGraphicsResource_t, unsigned int)
REFUSE(kGraphics, cudaGraphicsResourceGetMappedPointer, void **, size_t *, cudaGraphicsResource_t)
REFUSE(kGraphics, cudaGraphicsSubResourceGetMappedArray, cudaArray_t *, cudaGraphicsResource_t,
       unsigned int, unsigned int)
REFUSE(kGraphics, cudaGraphicsGLRegisterBuffer, cudaGraphicsResource_t *, unsigned int,
       unsigned int)
REFUSE(kGraphics, cudaGraphicsGLRegisterImage, cudaGraphicsResource_t *, unsigned int, unsigned int,
       unsigned int)
REFUSE(kGraphics, cudaGLRegisterBufferObject, unsigned int)
REFUSE(kGraphics, cudaGLUnregisterBufferObject, unsigned int)
REFUSE(kGraphics, cudaGLMapBufferObject, void **, unsigned int)
REFUSE(kGraphics, cudaGLUnmapBufferObject, unsigned int)
REFUSE(kGraphics, cudaImportExternalMemory, cudaExternalMemory_t *, const void *)
REFUSE(kGraphics, cudaExternalMemoryGetMappedBuffer, void **, cudaExternalMemory_t, const void *)
REFUSE(kGraphics, cudaExternalMemoryGetMappedMipmappedArray, cudaMipmappedArray_t *,
       cudaExternalMemory_t, const void *)
REFUSE(kGraphics, cudaDestroyExternalMemory, cudaExternalMemory_t)
REFUSE(kGraphics, cudaImportExternalSemaphore, cudaExternalSemaphore_t *, const void *)
REFUSE(kGraphics, cudaSignalExternalSemaphoresAsync, const cudaExternalSemaphore_t *, const void *,
       unsigned int, cudaStream_t)
REFUSE(kGraphics, cudaWaitExternalSemaphoresAsync, const cudaExternalSemaphore_t *, const void *,
       unsigned int, cudaStream_t)
REFUSE(kGraphics, cudaDestroyExternalSemaphore, cudaExternalSemaphore_t)

// Host code that was compiled against NVIDIA's headers may name these, also for per-thread streams.
#define ABSENT(name)                                                                               \
  extern "C" cudaError_t name() { return refuseCall(#name, "cuport does not provide it"); }        \
  extern "C" __attribute__((alias(#name))) cudaError_t name##_ptsz();
#include "runtime/api/Absent.def"
