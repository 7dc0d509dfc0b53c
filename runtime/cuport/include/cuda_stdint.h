/* The integer types, for compilers that once lacked them. */
#include <stdint.h>
