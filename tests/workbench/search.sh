# `search`, `features`, `tune` and `compare`. Budgets are numbers of evaluations, so the results are repeatable.

# The figure that a search has printed last, and the bytes of an object as it counts them.
result() { sed -n '$s/^[^ ]* \([0-9]*\) .*/\1/p' stdout; }
bytes_of() { size -A "$1" | awk '$1 ~ /^\.(text|rodata)/ { sum += $2 } END { print sum }'; }
# The rows of a table of the help.
rows_of() { minicc search --help | sed -n "/^$1/,/^\$/s/^  \([a-z][a-z-]*\) .*/\1/p"; }

# `gvn` is the pass that makes `twice` smaller, and this policy leaves it out.
PLANTED='--policy order=dce,inline=no'
planted_program() {
    cat >"${1:-planted}.c" <<EOF
int printf(const char *, ...);
int twice(int a, int b, int c) {
    int first = (a * b + c) * (a ^ c) - (b | c) * ${2:-77}, second = (a * b + c) * (a ^ c) - (b | c) * ${2:-77};
    return first / (second | 1) + (a * b + c) * (a ^ c);
}
int main(void) {
    int sum = 0;
    for (int i = 0; i < 100; i++) sum += i % 10 ? twice(i, sum & 7, 3) : 1;
    printf("%d\n", sum);
}
EOF
}

knowledge_of_planted_programs() {
    planted_program one 55
    planted_program two 99
    minicc tune order one.c two.c $PLANTED --evaluations 30 --knowledge known -o cover.orders "$@"
}

# ---- search

test_a_search_for_size_is_replayed_to_the_byte() {
    status 0 minicc search "$ROOT/samples/json.c" --objective size --evaluations 500 -o best.csv
    holds stderr 'evaluations  inline'
    minicc -Os -c "$ROOT/samples/json.c" -o default.o
    minicc -Os -c "$ROOT/samples/json.c" --replay best.csv -o best.o 2>warnings
    test ! -s warnings
    [ "$(result)" = "$(bytes_of best.o)" ]
    below "$(result)" "$(bytes_of default.o)"
    minicc search "$ROOT/samples/json.c" --objective size --evaluations 500 -o again.csv
    cmp best.csv again.csv
}

test_a_search_undoes_bad_inlining() {
    cat >copies.c <<'EOF'
static int mix(int a) { return (a * 77 ^ a >> 3) * (a + 5) / (a | 9) + (a << 7 ^ 1234567); }
int main(int n, char **words) { return mix(n) + mix(n + 1) + mix(n + 2) + mix(**words) == 12345; }
EOF
    minicc search copies.c --policy inline=yes --vary inline --evaluations 50 -o best.csv
    prints 4 grep -c '^inline,.*,no,' best.csv
}

test_a_search_keeps_only_the_passes_that_matter() {
    planted_program
    minicc search planted.c $PLANTED --evaluations 200 -o best.csv
    grep '^order,planted.c:twice:.*gvn' best.csv >row
    lacks row licm
}

test_a_search_for_speed_follows_the_profile() {
    planted_program
    status 0 minicc search planted.c $PLANTED --objective speed --evaluations 100 --vary branch,order -o best.csv
    grep -E '^branch,planted.c:main:8:.*,taken,0.9$' best.csv
    holds stdout 'estimated cycles (-'
    minicc planted.c $PLANTED --replay best.csv -o tuned 2>warnings
    test ! -s warnings
    prints "$(minicc run planted.c)" ./tuned
}

test_a_search_improves_every_objective() {
    planted_program
    for objective in $(rows_of Objectives | some) speed=0.8,size=0.2; do
        status 0 minicc search planted.c $PLANTED --objective "$objective" --algorithm insertion --evaluations 60 -o best.csv
        [ "$objective" = time ] || holds stdout '(-'
    done
}

