/* An inner name of the header one folder up. */
#include "../math_functions.h"
