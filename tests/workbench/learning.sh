# The loop of collect, train and ablate.

. "$ROOT/tests/command/profiles.sh"

test_collect_counts_each_branch_exactly() {
    contrary_program
    minicc collect branch contrary.c -o data.csv
    head -n 1 data.csv | grep '^program,site,taken,not_taken,model,hand,break,'
    prints 900 cell data.csv check:5: taken
    prints 100 cell data.csv check:5: not_taken
    prints 90 cell data.csv check:9: taken
    prints 1 cell data.csv check:9: when_null
    # Wu and Larus's signs against this arm: opcode 0.84, call 0.78 and return 0.72. For it: guard 0.62.
    prints 0.033 printf '%.3f\n' "$(cell data.csv check:5: hand)"
}

test_a_model_trained_on_contrary_code_changes_its_layout() {
    contrary_program
    minicc collect branch contrary.c -o data.csv
    status 0 minicc train branch data.csv -o my.model
    holds stdout 'on the training data itself'
    minicc -S contrary.c --policy branch=hand -o hand.s
    minicc -S contrary.c --policy branch=my.model -o mine.s
    error_path_comes_first mine.s
    ! error_path_comes_first hand.s || fail "the hand rule put the error path first"
}

test_every_learner_trains_and_repeats_itself() {
    minicc collect branch "$ROOT"/samples/{avl,json,regex}.c -o data.csv
    for learner in linear logistic pca knn tree boosted network blend; do
        status 0 minicc train branch data.csv --learner $learner --seed 4 -o first.model
        holds stdout 'held out by code base in 3 folds'
        minicc train branch data.csv --learner $learner --seed 4 -o second.model
        cmp first.model second.model
        status 0 minicc train --show first.model
        holds stdout "fitted by the learner '$learner' on: avl json regex"
        minicc -c "$ROOT/samples/sort.c" --policy branch=first.model
    done
}

test_shards_jobs_and_resumed_runs_give_the_same_rows() {
    for name in a b c; do contrary_program $name; done
    minicc collect branch a.c b.c c.c -o whole.csv
    minicc collect branch a.c b.c c.c -j2 -o parallel.csv
    cmp whole.csv parallel.csv
    for part in 1 2; do minicc collect branch a.c b.c c.c --shard $part/2 --resume kept -o part$part.csv; done
    awk 'NR == 1 || FNR > 1' part1.csv part2.csv | cmp - whole.csv
    cat part1.csv part2.csv >joined.csv
    for name in whole joined; do minicc train branch $name.csv -o $name.model; done
    cmp whole.model joined.model
    sed -i 's/^b,/from-the-folder,/' kept/b-*.csv
    echo '// an edit that changes nothing' >>a.c
    sed -i 's/1000/2000/' c.c
    minicc collect branch a.c b.c c.c --resume kept -o resumed.csv
    holds resumed.csv from-the-folder,
    prints 1800 cell resumed.csv c.c:check:5: taken
}

test_collecting_and_training_again_gives_the_same_files() {
    mkdir elsewhere
    cp "$ROOT"/samples/{json,regex}.c elsewhere
    for kind in branch switch; do
        minicc collect $kind "$ROOT"/samples/{json,regex}.c --resume kept -o first.csv
        MALLOC_PERTURB_=77 minicc collect $kind elsewhere/{json,regex}.c --resume also-kept -j 2 -o second.csv
        cmp first.csv second.csv
        minicc train $kind first.csv -o first.model
        MALLOC_PERTURB_=77 minicc train $kind second.csv -o second.model
        cmp first.model second.model
    done
}

test_the_order_of_the_programs_does_not_change_a_model() {
    for name in avl json regex; do minicc collect branch "$ROOT/samples/$name.c" -o $name.csv; done
    minicc train branch {avl,json,regex}.csv --folds 2 -o first.model >first
    minicc train branch {regex,avl,json}.csv --folds 2 -o second.model >second
    cmp first.model second.model
    cmp first second
}

test_a_measured_program_sees_only_its_manifests_variables() {
    cat >show.c <<'END'
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
    printf("%s %s %s %s\n", argv[argc - 1], getenv("TZ"), getenv("MODE"), getenv("STRAY") ? "stray" : "clean");
}
END
    echo 'show UTC0 fast clean' >show.out
    printf 'minicc-program 1\nsources show.c\nexpected show.out\nenvironment MODE=fast\n' >show.program
    STRAY=1 TZ=EST5 MODE=slow minicc collect branch show.program -o data.csv
    echo 'environment MODE' >>show.program
    refuses 1 "show.program:5: error: 'environment' takes NAME=VALUE" minicc collect branch show.program
}

