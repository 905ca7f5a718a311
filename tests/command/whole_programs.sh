# Several units as one module: what merging must keep, and what it gains. Linkers and archives are in whole_links.sh.

# two_ways TEXT OPTIONS_AND_SOURCES...: the program prints that when one command builds it, and from objects.
two_ways() {
    local wanted=$1 word options=() objects=()
    shift
    minicc --verify -w "$@"
    prints "$wanted" ./a.out
    for word; do [[ $word == *.c ]] && objects+=("${word%.c}.o") || options+=("$word"); done
    minicc --verify -w -flto -c "$@"
    minicc --verify "${objects[@]}"
    prints "$wanted" ./a.out
}

defines() { nm "$1" >symbols; grep -qE " $2\$" symbols || fail "$1 lacks '$2': $(cat symbols)"; }
dropped() { nm "$1" >symbols; ! grep -qE " $2\$" symbols || fail "$1 still has '$2'"; }

write_pair() {
    printf '#include <stdio.h>\nint twice(int);\nint main(int count) { printf("%%d\\n", twice(count + 20)); }\n' >main.c
    printf 'int twice(int n) { return 2 * n; }\nint unused(void) { return 7; }\n' >twice.c
}

test_several_sources_are_one_program_from_O2_on() {
    write_pair
    for options in '' -O2 -O3 -Os '-O1 -flto' -flto=auto -flto=4 '-O2 -g' '-fno-lto -flto' '--assembler nasm' -static -fPIC; do
        two_ways 42 $options main.c twice.c
        minicc -w $options main.c twice.c
        dropped a.out twice
        dropped a.out unused
    done
    for options in -O0 -O1 -g '-O0 -flto' -fno-lto '-flto -fno-lto'; do
        minicc -w $options main.c twice.c
        defines a.out 'T twice'
    done
    refuses 2 'whole number' minicc -flto=fast main.c twice.c
}

test_statics_of_one_name_stay_apart() {
    for unit in a b; do
        cat >$unit.c <<END
static int count = '$unit';
__attribute__((noinline)) static int next(void) { static int step; return count += ++step; }
static void *memcpy(void) { return &count; }
const char *$unit(int *into) { *into = next() + (memcpy() != &count); return "$unit"; }
END
    done
    cat >main.c <<'END'
int printf(const char *, ...), count = 5;
const char *a(int *), *b(int *);
struct { char bytes[9000]; } one = {{3}}, other, *volatile place = &other;
int main(void) {
    int x, y;
    a(&x);
    const char *first = a(&x), *second = b(&y);
    *place = one;
    printf("%s%s %d %d %d %d", first, second, x, y, count, other.bytes[0]);
}
END
    two_ways 'ab 100 99 5 3' a.c main.c b.c
}

test_like_strings_are_kept_once() {
    for unit in a b; do echo "const void *$unit(int n) { return n ? (void *)\"said twice\" : L\"x\"; }" >$unit.c; done
    echo 'int printf(const char *, ...); void *a(int), *b(int); int main(int n) { printf("%s %s %ls", a(n), b(n), b(!n)); }' >main.c
    two_ways 'said twice said twice x' a.c b.c main.c
    [ "$(grep -ao 'said twice' a.out | wc -l)" = 1 ]
}

test_weak_common_and_inline_definitions_resolve_as_in_ld() {
    cat >a.c <<'END'
__attribute__((weak)) int chosen(void) { return 1; }
__attribute__((weak)) int first(void) { return 1; }
static int hidden(void) __attribute__((alias("chosen")));
extern int missing(void) __attribute__((weak));
char shared[2];
int given;
inline int c99(int n) { return n + 1; }
extern inline __attribute__((gnu_inline, always_inline)) int checked(void) { return 10; }
int from_a(void) { return chosen() * 1000 + hidden() * 100 + checked() + c99(!missing); }
END
    cat >b.c <<'END'
int chosen(void) { return 2; }
__attribute__((weak)) int first(void) { return 2; }
int checked(void) { return 20; }
int c99(int n) { return n + 1; }
char shared[64];
int given = 9, from_a(void), printf(const char *, ...);
int main(void) { shared[63] = 1; printf("%d %d %d %d", from_a(), first(), checked(), given); }
END
    two_ways '2112 1 20 9' -fcommon a.c b.c
    minicc -fcommon -rdynamic a.c b.c
    nm -S a.out | grep '0040 B shared'
}

