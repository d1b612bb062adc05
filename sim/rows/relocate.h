// Forwards to the header's present place, for programs that include it from here.
#include "sim/fabric/ipu21/relocate.h"
