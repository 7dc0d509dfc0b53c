# `cpack`: a tarball of everything, and the Debian packages cuport and cuport-runtime.
set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Runs CUDA programs on any OpenCL device")
set(CPACK_PACKAGE_CONTACT "The cuport project")
set(CPACK_STRIP_FILES ON)

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_NAME cuport-runtime)
set(CPACK_DEBIAN_RUNTIME_DESCRIPTION "The library that ported programs load, and their tools.")
set(CPACK_DEBIAN_RUNTIME_PACKAGE_DEPENDS "libc6, libstdc++6, libzstd1, ocl-icd-libopencl1")
set(CPACK_DEBIAN_RUNTIME_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd")
set(CPACK_DEBIAN_COMPILER_PACKAGE_NAME cuport)
set(CPACK_DEBIAN_COMPILER_DESCRIPTION "The compiler that stands in for nvcc, and the headers.")
set(CPACK_DEBIAN_COMPILER_PACKAGE_DEPENDS
  "cuport-runtime (= ${PROJECT_VERSION}), clang-${LLVM_VERSION_MAJOR}, g++")
set(CPACK_DEBIAN_COMPILER_PACKAGE_SUGGESTS "llvm-spirv-${LLVM_VERSION_MAJOR}, spirv-tools")
include(CPack)