# The way out of the loop is far rarer than any guess at a probability.
test_a_search_counts_an_interpreter_loop_in_full() {
    cat >machine.c <<'EOF'
char code[] = {2, 2, 2, 2, 2, 2, 2, 2, 2, 5, 6};
int main(void) {
    for (unsigned at = 0, a = 1, steps = 0;; steps++) {
        switch (code[at++]) {
        case 0: a += 3; break;
        case 1: a ^= steps; break;
        case 2: a *= 5; break;
        case 3: a -= steps; break;
        case 4: a >>= 1; break;
        case 5: at = steps < 1000000 ? 0 : at; break;
        case 6: return a == 1;
        default: return 2;
        }
    }
}
EOF
    status 0 minicc search machine.c --objective speed --policy order=dce --vary order,switch --evaluations 50 -o best.csv
    below 1000000 "$(result)"
    prints 1 grep -c '^switch,.*,taken,0\.89999' best.csv
    prints 1 grep -c '^switch,.*,not_taken,0\.09999' best.csv
}

test_every_search_algorithm_finds_the_planted_pass() {
    knowledge_of_planted_programs
    planted_program
    for algorithm in $(rows_of Algorithms | some); do
        # Those that only take passes away start from an order that has one too many.
        case $algorithm in
        *batch | iterative | combined | reduce | shorten | flags) start=order=rotate,unroll,gvn,dce,inline=no,unroll=8 ;;
        *) start=order=dce,inline=no ;;
        esac
        status 0 minicc search planted.c --policy $start --algorithm "$algorithm" --knowledge known --evaluations 200 -o best.csv
        grep -q '^order,planted.c:twice:.*gvn' best.csv || fail "$algorithm has missed gvn"
        [ "$algorithm" = flags ] || holds stdout '(-'
    done
}

test_a_search_for_one_sequence_for_a_whole_program() {
    planted_program
    minicc search planted.c $PLANTED --scope program --algorithm climb --evaluations 30 -o best.csv
    [ "$(grep -c gvn best.csv) $(cut -d, -f4- best.csv | sort -u | wc -l)" = '2 2' ]
}

test_a_search_keeps_its_best_on_ctrl_c() {
    set -m # a background job then hears SIGINT
    minicc search "$ROOT/samples/json.c" --policy inline=yes --seconds 200 -o best.csv >stdout 2>stderr &
    until grep -qs inline stderr || ! kill -0 $!; do sleep 0.05; done
    kill -INT $!
    wait $!
    lacks stderr reduce
    holds stdout 'bytes (-'
    minicc -Os -c "$ROOT/samples/json.c" --policy inline=yes --replay best.csv -o best.o
    [ "$(result)" = "$(bytes_of best.o)" ]
}

test_jobs_and_shards_of_a_search_give_the_same_file() {
    local search=(minicc search "$ROOT/samples/json.c" --evaluations 300)
    "${search[@]}" -o whole.csv
    grep -q '^inline,' whole.csv
    "${search[@]}" -j 3 -o parallel.csv
    cmp whole.csv parallel.csv
    for shard in 1 2; do "${search[@]}" --shard $shard/2 -j$shard -o part$shard.csv; done
    "${search[@]}" --merge part2.csv part1.csv -o merged.csv
    cmp whole.csv merged.csv
    refuses 1 'no file holds part 1' "${search[@]}" --merge part2.csv
    planted_program
    refuses 1 'not about planted.c' minicc search planted.c --evaluations 9 --merge part?.csv -o other.csv
    absent other.csv
}

test_shards_of_a_search_for_speed_merge_to_the_whole() {
    planted_program
    local search=(minicc search planted.c $PLANTED --objective speed --vary branch,order,regalloc --evaluations 150)
    "${search[@]}" -o whole.csv
    for shard in 1 2 3; do "${search[@]}" --shard $shard/3; done >parts.csv
    holds parts.csv 2,2,order,
    "${search[@]}" --merge parts.csv -o merged.csv
    cmp whole.csv merged.csv
}

