#!/usr/bin/env bash
# lint.sh [CHECK...]: format, scripts, layers, headers, state, tidy. With no arguments it runs them all.

# shellcheck source=tools/setup/common.sh
source "$(dirname "$0")/setup/common.sh"

sources() {
    git ls-files -z --cached --others --exclude-standard -- "$@"
}

check_format() {
    sources '*.c' '*.h' | xargs -0 clang-format --dry-run --Werror
}

check_scripts() {
    sources '*.sh' .ci/run | xargs -0 shellcheck --external-sources
}

# forbid REASON PATTERN PATH...: fails if any C file there has a matching line.
forbid() {
    local reason=$1 pattern=$2
    shift 2
    if git --no-pager grep --untracked -nE "$pattern" -- "$@" ':!*.build'; then
        echo "^ $reason" >&2
        return 1
    fi
}

check_layers() {
    local include='^#include [<"]' status=0
    forbid 'isa includes nothing else' "$include(sim|sched|viz|tools|tests)/" isa || status=1
    forbid 'sim includes only isa' "$include(sched|viz|tools|tests)/" sim || status=1
    forbid 'sched includes only isa and sim' "$include(viz|tools|tests)/" sched || status=1
    forbid 'only sched/run reaches the simulator' \
        "$include(sim/(engine|judge|fabric|payload|program)|sched/run)/" sched ':!sched/run' ||
        status=1
    forbid 'files and data types know no judge and no fabric' \
        "${include}sim/(judge|fabric|payload|program)/" \
        sim/{base,io,machine,capture,rows} ':!sim/rows/relocate.h' || status=1
    forbid 'the judge knows no fabric' \
        "$include(isa/[a-z0-9]+|sim/(fabric|rows|payload|program))/" sim/judge || status=1
    forbid 'the judge knows no instruction, pair or route' \
        '\b(ts_(instruction|partner|route|route_between|width)|TS_(PAIRED|MAX_TILES))\b' sim/judge ||
        status=1
    local fabric # Several chips are made of IPU21s. Otherwise fabrics keep to themselves.
    for fabric in tdm packet chips ipu21; do
        forbid "other fabrics do not include $fabric" "$include(sim|sched)/fabric/$fabric/" \
            {sim,sched}/fabric ":!*/fabric/$fabric/*" ':!*/fabric/chips/*' || status=1
    done
    forbid 'forwarding headers are for outside programs' \
        "$include(sim/engine/|isa/(instruction|disasm)\\.h|sim/rows/relocate|sched/run/plan/menu)" \
        isa sim sched viz tools || status=1
    forbid 'viz includes only isa and sim' "$include(sched|tools|tests)/" viz || status=1
    forbid 'the tools do not include the tests' "${include}tests/" tools || status=1
    forbid 'libtilesim does not draw' "$include(SDL|cairo)" isa sim sched || status=1
    forbid 'libtilesim neither prints nor exits' \
        '^[^/"]*\b((printf|puts|putchar|perror|_?exit)\(|stderr\b|stdout,)' isa sim sched ||
        status=1
    return "$status"
}

# No name may mean two things, so all headers compile together.
check_headers() {
    local flags
    read -ra flags <<<"$(pkg-config --cflags cairo sdl2 yajl)"
    sources 'isa/*.h' 'sim/*.h' 'sched/*.h' 'viz/*.h' | xargs -0 printf '#include "%s"\n' |
        "${CC:-cc}" -std=c17 -D_DEFAULT_SOURCE -I. "${flags[@]}" -fsyntax-only -x c -
}

check_state() {
    build build >/dev/null || return
    if objdump -t build/libtilesim.a | grep -E ' \.t?(data|bss)(\.rel(\.local)?)?\s+0*[1-9a-f]'; then
        echo '^ libtilesim has no global state' >&2
        return 1
    fi
}

check_tidy() {
    build build -Dtests=enabled >/dev/null || return
    sources '*.c' | xargs -0 -n 4 -P "$(getconf _NPROCESSORS_ONLN)" clang-tidy --quiet -p build 2>&1 |
        sed -E '/^[0-9]+ warnings? generated\.$/d'
}

checks=("$@")
((${#checks[@]} > 0)) || checks=(format scripts layers headers state tidy)
need build test lint
failed=()
for check in "${checks[@]}"; do
    echo "lint: $check"
    "check_$check" || failed+=("$check")
done
if ((${#failed[@]} > 0)); then
    echo "lint failed: ${failed[*]}" >&2
    exit 1
fi