test_train_judges_the_model_on_test_data_without_learning_from_it() {
    minicc collect branch "$ROOT"/samples/{avl,json}.c -o data.csv
    minicc collect branch "$ROOT/samples/regex.c" -o test.csv
    minicc train branch data.csv -o plain.model
    status 0 minicc train branch data.csv --test test.csv -o tested.model
    cmp plain.model tested.model
    holds stdout 'on the test data'
    awk '$1 == "regex" { print $(NF - 2) }' stdout >tested
    minicc train branch data.csv test.csv | awk '$1 == "regex" { print $(NF - 2) }' >held-out
    test -s tested
    cmp tested held-out
    status 0 minicc train branch data.csv --test data.csv
    holds stderr "the code base 'avl' is in the training data too"
    sed 's/^avl,/copy,/; /^json,/d' data.csv >copy.csv
    refuses 1 'copy.csv has no rows to test on' minicc train branch data.csv --test copy.csv
    cut -d, -f1-9 test.csv >narrow.csv
    refuses 1 'narrow.csv:1: error:' minicc train branch data.csv --test narrow.csv
    refuses 2 'would overwrite' minicc train branch data.csv --test test.csv -o test.csv
}

test_a_trained_model_leaves_to_the_hand_rule_what_is_far_from_its_data() {
    rows() { printf '%s\n' program,site,taken,not_taken,hand,block_size "$@"; }
    rows a,a.c:f:1:1,9,1,0.2,2 a,a.c:f:2:1,8,2,0.2,6 >data.csv
    rows b,b.c:g:1:1,9,1,0.2,7 b,b.c:g:2:1,9,1,0.2,11 >test.csv
    status 0 minicc train branch data.csv --learner linear --test test.csv -o my.model
    holds my.model 'range block_size 2 6'
    holds stdout 'which the hand rule has answered: 1.'
    grep -E '^b +50.00 +10.00 +90.00 +50.00 ' stdout
}

# Each program notes its runs, and the second one waits for as long as the file `stuck` is there.
test_an_interrupted_campaign_goes_on_where_it_stopped() {
    for name in a b; do
        cat >$name.c <<EOF
#include <stdio.h>
#include <unistd.h>
int main(void) {
    FILE *runs = fopen("$name.runs", "a");
    fputc('x', runs);
    fclose(runs);
    while ('$name' == 'b' && access("stuck", F_OK) == 0) usleep(1000);
    return access("$name.runs", F_OK) ? puts("lost") : 0;
}
EOF
    done
    touch stuck
    minicc collect branch a.c b.c --resume kept -o data.csv &
    until [ -s b.runs ]; do
        kill -0 $!
        sleep 0.05
    done
    kill $!
    ! wait $! || fail "the interrupted campaign succeeded"
    rm stuck
    absent data.csv
    minicc collect branch a.c b.c --resume kept -o data.csv
    prints xxx cat a.runs b.runs
    minicc collect branch a.c b.c -o whole.csv
    cmp data.csv whole.csv
}

test_collect_checks_the_output_and_leaves_nothing() {
    contrary_program
    echo wrong >contrary.out
    refuses 1 'printed something other than' minicc collect branch contrary.c -o data.csv
    absent data.csv
    refuses 2 'contrary.out' minicc collect branch contrary.c -o contrary.out
    printf 'minicc-program 1\nsource contrary.c\n' >bad.program
    refuses 1 "bad.program:2: error: unknown key 'source'" minicc collect branch bad.program
}

test_ablate_reports_in_three_forms() {
    contrary_program '<b>'
    status 0 minicc ablate '<b>.c' --vary branch --policies model,random,oracle --csv rows.csv --html page.html
    for variant in hand control branch=model branch=random branch=oracle; do holds stdout " $variant "; done
    below "$(cell rows.csv branch=oracle missed)" "$(cell rows.csv ,hand, missed)"
    holds page.html '&#60;b&#62;'
    lacks page.html '<b>'
    cp stdout measured
    status 0 minicc ablate --report rows.csv
    cmp stdout measured
}

# The program cannot know how it was compiled, so this one hangs on its third run, which is that of the first variant after the base.
test_ablate_survives_a_variant_that_hangs() {
    cat >flaky.c <<'EOF'
#include <stdio.h>
int main(void) {
    FILE *runs = fopen("runs", "a");
    fputc('x', runs);
    long count = ftell(runs);
    fclose(runs);
    for (volatile int spin = count == 3; spin;) {}
    return 0;
}
EOF
    status 1 minicc ablate flaky.c --vary regalloc --policies coloring,linear-scan --time-limit 1 --rounds 0 --csv rows.csv
    grep 'regalloc=coloring.*FAILED' stdout
    prints '' cell rows.csv regalloc=linear-scan fault
}

test_ablate_leaves_out_a_pass_or_some_features() {
    status 0 minicc ablate "$ROOT/samples/json.c" --without-pass loads --without-features branch=test --rounds 0 --csv rows.csv
    below "$(cell rows.csv ,hand, cycles)" "$(cell rows.csv 'without loads' cycles)"
    test "$(cell rows.csv branch=model, missed)" != "$(cell rows.csv 'without test' missed)"
    status 0 minicc ablate "$ROOT/samples/json.c" -Os --without-pass carry,tailcall --measures bytes --csv rows.csv
    holds stdout "cannot act: the pass is not in this level's order"
    prints 'with every pass' cell rows.csv 'without tailcall' same_as
    refuses 2 "no pass 'magic'" minicc ablate "$ROOT/samples/fft.c" --without-pass magic
    refuses 2 "no feature 'luck'" minicc ablate "$ROOT/samples/fft.c" --without-features branch=luck
}

