# gdb, perf and valgrind on programs that minicc has built.

# ask PLACE COMMAND...: what gdb answers there, in ./answers. A place is a function, or the comment on a line.
ask() {
    local line place=$1 commands=()
    if line=$(grep -n "// $place\$" program.c); then place=program.c:${line%%:*}; fi
    for command in "${@:2}"; do commands+=(-ex "$command"); done
    gdb -nx -batch -iex 'set debuginfod enabled off' -ex 'set width 0' \
        -ex "break $place" -ex run "${commands[@]}" ./program >answers 2>&1 || fail "$(cat answers)"
}

answers() { for text; do holds answers "$text"; done; }

check_variables() {
    cp "$ROOT/tests/tools/variables.c" program.c
    minicc -O0 -g "$@" program.c -o program
    ask locals 'info locals' 'print *first.next' 'print *first.secret' 'print weights' 'print origin' 'print 0 + LIMIT' \
        'whatis point' 'whatis weights' 'whatis operation' 'whatis flags.bits' 'whatis passed' 'print add(20, 22) * 100'
    answers 'point = {x = 3, y = 4}' 'color = BLUE' 'aligned = {7, 8, 9}' '<add>' '"last", secret = 0x0}' \
        'flags = {low = 5, middle = -9, top = true, {bits = 1065353216, real = 1}}' '<incomplete type>' \
        '= {{0.5, 1.5}, {2.5, 3.5}}' '= {x = -1, y = -2}' '= 40' 'type = Point' 'type = const double [2][2]' \
        'type = int (* volatile)(int, int)' 'type = uint32_t' 'type = long (Point, struct large, char, long double, ...)' '= 4200'
    ask add finish
    answers 'add (a=3, b=8)' 'Value returned is $1 = 11'
    ask passed 'info args' up 'print point'
    answers 'small = {x = 3, y = 4}' 'large = {values = {1, 2, 3, 4}}' "letter = 99 'c'" 'wide = 2.25' '$1 = {x = 3, y = 4}'
    ask varying 'print table'
    answers '= {{0, 1, 2}, {3, 4, 5}}'
}

test_gdb_prints_variables() { check_variables; }
test_gdb_prints_variables_after_nasm() { check_variables --assembler nasm; }

test_gdb_follows_scopes() {
    cp "$ROOT/tests/tools/variables.c" program.c
    minicc -O0 -g program.c -o program
    ask outermost 'print shadowed' 'next 4' 'print shadowed' next 'print shadowed' 'next 2' 'print shadowed + calls'
    answers '$1 = 1' '// innermost' '$2 = 3.5' '// middle' '$3 = 2' '// after' '$4 = 42'
}

test_gdb_prints_globals_of_optimized_code() {
    cp "$ROOT/tests/tools/variables.c" program.c
    minicc -O2 -g program.c -o program
    ask main 'print origin' 'print per_thread' 'print sizeof(struct flags)'
    answers '$1 = {x = -1, y = -2}' '$2 = 9' '$3 = 8'
}

# A chain of calls through every kind of frame, and through libc.
write_deep_program() {
    cat >program.c <<'END'
#include <stdlib.h>
#define APART __attribute__((noinline))
volatile int sink, rounds = 1;
APART int leaf(int *p) {
    for (int i = 0; i < rounds; i++) sink += i;
    return p[sink & 0];
}
static inline int inlined(int *p) { return leaf(p) + 1; }
APART int early(int *p, int n) {
    if (n < 0) return 0;
    return inlined(p) * n;
}
APART int dynamic(int n) {
    volatile char bytes[n];
    int *freed = calloc(1, sizeof(int));
    if (rounds == 2) free(freed);
    bytes[0] = early(freed, n);
    return bytes[0];
}
__attribute__((section("elsewhere"))) int large(const void *a, const void *b) {
    volatile int words[5000];
    words[9] = dynamic(*(int *)a + *(int *)b);
    return words[9];
}
int main(int count, char **words) {
    int pair[] = {1, 2};
    if (count > 1) rounds = atoi(words[1]);
    qsort(pair, 2, sizeof(int), large);
    return 0;
}
END
}

