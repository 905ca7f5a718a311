# `minicc bisect`, and what the workbench makes of the options that look inside.

. "$ROOT/tests/command/views.sh"

test_bisect_finds_the_pass_that_uses_undefined_behaviour() {
    echo 'int main(int n, char **v) { n += 2147483646; return n + 1 > 5; }' >overflow.c
    status 0 minicc bisect overflow.c
    holds stdout 'no decision is to blame'
    grep -E "^pass [0-9]+ is simplify on 'main' in overflow.c" stdout
    read -r good bad < <(sed -n 's/.*--pass-limit \([0-9]*\), bad with --pass-limit \([0-9]*\)/\1 \2/p' stdout)
    status 0 minicc run overflow.c --pass-limit "$good"
    status 1 minicc run overflow.c --pass-limit "$bad"
}

test_bisect_finds_a_decision() {
    write_example
    status 0 minicc bisect -S a.c --policy inline=no -- sh -c '! grep -q "call .square" "$0"' {}
    holds stdout 'is inline:a.c:total:6:30=no, where the hand rule says yes'
}

test_bisect_without_a_fault() {
    write_example
    refuses 1 'no fault to find' minicc bisect a.c
    refuses 2 '{}' minicc bisect a.c -- true
    echo 'int main(void) { return x; }' >bad.c
    refuses 1 'bad.c:1:' minicc bisect bad.c
}

test_a_command_of_many_builds_takes_no_remarks() {
    write_example
    refuses 2 'look into one build' minicc collect branch a.c --remarks -o data.csv
}
