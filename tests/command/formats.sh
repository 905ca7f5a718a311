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
    status 0 minicc -O2 -fprofile-use=count.profile --emit ir count.c -o -
    lacks stderr warning
    grep -q '^function @count_long_words.* count 10 ' stdout || fail 'the count of calls is lost'
    grep -q ' 0\.983[0-9]*[, ].*construct for at 19:12' stdout || fail 'the loop does not go on 59 times in 60'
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

test_old_data_sets_train_models() {
    use_old_files
    for set in branch:33 inline:35 order:15; do
        status 0 minicc train ${set%:*} ${set%:*}.csv --learner tree --folds 1 -o new.model
        holds stdout "${set#*:} rows from 2 programs"
    done
    minicc train inline inline.csv --learner tree --depth 2 --folds 1 --features callee_size,references,callee_loops -o new.model
    diff <(grep split inline.model) <(grep split new.model)
}

test_an_old_log_replays() {
    use_old_files
    status 0 minicc -O2 count.c --replay decisions.csv --log log.csv
    prints '192 60' ./a.out
    diff <(rows decisions.csv switch branch inline order regalloc) <(rows log.csv switch branch inline order regalloc)
}

test_the_result_and_the_shards_of_an_old_search_are_taken() {
    use_old_files
    minicc -Os count.c --replay best.csv --log log.csv
    diff <(rows best.csv order) <(rows log.csv order)
    local search=(minicc search count.c --objective size --evaluations 100 -o merged.csv --merge)
    refuses 1 'no file holds part 2' "${search[@]}" shard1.csv
    status 0 "${search[@]}" shard1.csv shard2.csv
    minicc -Os count.c --replay merged.csv
    prints '192 60' ./a.out
}

test_an_old_ablation_is_reported() {
    use_old_files
    status 0 minicc ablate --report ablation.csv
    grep -Eq 'words/count +branch=random +46.5% +85.2%' stdout || fail "$(cat stdout)"
}

test_an_old_manifest_and_old_orders_are_measured() {
    use_old_files
    status 0 minicc collect order count.program -Os --orders size.orders -o orders.csv
    holds orders.csv words/count,count.c:weigh
    holds orders.csv "cost:$(awk '!/^#/ { print $1; exit }' size.orders)"
    echo wrong >words.out
    refuses 1 words.out minicc collect branch count.program -o branches.csv
}

test_old_tuned_flags_are_taken() {
    use_old_files
    minicc -O2 count.c @tuned.flags --log log.csv
    holds log.csv 'inline,count.c:weigh:19:36,hand,yes'
}

test_an_old_knowledge_base_loses_nothing_when_it_is_written_again() {
    use_old_files
    cp size.knowledge old.knowledge
    cp count.c other.c
    status 0 minicc search other.c --objective size --knowledge size.knowledge --algorithm gx --evaluations 20 --remember -o best.csv
    holds size.knowledge other.c:
    prints '' comm -23 <(sort -u old.knowledge) <(sort -u size.knowledge)
}

# What a knowledge base holds can be compared with new code only while each column and each letter counts the same thing.
test_features_keep_their_meaning() {
    use_old_files
    named_cells() { awk -F, 'NR == 1 { split($0, name); next } { for (i = 3; i <= NF; i++) if ($i) print $2, name[i], $i }' "$1" | sort; }
    minicc features wide-O2.ir -O0 --set opcodes,milepost -o new.csv
    diff <(named_cells features.csv) <(named_cells new.csv)
    prints "$(cat dna.csv)" minicc features wide-O2.ir -O0 --set dna
}

test_the_lives_of_slots_are_no_features() {
    printf 'function @f() {\n    %%a = slot 8 align 8\nentry:\n    slot_begin %%a\n    store i64 %%a, 1\n    slot_end %%a\n    ret\n}\n' >marked.ir
    mkdir plain
    grep -v slot_ marked.ir >plain/marked.ir
    for set in opcodes,milepost dna; do
        prints "$(env -C plain minicc features marked.ir -O0 --set $set)" minicc features marked.ir -O0 --set $set
    done
}
