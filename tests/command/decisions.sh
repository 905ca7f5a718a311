# The decision seam, seen from the command line.

SOURCE=$ROOT/samples/raytrace.c

test_models_take_the_decisions() {
    minicc -c "$SOURCE" --log log.csv
    head -n 1 log.csv | grep '^kind,site,policy,choice'
    for kind in order regalloc branch schedule; do grep -m 1 "^$kind,[^,]*,model," log.csv; done
}

test_the_log_names_the_policy() {
    minicc -c "$SOURCE" --policy all=hand,branch=random --log log.csv
    prints 'branch,random inline,hand order,hand regalloc,hand schedule,hand select,hand' \
        sh -c 'tail -n +2 log.csv | cut -d, -f1,3 | grep -vE "^(unroll|vectorize)" | sort -u | xargs'
}

test_each_kind_steers_the_code() {
    local source=$ROOT/samples/automata.c
    minicc -S "$source" -o default.s
    for kind in order regalloc branch schedule inline; do
        minicc -S "$source" --policy $kind=inverted -o $kind.s
        differ default.s $kind.s
    done
    minicc -S "$source" --policy unroll=8 -o unroll.s
    differ default.s unroll.s
}

test_the_same_input_gives_the_same_bytes() {
    for options in -O0 -O2 -O3 -Os '--policy all=random --seed 5'; do
        minicc "$SOURCE" $options -o first
        MALLOC_PERTURB_=77 minicc "$SOURCE" $options -o second --log log.csv --verify
        cmp first second
    done
}

test_the_seed_matters() {
    minicc -c "$SOURCE" --policy all=random --seed 1 -o first.o
    minicc -c "$SOURCE" --policy all=random --seed 2 -o second.o
    differ first.o second.o
}

test_replaying_a_log_gives_the_same_bytes() {
    for level in -O2 -O3 -Os; do
        minicc -c "$SOURCE" $level --policy all=random --seed 3 --log log.csv -o first.o
        status 0 minicc -c "$SOURCE" $level --replay log.csv --log again.csv -o second.o
        test ! -s stderr
        cmp first.o second.o
        prints replay sh -c 'tail -n +2 again.csv | cut -d, -f3 | sort -u'
    done
}

test_a_replayed_row_that_matches_nothing_gets_a_warning() {
    printf 'kind,site,policy,choice\nregalloc,other.c:f:1:1,hand,coloring\n' >log.csv
    status 0 minicc -c "$SOURCE" --replay log.csv -o replayed.o
    holds stderr 'warning: log.csv:2'
    minicc -c "$SOURCE" -o default.o
    cmp default.o replayed.o
}

test_an_order_may_name_a_deleted_pass() {
    minicc -c "$ROOT/samples/sort.c" --policy order=gvn,dce -o plain.o
    minicc -c "$ROOT/samples/sort.c" --policy order=jam,gvn,retype,dce,no-jam -o old.o
    cmp plain.o old.o
}

test_a_copy_of_an_embedded_model_gives_its_bytes() {
    local source=$ROOT/samples/json.c copy=$ROOT/ml/models/branch.model
    for base in all=model all=hand all=random; do
        minicc -c "$source" --policy $base,branch=model -o embedded.o
        minicc -c "$source" --policy "$base,branch=$copy" -o copy.o
        cmp embedded.o copy.o
        minicc -c "$source" --policy $base,branch=inverted -o embedded.o
        minicc -c "$source" --policy "$base,branch=inverted:$copy" -o copy.o
        cmp embedded.o copy.o
    done
}

# quiet COMMAND...: it succeeds, and says nothing.
quiet() { status 0 "$@"; [ ! -s stderr ] || fail "$(cat stderr)"; }

test_a_policy_that_cannot_act_is_reported_once() {
    cp "$ROOT/samples/hello.c" "$ROOT/samples/sort.c" "$ROOT/ml/models/branch.model" .
    status 0 minicc -c -O1 hello.c sort.c --policy all=hand,branch=branch.model
    diff - stderr <<<'minicc: warning: --policy branch=branch.model has no effect: -O1 does not take that decision'
}

test_each_way_for_a_policy_to_be_idle() {
    cp "$ROOT/samples/hello.c" .
    refuses 0 'no model of regalloc for size' minicc -c hello.c -Os --policy regalloc=model
    refuses 0 'no model of regalloc for size' minicc -c hello.c -Os --policy regalloc=inverted
    refuses 0 'all=random has no effect: -O0' minicc -c hello.c -g -Werror --policy all=random
    refuses 0 "turns off the pass 'unroll'" minicc -c hello.c -fno-unroll-loops --policy unroll=4
    refuses 0 "turns off the pass 'inline'" minicc -c hello.c -fno-inline --policy inline=yes
    refuses 0 'no pass of --passes' minicc -c hello.c --passes mem2reg --policy order=lean
    minicc -c -O1 -flto hello.c
    refuses 0 '-O1 does not take' minicc hello.o --policy inline=no
}

