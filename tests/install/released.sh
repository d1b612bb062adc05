#!/usr/bin/env bash
# released.sh BUILD: holds a build to the last release, which it takes from the history. Each header
# of the release must still declare all that it did, with the same types, and the library must export
# it. The release's example program must build, and its plugin must load as it was compiled then.
set -euo pipefail

release=84c5a63
build=$(realpath "$1")
sources=$(realpath "$(dirname "$0")/../..")
if ! git -C "$sources" cat-file -e "$release^{commit}" 2>/dev/null; then
    echo "Skipped: these sources have no history with commit $release"
    exit 77
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "released.sh: line $LINENO failed: $BASH_COMMAND" >&2' ERR
cd "$scratch"

mkdir old
git -C "$sources" archive "$release" | tar -x -C old
meson install -C "$build" --no-rebuild --quiet --destdir "$scratch/root"
include=$(find "$scratch/root" -name tilesim.h -exec dirname {} +)
library=$(find "$scratch/root" -name libtilesim.so)
tilesim=$(find "$scratch/root" -path '*/bin/tilesim')
strict=(-std=c17 -Wall -Wextra -Werror)

# gcc's -aux-info lists the functions that a file declares.
headers=$(grep -rhoE --include=meson.build "'(isa|sim|sched)/[a-z_/]*\.h'" old | tr -d "'" | sort -u)
test "$(wc -w <<<"$headers")" = 71
for header in $headers; do
    gcc -Iold -fsyntax-only -aux-info declared -x c "old/$header"
    grep -E '^/\* old/' declared >own || true
    {
        echo "#include <$header>"
        echo 'void use(void);'
        echo 'void use(void) {'
        sed -E 's/^[^(]*\b(ts_[a-z0-9_]+) \(.*/(void)\1;/' own
        echo '}'
        sed -n 's/^[^ ]* [^ ]* \*\/ \(extern .*\)/\1/p' own | sed '/va_list/d; s/ volatile / /'
    } >check.c
    gcc "${strict[@]}" -Wno-array-parameter -I"$include" -fsyntax-only check.c
    sed -nE 's/^.*\*\/ extern [^(]*\b(ts_[a-z0-9_]+) \(.*/\1/p' own >>functions
done
# The journal's functions were exported, though its header was not installed.
sed -nE 's/^TS_API [^(]*\b(ts_[a-z_]+)\(.*/\1/p' old/sched/run/sweep/journal.h >>functions
grep -v '^ts_plugin_schedule$' functions | sort -u >released
nm -D --defined-only "$library" | awk '{print $3}' | sort -u >exported
test "$(wc -l <released)" = 287
test -z "$(comm -23 released exported)"
echo "$(wc -w <<<"$headers") headers still declare their functions, and all $(wc -l <released) are exported"

cp "$sources/fixtures/transformer-16.json" capture.json
gcc "${strict[@]}" -I"$include" old/tests/install/outside.c "$library" -Wl,-rpath,"${library%/*}" -o outside
./outside capture.json | grep -q '^0,pass,'

gcc "${strict[@]}" -Iold -shared -fPIC old/sched/plugin/example.c -o then.so
gcc "${strict[@]}" -I"$include" -shared -fPIC old/sched/plugin/example.c -o now.so
for plugin in 'then' now; do
    "$tilesim" schedule capture.json --plugin "./$plugin.so" --strict -o "$plugin.json" >/dev/null
done
cmp then.json now.json
echo 'The released example program and plugin work'
