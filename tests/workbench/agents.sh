# Agents under the commands that measure.

test_parallel_jobs_share_one_agent() {
    local parrot="sed -u 's/.*\"hand\"://; s/}//'"
    cp "$ROOT"/samples/{json,sort}.c .
    minicc collect regalloc -Os json.c sort.c -j2 --policy all=hand -o hand.csv
    minicc collect regalloc -Os json.c sort.c -j2 --policy "all=ask:echo >>starts; $parrot" -o asked.csv
    cmp hand.csv asked.csv
    prints 1 grep -c '' starts
}
