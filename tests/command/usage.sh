# Help, and what mistakes on the command line get.

HELLO=$ROOT/samples/hello.c

test_version() {
    status 0 minicc --version
    grep -qE '^minicc [0-9]+\.[0-9]+\.[0-9]+$' stdout
    status 0 minicc -v
    holds stderr x86_64-linux-gnu
    prints x86_64-linux-gnu minicc -dumpmachine
    test -f "$(minicc -print-file-name=crtbeginS.o)"
    prints ld minicc --print-prog-name ld
}

test_every_command_has_help_with_an_example() {
    minicc --help | sed -n 's/^  \([a-z]\+\)  .*/\1/p' >commands
    holds commands compile
    for command in $(cat commands); do
        status 0 minicc "$command" --help
        holds stdout "Usage: minicc $command"
        holds stdout Example
        minicc help "$command" | cmp - stdout
    done
}

test_no_arguments() {
    refuses 2 Usage minicc
    refuses 2 'no input files' minicc -O2
}

test_mistyped_words_get_the_nearest_right_one() {
    refuses 2 "did you mean 'compile'" minicc complie "$HELLO"
    refuses 2 "did you mean '--verify'" minicc --verfy "$HELLO"
    refuses 2 "did you mean '--policy'" minicc --polcy=all=hand "$HELLO"
    refuses 2 "did you mean 'mem2reg'" minicc --passes dce,memtoreg "$HELLO"
    refuses 2 "did you mean 'tokens'" minicc --emit token "$HELLO"
    refuses 2 "did you mean 'regalloc'" minicc --policy regaloc=hand "$HELLO"
    refuses 2 "did you mean 'random'" minicc --policy all=randon "$HELLO"
    absent a.out
}

test_bad_arguments() {
    refuses 2 '-o needs an argument' minicc "$HELLO" -o
    refuses 2 '--seed takes a whole number' minicc "$HELLO" --seed -1
    refuses 2 '--seed takes a whole number' minicc "$HELLO" --seed 99999999999999999999
    refuses 2 "not 'c++17'" minicc "$HELLO" -std=c++17
    refuses 2 'unknown option' minicc "$HELLO" -O7x
    refuses 2 'one file' minicc -c "$HELLO" "$ROOT/samples/sort.c" -o both.o
    refuses 2 'nothing after --' minicc "$HELLO" -- x
}

test_hints_change_nothing() {
    minicc -c "$HELLO" -o plain.o
    status 0 minicc -c "$HELLO" -o hinted.o -pipe -m64 -march=native -Wextra -Wno-unused -Wshadow -pedantic -fPIE \
        -fno-stack-protector -funroll-loops -fdiagnostics-color=always -Wa,--noexecstack
    test ! -s stderr
    cmp plain.o hinted.o
}

test_flags_that_change_meaning_are_refused_by_name() {
    for flag in -m32 -fsanitize=address -fopenmp -fshort-enums -ftrapv -mabi=ms -pg -undef \
        -fno-such-thing; do
        refuses 2 "'$flag'" minicc -c "$HELLO" $flag
    done
    absent hello.o
}

test_other_languages_are_refused_by_name() {
    echo 'class A {};' >other.cpp
    refuses 1 'C++' minicc -c other.cpp
}

test_response_files() {
    cat >'a b.c' <<<'int puts(const char *); int main(void) { puts(TEXT); }'
    printf '\xef\xbb\xbf"a b.c"\r\n@inner\r\n' >outer
    echo "-o my\\ program '-DTEXT=\"two words\"'" >inner
    minicc @outer
    prints 'two words' './my program'
    echo @loop >loop
    refuses 2 'name itself' minicc @loop
    refuses 1 missing minicc @missing
}
