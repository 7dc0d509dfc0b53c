/* An inner name of the header one folder up. */
#include "../device_functions.h"
