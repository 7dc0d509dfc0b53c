/* Copies to shared memory that may overlap with work. */
#pragma once

#include "cuda_pipeline_primitives.h"
