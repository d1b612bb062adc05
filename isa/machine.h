// The machine description, with the routes of the IPU21.
#ifndef TS_ISA_MACHINE_H
#define TS_ISA_MACHINE_H

#include "isa/description.h"
#include "isa/ipu21/routes.h"

// Describes the IPU21 of the C600 card. For other machines, see sim/machine/spec.h.
TS_API void ts_machine_ipu21(ts_machine *machine);

#endif
