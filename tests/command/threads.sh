# Threads change nothing but the time.

# alike ARGUMENT...: any number of threads gives the same file `out`, the same messages and the same status.
alike() {
    for count in 1 2 5; do
        rm -f out
        { minicc -j$count "$@" 2>&1 || echo "status $?"; [ ! -e out ] || cksum out; } >result$count
    done
    cmp result1 result2
    cmp result1 result5
}

# The sources of the optimizer's scalar passes are a program of several files that is always at hand.
own_sources() { echo -D_GNU_SOURCE -I"$ROOT" "$ROOT"/passes/scalar/{dce,gvn,simplify,divide}.c "$ROOT"/support/{map,vec}.c; }

test_functions_give_the_same_bytes() {
    for sample in vm json raytrace numeric/photo; do
        for options in -O0 '-O2 -g' -Os '-O3 -march=x86-64-v3 -ffast-math' '-O1 -S' '-O2 --verify -fPIC'; do
            alike -c $options "$ROOT/samples/$sample.c" -o out
            holds result1 ' out'
        done
    done
}

test_files_give_the_same_bytes() {
    for options in '-shared -O2' '-shared -O2 -fno-lto -g' '-r -O1 -flto'; do
        alike $options $(own_sources) -o out
        holds result1 ' out'
    done
    for count in 1 3; do
        mkdir $count
        (cd $count && minicc -j$count -c -MMD -flto $(own_sources) "$ROOT/tests/command/assembly.c")
    done
    present 3/gvn.d
    diff -r 1 3
}

test_messages_keep_their_order() {
    for number in 1 2 3 4 5 6; do echo "int f$number(void) { int unused$number; return $number; }" >good$number.c; done
    echo 'int broken(void) { return missing; }' >broken.c
    alike -Wall -H -c good[123].c broken.c good[456].c
    prints 'unused1 unused2 unused3 missing unused4 unused5 unused6' xargs < <(grep -oP "(error|warning): [^']*'\K\w+" result5)
    holds result5 'status 1'
    present good6.o
}

test_a_fatal_error_ends_the_command_where_it_would_on_one_thread() {
    echo 'int first;' >first.c
    echo '#include "second.o"' >second.c
    echo 'int third(void) { int unused; }' >third.c
    echo 'int kept;' >second.o
    alike -Wall -c first.c second.c third.c
    holds result5 'would overwrite'
    lacks result5 unused
    present first.o
    absent third.o
    holds second.o kept
}

test_a_log_keeps_its_order() {
    alike -c "$ROOT/samples/vm.c" --policy all=random --log out -o vm.o
    holds result1 ' out'
}

test_every_token_goes_back_to_make() {
    mkfifo tokens
    exec 7<>tokens
    for address in fifo:tokens 7,7; do
        printf abc >&7
        MAKEFLAGS="-j4 --jobserver-auth=$address" minicc -shared $(own_sources) -o out
        read -r -N3 -t5 returned <&7
        prints 'a b c' xargs < <(grep -o . <<<"$returned" | sort)
    done
    MAKEFLAGS='-j4 --jobserver-auth=8,9' minicc -shared $(own_sources) -o without
    cmp out without
}

test_the_count_is_checked() {
    refuses 2 '-j' minicc -j0 -c "$ROOT/samples/hello.c"
}
