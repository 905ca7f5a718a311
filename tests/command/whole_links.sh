# Whole programs and the linker: what other files may see, archives, and objects that carry their units.

defines() { nm "$1" >symbols; grep -qE " $2\$" symbols || fail "$1 lacks '$2': $(cat symbols)"; }
dropped() { nm "$1" >symbols; ! grep -qE " $2\$" symbols || fail "$1 still has '$2'"; }

# unit NAME TEXT [OPTIONS]: NAME.c, and NAME.o made with -flto.
unit() {
    echo "int printf(const char *, ...); $2" >"$1.c"
    minicc -w -c -flto "${@:3}" "$1.c"
}

write_pair() {
    unit main 'int twice(int); int main(int count) { printf("%d", twice(count + 20)); }'
    unit twice 'int twice(int n) { return 2 * n; } int spare(int n) { return 3 * n; }'
}

test_what_a_foreign_file_uses_stays_visible() {
    unit main 'int outer(void), setting = 1; int main(void) { int first = outer(); printf("%d %d", first, setting); }'
    unit inner 'int inner(int n) { return n + 1; } int spare(void) { return 0; }'
    unit outer 'int inner(int); extern int setting; int outer(void) { return inner(setting++); }' -fno-lto -fPIC
    minicc -shared outer.o -o libshared.so
    ar rcs libouter.a outer.o
    echo 'INPUT(outer.o)' >script
    for other in outer.o libouter.a '-L. -louter' '-L. -lshared -Wl,-rpath,.' script '-static libouter.a'; do
        for units in 'main.c inner.c' 'main.o inner.o'; do
            minicc $units $other
            prints '2 2' ./a.out
            dropped a.out spare
        done
    done
}

test_libc_finds_the_names_that_a_program_takes_over() {
    unit main 'char *strdup(const char *); extern int calls; int main(void) { *(volatile char *)strdup("x"); return !calls; }'
    unit heap 'int calls; static char heap[1 << 20], *next = heap;
        void *malloc(unsigned long size) { calls++; next += (size + 15) & -16; return next - ((size + 15) & -16); }
        void *calloc(unsigned long a, unsigned long b) { return malloc(a * b); }
        void *realloc(void *old, unsigned long size) { return 0; } void free(void *block) {}'
    for options in '' -L. -static; do
        minicc -w $options main.c heap.c
        ./a.out
    done
}

test_options_of_the_linker_keep_symbols() {
    write_pair
    echo '{ spare; };' >list
    echo 'EXTERN(spare)' >script
    ld --verbose | sed '1,/^=====/d; /^=====/,$d' >layout
    for option in -rdynamic -Wl,-E '-u spare' -Wl,--undefined=spare -Wl,-uspare -Wl,--defsym,other=spare script -shared -r \
        -Wl,--dynamic-list=list -Wl,--export-dynamic-symbol=sp* -Wl,-init,spare '-no-pie -T layout' -Wl,--cref '-e spare'; do
        minicc main.o twice.o $option >/dev/null
        defines a.out 'T spare'
    done
    minicc main.o twice.o -L. -Wl,--dynamic-list=<(cat list)
    nm -D a.out | grep "T spare"
    minicc main.o twice.o -Wl,--gc-sections,-z,now,-O1,-rpath,/nowhere
    dropped a.out twice
    minicc -w -shared -fvisibility=hidden main.c twice.c
    dropped a.out twice
}

test_the_linker_may_divert_a_call_between_units() {
    write_pair
    unit wrap 'int __real_twice(int); int __wrap_twice(int n) { return __real_twice(n) + 1; }'
    for units in 'main.c twice.c wrap.c' 'main.o twice.o wrap.o'; do
        minicc -w $units -Wl,--wrap=twice
        prints 43 ./a.out
        minicc -w $units -Wl,--wrap,twice,--defsym=__wrap_twice=spare
        prints 63 ./a.out
    done
    minicc main.o twice.o -Wl,--defsym=twice=spare
    prints 63 ./a.out
    echo 'twice = spare;' >script
    minicc main.o twice.o script
    prints 63 ./a.out
}

test_only_the_members_that_ld_takes_are_merged() {
    unit main 'int twice(int); int main(int count) { printf("%d", twice(count + 20)); }'
    unit a_member_with_a_long_name 'int add(int, int); int twice(int n) { return add(n, n); }'
    unit add 'int add(int a, int b) { return a + b; }'
    unit noisy '__attribute__((constructor)) static void greet(void) { printf("unit "); }'
    unit plain '__attribute__((constructor)) static void greet(void) { printf("plain "); }' -fno-lto
    mkdir folder
    ar rcs folder/liball.a add.o a_member_with_a_long_name.o noisy.o plain.o
    ar rcsT folder/libthin.a add.o a_member_with_a_long_name.o noisy.o plain.o
    for library in folder/liball.a '-Lfolder -lall' '-l:liball.a -L folder' folder/libthin.a; do
        for first in main.o main.c; do
            minicc -w $first $library
            prints 42 ./a.out
            dropped a.out add
        done
        minicc main.o -Wl,--whole-archive $library -Wl,--no-whole-archive
        prints 'unit plain 42' ./a.out
        dropped a.out add
    done
    ar rcs libadd.a add.o
    ar rcs libtwice.a a_member_with_a_long_name.o noisy.o
    minicc main.o -Wl,--start-group libadd.a libtwice.a -Wl,--end-group
    prints 42 ./a.out
    dropped a.out twice
    refuses 1 "undefined reference to \`add'" minicc main.o libadd.a libtwice.a
}

