# Files that an earlier release's workbench wrote still open, and mean what they meant.

. "$ROOT/tests/command/formats.sh"

test_old_data_sets_train_models() {
    use_old_files
    for set in branch:33 inline:35 order:15; do
        status 0 minicc train ${set%:*} ${set%:*}.csv --learner tree --folds 1 -o new.model
        holds stdout "${set#*:} rows from 2 programs"
    done
    minicc train inline inline.csv --learner tree --depth 2 --folds 1 --features callee_size,references,callee_loops -o new.model
    diff <(grep split inline.model) <(grep split new.model)
}

test_the_result_and_the_shards_of_an_old_search_are_taken() {
    use_old_files
    minicc -Os count.c --replay best.csv --log log.csv
    diff <(rows best.csv order | sed -E 's/(jam|retype),//g') <(rows log.csv order)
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

test_old_timings_give_the_same_weights() {
    status 0 minicc calibrate --fit "$ROOT"/tests/formats/2/timings.csv -o cost.csv
    diff "$ROOT"/tests/formats/2/cost.csv cost.csv
}
