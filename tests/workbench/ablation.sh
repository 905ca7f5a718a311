# Each embedded model is compared with its hand rule and with its own inversion, on a measure that does not depend on
# the clock. A model that is disconnected ties with both, and one that is inverted loses.

# within FACTOR KIND MEASURE OPTION-OR-PROGRAM...: the model has less than so many times the hand rule's measure, and
# less than its inversion's.
within() {
    local factor=$1 kind=$2 measure=$3
    shift 3
    env -C "$ROOT/samples" minicc ablate "$@" --vary "$kind" --policies model,inverted --rounds 0 --csv "$PWD/rows.csv"
    below 0 "$(total "$kind=model" "$measure")"
    below "$(total "$kind=model" "$measure")" "$(total hand "$measure" "$factor")"
    below "$(total "$kind=model" "$measure")" "$(total "$kind=inverted" "$measure")"
}

# total VARIANT MEASURE [FACTOR]: the sum over the programs.
total() {
    awk -F, -v variant="$1" -v measure="$2" -v factor="${3:-1}" '
        NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i }
        at[measure] && $2 == variant { sum += $at[measure] }
        END { printf "%f\n", factor * sum }' rows.csv
}

wins() { within 1 "$@"; }
# For a model that saves bytes or compile time instead, or whose gain is too small to show in a few samples.
draws() { within 1.02 "$@"; }

test_branch() { wins branch missed json.c; }
test_switch() { draws switch switch_missed json.c; }
test_schedule() { wins schedule schedule_gap bignum.c digest.c fft.c sort.c; }
test_regalloc() { draws regalloc cycles compress.c reversi.c; }
test_order_for_speed() { draws order cycles automata.c matrix.c; }
test_order_for_size() { wins order bytes -Os json.c matrix.c regex.c reversi.c sort.c; }
test_inline_for_speed() { draws inline cycles raytrace.c; }
test_inline_for_size() { wins inline bytes -Os json.c; }