test_declarations_need_not_agree_with_definitions() {
    cat >a.c <<'END'
extern const int level;
extern char table[];
extern __thread int own;
int add(), raise_level(void), printf(const char *, ...);
void ignores(int, int, int);
int main(void) { raise_level(); ignores(1, 2, 3); printf("%d %d %d %d", add(1, 2), level, table[5], ++own); }
END
    cat >b.c <<'END'
int level = 1;
char table[8] = "abcdefg";
__thread int own = 4;
int add(int a, int b) { return a + b; }
int ignores(int a) { return own += a; }
int raise_level(void) { return ++level; }
END
    two_ways '3 2 102 6' a.c b.c
}

test_constructors_and_sections_keep_their_order() {
    for unit in a b c; do
        cat >$unit.c <<END
int putchar(int);
void start_c(void), start_b(void), start_a(void);
void (*const mention_$unit[])(void) = {start_c, start_b, start_a};
__attribute__((constructor)) void start_$unit(void) { putchar('$unit'); }
__attribute__((section("letters"))) const char letter_$unit = '$unit';
END
    done
    cat >main.c <<'END'
int putchar(int);
extern const char __start_letters[], __stop_letters[];
__attribute__((constructor(101))) static void early(void) { putchar('0'); }
__attribute__((used)) int kept(void) { return 1; }
int main(void) { for (const char *at = __start_letters; at < __stop_letters; at++) putchar(*at); }
END
    two_ways 0abcabc a.c b.c c.c main.c
    defines a.out 'T kept'
}

test_faults_of_linking_are_reported_as_by_ld() {
    write_pair
    cp twice.c again.c
    refuses 1 "multiple definition of \`twice'" minicc -w main.c twice.c again.c
    refuses 1 "multiple definition of 'twice'" minicc -w -flto --emit ir main.c twice.c again.c
    echo 'int other;' >other.c
    refuses 1 "undefined reference to \`twice'" minicc -w main.c other.c
    echo 'int lost(void); __attribute__((noinline)) int twice(void) { return lost() + 1; }' >caller.c
    refuses 1 'caller.c:(.text' minicc -w main.c caller.c
    echo 'extern __thread int other; int twice(void) { return other; }' >thread.c
    refuses 1 TLS minicc -w main.c thread.c other.c
    echo 'int f(void) { return x; }' >bad.c
    refuses 1 bad.c:1 minicc -w bad.c main.c twice.c
    absent a.out
}

test_members_of_like_structs_alias_across_units() {
    cat >main.c <<'END'
struct unrelated { int a, b, c; };
struct point { int x, y; struct secret *secret; };
void renamed(void *), longer(void *);
int printf(const char *, ...);
__attribute__((noinline)) int around(struct point *p, void *q, int which) {
    p->y = 1;
    if (which) { renamed(q); return p->y; }
    longer(q);
    return p->y;
}
struct point point, *volatile one = &point, *volatile other = &point;
int main(void) { printf("%d %d", around(one, other, 1), around(one, other, 0)); }
END
    echo 'struct pair { unsigned first, second; char *text; }; void renamed(struct pair *p) { p->second = 2; }' >renamed.c
    echo 'struct point { int x, y; void *secret; long more; }; void longer(struct point *p) { p->y = 3; }' >longer.c
    two_ways '2 3' main.c renamed.c longer.c
    for unit in main renamed longer; do minicc -w -O0 --emit ir $unit.c >$unit.ir; done
    prints '2 3' minicc run -flto main.ir renamed.ir longer.ir
}