test_a_merge_drops_a_part_of_a_search_that_does_harm() {
    planted_program
    minicc search planted.c --policy inline=no --evaluations 1 --shard 1/1 | sed 's/search,".*"/search,dce/' >bad.csv
    holds bad.csv search,dce
    status 0 minicc search planted.c --policy inline=no --evaluations 1 --merge bad.csv -o best.csv
    holds stdout '(+0.0%)'
    lacks best.csv search,dce,
}

# Whichever parts were finished by then, the rest are done by the second run.
test_a_search_resumes_after_a_signal() {
    set -m
    local search=(minicc search "$ROOT/samples/json.c" --evaluations 300)
    status 0 "${search[@]}" -o whole.csv
    holds stderr 'in part'
    for signal in INT KILL; do
        TMPDIR=. "${search[@]}" --resume $signal -o best.csv 2>$signal.log &
        until grep -qsF '[1/' $signal.log || ! kill -0 $!; do sleep 0.01; done
        kill -$signal $! || true
        wait $! || true
        [ $signal = INT ] || rm -f .minicc-* # no process can clean up after SIGKILL
        status 0 "${search[@]}" --resume $signal -j2 -o best.csv
        cmp whole.csv best.csv
    done
    status 0 "${search[@]}" --resume KILL -o best.csv
    lacks stderr 'in part'
    cmp whole.csv best.csv
}

test_a_search_refuses_damaged_shards() {
    planted_program
    refused() {
        printf 'part,parts,kind,site,choice,probability\n1,2,,,,\n%s\n' "$2" >part.csv
        refuses 1 "part.csv:3: error: $1" minicc search planted.c --merge part.csv
    }
    refused "column 'part' needs a whole number from 1 to 2" 3,2,,,,
    refused 'this row is from a search in 3 parts' 2,3,,,,
    refused "there is no kind 'luck'" 2,2,luck,a,yes,
    refused "there is no choice 'magic'" 2,2,order,a,magic,
    refused 'a probability is' 2,2,branch,a,taken,7
    refuses 2 part.csv minicc search planted.c --merge part.csv -o part.csv
    refuses 2 'PART.csv' minicc search planted.c --merge
    refuses 2 'takes no --shard' minicc search planted.c --merge part.csv --shard 1/2
    refuses 2 --shard minicc search planted.c --shard 3/2
}

test_a_search_checks_the_output() {
    planted_program
    echo wrong >planted.out
    refuses 1 'printed something other than planted.out' minicc search planted.c --evaluations 5 -o best.csv
    planted_program changing
    sed -i 's/printf("%d\\n", sum)/int getpid(void); printf("%d\\n", sum + getpid())/' changing.c
    refuses 1 'other than its default build' minicc search changing.c $PLANTED --evaluations 50 -o best.csv
    absent best.csv
}

test_bad_requests_for_a_search() {
    planted_program
    refuses 2 "did you mean 'genetic'" minicc search planted.c --algorithm genetik
    refuses 2 "unknown objective 'beauty'" minicc search planted.c --objective beauty
    refuses 2 'a weight is' minicc search planted.c --objective size=-1
    refuses 2 'above 0' minicc search planted.c --objective size=0
    refuses 2 '--seconds takes' minicc search planted.c --seconds soon
    refuses 2 'needs --knowledge' minicc search planted.c --algorithm elite
    refuses 2 "unknown kind of decision 'luck'" minicc search planted.c --vary luck
    refuses 2 planted.c minicc search planted.c -o planted.c
    refuses 2 "unknown set of features 'smell'" minicc features planted.c --set smell
    refuses 2 'no numbers' minicc tune branch planted.c
    refuses 2 'not for numbers' minicc tune inline planted.c --algorithm batch
    refuses 2 'takes 5 numbers' minicc -c planted.c --policy inline=hand:1,2
    refuses 2 'whole number' minicc -c planted.c --policy inline=hand:1,2,3,4,-5
    refuses 2 'needs --knowledge' minicc compare strategies planted.c
}

