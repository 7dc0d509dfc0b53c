/* GCC's omp.h, which is the one that fits libgomp, as Clang can read it. */
#pragma once
#pragma clang system_header

#define __malloc__(...) __malloc__
#include __CUPORT_GCC_OMP_H__
#undef __malloc__
