#!/usr/bin/env bash
# run.sh [SECONDS [TARGET...]]: fuzzes each target (all of them, for 60 seconds each, by default)
# under ASan and UBSan. A find is saved in build-fuzz/finds; once it is mended, keep it as a test by
# moving it into the target's folder of tests/fuzz/corpus.

# shellcheck source=tools/setup/common.sh
source "$(dirname "$0")/../../tools/setup/common.sh"

seconds=${1:-60}
targets=("${@:2}")
if ((${#targets[@]} == 0)); then
    targets=(tests/fuzz/corpus/*)
    targets=("${targets[@]##*/}")
fi

need build test fuzz
if [[ ! -f build-fuzz/build.ninja ]]; then
    CC=clang meson setup build-fuzz -Dbuildtype=debug -Doptimization=1 -Dtests=enabled \
        -Db_sanitize=address,undefined -Db_lundef=false \
        -Dc_args='-fsanitize=fuzzer-no-link -fno-sanitize-recover=all'
fi
ninja -C build-fuzz tests/fuzz/fuzzer

status=0
for target in "${targets[@]}"; do
    work=build-fuzz/work/$target
    mkdir -p "$work/corpus" "$work/scratch" build-fuzz/finds
    if FUZZ_TARGET=$target FUZZ_FOLDER=$work/scratch build-fuzz/tests/fuzz/fuzzer \
        -max_total_time="$seconds" -timeout=10 -max_len=8192 -len_control=20 \
        -malloc_limit_mb=2200 -rss_limit_mb=3000 -artifact_prefix="build-fuzz/finds/$target-" \
        "$work/corpus" "tests/fuzz/corpus/$target" 2>"$work/log"; then
        echo "$target: $(tail -n 1 "$work/log")"
    else
        echo "$target: FAILED; see $work/log"
        status=1
    fi
done
exit "$status"