# ---- The knowledge base

test_a_search_adds_to_the_knowledge_base() {
    planted_program one 55
    planted_program
    minicc search one.c $PLANTED --vary order --evaluations 60 --knowledge known --remember -o best.csv
    minicc search one.c $PLANTED --vary order --evaluations 60 --knowledge known --remember -o best.csv
    prints 1 grep -c '^case "one" "one:one.c:twice"' known
    minicc features planted.c $PLANTED --knowledge known --neighbours 1 -o near.csv
    prints one:one.c:twice cell near.csv planted.c:twice neighbour
    refuses 1 'about the objective size' minicc search planted.c --objective speed --knowledge known
    refuses 1 "no features 'memory'" minicc search planted.c --knowledge known --set memory
    refuses 2 known minicc search planted.c --knowledge known -o known
}

test_a_search_refuses_a_damaged_knowledge_base() {
    planted_program
    refused() {
        printf 'minicc-knowledge 1\nobjective size\nsequence a gvn\ncase a a\n%s\n' "$2" >known
        refuses 1 "known:5: error: $1" minicc search planted.c --knowledge known --evaluations 1
    }
    refused "there is no sequence number '2'" 'results 2=0.5'
    refused "'much' is not a number" 'features milepost blocks=much'
    refused "a sequence cannot hold 'magic'" 'sequence a gvn,magic'
    refused 'expected sequence or case' 'opinion high'
}

# ---- features

counted_program() {
    cat >counted.c <<'EOF'
int table[64];
int sum(void) {
    int total = 0;
    for (long i = 0; i < 64; i++) total += table[i] * 3;
    return total;
}
int pick(int a, int b) { return a < b ? a / b : a / b + 1; }
int main(void) { return sum(); }
EOF
}

# feature SET FUNCTION COLUMN
feature() {
    [ -e "$1.csv" ] || minicc features counted.c --policy inline=no,unroll=1 --set "$1" -o "$1.csv"
    cell "$1.csv" ":$2" "$3"
}

test_static_features_by_hand() {
    counted_program
    prints 2 feature opcodes pick div
    prints 1 feature opcodes sum load
    prints 1 feature milepost pick two_successors
    prints 2 feature milepost pick parameters
    prints 1 feature milepost main direct_calls
    prints 64 feature loops sum most_trips
    prints 1 feature loops sum unit_strides
    prints 0 feature loops sum dependences
    prints CR feature dna main dna
    prints 2 feature text main symbols
    below "$(feature passes pick arms)" 0
    below "$(feature singles pick arms)" 0
    prints 0 feature singles pick licm
    below "$(feature responses sum vectorize)" 0
    prints 2 feature opcodes,loops pick opcodes.div
    minicc features counted.c --set milepost --scope program -o whole.csv
    prints 3 cell whole.csv counted returns
    prints 58 awk -F, 'END { print NF }' whole.csv
}

test_dynamic_features_by_hand() {
    counted_program
    prints 64 feature executed sum load
    prints 64 feature executed sum backward_jumps
    prints 1 feature executed main direct_calls
    prints 0 feature executed pick division
    prints 256 feature memory sum bytes_read
    prints 64 feature memory sum global_reads
    prints 63 feature memory sum unit_strides
    below 3 "$(feature memory sum lines)"
    below "$(feature memory sum lines)" 6
    if minicc features counted.c --set counters --scope program -o counters.csv 2>stderr; then
        below 64 "$(cell counters.csv counted instructions)"
    else
        holds stderr 'this machine offers no hardware counters'
    fi
}

