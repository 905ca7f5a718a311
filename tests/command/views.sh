# Looking inside in the terminal: --print-after, --remarks, --decide and --registers.

write_example() {
    cat >a.c <<'END'
int printf(const char *, ...);
static int square(int x) { return x * x; }
int total(const int *a, int n) {
    int sum = 0, most = 0, odd = 0;
    for (int i = 0; i < n; i++)
        if (a[i] > 0) sum += square(a[i]) / 3, most |= a[i], odd ^= a[i] << i;
    return sum + most * odd;
}
int main(int argc, char **argv) { printf("%d\n", total((int[]){argc, 2, 3, -4}, 4)); }
END
}

test_print_after_shows_what_the_pass_leaves() {
    write_example
    minicc -O0 --emit ir a.c | minicc opt - --passes mem2reg | sed -n '/^function @total/,/^}/p' >wanted
    status 0 minicc -c a.c --print-after mem2reg --function total
    holds stderr "; 'total' after mem2reg"
    sed '1d; /^$/d' stderr | diff wanted -
}

test_print_after_all_goes_from_lowering_to_layout() {
    write_example
    status 0 minicc -c a.c --print-after all
    for step in lower predict inline select allocate layout; do holds stderr "; 'total' after $step"; done
    lacks stderr 'after tailcall'
}

test_looking_does_not_change_the_code() {
    for level in -O0 -O2 -Os; do
        minicc -c $level "$ROOT/samples/sort.c" -o plain.o
        status 0 minicc -c $level "$ROOT/samples/sort.c" -o watched.o --print-after all --remarks
        cmp plain.o watched.o
    done
}

test_there_is_a_remark_for_each_logged_decision() {
    write_example
    status 0 minicc -O3 -c a.c --remarks --log log.csv
    tail -n +2 log.csv | cut -d, -f1,2 | tr , : | diff - <(sed -n 's/.* remark: .*\[\(.*\)\]$/\1/p' stderr)
    status 0 minicc -c a.c --remarks
    grep -A 1 "^a.c:6:30: remark: in 'total': inline 'square' = yes, by model; hand rule: yes" stderr | grep because
    status 0 minicc -c a.c --remarks=regalloc,order --function main
    [ "$(grep -c remark: stderr)" = 2 ]
}

# write_model SCORER...: a model for regalloc, whose score speaks for linear scan.
write_model() {
    printf '%s\n' 'minicc-model 1' 'kind regalloc' 'goal speed' 'learner tree' 'output log-odds' 'margin 0' 'codebase none' \
        'input loops' 'input calls' 'input blocks' 'choice linear-scan' 'choice coloring' "$@" end >known.model
}

test_the_reasons_of_known_models() {
    write_example
    remark() { status 0 minicc -c a.c --passes mem2reg --function total --remarks=regalloc --policy regalloc=known.model; }
    write_model 'scorer trees 2 1 0.5' tree 'split loops 0.5' 'leaf 0' 'leaf -3' tree 'split calls 0.5' 'leaf 0' 'leaf 1'
    remark
    holds stderr 'regalloc = coloring, by model'
    grep -x '    because loops=1 (+3); despite calls=1 (-1)' stderr
    write_model 'scorer trees 1 3 0' tree 'split loops 0.5' 'leaf -1' 'split blocks 99' 'split loops 4' 'leaf 1' 'leaf -1' 'leaf -1'
    remark
    holds stderr 'regalloc = linear-scan, by model'
    grep -x '    because 0.5 < loops <= 4 and blocks <= 99' stderr
}

test_decide_overrules_one_decision() {
    write_example
    minicc -S a.c -o usual.s
    lacks usual.s 'call $square'
    status 0 minicc -S a.c --decide inline:a.c:total:6:30=no --remarks=inline
    holds stderr "inline 'square' = no, by replay"
    holds stderr 'the model prefers yes'
    holds a.s 'call $square'
    refuses 0 'no inline decision was taken at nowhere' minicc -c a.c --decide inline:nowhere=no
    refuses 2 "no choice 'maybe'" minicc -c a.c --decide inline:a.c:total:6:30=maybe
    refuses 2 KIND:SITE=CHOICE minicc -c a.c --decide inline
}

test_few_registers_force_spills() {
    write_example
    status 0 minicc -c a.c --print-after allocate --function total
    lacks stderr '[frame'
    status 0 minicc -c a.c --print-after allocate --function total --registers 3
    holds stderr '[frame'
    lacks stderr r13
}

test_programs_are_right_with_few_registers() {
    for allocator in linear-scan coloring; do
        for name in json raytrace; do
            minicc run "$ROOT/samples/$name.c" --registers 3 --verify --policy regalloc=$allocator | diff "$ROOT/samples/$name.out" -
        done
    done
}

test_bad_requests_to_look_inside() {
    write_example
    refuses 2 "did you mean 'licm'" minicc -c a.c --print-after lcm
    refuses 2 "did you mean 'inline'" minicc -c a.c --remarks=inlin
    refuses 2 --registers minicc -c a.c --registers 2
    refuses 0 "no function 'totl'" minicc -c a.c --remarks --function totl
}
