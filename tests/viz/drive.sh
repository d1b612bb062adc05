#!/bin/bash
# Drives `tilesim view` on an X server of its own, for window.c. The window's title says what it
# shows, and the pictures that it saves are left for the test to look at.
# Usage: drive.sh X Y, where transfer 1 is sent.
set -euo pipefail
x=$1 y=$2
started=()
trap 'kill "${started[@]}" 2>/dev/null || true' EXIT

# Runs a command until it succeeds.
await() {
    for _ in $(seq 600); do
        if "$@"; then return; fi
        sleep 0.05
    done
    echo "gave up on: $*" >&2
    return 1
}

titled() { xdotool search --onlyvisible --name "$1" >window-id 2>/dev/null; }
saved() { xdotool key s && await test -e "tilesim-$1.png"; }
wakeups() { grep ^voluntary_ctxt_switches "/proc/$viewer/status"; }
ticks() { cut -d ' ' -f 14,15 "/proc/$viewer/stat"; }
rests() {
    local before
    before="$(wakeups) $(ticks)"
    sleep 0.5
    [[ $before == "$(wakeups) $(ticks)" ]]
}

Xvfb -displayfd 3 -screen 0 1280x900x24 -dpi 96 -nolisten tcp -noreset 3>display >/dev/null 2>&1 &
started+=($!)
await test -s display
DISPLAY=":$(cat display)"
export DISPLAY SDL_VIDEODRIVER=x11 SDL_RENDER_DRIVER=software SDL_FRAMEBUFFER_ACCELERATION=0

tilesim view capture.csv --schedule timing.csv --size 1200x800 &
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
