# The cost model: what its terms see, and how its weights are fitted.

# cycles_of SOURCE OPTION...: from a counted run.
cycles_of() {
    minicc ablate "$@" --with -w --measures cycles --csv rows.csv >/dev/null 2>&1
    cell rows.csv ,hand, cycles
}

# only TERM: a cost model that counts nothing else.
only() { printf 'term,cycles\n%s,1\n' "$1" >"$1.csv"; echo "--cost-model=$1.csv"; }

test_a_carried_chain_costs_its_latency() {
    cat >chain.c <<'END'
volatile double x = 1.0000001, out;
int main(void) {
    double product = 1;
    for (int i = 0; i < 100000; i++) out = product = FIRST * x;
}
END
    below 150000 "$(cycles_of chain.c -DFIRST=product "$(only stalls)" --policy unroll=1)"
    below "$(cycles_of chain.c -DFIRST=3.5 "$(only stalls)" --policy unroll=1)" 20000
}

test_a_random_branch_is_missed_and_a_regular_one_is_not() {
    cat >coin.c <<'END'
volatile int heads;
int main(void) {
    unsigned long state = 1;
    for (int i = 0; i < 100000; i++) {
        state = state * 6364136223846793005 + 1442695040888963407;
        if (state >> BIT & 1) heads++;
    }
}
END
    random=$(cycles_of coin.c -DBIT=63 "$(only misses)")
    below 45000 "$random"
    below "$random" 55000
    below "$(cycles_of coin.c -DBIT=2 "$(only misses)")" 100
}

test_the_layout_of_the_build_is_what_counts() {
    cat >rare.c <<'END'
volatile int errors, never;
int main(void) {
    for (int i = 0; i < 100000; i++)
        if (__builtin_expect(never, EXPECTED)) errors++, errors++;
}
END
    below "$(cycles_of rare.c -DEXPECTED=0 "$(only taken)" --policy unroll=1)" 100100
    below 199000 "$(cycles_of rare.c -DEXPECTED=1 "$(only taken)" --policy unroll=1)"
}

# A machine on which an instruction takes 0.3 cycles, a miss 25 and a call 2. Each program has a clock rate of its own.
planted_timings() {
    awk 'BEGIN {
        print "program,variant,seconds,slots,misses,calls"
        for (p = 1; p <= 30; p++)
            for (v = 0; v < 8; v++) {
                n++
                slots = 1e8 * (1 + n * 7 % 11 / 10); misses = 1e6 * (1 + n * 5 % 13 / 4); calls = 5e6 * (1 + n * 3 % 7)
                print "p" p "," (v ? "v" v : "hand") "," (0.3 * slots + 25 * misses + 2 * calls) / (2e9 + p * 1e8) "," slots "," misses "," calls
            }
    }'
}

test_fitting_finds_planted_weights() {
    planted_timings >timings.csv
    status 0 minicc calibrate --fit timings.csv -o cost.csv
    grep -qE '^held out +all +[0-9]+ +(1\.00|0\.99) ' stdout || fail "$(cat stdout)"
    ratio=$(awk -F, '{ of[$1] = $2 } END { print of["misses"] / of["slots"] }' cost.csv)
    below 80 "$ratio"
    below "$ratio" 87
}

test_the_embedded_weights_come_from_the_committed_timings() {
    minicc calibrate --fit "$ROOT/ml/models/timings.csv" -o cost.csv >/dev/null
    cmp cost.csv "$ROOT/ml/models/cost.csv"
}

test_calibrating_makes_a_table_that_fits() {
    cp "$ROOT/tests/formats/1/"{count.c,count.program,words.out} .
    minicc calibrate count.program --rounds 1 -o timings.csv
    for variant in hand control profile level=s; do below 0 "$(cell timings.csv ,$variant, slots)"; done
    below "$(cell timings.csv ,hand, calls)" "$(cell timings.csv ,inline=no, calls)"
    minicc calibrate --fit timings.csv -o cost.csv >/dev/null
    minicc -c count.c --cost-model cost.csv --reward reward.csv
    below 0 "$(cell reward.csv ,main, cycles)"
}

test_bad_tables_are_refused() {
    printf 'program,variant,seconds,slots\na,hand,0,5\n' >timings.csv
    refuses 1 'timings.csv:2: error: a time must be above 0' minicc calibrate --fit timings.csv -o cost.csv
    sed "1s/foreign_calls/Foreign Calls/" "$ROOT/ml/models/timings.csv" >renamed.csv
    refuses 1 "none named 'foreign_calls'" minicc calibrate --fit renamed.csv -o cost.csv
    absent cost.csv
    printf 'term,cycles\nslots,1\nwarp,2\n' >cost.csv
    refuses 1 "cost.csv:3: error: the cost model has no term 'warp'" minicc -c "$ROOT/samples/hello.c" --cost-model cost.csv
}
