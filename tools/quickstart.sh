#!/usr/bin/env bash
# Installs what is missing, builds tilesim, and then schedules and replays a bundled capture.

# shellcheck source=tools/setup/common.sh
source "$(dirname "$0")/setup/common.sh"

capture=fixtures/transformer-16.json

need build
build build
show_and_run build/tools/tilesim schedule "$capture" -o build/rows.json
show_and_run build/tools/tilesim replay "$capture" --rows build/rows.json
printf '\nThe command is build/tools/tilesim; try it with --help.\n'