# The histograms are {add 1, ret 1}, {add 2, ret 1} and {xor 1, mul 1, ret 1}.
test_distances_between_features_by_hand() {
    echo 'int a(int x, int y) { return x + y; } int b(int x, int y, int z) { return x + y + z; }
          int c(int x, int y, int z) { return (x ^ y) * z; }' >f.c
    for pair in cosine=0.0513 euclidean=1.0000 manhattan=1.0000 chebyshev=1.0000 hamming=1.0000 mcoeff=0.0000; do
        minicc features f.c --set opcodes --distance "${pair%=*}" --matrix -o matrix.csv
        prints "${pair#*=}" printf '%.4f' "$(cell matrix.csv f.c:a f:f.c:b)"
    done
    minicc features f.c --distance alignment --matrix -o matrix.csv
    prints 0.333 printf '%.3f' "$(cell matrix.csv f.c:a f:f.c:b)"
    minicc features f.c --set opcodes --neighbours 1 -o near.csv
    prints f:f.c:b cell near.csv ,f.c:a, neighbour
    minicc features f.c --set opcodes --normalize -o normal.csv
    prints program,function,add,mul,xor head -n 1 normal.csv
    prints 0 cell normal.csv f.c:a add
    minicc features f.c --set opcodes --pca 2 -o turned.csv
    prints program,function,pc1,pc2 head -n 1 turned.csv
    minicc features f.c --set opcodes --select 1 -o picked.csv
    prints 3 awk -F, 'END { print NF }' picked.csv
}

# ---- tune and compare

# The callee is too large for the usual numbers, and inlining it saves a call in each of many iterations.
test_a_search_for_the_numbers_of_the_inline_rule() {
    {
        echo 'volatile int v; int w; int step(void) { if (v) {'
        for i in $(seq 100); do echo "v = $i;"; done
        echo '} return w; } int main(void) { for (int i = 0; i < 10000; i++) step(); }'
    } >hot.c
    minicc -c hot.c --policy inline=hand --log usual.csv
    holds usual.csv hand,no
    planted_program
    status 0 minicc tune inline hot.c planted.c --held-out 1 --evaluations 12 -o tuned.flags
    holds stdout 'Held out'
    minicc -c hot.c @tuned.flags --log tuned.csv
    holds tuned.csv hand,yes
    cp stdout report
    status 0 minicc tune inline hot.c planted.c --held-out 1 --evaluations 12 -j2 -o tuned.flags
    cmp stdout report
    usual=$(awk '$2 ~ /^[0-9]+$/ && NF == 3 { print $2 }' stdout | paste -sd,)
    minicc -c hot.c --policy "inline=hand:$usual" --log same.csv
    cmp usual.csv same.csv
}

test_a_search_for_a_covering_set_feeds_collect() {
    knowledge_of_planted_programs --cover 1
    prints 1 grep -c '^[a-z].*gvn.* # 0\.' cover.orders
    mv known alone
    knowledge_of_planted_programs --cover 1 -j3
    cmp known alone
    minicc collect order one.c -Os --orders cover.orders -o data.csv
    holds data.csv "cost:$(sed -n '2s/ .*//p' cover.orders)"
}

test_algorithms_are_compared_with_random_search() {
    planted_program
    minicc compare algorithms planted.c $PLANTED --evaluations 40 --plot curves.svg --csv rows.csv -o table.md
    grep '^| random | 40 | -[0-9.]*% | 0 | 0 |$' table.md
    grep '^| batch | 1 | +0.00% | 0 | [12] |$' table.md
    holds curves.svg '>genetic</text>'
    below "$(cell rows.csv climb,planted:planted.c:twice kept)" 1
}

test_search_strategies_never_see_their_own_code_base() {
    knowledge_of_planted_programs
    minicc compare strategies one.c two.c $PLANTED --knowledge known --evaluations 10 -o table.md
    grep -E '^\| strategy \| nearest \| 1.0 \| -[0-9.]*% \| [1-4] \| 0 \|' table.md
    holds table.md '| distance | alignment |'
    minicc tune order one.c $PLANTED --evaluations 5 --knowledge alone -o cover.orders
    refuses 1 'knows no case outside one' minicc compare strategies one.c --knowledge alone
}
