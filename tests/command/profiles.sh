# Profiles and model files.

# In this program the error path is the usual one, and the pointer is nearly always null.
contrary_program() {
    cat >"${1:-contrary}.c" <<'EOF'
#include <stdio.h>
static volatile int errors;
__attribute__((noinline)) static void report_error(int code) { errors += code; }
__attribute__((noinline)) static int check(const int *pointer, int status) {
    if (status < 0) {
        report_error(status);
        return -1;
    }
    if (!pointer) return 0;
    return *pointer * 77;
}
int main(int argc, char **argv) {
    int sum = 0;
    (void)argv;
    for (int i = 0; i < 1000 * argc; i++) sum += check(i % 100 ? 0 : &argc, i % 10 ? -1 : 1);
    printf("%d\n", sum);
    return 0;
}
EOF
}

# The line of the assembly on which some text first appears.
line_of() { grep -n -m 1 -e "$2" "$1" | cut -d: -f1; }
error_path_comes_first() { [ "$(line_of "$1" 'call.*report_error')" -lt "$(line_of "$1" 'imul.*77')" ]; }

test_a_profile_adds_up_runs_and_steers_the_layout() {
    contrary_program
    minicc contrary.c -fprofile-generate -o counting
    prints -130 ./counting
    ./counting twice
    prints 3000 awk '$2 == "contrary.c:check" { calls += $5 } END { print calls }' minicc.profile
    status 0 minicc -S contrary.c -fprofile-use --log log.csv -o profiled.s
    test ! -s stderr
    error_path_comes_first profiled.s
    lacks log.csv branch,
}

test_a_stale_profile_is_reported_by_function() {
    contrary_program
    minicc contrary.c -fprofile-generate=my.profile -o counting
    ./counting
    sed -i 's/if (!pointer) return 0;/if (!pointer || status > 5) return 0;/; 1i // moves every line' contrary.c
    status 0 minicc -c contrary.c -fprofile-use=my.profile
    holds stderr "function 'check' has changed since the stale profile"
    lacks stderr "'main'"
}

test_builtin_expect_overrides_the_policy() {
    contrary_program
    sed -i 's/if (status < 0)/if (__builtin_expect(status < 0, 1))/' contrary.c
    minicc -S contrary.c --policy branch=hand -o expected.s
    error_path_comes_first expected.s
}

test_damaged_profiles_and_models_are_refused() {
    contrary_program
    printf 'minicc-profile 1\nfunction contrary.c:main 1 3 5 x 1\n' >bad.profile
    refuses 1 "bad.profile:2: error: 'x' is not a whole number" minicc -c contrary.c -fprofile-use=bad.profile
    refuses 1 'not a minicc-profile file' minicc -c contrary.c -fprofile-use=contrary.c
    for damage in 'cut short:1 5 7' 'too many counts:1 1 7 8' 'not a whole number:1 1 -7'; do
        printf 'minicc-profile 1\nfunction contrary.c:main %s\n' "${damage#*:}" >bad.profile
        refuses 1 "${damage%:*}" minicc -c contrary.c -fprofile-use=bad.profile
    done
    printf 'minicc-profile 2\nmissed 1 2\n' >bad.profile
    refuses 1 "bad.profile:2: error: 'missed' must follow" minicc -c contrary.c -fprofile-use=bad.profile
    echo minicc-profile 3 >future.profile
    refuses 1 'version 3' minicc -c contrary.c -fprofile-use=future.profile
    printf 'adcg\0\0' >gcc.gcda
    refuses 1 'it is not text' minicc -c contrary.c -fprofile-use=gcc.gcda
    refuses 1 'it is not text' minicc -c contrary.c --policy branch=gcc.gcda
    refuses 1 'not a minicc-model file' minicc -c contrary.c --policy branch=future.profile
    model=$ROOT/ml/models/branch.model
    sed '0,/ leaf .*/s// leaf nan/' "$model" >nan.model
    refuses 1 "'nan'" minicc -c contrary.c --policy branch=nan.model
    head -n 400 "$model" >short.model
    refuses 1 'cut short' minicc -c contrary.c --policy branch=short.model
    sed '1s/[0-9]/9/' "$model" >future.model
    refuses 1 'version 9' minicc -c contrary.c --policy branch=future.model
    sed 's/\<back_edge\>/moon_phase/' "$model" >foreign.model
    refuses 1 "no feature 'moon_phase'" minicc -c contrary.c --policy branch=foreign.model
    refuses 1 "it decides 'branch', not 'unroll'" minicc -c contrary.c --policy "unroll=$model"
    absent contrary.o
}

