# The pages that `make figures` writes.

# write_page FOLDER PAGE PROGRAM...: from a copy of the scripts and samples in that folder.
write_page() {
    mkdir -p "$1"
    cp "$ROOT"/samples/{hello,fft,avl}.{c,out} "$ROOT/tests/bench/figures.sh" "$1"
    env -C "$1" MINICC="$MINICC" TRAINING=training JOBS="${jobs:-1}" ./figures.sh "${@:2}"
}

test_an_exact_page_repeats_in_another_folder() {
    write_page one exact/search.md avl.c fft.c
    jobs=2 write_page far/away exact/search.md avl.c fft.c
    diff -r one/exact far/away/exact
    holds one/exact/search.md '$ minicc compare algorithms $CORPUS'
    holds one/exact/search.md '| genetic | '
    holds one/exact/search.svg genetic
}

test_the_page_of_the_ablation_has_every_view() {
    mkdir -p one/training/folds
    write_page one timed/ablation.md hello.c "$ROOT/tests/formats/1/count.program"
    for text in 'Measured on' 'Means over 2 programs' "The base, 'with -flto'" "The base, 'all=model'" 'words/count  all=model'; do
        holds one/timed/ablation.md "$text"
    done
}

test_a_page_that_fails_leaves_the_old_one() {
    mkdir -p one/exact
    echo old | tee one/exact/{passes,size}.md
    echo 'int main(void) { return 3; }' >one/bad.c
    refuses 1 'bad.c exited with status 3' write_page one exact/passes.md bad.c
    refuses 1 "needs training/folds, which 'make models' writes" write_page one exact/size.md hello.c
    prints $'old\nold' cat one/exact/{passes,size}.md
}

test_the_docs_list_the_pages_that_make_writes() {
    make -C "$ROOT" -n -o build/minicc -o build/libminicc.a -o build/tests/bench/bench figures | grep -oE 'figures/(exact|timed)/[a-z-]+\.md' | sort >written
    grep -ohE 'figures/(exact|timed)/[a-z-]+\.md' "$ROOT"/README.md "$ROOT"/docs/*.md | sort -u | diff written -
    for page in $(some <written); do holds "$ROOT/tests/bench/figures.sh" "page_$(basename "$page" .md)()"; done
}

# A table of measurements is known by a cell that holds only a number with decimals.
test_no_table_of_measurements_is_typed() {
    ! grep -nE '\| [-+]?[0-9]+\.[0-9]{2,}%? \||\| [-+]?[0-9]+\.[0-9]+% \|' "$ROOT"/README.md "$ROOT"/docs/*.md || fail "these belong in docs/figures/"
}
