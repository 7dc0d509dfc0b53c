/* OpenGL interoperability, which the runtime refuses. */
#pragma once
#define __CUDA_GL_INTEROP_H__

#include "cuda_runtime_api.h"

/* Older programs choose their device with this, also when they draw nothing. */
#define cudaGLSetGLDevice cudaSetDevice
