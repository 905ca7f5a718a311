# The stack protector, _FORTIFY_SOURCE, and secrets that are wiped.

# guarded OPTIONS...: the functions of guards.c that get a canary.
guarded() {
    minicc "$@" -c guards.c
    objdump -dr guards.o | awk '/>:$/ { name = $2 } /__stack_chk_fail/ { gsub(/[<>:]|\.cold/, "", name); print name }' | sort -u | paste -sd' '
}

test_each_form_of_the_stack_protector_guards_its_functions() {
    cat >guards.c <<'END'
void use(void *);
struct record { int id; char name[12]; };
int plain(int n) { return n + 1; }
void characters(void) { char text[8]; use(text); }
void member(void) { struct record r; use(&r); }
void few(void) { char text[4]; use(text); }
void numbers(void) { int numbers[8]; use(numbers); }
void address(void) { int n; use(&n); }
void dynamic(int n) { char text[n]; use(text); }
__attribute__((stack_protect)) int asked(int n) { return n; }
__attribute__((no_stack_protector)) void excused(void) { char text[64]; use(text); }
END
    for level in -O0 -O2 -Os; do
        prints '' guarded $level
        prints 'asked' guarded $level -fstack-protector-explicit
        prints 'asked characters dynamic member' guarded $level -fstack-protector
        prints 'asked characters dynamic few member' guarded $level -fstack-protector --param ssp-buffer-size=4
        prints 'address asked characters dynamic few member numbers' guarded $level -fstack-protector-strong
        prints 'address asked characters dynamic few member numbers plain' guarded $level -fstack-protector-all
    done
}

test_a_smashed_stack_stops_the_program() {
    cat >smash.c <<'END'
#include <stdio.h>
#include <stdlib.h>
__attribute__((noinline)) static void fill(volatile char *to, int count) { while (count--) *to++ = 'x'; }
static long fixed(int count) { volatile long other = 7; char text[16]; fill(text, count); printf("%ld\n", other); fflush(stdout); return text[0]; }
static long dynamic(int count) { char text[count > 1000 ? 32 : 16]; volatile long pad[16] = {0}; fill(text, 16); fill((char *)pad, 8 * count); return pad[0]; }
int main(int argc, char **argv) { return (*argv[1] == 'f' ? fixed : dynamic)(atoi(argv[2])) == 0; }
END
    for options in -O0 -O2 -Os '-O2 -fPIC' '-O2 --assembler nasm' '-O2 -static' '-O2 --policy all=random --verify'; do
        minicc $options -fstack-protector-strong smash.c -o smash
        prints 7 ./smash fixed 16
        status 0 ./smash dynamic 16
        refuses 134 'stack smashing detected' ./smash dynamic 18
        refuses 134 'stack smashing detected' ./smash fixed 32
        holds stdout 7 # the array lies above the other variables
    done
}

write_overflows() {
    cat >overflow.c <<'END'
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>
struct record { char name[8]; char rest[64]; } record, *volatile some_record = &record;
struct open_ended { int id; char tail[1]; };
char global[8], after[64];
extern char elsewhere[8];
void *volatile sink;
static void copy_into(char *to, const char *text) { strcpy(to, text); }
int main(int argc, char **argv) {
    const char *text = argv[2];
    size_t size = strlen(text) + 1;
    char local[8], *heap = malloc(8), *sized = malloc((size_t)argc + 5), variable[argc + 5];
    wchar_t wide[8];
    struct open_ended *open_ended = malloc(100);
    sink = local, sink = heap, sink = sized, sink = variable, sink = wide, sink = open_ended;
    switch (atoi(argv[1])) {
    case 0: strcpy(open_ended->tail, text); memcpy(&record, text, size); memcpy(record.name, text, size); break;
    case 1: strcpy(local, text); break;
    case 2: memcpy(global, text, size); break;
    case 3: sprintf(local, "%s", text); break;
    case 4: snprintf(global, size, "%d %s", argc, text); break;
    case 5: memset(local + 2, 0, size - 2); break;
    case 6: return read(open("/dev/zero", O_RDONLY), local, size) < 0;
    case 7: local[0] = 0; strcat(local, text); break;
    case 8: memmove(elsewhere, text, size); break;
    case 9: wmemset(wide, 0, size); break;
    case 10: strcpy(record.name, text); break;
    case 11: strcpy(some_record->name, text); break;
    case 12: strcpy(heap, text); break;
    case 13: memcpy(argc > 5 ? global : local, text, size); break;
    case 14: copy_into(local, text); break;
    case 15: memcpy(sized, text, size); break;
    case 16: memcpy(variable, text, size); break;
    case 17: memcpy(local + argc, text, size - 3); break;
    }
    return 0;
}
END
    echo 'char elsewhere[8], beyond[64];' >elsewhere.c
}

