#include "tests/support/command.h"

Test(shared_samples, every_capture_passes_under_three_policies, .timeout = 240) {
    static const char *const names[] = {
        "mlp-64",        "mlp-repeat27-64",   "attention-64",    "broadcast-64", "mlp-repeat12-256",
        "attention-736", "mlp-repeat27-1472", "siglip-mlp-1472", "gemm-1472",
    };
    static const char *const policies[] = {"automatic", "stream-256", "balanced-1024"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *capture =
            test_shared(ts_format(test_arena(), "captures/%s.json.zst", names[i]));
        ASSERT_EXIT(0, TILESIM("sample", capture, "-o", "golden.csv"));
        for (size_t k = 0; k < sizeof policies / sizeof *policies; k++) {
            ASSERT_EXIT(0, TILESIM("replay", capture, "--policy", policies[k], "--samples",
                                   "golden.csv", "--strict"));
        }
    }
}
