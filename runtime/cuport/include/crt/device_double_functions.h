/* An inner name of the header one folder up. */
#include "../device_double_functions.h"
