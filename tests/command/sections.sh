# Which section each function and variable goes to, and what the linker and the loader then do with it.

each_setting() {
    for options in -O0 -O2 -Os '-O0 --assembler nasm' '-O2 --assembler nasm'; do "$@" $options; done
}

# kind_of OBJECT SECTION: its type and its flags.
kind_of() { readelf -SW "$1" | sed 's/^.*\] //' | awk -v name="$2" '$1 == name { print $2, $7 }'; }
# section_of OBJECT SYMBOL
section_of() { nm -f sysv "$1" | awk -F '|' -v name="$2" '$1 ~ "^" name " *$" { print $7 }'; }

# Both functions get a jump table and a cold part. The program links only if all of `unused` is dropped.
write_two_functions() {
    cat >main.c <<'END'
#include <stdio.h>
#include <stdlib.h>
int absent(int);
#define BODY(call, text, scale)                                                             \
    if (n < 0) { for (int i = 0; i < 9; i++) printf("%d %d %d", i, call(n), call(i)); abort(); } \
    switch (n) {                                                                            \
    case 0: return call(7);                                                                 \
    case 1: return puts(text) < 0;                                                          \
    case 2: return call(n * scale);                                                         \
    case 3: return call(call(1));                                                           \
    case 4: return call(n) + 4;                                                             \
    case 5: return call(n) * 5;                                                             \
    }                                                                                       \
    return 0;
int unused(int n) { BODY(absent, "never printed", 0x1.4123434445446p4) }
__attribute__((noinline)) int used(int n) { BODY(putchar, "printed", 1.5) }
int main(int count, char **words) { return used(count); }
END
}

check_unused_functions() {
    minicc "$@" -g -ffunction-sections -Wl,--gc-sections main.c
    prints printed ./a.out
    nm a.out >symbols
    lacks symbols unused
    prints main.c:16 addr2line -s -e a.out "$(awk '$3 == "used" { print $1 }' symbols)"
}

test_the_linker_drops_unused_functions() {
    write_two_functions
    each_setting check_unused_functions
    refuses 1 absent minicc -Wl,--gc-sections main.c
}

check_unused_data() {
    minicc "$@" -g -ffunction-sections -fdata-sections -Wl,--gc-sections main.c data.c
    prints printed ./a.out
    for text in 'never printed' DDCCBBAA FTD4; do lacks a.out "$text"; done
    nm a.out >symbols
    lacks symbols unused
}

# The bytes of a variable spell DDCCBBAA, and those of the unused function's constant hold FTD4.
test_the_linker_drops_unused_variables_strings_and_constants() {
    write_two_functions
    cat >data.c <<'END'
int absent(int);
int (*unused_pointer)(int) = absent, (*const unused_table[])(int) = {absent};
const long unused_constant = 0x4141424243434444;
int unused_zeros[100];
_Thread_local int unused_own = 1, unused_blank;
END
    each_setting check_unused_data
    minicc -Dabsent=abs -ffunction-sections -Wl,--gc-sections main.c
    for text in 'never printed' FTD4; do holds a.out "$text"; done
}

test_variables_that_start_as_zero_are_stored_if_asked() {
    echo 'int given = 0, *null = 0, list[9] = {0}, blank[1 << 20]; _Thread_local int own = 0;' >zeros.c
    minicc -fno-zero-initialized-in-bss -c zeros.c
    for name in given null list; do prints .data section_of zeros.o $name; done
    prints .tdata section_of zeros.o own
    prints .bss section_of zeros.o blank
}

check_retained() {
    minicc "$@" -ffunction-sections -Wl,--gc-sections main.c
    nm a.out >symbols
    for name in retained_function retained_variable; do holds symbols $name; done
    for name in used_function used_variable; do lacks symbols $name; done
}

test_retain_survives_the_linker_and_used_does_not() {
    cat >main.c <<'END'
__attribute__((used, retain)) static int retained_function(void) { return 1; }
__attribute__((used)) static int used_function(void) { return 2; }
__attribute__((used, retain)) static int retained_variable = 3;
__attribute__((used)) static int used_variable = 4;
int main(void) {}
END
    each_setting check_retained
}

test_more_sections_than_sixteen_bits_can_number() {
    seq 66000 | sed 's/.*/int f&(void) { return &; }/' >many.c
    echo 'int main(void) { return f66000() - f65958(); }' >>many.c
    minicc -O0 -ffunction-sections -c many.c
    prints .text.f66000 section_of many.o f66000
    minicc many.o -Wl,--gc-sections
    status 42 ./a.out
}

check_special_names() {
    minicc "$@" -c named.c
    while read -r section kind; do prints "$kind" kind_of named.o "$section"; done <<'END'
.bss.pool NOBITS WA
.bssx PROGBITS WA
.noinit NOBITS WA
.tbss.own NOBITS WAT
.tdata.own PROGBITS WAT
.rodata.own PROGBITS A
.data.rel.ro.own PROGBITS WA
.text.bytes PROGBITS AX
.init_array.00200 INIT_ARRAY WA
.init_arrayx PROGBITS A
END
    minicc named.o
    status 42 ./a.out
}

