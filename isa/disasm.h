// Forwards to the header's present place, for programs that include it from here.
#include "isa/ipu21/disasm.h"
