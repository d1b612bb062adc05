#!/usr/bin/env bash
# bench.sh [CASE...] [OPTION...]: builds and runs the benchmark. --help tells the options.

caller=$PWD
# shellcheck source=tools/setup/common.sh
source "$(dirname "$0")/setup/common.sh"

need build
build build >&2
program=$PWD/build/tools/bench/tilesim-bench
cd "$caller" && exec "$program" "$@"
