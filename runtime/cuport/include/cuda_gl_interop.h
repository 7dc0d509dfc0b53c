/* OpenGL interoperability, which the runtime refuses. */
#pragma once
#define __CUDA_GL_INTEROP_H__

#include "cuda_runtime_api.h"

/* Older programs that can also run without a window link with these. */
CUPORT_BEGIN_C
cudaError_t cudaGLRegisterBufferObject(unsigned int buffer);
cudaError_t cudaGLUnregisterBufferObject(unsigned int buffer);
cudaError_t cudaGLMapBufferObject(void **pointer, unsigned int buffer);
cudaError_t cudaGLUnmapBufferObject(unsigned int buffer);
CUPORT_END_C

/* Older programs choose their device with this, also when they draw nothing. */
#define cudaGLSetGLDevice cudaSetDevice
