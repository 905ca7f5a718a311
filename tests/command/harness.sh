# The checks of tests/harness.sh can fail.

# fails COMMANDS: a case that consists of them is reported as failed.
fails() {
    echo "test_it() { $1; }" >case.sh
    ROOT=$PWD "$ROOT/tests/harness.sh" check_script case.sh test_it >report
    holds report 'not ok'
}

test_a_sound_case_passes() {
    echo 'test_it() { printf "a,b\nx,2\n" >t.csv; below "$(cell t.csv x b)" 3; lacks t.csv y; }' >case.sh
    ROOT=$PWD "$ROOT/tests/harness.sh" check_script case.sh test_it >report
    prints 'ok - case.sh test_it' cat report
}

test_a_missing_value_is_no_number() {
    fails 'below "" 3'
    fails 'below nan 3'
    fails 'printf "a,b\n1,2\n" >t.csv; below "$(cell t.csv 1 c)" 3'
    fails 'printf "a,b\n1,2\n" >t.csv; cell t.csv 7 b'
}

test_a_missing_file_proves_nothing() {
    fails 'lacks nothing.txt word'
    fails 'touch one; differ one two'
    fails 'echo word >file; holds file ""'
}

test_a_failure_inside_an_argument_counts() {
    fails 'echo word >file; diff <(grep other file) <(grep other file)'
    fails '[ "$(false)" = "$(false)" ]'
    fails 'for word in $(true | some); do true; done'
}