test_a_policy_in_cflags_is_quiet_where_it_does_no_harm() {
    cp "$ROOT/samples/hello.c" .
    quiet minicc -c hello.c -Os --policy all=model
    quiet minicc -c hello.c -O1 --policy all=random,branch=hand
    quiet minicc -c hello.c --policy unroll=4
    quiet minicc -c hello.c -O0 --policy unroll=4,unroll=hand
    quiet minicc -c hello.c -O0 -w --policy unroll=4
    quiet minicc -E hello.c -O0 --policy unroll=4
    quiet minicc hello.o -O0 --policy unroll=4
}

test_a_level_takes_no_decision_that_it_calls_idle() {
    minicc -c -O0 "$SOURCE" --log log.csv
    prints 1 grep -c . log.csv
    minicc -c -O1 "$SOURCE" --log log.csv
    for kind in $(tail -n +2 log.csv | cut -d, -f1 | sort -u | some); do
        quiet minicc -c -O1 "$ROOT/samples/hello.c" --policy "$kind=random"
    done
}

test_the_log_can_carry_features() {
    printf 'static int twice(int x) { return 2 * x; }\nint f(int x) { return twice(x) + twice(3); }\n' >f.c
    minicc -c f.c --log log.csv --log-features --policy inline=no -o first.o
    prints 'no yes' cell log.csv inline,f.c:f:2:23 legal
    prints yes cell log.csv inline,f.c:f:2:23 hand
    cell log.csv inline,f.c:f:2:23 features | tr ' ' '\n' >features
    grep -Ex 'callee_size=[0-9]+' features
    quiet minicc -c f.c --replay log.csv -o second.o
    cmp first.o second.o
    refuses 2 'needs that' minicc -c f.c --log-features
}

# A function whose values do not fit in the registers, and then so many hotter ones.
crowded_file() {
    printf 'int crowded(int *p, int n) {\n'
    printf '    int v%d = p[%d];\n' {1..20}{,}
    printf '    while (n--) {\n'
    printf '        v%d += v%d * p[n];\n' $(for i in {1..20}; do echo $i $((i % 20 + 1)); done)
    printf '    }\n    return 0%s;\n}\n' "$(printf ' ^ v%d' {1..20})"
    for i in $(seq "$1"); do
        echo "void hot$i(volatile int *p, int n) { $(printf 'for (int i = 0; i < n; i++) %.0s' 1 2 3) *p; }"
    done
}

test_the_rest_of_the_file_does_not_sway_the_allocator_or_the_order() {
    for others in 0 300; do
        crowded_file $others >a.c
        minicc -c a.c --log log.csv
        grep -E '^(regalloc|order),a.c:crowded:' log.csv >$others.csv
    done
    holds 0.csv model,coloring
    cmp 0.csv 300.csv
}

test_a_function_without_loops_gets_the_short_order() {
    echo 'int plain(int *p) { *p = 3; return *p / 3; }' >a.c
    echo 'int sum(int *p, int n) { int s = 0; while (n--) s += *p++; return s; }' >b.c
    for file in a b; do minicc -c $file.c --policy order=hand --log $file.csv; done
    grep '^order,' a.csv >a.row
    grep '^order,' b.csv >b.row
    holds a.row thread,rotate
    lacks a.row vectorize
    holds b.row vectorize
    minicc --emit ir a.c --policy order=short -o a.ir
    holds a.ir 'ret 1'
}

test_tiny_functions_that_are_called_once_vanish_into_a_caller_of_any_size() {
    { seq 12000 | sed 's/.*/static int f&(int x) { return x * 3 + &; }/'
      echo 'int all(int x) {'; seq 12000 | sed 's/.*/x ^= f&(x);/'; echo 'return x; }'; } >a.c
    minicc -c a.c --policy inline=hand
    prints all nm --format=just-symbols a.o
}

test_level_3_keeps_the_loop_passes_for_hot_nests() {
    minicc -c -O3 -march=x86-64-v3 -ffast-math "$ROOT/samples/numeric/audio.c" --log log.csv
    grep '^order,audio.c:main:' log.csv >row
    holds row vectorize
}

test_only_size_tries_orders() {
    crowded_file 1 >a.c
    for level in 3 s; do minicc -c -O$level a.c --policy "all=hand,regalloc=ask:tee $level.questions | sed -u 's/.*/coloring/'"; done
    holds s.questions '"trial"'
    holds 3.questions :hot1:
    lacks 3.questions '"trial"'
}

test_level_3_unrolls_a_search() {
    echo 'int find(const int *p, int n, int x) { for (int i = 0; i < n; i++) if (p[i] == x) return i; return -1; }' >a.c
    for level in 2 3; do minicc -c -O$level a.c --policy all=hand --log $level.csv; done
    prints 1 cell 2.csv unroll,a.c choice
    prints 4 cell 3.csv unroll,a.c choice
}
