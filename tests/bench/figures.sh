#!/bin/bash
# Writes one page of docs/figures/; figures.mk calls it.
#
#     figures.sh FOLDER/exact|timed/NAME.md [PROGRAM...]
#
# A page is a function below, which shows commands together with all that they print. So no figure is typed, and none
# stands beside a command that did not measure it. An exact page holds no date, time, machine or absolute path.
set -euo pipefail
export LC_ALL=C
unset MAKEFLAGS MAKELEVEL
page=$1 name=$(basename "$1" .md)
shift

# ---- What the commands use

minicc() { "$MINICC" "$@"; }
make() { command make --silent "$@" | sed '/^Every measurement is in /d'; }

if [ $# = 0 ]; then
    CORPUS='samples/corpus/*.program'
    SOME=$(printf '%s\n' $CORPUS | awk 'NR % 3 == 0')
else
    CORPUS=$* SOME=$*
fi
SCRATCH=$(mktemp -d)
trap 'rm -rf "$SCRATCH"' EXIT

# ---- The parts of a page

title() {
    printf '# %s\n\nWritten by `make figure-%s`; [performance.md](../../performance.md) explains these pages.\n' "$1" "$name"
    [[ $page = */exact/* ]] || echo "Measured on $(nproc) cores of $(sed -n '/^model name/{s/.*: //p;q}' /proc/cpuinfo)."
}
section() { printf '\n## %s\n' "$1"; }
say() { printf '\n%s\n' "$*"; }
name_corpus() { say "\`\$CORPUS\` is \`$CORPUS\`."; }
names_of() { basename -a -s .program "$@" | paste -sd ' '; }

show() {
    local output
    output=$(eval "$1" 2>"$SCRATCH/log") || { echo "$output" | cat "$SCRATCH/log" - | tail -20 >&2; exit 1; }
    printf '\n```\n$ %s\n%s\n```\n' "$1" "$output"
}

needs_training() {
    [ -e "$TRAINING/$1" ] || { echo "figure-$name needs $TRAINING/$1, which 'make models' writes" >&2; exit 1; }
}

# ---- Timed pages

# All the variants take turns in one ablation, and each section is a view of its rows.
page_ablation() {
    needs_training folds
    title 'The models against the hand rules'
    say 'Each program is compiled by models that have not seen its code base. [ablation.md](../../ablation.md) explains the verdicts.'
    say "\`\$CORPUS\` is \`$CORPUS\` without \`zfec\`, whose time [depends on luck](../../performance.md#weak-spots)."
    local CORPUS=$(printf '%s\n' $CORPUS | grep -v /zfec.program)
    show "minicc ablate \$CORPUS --held-out $TRAINING/folds --policies model --measures time,compile -j \$JOBS --csv \$SCRATCH/rows.csv \\
    --with '--policy all=random' --with '--policy all=inverted' \\
    --with -flto --with '-flto --policy all=model' --with '-O3 --policy all=model'"
    local report='minicc ablate --report $SCRATCH/rows.csv --brief'
    section 'Whole programs'
    show "$report --compare 'with -flto' --compare 'with -flto --policy all=model'"
    section '-O3 against -O2'
    show "$report --compare all=model --compare 'with -O3 --policy all=model'"
    section 'Each program'
    show "$report --compare hand --compare all=model --each | grep -E '^program|^[^ ]+ +all=model'"
}

contest() {
    title "$1"
    say '[benchmarks.md](../../benchmarks.md#make-bench) explains the columns.'
    show "make bench CONTEST=$name ROUNDS=3"
}
page_separate() { contest 'Separate files, beside gcc and clang'; }
page_whole() { contest 'Whole programs, beside gcc'; }
page_best() { contest 'Each compiler at its best'; }
page_numeric() { contest 'Numeric code, beside gcc and clang'; }

page_compile() {
    title 'The speed of the compiler'
    show "make bench-compile ROUNDS=2 PROGRAMS='${PROGRAMS:-$(names_of $SOME) duktape}'"
}

page_lab-stores() {
    title 'Silent stores'
    say 'No clock is read, but the figures move a little: a store to fresh memory is compared with whatever was left there.'
    name_corpus
    show 'samples/labs/tools/corpus-figures stores $CORPUS'
}

# ---- Exact pages

page_models() {
    needs_training branch.txt
    title 'Each model on its labels'
    say 'These are the reports of `make models`.'
    for model in ml/models/*.model; do
        model=$(basename "$model" .model)
        [ -e "$TRAINING/$model.csv" ] || continue
        section "$model"
        show "cat $TRAINING/$model.txt"
    done
}

page_learners() {
    needs_training branch.csv
    title 'Each learner on branches'
    show "minicc train branch $TRAINING/branch.csv --without scale --learner all"
}

page_cost-model() {
    title 'The cost model against the clock'
    show 'minicc calibrate --fit ml/models/timings.csv'
}

page_size() {
    needs_training folds
    title 'The models at -Os'
    name_corpus
    show "minicc ablate \$CORPUS -Os --held-out $TRAINING/folds --vary all --policies model --measures bytes --brief -j \$JOBS"
}

page_passes() {
    title 'What each pass is worth'
    say "\`\$SOME\` is these programs: $(names_of $SOME)."
    show 'minicc ablate $SOME --without-pass all --measures cycles -j $JOBS'
}

page_search() {
    local options='$CORPUS --policy all=hand,order=default' FOLDER=${page%/*}
    title 'Searching for orders of passes'
    name_corpus
    section 'Algorithms at an equal budget'
    show "minicc compare algorithms $options --sample 2 --evaluations 300 --plot \$FOLDER/search.svg"
    say '![The best result against evaluations, for each algorithm](search.svg)'
    section 'Prediction on held-out code bases'
    show "minicc tune order $options --knowledge \$SCRATCH/knowledge -j \$JOBS -o \$SCRATCH/orders >/dev/null &&
    minicc compare strategies $options --knowledge \$SCRATCH/knowledge --evaluations 50"
}

page_lab-sizes() {
    title 'Predicting the size of a function'
    name_corpus
    show 'samples/labs/tools/corpus-figures sizes $CORPUS'
}

mkdir -p "${page%/*}"
"page_$name" >"$SCRATCH/page"
cp "$SCRATCH/page" "$page"
echo "Wrote $page in $SECONDS s."