test_held_out_models_have_not_seen_the_program() {
    for name in a b; do contrary_program $name; done
    sed -i 's/check/other/' b.c
    minicc collect branch a.c b.c -o data.csv
    minicc train branch data.csv --fold-models folds -o all.model
    minicc ablate a.c --vary branch --policies model,all.model --held-out folds --rounds 0 --csv rows.csv
    prints 0 cell rows.csv branch=model trained
    prints 1 cell rows.csv branch=all.model trained
}

test_the_oracle_replays_the_cheapest_labels() {
    status 0 minicc ablate "$ROOT/samples/reversi.c" -Os --vary order --policies oracle --rounds 0 --csv rows.csv
    lacks stderr warning
    test "$(cell rows.csv order=oracle bytes)" -le "$(cell rows.csv ,hand, bytes)"
}

test_a_switch_model_learns_which_case_to_test_first() {
    switching_program
    minicc collect switch switching.c -o data.csv
    prints '100,900 200,800 700,300' sh -c 'tail -n +2 data.csv | cut -d, -f3,4 | xargs'
    status 0 minicc train switch data.csv -o my.model
    # Three arms alike are log2(3) bits, and the entropy of 0.1, 0.2 and 0.7 is 1.16.
    grep -E '^mean +1.58 +1.58 +1.1[6-9] .* 1.16$' stdout
    holds stdout 'hand 66.7%, logistic 30.0%'
    minicc -S switching.c --policy switch=hand -o hand.s
    minicc -S switching.c --policy switch=my.model -o mine.s
    below "$(line_of hand.s 'cmp.* 100$')" "$(line_of hand.s 'cmp.* 30000$')"
    below "$(line_of mine.s 'cmp.* 30000$')" "$(line_of mine.s 'cmp.* 100$')"
}

test_a_report_refuses_rows_that_do_not_add_up() {
    contrary_program
    for level in 2 s; do minicc ablate contrary.c -O$level --vary unroll --policies 1 --rounds 0 --csv $level.csv; done
    refuses 1 "2.csv:2: error: there is already a row for 'contrary'" minicc ablate --report 2.csv 2.csv
    refuses 1 's.csv:2: error: this row is for all=hand at -Os' minicc ablate --report 2.csv s.csv
}

test_collect_repeats_itself_for_a_program_that_hashes_addresses() {
    cat >heap.c <<'END'
#include <stdlib.h>
volatile int ones;
int main(void) {
    unsigned long address = (unsigned long)malloc(1);
    for (int i = 0; i < 1000; i++)
        if ((address = address * 6364136223846793005 + 1) >> 63) ones++;
}
END
    setarch -R true || return 0 # some containers forbid it
    for name in a b c; do minicc collect branch heap.c -o $name.csv; done
    cmp a.csv b.csv
    cmp a.csv c.csv
}

# The two blocks jump into each other, and each can be reached first. Twice the rounds are twice the cycles.
test_cycles_are_counted_in_a_loop_with_two_entries() {
    cat >two.c <<'END'
volatile int start, sum;
int main(void) {
    int left = ROUNDS;
    if (start) goto odd;
even: sum += 2;
    if (!--left) return 0;
odd: sum *= 3;
    if (--left) goto even;
}
END
    for rounds in 10000 20000; do
        minicc ablate two.c -DROUNDS=$rounds --vary unroll --policies 1 --rounds 0 --csv $rounds.csv
    done
    below "$(cell 10000.csv ,hand, cycles | awk '{ print 1.9 * $1 }')" "$(cell 20000.csv ,hand, cycles)"
}

test_branch_features_see_what_the_rest_of_the_unit_expects() {
    cat >peers.c <<'END'
#include <stdlib.h>
struct node { int kind, used, room; } nodes[2] = {{3, 0, 9}, {3, 1, 9}};
volatile int seen;
void insist(struct node *node) { if (node->kind != 3) abort(); node->used++; }
void look(struct node *node) {
    if (node->kind != 3) seen = 1;
    if (node->kind == 4) seen = 2;
    if (node->used < node->room) seen = 3;
    if (node[0].room < node[1].room) free(malloc(seen));
}
int main(void) { for (int i = 0; i < 1 + seen % 1; i++) look(nodes); }
END
    minicc collect branch peers.c -o data.csv
    prints -1 cell data.csv look:6: peer_votes
    prints 0 cell data.csv look:7: peer_votes
    prints 1 cell data.csv look:8: left_stepped
    prints 0 cell data.csv look:8: right_stepped
    prints 1 cell data.csv look:9: same_member
    prints 1 cell data.csv look:9: alone_grows
    prints 1 cell data.csv look:6: called_in_loops
}