test_gdb_gives_a_full_backtrace() {
    write_deep_program
    for options in -O2 -Os '-O2 --assembler nasm'; do
        minicc -g $options program.c -o program
        ask leaf backtrace
        prints 'inlined:8 early:11 dynamic:17 large:22 main:28' \
            echo $(sed -n 's/^#[1-9].* \([a-z]\+\) (.*) at program.c\(:[0-9]*\)$/\1\2/p' answers)
    done
}

test_valgrind_names_the_lines() {
    write_deep_program
    minicc -O2 -g program.c -o program
    status 9 valgrind -q --error-exitcode=9 --read-inline-info=yes ./program 2
    for text in 'Invalid read' 'leaf (program.c:6)' 'inlined (program.c:8)' 'dynamic (program.c:16)' 'main (program.c:28)'; do
        holds stderr "$text"
    done
    lacks stderr debug
}

test_perf_finds_the_hot_line_and_its_callers() {
    write_deep_program
    minicc -O2 -g program.c -o program
    status 0 perf record --no-buildid-cache -e cpu-clock:u -F 500 --call-graph dwarf,32768 ./program 100000000
    status 0 perf script -F ip,sym,srcline
    for text in leaf program.c:5 early dynamic large main; do holds stdout "$text"; done
}

test_plain_g_and_og_show_every_kind_of_parameter_and_variable() {
    cat >program.c <<'END'
struct mixed { double real; long whole; };
struct large { long values[3]; };
void stop(void) {}
#define TWO_BLOCKS(n) do { { int first = n; } { int second = n + 1; stop(); } } while (0)
int ignores(int a, float b, struct mixed c, struct large d, long double e, char f, int g, int h, int i, short j) {
    return 0; // ignores
}
int old(letter, real) char letter; float real; {
    return 0; // old
}
int main(void) {
    register int fast = 3;
    static const char text[] = "static";
    _Alignas(128) char aligned[fast];
    aligned[0] = 'a', aligned[1] = 'b', aligned[2] = 0;
    int value = ({
        int inner = fast + 1;
        inner; // expression
    });
    TWO_BLOCKS(value);
    return ignores(1, 2.5, (struct mixed){3, 4}, (struct large){{5, 6, 7}}, 8, 'f', 9, 10, 11, -12) + old('o', 1.5);
}
END
    for options in -g '-g -Og'; do
        minicc -w $options program.c -o program
        ask ignores
        answers "a=1, b=2.5, c=..., d=..., e=8, f=102 'f', g=9, h=10, i=11, j=-12"
        ask ignores 'info args'
        answers 'c = {real = 3, whole = 4}' 'd = {values = {5, 6, 7}}'
        ask old
        answers "letter=111 'o', real=1.5"
        ask expression 'info locals'
        answers 'inner = 4' 'fast = 3' 'text = "static"' 'aligned = "ab"'
        ask stop up 'info locals'
        answers 'second = 5' 'value = 4'
    done
}

test_gdb_reads_unused_variables_and_those_of_inlined_calls() {
    cat >program.c <<'END'
#define INLINE static inline __attribute__((always_inline))
struct large { long values[3]; };
void stop(void) {}
INLINE int inner(struct large large, int ignored) {
    static int calls = 7;
    int depth = 1;
    {
        int depth = 2;
        stop();
    }
    return depth + calls;
}
INLINE int outer(int n) { return inner((struct large){{n, 5, 6}}, n + 1); }
int main(void) {
    int never;
    _Alignas(64) long aligned;
    struct {} empty;
    int first = outer(10);
    return first + outer(20);
}
END
    minicc -w -g program.c -o program
    ask stop continue up 'info args' 'print depth + calls' up up 'set var never = 3' 'set var aligned = 4' 'info locals'
    answers 'large = {values = {20, 5, 6}}' 'ignored = 21' '$1 = 9' 'outer (n=20)' 'never = 3' 'aligned = 4' 'first = 8'
    lacks answers 'optimized out'
}
