# Each embedded model beats its own inversion on a measure that does not depend on the clock.
# A model that is disconnected ties with it, since the hand rule then answers for both, and one that is inverted loses.

# beats_its_inversion KIND MEASURE OPTION-OR-PROGRAM...
beats_its_inversion() {
    local kind=$1 measure=$2
    shift 2
    env -C "$ROOT/samples" minicc ablate "$@" --vary "$kind" --policies model,inverted --rounds 0 --csv "$PWD/rows.csv"
    awk -F, -v measure="$measure" '
        NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i }
        $2 ~ /=model/ { model += $at[measure] }
        $2 ~ /=inverted/ { inverted += $at[measure] }
        END { exit !(at[measure] && 0 < model && model < inverted) }' rows.csv || fail "$kind does not beat its inversion on $measure"
}

test_branch() { beats_its_inversion branch missed json.c; }
test_switch() { beats_its_inversion switch switch_missed json.c; }
test_schedule() { beats_its_inversion schedule schedule_gap fft.c; }
test_regalloc() { beats_its_inversion regalloc spill_cycles compress.c reversi.c; }
test_order_for_speed() { beats_its_inversion order cycles automata.c matrix.c; }
test_order_for_size() { beats_its_inversion order bytes -Os matrix.c reversi.c; }
test_inline_for_speed() { beats_its_inversion inline cycles raytrace.c; }
test_inline_for_size() { beats_its_inversion inline bytes -Os json.c; }
# The label of unrolling puts a price on bytes, and that is most of what the wrong factor costs.
test_unroll() { beats_its_inversion unroll bytes reversi.c digest.c; }
