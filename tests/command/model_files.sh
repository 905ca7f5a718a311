# Model files that people and other programs write.

# model LINES...: a model of `inline` with these lines in place of its ranges, choices and scorer.
model() {
    printf '%s\n' 'minicc-model 2' 'kind inline' 'goal any' 'learner mine' 'output log-odds' 'margin 0' \
        'input callee_size' "$@" end >my.model
}

# scorer LINES...: the same with the usual choices.
scorer() { model 'choice no' 'choice yes' "$@"; }

two_calls() {
    cat >calls.c <<'END'
int table[16];
int small(int x) { return x + 1; }
int large(int x) { return table[x] * table[x + 1] + table[x + 2] * table[x + 3] + table[x + 4] / table[x + 5]; }
int near(int x) { return small(x); }
int far(int x) { return large(x); }
END
}

# who FUNCTION: the policy that decided on its call.
who() { cell log.csv "inline,calls.c:$1:" policy; }

test_the_hand_rule_answers_far_outside_a_range() {
    two_calls
    model 'range callee_size 0 4' 'choice no' 'choice yes' 'scorer linear 1 0 0' 'row 1 0 0'
    status 0 minicc -c calls.c --policy inline=my.model --log log.csv --remarks=inline
    holds stderr 'its data go from 0 to 4'
    prints model who near
    prints hand who far
    minicc -c calls.c --policy inline=inverted:my.model --log log.csv
    prints inverted who near
    prints hand who far
}

test_a_range_reaches_its_own_width_further() {
    two_calls
    model 'range callee_size 100 200' 'choice no' 'choice yes' 'scorer linear 1 0 0' 'row 1 0 0'
    minicc -c calls.c --policy inline=my.model --log log.csv
    prints model who near
    sed -i 's/100 200/100 190/' my.model
    minicc -c calls.c --policy inline=my.model --log log.csv
    prints hand who near
}

refused() { refuses 1 "$1" minicc -c calls.c --policy inline=my.model; }

test_a_bad_range_is_refused() {
    two_calls
    model 'range callee_size 4 0' && refused 'my.model:8: error: a range gives the least value first'
    model 'range luck 0 4' && refused "unknown input 'luck'"
    model 'range callee_size 0 4' 'range callee_size 0 5' && refused 'has a range already'
}

test_an_error_names_the_limit() {
    two_calls
    scorer 'scorer trees 1 13 0' && refused 'my.model:10: error: the depth is 13, and the limit is 12'
    scorer 'scorer trees 2000 12 0' && refused '8192000 leaves, if its trees are full, and the limit is 4194304'
    scorer 'scorer trees 1 0 0' tree 'split callee_size 1' && refused 'deeper than its scorer says: the limit is 0'
    scorer 'scorer neighbours 2 65 0' && refused 'the number of neighbours is 65, and the limit is 64'
    scorer 'scorer linear 2 0 0' && refused 'the number of rows is 2, and the limit is 1'
    scorer 'scorer linear 1 0 0' 'row 1' && refused 'a row has 3 numbers'
    scorer 'scorer linear 1 0 0' 'row 1 5 0' && refused 'ends with two zeros'
    scorer 'scorer linear 1 0 1e31' && refused 'the limit of 1e+30'
    scorer 'scorer trees 0 0 0' 'plus trees 0 0 '{1..4} && refused 'more parts than the limit of 4'
    model 'input '{1..256} && refused "more 'input' lines than the limit of 256"
    model 'choice '{0..32} && refused "more 'choice' lines than the limit of 32"
}
