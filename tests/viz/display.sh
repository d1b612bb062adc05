# shellcheck shell=bash
# Sourced by the scripts that drive a window: an X server of the script's own, and ways to wait.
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

Xvfb -displayfd 3 -screen 0 1500x1000x24 -dpi 96 -nolisten tcp -noreset 3>display >/dev/null 2>&1 &
started+=($!)
await test -s display
DISPLAY=":$(cat display)"
export DISPLAY SDL_VIDEODRIVER=x11 SDL_RENDER_DRIVER=software SDL_FRAMEBUFFER_ACCELERATION=0
