#!/bin/sh
# source_digest.sh ROOT OUTPUT.c DEPFILE: writes a digest of the library's sources as C. It is the
# same for every build of the same sources, with or without git, and on any computer.
set -eu

sources() {
    (cd "$1" && find isa sim sched -type f -name '[!.]*.[ch]' | LC_ALL=C sort)
}

sha256() {
    if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi
}

digest=$(sources "$1" | (cd "$1" && xargs cat) | sha256 | cut -c1-16)
[ -n "$digest" ]
printf 'const char ts_source_digest[] = "%s";\n' "$digest" >"$2"
{
    printf '%s:' "$2"
    sources "$1" | while read -r file; do
        printf '%s/%s\n' "$1" "$file"
    done | sed -e 's/[ #]/\\&/g' -e 's/[$]/&&/g' -e 's/^/ /' | tr -d '\n'
    echo
} >"$3"
