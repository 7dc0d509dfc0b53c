/* The driver API's linker, for one kernel image, and its libraries, which are modules. */
#pragma once

#define cuLinkCreate cuLinkCreate_v2
#define cuLinkAddData cuLinkAddData_v2
#define cuLinkAddFile cuLinkAddFile_v2

typedef struct CUlinkState_st *CUlinkState;
typedef struct CUlib_st *CUlibrary;
typedef struct CUkern_st *CUkernel;

typedef enum CUjitInputType_enum {
  CU_JIT_INPUT_CUBIN,
  CU_JIT_INPUT_PTX,
  CU_JIT_INPUT_FATBINARY,
  CU_JIT_INPUT_OBJECT,
  CU_JIT_INPUT_LIBRARY
} CUjitInputType;

typedef enum CUlibraryOption_enum {
  CU_LIBRARY_HOST_UNIVERSAL_FUNCTION_AND_DATA_TABLE,
  CU_LIBRARY_BINARY_IS_PRESERVED
} CUlibraryOption;

#define CUPORT_JIT_OPTIONS unsigned int optionCount, CUjit_option *options, void **values
#define CUPORT_LIBRARY_OPTIONS                                                                     \
  CUjit_option *options, void **values, unsigned int optionCount, CUlibraryOption *libraryOptions, \
      void **libraryValues, unsigned int libraryOptionCount

CUresult cuLinkCreate(CUPORT_JIT_OPTIONS, CUlinkState *state);
CUresult cuLinkAddData(CUlinkState state, CUjitInputType type, void *data, size_t bytes,
                       const char *name, CUPORT_JIT_OPTIONS);
CUresult cuLinkAddFile(CUlinkState state, CUjitInputType type, const char *path,
                       CUPORT_JIT_OPTIONS);
CUresult cuLinkComplete(CUlinkState state, void **image, size_t *bytes);
CUresult cuLinkDestroy(CUlinkState state);

CUresult cuLibraryLoadData(CUlibrary *library, const void *image, CUPORT_LIBRARY_OPTIONS);
CUresult cuLibraryLoadFromFile(CUlibrary *library, const char *path, CUPORT_LIBRARY_OPTIONS);
CUresult cuLibraryUnload(CUlibrary library);
CUresult cuLibraryGetModule(CUmodule *module, CUlibrary library);
CUresult cuLibraryGetKernel(CUkernel *kernel, CUlibrary library, const char *name);
CUresult cuLibraryGetGlobal(CUdeviceptr *pointer, size_t *bytes, CUlibrary library,
                            const char *name);
CUresult cuKernelGetFunction(CUfunction *function, CUkernel kernel);