test_each_unit_keeps_its_options() {
    cat >strict.c <<'END'
void set_int(int *p) { *p = 1; }
void set_float(float *p) { *p = 0; }
int get_int(int *p) { return *p; }
END
    cat >lax.c <<'END'
void set_int(void *), set_float(void *);
int get_int(void *);
__attribute__((noinline)) int pun(void *p, void *q) { set_int(p); set_float(q); return get_int(p); }
END
    echo 'int grows(int n) { return n + 1 > n; }' >wraps.c
    echo 'int guarded(int n) { return n; }' >guarded.c
    echo 'int small(int n) { return n / 10; }' >small.c
    cat >main.c <<'END'
int pun(void *, void *), grows(int), guarded(int), small(int), printf(const char *, ...);
int cell, *volatile place = &cell;
volatile int largest = 2147483647;
int main(void) { printf("%d %d %d", pun(place, place), grows(largest), small(guarded(largest))); }
END
    minicc -flto -c strict.c main.c
    minicc -flto -c -fno-strict-aliasing lax.c
    minicc -flto -c -fwrapv wraps.c
    minicc -flto -c -fstack-protector-all guarded.c
    minicc -flto -c -Os small.c
    minicc --verify main.o strict.o lax.o wraps.o guarded.o small.o
    prints '0 0 214748364' ./a.out
    dropped a.out grows
    dropped a.out set_int
    objdump -d a.out >code
    sed -n '/<guarded>:/,/^$/p' code | grep -q __stack_chk_fail
    sed -n '/<small>:/,/^$/p' code | grep -q idiv
    minicc -flto -c --policy inline=no main.c wraps.c
    minicc main.o strict.o lax.o wraps.o guarded.o small.o
    defines a.out 't grows'
}

write_twins() {
    for unit in a b; do
        cat >$unit.c <<END
static int total = '$unit';
__attribute__((noinline)) static int step(int n) {
    for (int i = 0; i < n; i++) total += i % 3 ? 1 : n;
    return total;
}
int $unit(int n) { return step(n) + 1; }
int spare_$unit(int n) { return n ? step(n) : 0; }
END
    done
    echo 'int a(int), b(int); int main(int count) { return a(count) + b(count + 9) < 0; }' >main.c
}

test_logs_name_units_and_replay() {
    write_twins
    minicc -w --policy all=random --log log.csv a.c b.c main.c -o first
    holds log.csv ,a.c:step:
    holds log.csv ,b.c:step:
    status 0 minicc -w --replay log.csv a.c b.c main.c -o second
    [ ! -s stderr ]
    cmp first second
    minicc -w -c -flto a.c b.c main.c
    minicc --log objects.csv a.o b.o main.o
    holds objects.csv ,b.c:step:
    status 0 minicc -w --remarks --function step a.c b.c main.c
    holds stderr '[order:b.c:step:'
}

test_a_profile_serves_with_and_without_merging() {
    write_twins
    for making in -flto -fno-lto; do
        rm -f minicc.profile
        minicc -w $making -fprofile-generate a.c b.c main.c
        ./a.out
        holds minicc.profile 'function b.c:step '
        for using in -flto -fno-lto; do
            status 0 minicc -w $using -fprofile-use a.c b.c main.c
            [ ! -s stderr ] || fail "$(cat stderr)"
        done
    done
    rm minicc.profile
    minicc -w -c -flto -fprofile-generate a.c b.c main.c
    mkdir elsewhere
    (cd elsewhere && minicc ../a.o ../b.o ../main.o && ./a.out)
    holds minicc.profile 'function b.c:step '
}

test_each_unit_is_described_to_debuggers() {
    write_twins
    mkdir folder
    mv b.c folder
    minicc -w -O2 -g -flto -c a.c main.c
    (cd folder && minicc -O2 -g -flto -c b.c)
    for inputs in 'a.c folder/b.c main.c' 'a.o folder/b.o main.o' '--assembler nasm a.o folder/b.o main.o'; do
        minicc -w -O2 -g $inputs
        status 0 readelf --debug-dump=info,decodedline a.out
        [ ! -s stderr ] || fail "$(cat stderr)"
        [ "$(grep -c DW_TAG_compile_unit stdout)" = 3 ]
        [ "$(grep -c 'DW_AT_name *: total' stdout)" = 2 ]
        addr2line -e a.out $(nm a.out | sed -n 's/ t step\.[0-9]*$//p') | grep "^$PWD/folder/b.c:[23]"
    done
}

test_a_whole_program_can_be_shown() {
    write_pair
    status 0 minicc -w -flto --emit ir main.c twice.c
    lacks stdout 'call i32 @twice'
    mv stdout whole.ir
    prints 42 minicc run whole.ir
    minicc -w -flto -S main.c twice.c -o whole.s
    prints 42 minicc run whole.s
    prints 42 minicc run -w -flto --interpret main.c twice.c
    minicc -w -flto -S main.c twice.c
    holds twice.s unused
    echo 'int other(void) { return 1; }' >other.c
    status 0 minicc -flto --emit ir twice.c other.c
    holds stdout 'function @unused('
    status 0 minicc -w --time main.c twice.c
    holds stderr 'merge units'
}
