# What `ablate` says of its measurements. Times come from tables that are written here, and not from a clock.

# table VARIANT MARGIN PROGRAM=RATIO...: rows in which the variant takes RATIO of the base's time, give or take MARGIN.
# $CONTROL is the control's ratio, and $GROUP the programs' folder.
table() {
    local variant=$1 margin=$2
    shift 2
    echo program,variant,trained,fault,time_ratio,time_high,compile_seconds,cycles,bytes,missed,switch_missed,hot_found,\
spill_cycles,allocator_work,schedule_gap,same_code,rounds,group,base
    printf '%s\n' "$@" | awk -F= -v variant="$variant" -v margin="$margin" -v control="${CONTROL:-1}" -v group="${GROUP:-}" '
        function row(name, ratio, high) { print $1 "," name ",0,," ratio "," high ",,,100,,,,,,,0,5," group ",all=hand at -O2" }
        { row("hand", 1, 1); row("control", control, control + margin); row(variant, $2, $2 + margin) }'
}

# says VARIANT PATTERN: the rest of the variant's row in the last table of ./stdout.
says() { grep -E "^([^ ]+ +)?$1  " stdout | tail -1 | grep -qE " $2\$" || fail "$1 is not '$2': $(cat stdout)"; }

# judges VERDICT MARGIN PROGRAM=RATIO...
judges() {
    table mine "${@:2}" >rows.csv
    status 0 minicc ablate --report rows.csv
    says mine "$1"
}

test_a_verdict_clears_both_margins() {
    judges faster 0.005 a=0.97 b=0.96 c=0.97 d=0.98
    judges slower 0.005 a=1.03 b=1.04 c=1.03 d=1.02
    judges 'depends on the program' 0.005 a=0.90 b=1.01 c=1.00 d=1.01
    judges noise 0.2 a=0.97 b=0.97 c=0.97 d=0.97
    CONTROL=0.96 judges noise 0.005 a=0.97 b=0.96 c=0.97 d=0.98
}

test_the_margins_are_students() {
    # The logarithms are -0.1, -0.2 and -0.3, so their mean has the margin 4.303 * 0.1 / sqrt(3) = 0.248.
    table mine 0.0001 a=0.904837 b=0.818731 c=0.740818 >rows.csv
    status 0 minicc ablate --report rows.csv --brief
    says mine '0.819 +0.231 +0.000 +0.819 +3/0 +0 +1.000 +depends on the program'
}

test_programs_of_one_code_base_count_once() {
    judges 'cannot tell from one code base' 0.005 x/a=0.9 x/b=0.9 x/c=0.9 x/d=0.9
    judges 'cannot tell from two code bases' 0.005 x/a=0.9 x/b=0.9 x/c=0.9 y=0.95
    table mine 0.005 x/a=0.25 x/b=0.25 x/c=0.25 y=1 >rows.csv
    status 0 minicc ablate --report rows.csv --brief
    grep -E '^mine +0.500 ' stdout
}

test_one_round_cannot_tell() {
    status 0 minicc ablate "$ROOT/samples/hello.c" --with -O0 --measures time --rounds 1
    says 'with -O0' 'cannot tell from one round'
    says control 'cannot tell from one round'
}

test_the_median_and_the_losers_are_counted() {
    CONTROL=1.01 table mine 0.005 a=0.5 b=1.001 c=1.01 d=1.03 e=1.2 >rows.csv
    status 0 minicc ablate --report rows.csv
    says mine '1.010 +1/3 +2 +1.000 +depends on the program'
    says control '1.010 +0/5 +0 +1.000 +slower'
    grep -E '^mine +1.200 +e$' stdout
}

test_each_folder_of_programs_has_its_own_means() {
    GROUP=corpus table mine 0.005 a=0.9 b=0.9 c=0.9 >corpus.csv
    GROUP=samples table mine 0.005 d=1.1 e=1.1 f=1.1 >samples.csv
    minicc ablate --report corpus.csv samples.csv --brief >report
    holds report 'Means over 3 programs of 3 code bases in corpus'
    prints '0.900 1.100 0.995 ' awk '/^mine/ { printf "%s ", $2 }' report
    mkdir corpus && cp "$ROOT/samples/hello.c" corpus
    minicc ablate corpus/hello.c --with -O1 --measures bytes --csv rows.csv
    prints corpus cell rows.csv ,hand, group
}

test_a_mean_over_fewer_programs_says_so() {
    table mine 0.005 a=0.9 b=0.9 c=0.9 | sed '$d' >rows.csv
    status 0 minicc ablate --report rows.csv --brief
    grep -E '^mine +2 +0.900' stdout
}

