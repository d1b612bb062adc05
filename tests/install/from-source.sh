#!/usr/bin/env bash
# Builds the last commit as users get it, and checks what each build installs: a fresh clone without
# SDL2, and the archive that `meson dist` makes of it. Neither has ../shared beside it.

# shellcheck source=tools/setup/common.sh
source "$(dirname "$0")/../../tools/setup/common.sh"

need build test dist
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

git -c advice.detachedHead=false clone --quiet . "$scratch/clone"
cd "$scratch/clone"
build build -Dtests=disabled -Dsdl2=disabled >"$scratch/log" || { cat "$scratch/log" && false; }
tests/install/check.sh build

echo 'Without SDL2, view points to render'
test "$(ldd build/tools/tilesim | grep -ci sdl)" = 0
build/tools/tilesim gen ring --tiles 4 -o "$scratch/ring.json"
status=0
build/tools/tilesim view "$scratch/ring.json" 2>"$scratch/log" || status=$?
test "$status" = 2
grep render "$scratch/log"

meson dist -C build --no-tests
tar -xf build/meson-dist/tilesim-*.tar.xz -C "$scratch"
cd "$scratch"/tilesim-*/
build build -Dtests=disabled -Dsdl2=enabled >"$scratch/log" || { cat "$scratch/log" && false; }
tests/install/check.sh build
