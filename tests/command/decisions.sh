# The decision seam, seen from the command line.

SOURCE=$ROOT/samples/raytrace.c

test_models_take_the_decisions() {
    minicc -c "$SOURCE" --log log.csv
    head -n 1 log.csv | grep '^kind,site,policy,choice'
    for kind in order regalloc branch schedule; do grep -m 1 "^$kind,[^,]*,model," log.csv; done
}

test_the_log_names_the_policy() {
    minicc -c "$SOURCE" --policy all=hand,branch=random --log log.csv
    prints 'branch,random inline,hand order,hand regalloc,hand schedule,hand' \
        sh -c 'tail -n +2 log.csv | cut -d, -f1,3 | grep -v ^unroll | sort -u | xargs'
}

test_each_kind_steers_the_code() {
    local source=$ROOT/samples/automata.c
    minicc -S "$source" -o default.s
    for kind in order regalloc branch schedule inline unroll; do
        minicc -S "$source" --policy $kind=inverted -o $kind.s
        differ default.s $kind.s
    done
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