test_any_variant_can_be_the_base() {
    table old 0.005 a=0.8 b=0.5 c=1.6 >old.csv
    table new 0.005 a=0.72 b=0.45 c=1.44 >new.csv
    { head -1 old.csv; for name in a b c; do grep "^$name," old.csv; grep "^$name,new" new.csv; done; } >rows.csv
    status 0 minicc ablate --report rows.csv --compare old --compare new --brief
    says new '0.900 .* 3/0 +0 +1.000 +faster'
    lacks stdout 'hand  '
    refuses 1 "there is no row for 'a' under 'newer'" minicc ablate --report rows.csv --compare old --compare newer
    refuses 2 "--compare has 'old' already" minicc ablate --report rows.csv --compare old --compare old
    refuses 2 'needs --report' minicc ablate --compare old --compare new
}

test_random_is_drawn_several_times() {
    status 0 minicc ablate "$ROOT/samples/fft.c" --vary unroll --policies random --measures bytes --seeds 4 --csv rows.csv
    prints 4 cell rows.csv random seeds
    below "$(cell rows.csv random bytes_least)" "$(cell rows.csv random bytes)"
    below "$(cell rows.csv random bytes)" "$(cell rows.csv random bytes_most)"
    minicc ablate "$ROOT/samples/fft.c" --with '--policy unroll=random' --measures bytes --seeds 4 --csv same.csv
    prints "$(cell rows.csv random bytes)" cell same.csv random bytes
}

test_compile_time_has_an_interval() {
    minicc ablate "$ROOT/samples/hello.c" --with -O1 --measures compile --rounds 4 --csv rows.csv
    below 0 "$(cell rows.csv -O1 compile_high)"
    prints '' cell rows.csv -O1 seconds
    refuses 2 "'time'" minicc ablate "$ROOT/samples/hello.c" --measures tim
    refuses 2 '--rounds 0' minicc ablate "$ROOT/samples/hello.c" --measures time --rounds 0
}

test_a_policy_that_cannot_act_has_no_figures() {
    cp "$ROOT/samples/hello.c" .
    status 0 minicc ablate hello.c --vary inline --policies model -fno-inline --measures bytes
    says inline=model "cannot act: a flag turns off the pass 'inline'"
    grep -E 'inline=model +cannot act' stdout
    status 0 minicc ablate hello.c --vary switch --policies model --measures bytes
    says switch=model 'cannot act: no such decision comes up'
    status 0 minicc ablate hello.c --vary all --policies model -fno-inline --measures bytes --brief
    holds stdout "A part of 'all=model' cannot act: a flag turns off the pass 'inline'"
}

test_a_model_file_ties_with_its_embedded_copy() {
    local file=$ROOT/ml/models/branch.model
    minicc -c "$ROOT/samples/json.c" --policy all=hand -o hand.o
    minicc -c "$ROOT/samples/json.c" --policy all=hand,branch=model -o embedded.o
    minicc -c "$ROOT/samples/json.c" --policy "all=hand,branch=$file" -o file.o
    cmp embedded.o file.o
    differ hand.o file.o
    minicc ablate "$ROOT/samples/json.c" --vary branch --policies "model,$file" --measures bytes --csv rows.csv
    prints branch=model cell rows.csv branch.model same_as
    status 0 minicc ablate --report rows.csv --compare branch=model --compare "branch=$file" --brief
    says "branch=$file" 'same code'
}

test_a_build_that_prints_something_else_fails() {
    echo 'int puts(const char *); int main(void) { return puts(WORD) < 0; }' >word.c
    for measure in time bytes cycles; do
        status 1 minicc ablate word.c '-DWORD="a"' --with '-UWORD -DWORD="b"' --measures $measure --brief
        holds stdout 'FAILED: it printed something other than the first build did'
    done
}

test_a_plot_has_room_for_its_names_dots_and_margins() {
    local name=a-variant-whose-name-is-as-long-as-the-path-of-a-model-file-may-be
    table $name 0.005 a=0.01 b=1 c=40 >rows.csv
    minicc ablate --report rows.csv --html page.html
    awk -F"'" -v letters=${#name} '
        /^<svg/ { width = $6 }
        /^<text.*a-variant/ { names++; if ($2 < 7 * letters) exit 1 }
        /^<circle/ { dots++; if ($2 < 4 || $2 + 4 > width) exit 1 }
        /^<rect class/ { margins++; if ($4 < 0 || $4 + $8 > width) exit 1 }
        END { if (!names || !dots || !margins) exit 1 }' page.html || fail "$(grep -A30 '^<svg' page.html)"
}

test_bad_rows_are_refused_by_line() {
    table mine 0.005 a=0.9 >good.csv
    sed '4s/,0.9,/,-0.9,/' good.csv >rows.csv
    refuses 1 "rows.csv:4: error: 'time_ratio' cannot be negative" minicc ablate --report rows.csv
    sed '4s/,5,,/,5,other,/' good.csv >rows.csv
    refuses 1 "rows.csv:4: error: 'a' is in the group 'other' here" minicc ablate --report rows.csv
    sed 2d good.csv >rows.csv
    refuses 1 "rows.csv:2: error: the rows of a program must follow its row for the variant 'hand'" minicc ablate --report rows.csv
}
