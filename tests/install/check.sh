#!/usr/bin/env bash
# check.sh BUILD: installs a build into a scratch folder, and uses it from there as an outsider would.
set -euo pipefail

build=$(realpath "$1")
sources=$(realpath "$(dirname "$0")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "check.sh: line $LINENO failed: $BASH_COMMAND" >&2' ERR
cd "$scratch"

meson install -C "$build" --no-rebuild --quiet --destdir "$scratch/root"
pc=$(find root -name tilesim.pc -exec realpath {} +)
prefix=$scratch/root$(sed -n 's/^prefix=//p' "$pc")
tilesim=$prefix/bin/tilesim
export PKG_CONFIG_PATH=${pc%/*}${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}

flags() {
    pkg-config --define-variable=prefix="$prefix" "$@" tilesim
}
read -ra cflags <<<"-std=c17 -Wall -Wextra -Wpedantic -Werror $(flags --cflags)"
read -ra libs <<<"$(flags --libs) -Wl,-rpath,$(flags --variable=libdir)"

echo 'The command works from another folder'
"$tilesim" gen transpose --tiles 16 -o capture.json
"$tilesim" replay capture.json --strict --csv | tail -n +2 | cut -d, -f1,2,4 >expected.csv
grep -q '^0,pass,' expected.csv
"$tilesim" render capture.json -o timeline.png
test -s timeline.png

echo 'An outside program gets the same result from the library'
cc "${cflags[@]}" "$sources/tests/install/outside.c" "${libs[@]}" -o outside
./outside capture.json | diff - expected.csv

echo 'The library links neither SDL2 nor cairo, and exports only names of its own'
library=$(flags --variable=libdir)/libtilesim.so
test "$(ldd "$library" | grep -ciE 'sdl|cairo')" = 0
test "$(nm -D --defined-only "$library" | grep -cv ' ts_')" = 0

echo 'The example plugin builds against the installed header, and its schedule passes'
cp "$sources/sched/plugin/example.c" .
cc "${cflags[@]}" -shared -fPIC example.c -o example.so
"$tilesim" replay capture.json --plugin ./example.so --strict >/dev/null

echo 'Each header compiles alone'
find "$prefix/include/tilesim" -name '*.h' -print0 |
    xargs -0 cc "${cflags[@]}" -fsyntax-only -x c

echo 'The man page is valid, and has every command'
commands=()
while read -r command; do
    commands+=("$command")
done < <("$tilesim" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]\+\) .*/\1/p')
test "${#commands[@]}" -gt 0
groff -man -ww -Tascii -P-cbou "$prefix/share/man/man1/tilesim.1" >manual.txt 2>warnings.txt
diff /dev/null warnings.txt
for command in "${commands[@]}"; do
    grep -q "^   tilesim $command " manual.txt
done

echo 'Bash completes commands, options, values and files'
# shellcheck source=/dev/null
source "$prefix/share/bash-completion/completions/tilesim"
completed() {
    COMP_WORDS=(tilesim "$@")
    COMP_CWORD=$#
    _tilesim
    echo "${COMPREPLY[*]}"
}
test "$(completed sch)" = schedule
test "$(completed replay --pol)" = --policy
test "$(completed replay --policy be)" = best
test "$(completed replay --widths = pa)" = paired
test "$(completed replay capt)" = capture.json
test "$(completed replay --threads capt)" = ''
