# Files that an earlier release wrote still open, and mean what they meant. tests/formats/1/README.md lists them.

use_old_files() { cp "$ROOT"/tests/formats/1/* .; }

# rows FILE KIND...: the site, the choice and the probability of a log's rows of these kinds.
rows() { for kind in "${@:2}"; do grep "^$kind," "$1" | cut -d, -f2,4-; done | sort; }

test_old_ir_compiles_and_runs() {
    use_old_files
    for file in wide-O0.ir wide-O2.ir; do
        for options in -O0 -O2 --interpret; do prints "$(cat wide.out)" minicc run --verify $options $file; done
    done
}

test_an_old_profile_applies_to_every_function() {
    use_old_files
    status 0 minicc -O2 -fno-inline -fprofile-use=count.profile --emit ir count.c -o -
    lacks stderr warning
    grep -q '^function @count_long_words.* count 10 ' stdout || fail 'the count of calls is lost'
    grep -q ' 0\.983[0-9]*[, ].*construct for at 19:12' stdout || fail 'the loop does not go on 59 times in 60'
}

test_a_profile_of_version_2_tells_how_predictable_a_branch_is() {
    cp "$ROOT"/tests/formats/1/count.c "$ROOT"/tests/formats/2/* .
    status 0 minicc -O2 -fno-inline -fprofile-use=count.profile --cost-model cost.csv --emit ir count.c -o -
    lacks stderr warning
    holds stdout 'construct if surprise 37 at 31:26'
}

test_old_branch_models_of_every_learner_give_the_same_probabilities() {
    use_old_files
    for learner in linear logistic pca knn tree boosted network blend; do
        minicc -O2 -c count.c --policy branch=$learner.model --log log.csv
        echo $learner $(awk -F, '$1 == "branch" && $3 == "model" { printf "%.4f\n", $5 }' log.csv)
    done >answers
    diff probabilities.txt answers
}

test_old_models_of_costs_decide() {
    use_old_files
    minicc -Os count.c --policy inline=inline.model --policy order=order.model --log log.csv
    prints '192 60' ./a.out
    holds log.csv 'inline,count.c:weigh:19:36,model,yes'
    holds log.csv 'inline,count.c:main:40:60,model,no'
    holds log.csv 'order,count.c:main:37:5,model,'
}

test_an_old_log_replays() {
    use_old_files
    status 0 minicc -O2 count.c --replay decisions.csv --log log.csv
    prints '192 60' ./a.out
    holds decisions.csv ,jam,
    diff <(rows decisions.csv switch branch inline order regalloc | sed -E 's/(jam|retype),//g') <(rows log.csv switch branch inline order regalloc)
}

test_old_tuned_flags_are_taken() {
    use_old_files
    minicc -O2 count.c @tuned.flags --log log.csv
    holds log.csv 'inline,count.c:weigh:19:36,hand,yes'
}
