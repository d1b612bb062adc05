#!/bin/bash
# Drives `tilesim view` on an X server of its own, for window.c. The window's title says what it
# shows, and the pictures that it saves are left for the test to look at.
# Usage: drive.sh X Y, where transfer 1 is sent.
set -euo pipefail
x=$1 y=$2
# shellcheck source=tests/viz/display.sh
source "$(dirname "$0")/display.sh"

saved() { xdotool key s && await test -e "tilesim-$1.png"; }
wakeups() { awk '/^voluntary_ctxt_switches/ { print $2 }' "/proc/$viewer/status"; }
ticks() { cut -d ' ' -f 14,15 "/proc/$viewer/stat"; }

# At rest it only looks at its files, four times a second.
rests() {
    local woken spent
    woken=$(wakeups) spent=$(ticks)
    sleep 0.5
    (($(wakeups) - woken <= 3)) && [[ $spent == "$(ticks)" ]]
}

tilesim view capture.csv --schedule timing.csv --size 1400x900 &
viewer=$!
started+=("$viewer")
await titled 'phase 3, timing.csv - tilesim'
window=$(head -n 1 window-id)
xdotool windowfocus --sync "$window" mousemove --window "$window" "$x" "$y"

xdotool click 1
await titled 'timing.csv, transfer 1 -'
xdotool key Escape
await titled 'timing.csv - tilesim'
saved 1
xdotool keydown shift click --repeat 8 --delay 20 4 keyup shift
saved 2
xdotool mousedown 1 mousemove --window "$window" $((x + 200)) "$y" mouseup 1
saved 3

xdotool type 't6'
xdotool key Return
await titled 'timing.csv, tile 6 -'
xdotool key Next p
await titled 'phase 7, automatic -'
xdotool windowsize --sync "$window" 900 600 mousemove --window "$window" 300 300
saved 4

await rests
xdotool key q
wait "$viewer"
unset "started[1]"

echo 'Xft.dpi: 192' >resources
XENVIRONMENT=resources tilesim view capture.csv --size 600x400 --screenshot dense.png