test_a_special_name_gives_a_section_its_type_and_flags() {
    cat >named.c <<'END'
#define IN(name) __attribute__((section(name), used))
IN(".bss.pool") char pool[1 << 20];
IN(".bssx") int plain;
IN(".noinit") int raw;
IN(".tbss.own") _Thread_local int blank;
IN(".tdata.own") _Thread_local int filled = 1;
IN(".rodata.own") const int constant = 1;
IN(".data.rel.ro.own") const int relocated = 1;
IN(".text.bytes") const unsigned char twenty[] = {0xb8, 20, 0, 0, 0, 0xc3};
IN(".text") const unsigned char twelve[] = {0xb8, 12, 0, 0, 0, 0xc3};
static void start(void) { pool[9] = 9; }
IN(".init_array.00200") void (*const starter)(void) = start;
IN(".init_arrayx") const int other = 1;
int main(void) { return ((int (*)(void))twenty)() + ((int (*)(void))twelve)() + pool[9] + filled + blank + raw; }
END
    each_setting check_special_names
}

test_contents_that_a_section_cannot_hold_are_refused() {
    refuses 1 "'v' is not zero" minicc -xc -c - -o v.o <<<'__attribute__((section(".bss.x"))) int v = 1;'
    refuses 1 'do not mix' minicc -xc -c - -o v.o <<<'__attribute__((section(".tbss"))) int v;'
    refuses 1 'do not mix' minicc -xc -c - -o v.o <<<'__attribute__((section(".bss.x"))) void f(void) {}'
    refuses 1 'do not mix' minicc -xc -c - -o v.o <<<'__attribute__((section(".text"))) int v; void f(void) {}'
}

check_constants() {
    minicc "$@" main.c
    for which in 0 1 2 3 4 5; do status 3 ./a.out $which; done
    status 0 ./a.out 6
}

test_constants_are_write_protected() {
    cat >main.c <<'END'
#include <signal.h>
#include <unistd.h>
const char zeros[1 << 20] = {0}, tentative[1 << 17];
const struct { const char *text; char rest[1 << 17]; } pointing = {"text"};
const int *literal = (const int[1 << 15]){0};
char variable[1 << 17];
static void stop(int number) { _exit(3); }
int main(int count, char **words) {
    static const long local[1 << 14];
    const void *volatile places[] = {zeros, tentative, pointing.rest + 99999, literal, local, "string", variable};
    signal(SIGSEGV, stop);
    *(volatile char *)places[*words[1] - '0'] = 1;
}
END
    each_setting check_constants
}

test_functions_are_aligned_as_asked() {
    echo 'int one(void) { return 1; } int two(void) { return 2; }' >pair.c
    for options in -O0 -O2 '-O2 --assembler nasm'; do
        minicc $options -falign-functions=128 -c pair.c
        prints '0 128' echo $(nm -g -t d pair.o | awk '{ print $1 + 0 }' | sort -n)
    done
    minicc -O2 -falign-functions=1 -c pair.c
    prints '0 6' echo $(nm -g -t d pair.o | awk '{ print $1 + 0 }' | sort -n)
}

test_a_switch_does_without_a_jump_table_if_asked() {
    write_two_functions
    minicc -O2 -S main.c
    grep -q 'jmp r' main.s || fail 'there is no jump through a table'
    minicc -O2 -fno-jump-tables -S main.c
    lacks main.s 'jmp r'
    minicc -O2 -fno-jump-tables -Dabsent=abs main.c
    prints printed ./a.out
}

check_library() {
    minicc "$@" -g -c plain.c
    minicc -shared -Wl,-z,text plain.o -o plain.so
    minicc main.c ./plain.so
    prints '6 9 18 2 4' ./a.out
}

# Such an object may not use an exported variable, whose address only the loader knows, but may read a constant.
test_a_default_object_goes_into_a_shared_library() {
    cat >plain.c <<'END'
#include <stdio.h>
#include <stdlib.h>
static int calls;
const int three = 3;
__attribute__((visibility("hidden"))) int step = 1;
__attribute__((noinline)) int twice(int n) { return calls += step, 2 * n; }
int doubled(int) __attribute__((alias("twice")));
__attribute__((cold, noinline)) int rare(int n) { return twice(n) + 1; }
__attribute__((weak)) int hook(void) { return 1; }
__attribute__((section("elsewhere"), noinline)) int apart(int n) { return doubled(n) + hook(); }
int (*const pointer)(int) = twice;
int choose(int n) {
    if (n < 0) { for (int i = 0; i < 9; i++) printf("%d %d %d", i, twice(n), apart(i)); abort(); }
    switch (n) {
    case 0: return twice(three);
    case 1: return rare(4);
    case 2: return apart(8);
    case 3: return hook();
    case 4: return calls + step;
    }
    return 0;
}
END
    cat >main.c <<'END'
#include <stdio.h>
int choose(int);
int hook(void) { return 2; }
int main(void) { for (int i = 0; i < 5; i++) printf(i ? " %d" : "%d", choose(i)); }
END
    each_setting check_library
}
