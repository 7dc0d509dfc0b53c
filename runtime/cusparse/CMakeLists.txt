cuport_add_cuda_library(cusparse 12)
# These only pass arguments on, in some hundreds of instances.
set_source_files_properties(Descriptors.cpp Routines.cpp PROPERTIES COMPILE_OPTIONS -O0)
