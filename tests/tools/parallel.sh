# Campaigns split over GNU parallel. There are more shards than programs, so one shard is empty.

PROGRAMS=("$ROOT"/samples/{avl,json,hello}.c)

spread() { parallel -q -j 2 "$@" --shard {}/4 ::: 1 2 3 4; }
merge() { awk 'NR == 1 || FNR > 1' "$@"; }

test_shards_of_collect_merge_to_the_whole() {
    minicc collect branch "${PROGRAMS[@]}" -o whole.csv
    spread minicc collect branch "${PROGRAMS[@]}" --resume kept -o part{}.csv
    merge part?.csv | cmp - whole.csv
    minicc train branch whole.csv -o whole.model
    minicc train branch part?.csv -o parts.model
    cmp whole.model parts.model
}

test_shards_of_a_search_merge_to_the_whole() {
    local search=(minicc search "$ROOT/samples/json.c" --objective size --evaluations 400)
    "${search[@]}" -o whole.csv
    spread "${search[@]}" --resume kept -o part{}.csv
    "${search[@]}" --merge part?.csv -o merged.csv
    cmp whole.csv merged.csv
}

# Compile time is the one column that comes from a clock.
without_the_clock() { awk -F, -v OFS=, 'NR == 1 { while ($++at != "compile_seconds" && at < NF); } NR > 1 { $at = 1 } 1'; }

test_shards_of_ablate_merge_to_the_whole() {
    local ablate=(minicc ablate "${PROGRAMS[@]}" --vary branch --policies model --rounds 0)
    "${ablate[@]}" --csv whole.csv
    spread "${ablate[@]}" --csv part{}.csv
    merge part?.csv | without_the_clock | cmp - <(without_the_clock <whole.csv)
    status 0 minicc ablate --report part?.csv
    holds stdout 'Means over 3 programs'
}
