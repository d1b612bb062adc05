#!/usr/bin/env bash
# test.sh [FOLDER [MESON OPTION...]]: installs what is missing, builds, and runs all the tests.
# With TEST_GROUP=threaded, it runs only the suites that use threads.

# shellcheck source=tools/setup/common.sh
source "$(dirname "$0")/setup/common.sh"

# Meson counts suites, so this adds up Criterion's own totals. A suite can also fail with no failed
# test, by leaking or by running out of time, and that counts as one.
count_tests() {
    awk '
        function total(label) {
            if (!match($0, "[|] " label ": [0-9]+")) return -1
            return substr($0, RSTART + length(label) + 4, RLENGTH - length(label) - 4) + 0
        }
        /"result": "EXPECTEDFAIL"/ {
            passed++
            next
        }
        {
            good = /"result": "OK"/
            passing = total("Passing")
            failing = total("Failing")
            passed += passing >= 0 ? passing : good
            failed += failing > 0 ? failing : !good && !/"result": "SKIP"/
        }
        END {
            printf "%d passed, %d failed\n", passed, failed
            exit failed > 0 || passed == 0
        }' "$1"
}

folder=${1:-build}
need build test
build "$folder" -Dtests=enabled "${@:2}"

log=$folder/meson-logs/testlog.json
rm -f "$log"
status=0
meson test -C "$folder" --print-errorlogs --timeout-multiplier "${TIMEOUT_MULTIPLIER:-1}" \
    ${TEST_GROUP:+--suite "$TEST_GROUP"} || status=1
count_tests "$log"
exit "$status"
