/* An inner name of the header one folder up. */
#include "../common_functions.h"
