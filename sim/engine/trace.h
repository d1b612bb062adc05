// Forwards to the header's present place, for programs that include it from here.
#include "sim/fabric/trace.h"