test_the_embedded_models_are_the_model_files() {
    for model in "$ROOT"/ml/models/*.model; do
        kind=$(sed -n 's/^kind //p' "$model")
        level=$(grep -q '^goal size' "$model" && echo -Os || echo -O2)
        minicc -c "$ROOT/samples/json.c" "$level" --log embedded.csv
        minicc -c "$ROOT/samples/json.c" "$level" --log file.csv --policy "$kind=$model"
        cmp embedded.csv file.csv
    done
}

# The last case is the usual one, which nothing in the source suggests.
switching_program() {
    cat >switching.c <<'EOF'
static volatile int sum;
__attribute__((noinline)) static void step(int kind) {
    switch (kind) {
    case 100: sum += 5; break;
    case 2000: sum ^= sum >> 3; break;
    case 30000: sum = sum * 77 + 1; break;
    default: __builtin_abort();
    }
}
int main(void) {
    static volatile int kinds[10] = {100, 2000, 2000, 30000, 30000, 30000, 30000, 30000, 30000, 30000};
    for (int i = 0; i < 1000; i++) step(kinds[i % 10]);
    return 0;
}
EOF
}

test_switches_have_a_policy_of_their_own() {
    switching_program
    for setting in model:branch=hand hand:switch=hand hand:all=hand,branch=model; do
        minicc -c switching.c --policy "${setting#*:}" --log log.csv
        prints "${setting%%:*}" cell log.csv switch, policy
    done
}

# Both branches go each way half of the time: one by turns, and one at random.
two_coins_program() {
    cat >coins.c <<'EOF'
#include <stdio.h>
static unsigned char patterned[1 << 16], random_bits[1 << 16];
#define COUNT(name, bits) \
    __attribute__((noinline)) static int name(int *kept) { \
        int count = 0; \
        for (int i = 0; i < 1 << 16; i++) \
            if (bits[i]) kept[count++] = i; \
        return count; \
    }
COUNT(by_turns, patterned)
COUNT(at_random, random_bits)
int main(void) {
    static int kept[1 << 16];
    unsigned long state = 1;
    for (int i = 0; i < 1 << 16; i++) {
        state = state * 6364136223846793005 + 1442695040888963407;
        patterned[i] = i >> 3 & 1, random_bits[i] = state >> 63;
    }
    int regular = by_turns(kept), irregular = at_random(kept);
    printf("%d %d\n", regular, irregular / 1000 + (kept[0] < 0));
}
EOF
}

test_a_profile_tells_a_pattern_from_chance() {
    two_coins_program
    minicc coins.c -fprofile-generate -o counting
    prints '32768 32' ./counting
    minicc coins.c -fprofile-use --log log.csv --log-features
    prints '32768 32' ./a.out
    grep '^select,coins.c:by_turns:' log.csv >by_turns
    grep '^select,coins.c:at_random:' log.csv >at_random
    holds by_turns ,hand,no,
    holds at_random ,hand,yes,
    below "$(grep -om1 'surprise=[0-9.]*' by_turns | cut -d= -f2)" 0.1
    below 0.9 "$(grep -om1 'surprise=[0-9.]*' at_random | cut -d= -f2)"
}

test_surprise_survives_the_text_of_the_ir() {
    two_coins_program
    minicc coins.c -fprofile-generate -o counting
    ./counting >/dev/null
    minicc coins.c -fprofile-use --policy select=no --emit ir -o first.ir
    grep -qE ' surprise (9[0-9]|10[0-9])\b' first.ir || fail 'no branch is as surprising as chance'
    minicc opt first.ir --passes dce >second.ir
    diff <(grep -o 'surprise [0-9]*' first.ir) <(grep -o 'surprise [0-9]*' second.ir)
}
