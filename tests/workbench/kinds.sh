# A kind of decision describes itself, so nothing that serves all kinds may know a particular one.

test_only_the_table_and_its_own_pass_name_a_kind() {
    minicc collect --help | sed -n '/^Kinds:/,/^$/s/^  \([a-z]\+\) .*/\1/p' >kinds
    holds kinds regalloc
    local names
    names=$(paste -sd'|' kinds)
    cd "$ROOT"
    ! grep -rnE --include='*.[ch]' "\b($names)_decision\b" ml driver workbench || fail "these name a kind"
    ! grep -rnE --include='*.[ch]' '[=!]= *&[a-z_]+_decision\b' passes backend || fail "these test for a kind"
}

test_a_collection_without_decisions_is_an_error() {
    echo 'int main(void) { return 0; }' >empty.c
    refuses 1 "found no inline decision" minicc collect inline empty.c -o data.csv
    [ ! -e data.csv ] || fail "an empty data set was written"
    minicc collect inline empty.c --shard 1/2 -o part.csv
}