# stops_overflows LAST OPTIONS...: cases 1 to LAST stop a text that is too long, and no case stops one that fits.
stops_overflows() {
    local last=$1
    shift
    minicc "$@" overflow.c elsewhere.c -o overflow
    for case in $(seq 0 17); do status 0 ./overflow "$case" 1234567; done
    status 0 ./overflow 0 123456789012
    for case in $(seq "$last"); do refuses 134 'buffer overflow detected' ./overflow "$case" 12345678; done
}

test_fortified_functions_stop_an_overflow() {
    write_overflows
    stops_overflows 9 -O2 -D_FORTIFY_SOURCE=1
    stops_overflows 11 -Og -D_FORTIFY_SOURCE=2
    stops_overflows 13 -O1 -D_FORTIFY_SOURCE=2
    stops_overflows 14 -O2 -D_FORTIFY_SOURCE=2 --verify
    stops_overflows 14 -Os -D_FORTIFY_SOURCE=2 -fstack-protector-strong -g
    stops_overflows 17 -O2 -D_FORTIFY_SOURCE=3
}

test_a_check_that_cannot_fail_costs_nothing() {
    cat >copy.c <<'END'
#include <stdio.h>
#include <string.h>
int word(const void *p) { int n; memcpy(&n, p, sizeof n); return n; }
void unknown(char *to, const char *from) { strcpy(to, from); printf("copied\n"); }
END
    minicc -O2 -D_FORTIFY_SOURCE=2 -c copy.c
    prints 'puts strcpy' eval "nm -u copy.o | awk '\$2 !~ /^_GLOBAL/ { print \$2 }' | paste -sd' '"
}

test_fortified_printf_is_still_a_function() {
    cat >names.c <<'END'
#include <stdio.h>
struct hooks { int (*printf)(const char *, ...); } hooks = {printf};
int main(void) { hooks.printf("%d ", 1); return (printf)("%s %.1f %d %d %d %d %d %d\n", "two", 3.0, 4, 5, 6, 7, 8, 9) < 0; }
END
    prints '1 two 3.0 4 5 6 7 8 9' minicc run -O2 -D_FORTIFY_SOURCE=2 names.c
}

test_a_wipe_before_an_asm_is_kept() {
    for barrier in '"" : : "r"(key) : "memory"' '"" : : "m"(key)' '"" : "+m"(*(char (*)[40])key)' '"" : : : "memory"'; do
        cat >wipe.c <<END
#include <string.h>
int work(int i, int j) {
    unsigned char key[40];
    for (int k = 0; k < 40; k++) key[k] = k * i;
    int result = key[j];
    memset(key, 0, sizeof key);
    __asm__ volatile($barrier);
    return result;
}
END
        minicc -O2 --emit ir wipe.c >wipe.ir
        holds wipe.ir 'memset %key, 0, 40'
    done
}

test_an_asm_computes_its_inputs_and_hides_its_outputs() {
    cat >opaque.c <<'END'
int hidden(void) { int n = 1234; __asm__("" : "+r"(n)); return n * 1000; }
void loaded(const long *p) { __asm__ volatile("" : : "r"(p[77])); }
void placed(void) { __asm__ volatile("" : : "S"(4321)); }
void saved(void) { __asm__ volatile("" : : : "r13"); }
END
    minicc -O2 -S opaque.c
    lacks opaque.s 1234000
    holds opaque.s '+616]'
    holds opaque.s 'mov esi, 4321'
    holds opaque.s 'push r13'
}

test_a_register_variable_starts_as_its_register() {
    cat >stack.c <<'END'
int main(void) { char here; register char *top __asm__("rsp"); return !(top <= &here + 128 && &here < top + 4096); }
END
    for level in -O0 -O2; do status 0 minicc run $level -Werror stack.c; done
}

test_a_place_counted_back_from_the_end_has_room() {
    cat >main.c <<'END'
#include <string.h>
int main(int count, char **words) {
    char text[16] = "abc", *end = text + sizeof text;
    memmove(end - count, text, count);
    return text[15];
}
END
    for level in 1 2 3; do status 97 minicc run -O2 -D_FORTIFY_SOURCE=$level main.c; done
}