test_the_order_of_the_line_still_decides() {
    unit main 'int ask(void), which(void); int main(void) { printf("%d", ask()); }'
    unit ask 'int which(void); int ask(void) { return which(); }'
    for n in 1 2; do
        unit which$n "__attribute__((weak)) int which(void) { return $n; }" -fno-lto
        ar rcs lib$n.a which$n.o
    done
    minicc main.o lib1.a ask.o lib2.a
    prints 2 ./a.out
    unit which3 '__attribute__((weak)) int which(void) { return 3; }'
    minicc main.o ask.o which1.o which3.o
    prints 1 ./a.out
    minicc main.o ask.o which3.o which1.o
    prints 3 ./a.out
}

test_an_unused_reference_still_pulls_in_a_member() {
    unit main 'extern int anchor; int *keep = &anchor; int main(void) {}'
    unit plugin 'int anchor; __attribute__((constructor)) static void greet(void) { printf("here"); }' -fno-lto
    ar rcs libplugin.a plugin.o
    minicc main.o libplugin.a
    prints here ./a.out
}

test_a_member_that_only_optimized_code_calls_finds_its_symbols() {
    unit main 'int lines; int main(void) { const char *text(void); printf(text()); return lines != 1; }'
    unit text 'const char *text(void) { return "line\n"; }'
    unit puts 'extern int lines; int puts(const char *text) { return ++lines; }'
    ar rcs libputs.a puts.o
    minicc main.o text.o libputs.a
    prints '' ./a.out
}

test_an_object_with_a_unit_is_an_ordinary_one() {
    write_pair
    for options in -fno-fat-lto-objects -ffat-lto-objects '--assembler nasm' -g; do
        minicc -w -O2 -c -flto $options main.c twice.c
        minicc -fno-lto main.o twice.o
        prints 42 ./a.out
        defines a.out 'T twice'
        lacks a.out minicc-unit
    done
    minicc -c -flto -ffat-lto-objects twice.c -o fat.o
    minicc -c twice.c -o plain.o
    for object in fat plain; do objcopy -O binary -j .text $object.o $object.code; done
    cmp fat.code plain.code
}

test_a_changed_object_is_linked_as_it_is() {
    write_pair
    ld -r main.o twice.o -o both.o
    status 0 minicc both.o
    prints 42 ./a.out
    objcopy --redefine-sym twice=old --redefine-sym spare=twice twice.o renamed.o
    status 0 minicc main.o renamed.o
    prints 63 ./a.out
    objcopy --localize-symbol twice twice.o hidden.o
    refuses 1 "undefined reference to \`twice'" minicc main.o hidden.o
    strip --strip-unneeded twice.o -o stripped.o
    minicc main.o stripped.o
    prints 42 ./a.out
    sed 's/minicc-unit [0-9]/minicc-unit x/' twice.o >old.o
    LC_ALL=C sed 's/\x05spare/\x05SPARE/' twice.o >damaged.o
    status 0 minicc main.o old.o
    holds stderr 'old.o: its unit for -flto is from another version'
    prints 42 ./a.out
    status 0 minicc main.o damaged.o
    holds stderr 'damaged.o: its unit for -flto is damaged'
    prints 42 ./a.out
    head -c 300 twice.o >short.o
    refuses 1 'ld exited' minicc main.o short.o
}

test_a_unit_does_not_depend_on_its_folder() {
    for folder in one other; do
        mkdir $folder
        echo 'int f(int n) { { int m = n; return m; } }' >$folder/f.c
        (cd $folder && minicc -O2 -g -flto -c "-ffile-prefix-map=$PWD=." "$PWD/f.c")
    done
    cmp one/f.o other/f.o
}

# The unit keeps all that the optimizer and the back end read, so the link gives the bytes of one command.
test_a_stored_unit_loses_nothing() {
    for source in "$ROOT"/tests/programs/*.c; do
        [ $((++count % 3)) = 0 ] && ! grep -q '^// flags:\|^# *line' "$source" || continue
        minicc -w -O2 -g -flto "$source" -o direct
        minicc -w -O2 -g -flto -c "$source" -o stored.o
        minicc -w --verify stored.o -o stored
        cmp direct stored || fail "$source"
    done
}

test_a_call_that_only_the_full_optimizer_removes_is_no_error() {
    unit checked 'void never(void) __attribute__((error("reached")));
        int f(int n) { if (n < 10) { if (n > 20) never(); return 1; } return 0; }'
    refuses 1 reached minicc -O1 -c checked.c
}
