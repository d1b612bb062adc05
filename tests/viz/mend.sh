#!/bin/bash
# Takes `tilesim view` from broken rows to their cause with the mouse alone, mends the rows and sees
# them pass, for window.c. The window's title says what it shows.
# Usage: mend.sh CAPTURE TILE FIRST_PHASE THIRD_PHASE CAUSE QUIT, the last four as "X Y".
set -euo pipefail
capture=$1 tile=$2 first_phase=$3 third_phase=$4 cause=$5 quit=$6
# shellcheck source=tests/viz/display.sh
source "$(dirname "$0")/display.sh"

click() { xdotool mousemove --window "$window" "${1% *}" "${1#* }" click 1; }

tilesim view "$capture" --rows mine.json --size 1400x900 &
viewer=$!
started+=("$viewer")
await titled 'fail. .*: phase 2, mine.json, fault 1 -'
window=$(head -n 1 window-id)

click "$first_phase"
await titled 'fail. .*: phase 0, mine.json -'
click "$third_phase"
await titled 'phase 2, mine.json -'
click "$cause"
await titled "phase 2, mine.json, cause 1 on tile $tile -"

head -c 900 rows.json >mine.json
await titled "not reloaded. .*: phase 2, mine.json, cause 1 on tile $tile -"
cat rows.json >mine.json
await titled "pass. .*: phase 2, mine.json, tile $tile -"

click "$quit"
wait "$viewer"
unset "started[1]"
