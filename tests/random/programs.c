// Prints a random program that does what Csmith's programs do not: floating point with NaN and long double, loops
// over overlapping arrays, switches, irreducible jumps, and many values that live across calls.
//
// The generator expands a grammar of templates, in which `$x` stands for something to choose (see expand_hole).
// Every template is free of undefined behaviour whatever fills it: arithmetic wraps or works on narrowed operands,
// indices stay in bounds, expressions have no side effects, and every loop ends. A program prints a checksum after
// each function, formula and kernel that main calls.
//
// With --extended, the functions also work on the types of extended.h, and there are no formulas or kernels.

#include "dice.h"
#include "extended.h"

#include <string.h>

enum {
    FUNCTIONS = 6,
    FORMULAS = 24,
    KERNELS = 16,
    MAX_VARIABLES = 28,
    MAX_LOOP_DEPTH = 3,
    TRIPS = 40,        // a loop's counter stays below this
    MAX_WORK = 300000, // the most statements that one call may execute, roughly
    INTEGER_TYPES = 9, // the first so many of `types`
};

static const char *const types[] = {"i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "_Bool", "f32", "f64", "f80"};

static const char prelude[] =
    "typedef signed char i8; typedef short i16; typedef int i32; typedef long i64;\n"
    "typedef unsigned char u8; typedef unsigned short u16; typedef unsigned u32; typedef unsigned long u64;\n"
    "typedef float f32; typedef double f64; typedef long double f80;\n"
    "int printf(const char *, ...);\n"
    "void *memcpy(void *, const void *, u64), *memmove(void *, const void *, u64), *memset(void *, int, u64);\n"
    "double sqrt(double), fabs(double), floor(double);\n"
    "float sqrtf(float), fabsf(float);\n"
    "int abs(int);\n"
    "typedef struct { i32 a; f32 x; } Pair;\n"
    "typedef struct { i16 a; u8 bytes[5]; i32 b : 11; u32 c : 7; Pair pair; f64 x; i64 d; } Record;\n"
    "typedef union { u64 whole; i32 halves[2]; u16 quarters[4]; i8 bytes[8]; } Word;\n"
    "static u64 sum;\n"
    "static Record records[4];\n"
    "static volatile i32 port;\n"
    "static void mix(u64 n) { sum = (sum ^ n) * 0x9e3779b97f4a7c15 + (sum >> 29); }\n"
    "// The sign and payload of a NaN are the compiler's choice, so they must not show.\n"
    "static u64 bits(f64 x) { union { f64 x; u64 n; } u = {x}; return x == x ? u.n : 1; }\n"
    "static void mix_real(f80 x) { mix(bits(x)); mix(bits(x - (f64)x)); }\n"
    "#define MIX(x) _Generic((x) + 0, f32: mix_real, f64: mix_real, f80: mix_real, default: mix)(x)\n"
    "#define CONVERT(type, low, high, x) ({ __typeof__(x) t = (x); t > low && t < high ? (type)t : (type)3; })\n"
    "#define MIN(a, b) ((a) < (b) ? (a) : (b))\n"
    "#define MAX(a, b) ((a) > (b) ? (a) : (b))\n"
    "#define ROTATE(type, x, n) ((type)(x) << (n) | (type)(x) >> (8 * sizeof(type) - (n)))\n"
    "#define LANE(n, ...) { enum { lane = n }; __VA_ARGS__; }\n"
    "#define LANES(flip, ...) LANE(flip, __VA_ARGS__) LANE(1 ^ flip, __VA_ARGS__) LANE(2, __VA_ARGS__) LANE(3, "
    "__VA_ARGS__)\n"
    "typedef struct { f32 x, y, z; } Point;\n"
    "static Point mirror(Point a, Point b) { return (Point){a.y - b.x, a.x * b.y, b.z}; }\n"
    "static Pair flip(Pair p) { return (Pair){p.a ^ 5, -p.x}; }\n"
    "static Record touch(Record r, i32 n) { r.bytes[n & 3]++; r.b = n; r.pair = flip(r.pair); return r; }\n"
    "static void mix_record(const Record *r) {\n"
    "    mix(r->a), mix(r->b), mix(r->c), mix(r->d), mix(r->pair.a), mix_real(r->pair.x), mix_real(r->x);\n"
    "    for (int i = 0; i < 5; i++) mix(r->bytes[i]);\n"
    "}\n";

// clang-format off
static const char *const integer_forms[] = {
    "($U)$i $+ ($U)$i", "($U)$i $+ ($U)$i", "($U)$i $+ ($U)$k", "($U)$i * $n + ($U)$i", "-($U)$i", "~$i", "!$i", "($T)$i",
    "($T)$i", "(i16)$i $+ (i16)$i", "(i64)(i32)$i $+ (i32)$i", "(i8)$i * $n + (u16)$i", "$i $& $i", "$i $& $k",
    "$i $/ $d", "($T)$i $/ $d", "(i32)$i $/ -$d", "($U)$i $/ (($U)$i | 1)", "$i $/ ((i32)($i & 127) + 1)",
    "($U)$i << $h", "($T)$i >> $h", "($U)$i << ($i & 31)", "$i >> ($i & 31)", "(u64)$i << ($i & 63)", "(i64)$i >> 32 >> $h",
    "ROTATE(u32, $v, $h)", "ROTATE(u64, $v, 2 * $h)", "MIN($v, $v)", "MAX($v, $k)", "$c", "$c ? $i : $i", "$c ? $k : $k",
    "__builtin_popcountl($i)", "__builtin_clz($i | 1)", "__builtin_ctzl($i | 1UL << 40)", "__builtin_bswap32($i)",
    "CONVERT(i32, -2e9, 2e9, $r)", "CONVERT(u32, -1, 4e9, $r)", "CONVERT(i64, -9e18, 9e18, $r)",
    "CONVERT(u64, -1, 1.8e19, $r)", "CONVERT(i8, -129, 128, $r)", "bits($r)", "(_Bool)$r",
    "(i32)((u32)$i << 24) >> 24", "(i64)((u64)$i << $h) >> $h", "(($U)$i >> $h) << $h", "($V & $k) | ($V & $k)", "($i >> $h) & $k",
    "(u32)$V << ($V & 31) | (u32)$V >> (-($U)$V & 31)", "(u8)$V << 8 | (u8)($V >> 8)", "$c ? ($U)$V + 1 : $V", "$c ? $c : $n & 1",
    "(i32)($V >> 1) / 2 + $n", "(i64)((i32)$i / 4 - $n) * 8", "($U)$k - ($U)$i", "(($U)$i + ($U)$k) - ($U)$V", "abs((i16)$i)"};
static const char *const real_forms[] = {
    "$r $+ $r", "$r $+ $r", "$r $+ $q", "$r / $r", "$r / $q", "-$r", "($F)$r", "($F)$i", "($F)($T)$i", "($F)(i8)$i * $r",
    "$c ? $r : $r", "MIN($w, $w)", "MAX($w, $q)", "fabs($r)", "fabsf($r)", "sqrt(fabs($r))", "sqrtf($r)", "floor($r)"};
static const char *const condition_forms[] = {
    "$i $< $i", "$v $< $v", "$v $< $k", "($T)$i $< ($T)$i", "$i & $n", "$i % 3 == 0", "$r $< $r", "$w $< $q", "!($r $< $r)",
    "$c && $c", "$c || $c", "!$c", "$v >= $n && $v <= 100", "$x $< $n", "$i $< $k", "$V $< $k && $V $< $k", "$V $< $k || $V $< $k",
    "($U)$V + ($U)$k $< $k", "(i32)$V / 2 + $n $< $k", "($i & $k) $< $k", "$i % $d $< 0", "$V $< $V && $V $< $V"};
static const char *const integer_places[] = {
    "a_$T[$x]", "a_$T[$x]", "p[$x]", "q[$x]", "local[$x & 7]", "*alias", "record.a", "record.b", "record.c", "record.d",
    "record.bytes[$x & 3]", "records[$x & 3].b", "records[$x & 3].pair.a", "pair.a", "word.whole", "word.halves[$x & 1]",
    "word.quarters[2]", "word.bytes[$x & 7]", "grid[$x % 5][$x % 7]", "((u8 *)q)[$x]"};
static const char *const real_places[] = {"a_$F[$x]", "a_$F[$x]", "r[$x]", "record.x", "records[$x & 3].x", "pair.x"};
// With a counter below TRIPS, an index is below 128. The arrays leave room for that beyond any pointer into them.
static const char *const indices[] = {"$j", "$j", "$j", "($j + 1)", "($j + $n)", "(2 * $j + $n)", "(40 - $j)", "($j + $j)",
                                      "(3 * $j)", "$n", "($V & 63)"};
static const char *const constants[] = {
    "0", "1", "2", "(-1)", "3", "8", "$n", "$n", "(-$n)", "127", "128", "255", "256", "32767", "65535", "0x7fffffff", "0x80000000",
    "(-0x7fffffff - 1)", "0xffffffff", "0x100000000", "0x7fffffffffffffff", "0x8000000000000000", "0xfedcba9876543210", "1000003L"};
static const char *const real_constants[] = {"0.0", "(-0.0)", "1.0", "2.0f", "0.5", "0.1f", "(-1.0f)", "3.0", "$n.25", "0.3L",
                                             "$n.7f", "1e10", "1e-40f", "1e300", "__builtin_inf()", "__builtin_nan(\"\")"};
static const char *const divisors[] = {"2", "3", "4", "5", "7", "10", "16", "100", "641", "4096", "1000000007", "0x7fffffff",
                                       "0x100000001", "7u", "0xfffffffbu", "10UL"};
static const char *const simple_statements[] = {
    "$V = $i;", "$V = $i;", "$v = $i;", "$P = $i;", "$P = $i;", "$v $&= $i;", "$v += (u64)$i;", "$V -= (u64)$v;", "$v *= (u64)$n;",
    "$v >>= $h;", "$v /= $d;", "$W = $r;", "$w = $r;", "$w $+= $r;", "$Q = $r;", "$w = $i;", "MIX($v);", "MIX($w);", "port = $i;",
    "$V ^= port;", "record = records[$x & 3];", "records[$x & 3] = record;", "records[$x & 3] = records[$x & 3];",
    "record = touch(records[$x & 3], $i);", "pair = flip(record.pair);", "record.pair = $c ? pair : records[1].pair;",
    "pair = (Pair){$i, $r};", "record = (Record){.b = $i, .x = $r};", "record.c++;", "--word.quarters[$x & 3];",
    "memmove(p + $x, q + $n, $n);", "memset(local, $i, sizeof local);", "memcpy(&word, p + $x, $h / 4);",
    "alias = $c ? &taken : &local[$x & 7];", "alias = &a_i32[$x];", "$v = swap_0, swap_0 = swap_1, swap_1 = swap_2, swap_2 = $v;",
    "{ u32 t = swap_0; swap_0 = swap_1; swap_1 = t; }", "$V = __builtin_add_overflow((i32)$i, (i32)$i, &taken);",
    "$V = __builtin_mul_overflow((u64)$i, (u64)$i, &word.whole);",
    "{ u8 vla[$x + 1]; memset(vla, $i, sizeof vla); mix(vla[sizeof vla / 2] + sizeof vla); }"};
// `@` is the loop's counter; whatever its type, it stays in 0 to TRIPS - 1 while the body runs.
static const char *const loops[] = {
    "for (@ = 0; @ < $n; @++) {$B}", "for (@ = 0; @ < $l; @++) {$B}", "for (@ = $n; @ <= $l; @ += $s) {$B}",
    "for (@ = 0; @ < $s; ++@) {$B}", "for (@ = $l; @ > 0; @--) {$B}", "for (@ = $l; @-- > 0;) {$B} @ = 0;",
    "for (@ = $l; (i8)@ >= 0; @ -= $s) {$B} mix(@); @ = 1;", "for (@ = $l; @ != 33; @++) {$B}", "for (@ = 1; @ < $l; @ *= 2) {$B} @ /= 2;",
    "for (@ = $l; @; @ >>= 1) {$B}", "@ = 0; do {$B} while (++@ < $l);", "for (@ = 0; @ < 32 && $c; @++) {$B}",
    "for (@ = 0; @ != 24; @ += 3) {$B}", "for (@ = $l; @ < 32; @ += 1 + ($v & 3)) {$B}", "for (@ = 0; @ < (a_u8[$n] & 31); @++) {$B}",
    "@ = 0; for (__typeof__(p) at = p, end = p + $l; at < end; at++, @++) { *at ^= $i; $B}",
    "@ = 0; for (__typeof__(q) at = q + $l; at != q; at--) { at[-1] = *at + (u64)$v; $B}",
    "for (@ = 0; @ < $l; @++) { p[@ + $s] = q[@] + (u64)$i; }", "for (@ = 0; @ < $l; @++) { $W += r[@] * $w; }",
    "for (@ = $l; @ > 0; @--) p[@ + $s] = p[@ + $s];", "for (@ = 0; @ < $l; @++) q[@ + $s] = q[@ + $s];", "for (@ = $l; @ > 0; @--) q[@] = 0;",
    "a_u8[33] = 0; for (@ = $n; a_u8[@];) @++;", "for (@ = $n; @ < $l; @++) $V += (u64)$k;",
    "@ = 0; for (u8 wraps = 250; wraps != $s; wraps++) { $V += (u64)wraps; $B}"};
// Bodies for functions of two integers and a real, which are called on every pair of `constants`. With so few
// variables the optimizer's patterns match often, and its counting of loops meets the ends of each type.
static const char *const formulas[] = {
    "return $i;", "return $i;", "return $i;", "return $c;", "return $c;", "return bits($r);",
    "if $c return $i; if $c return $i; return $c;", "if ($V $< $k) { if ($V $< $k) return (i64)$V / $d; return $i; } return $c;",
    "switch ($V) { case -2 ... 0: return $c; case 127: case 255: case 0x7fffffff: return $i; case 1: case 3: case 8: n0 = $i; } return $i;",
    "u64 s = 0; for ($U i = n0, trips = 0; i $< ($T)n1; i += $s) { s = s * 3 + i; if (++trips == 50) break; } return s;",
    "u64 s = 0; for ($U i = n0, trips = 0; i $< ($T)n1; i -= $s) { s = s * 3 + i; if (++trips == 50) break; } return s;",
    "u64 s = 0; $T i = n0; for (int trips = 0; i < (__typeof__(i))n1 && trips < 50; i++) s += a_i16[3 * trips++]; return s + i;",
    "u64 s = 0; for (i32 i = n0, end = n1; i > end; i--) if ((s += a_u8[(i64)(i32)n0 - i] + 256) > 9000) break; return s;",
    "u64 s = 0; for ($U i = n0, end = i + (n1 & 31); i != end; i++) s = s * 5 + ($T)i; return s;",
    "u64 s = 0; i32 first = (i32)n0 / 2; for (i32 i = first; i <= first + (i32)(n1 & 15); i += $s) s += a_i32[(i - first) * $s]; return s;"};
// Straight loops over arrays, which the vectorizer and the other loop passes can take. `$e`, `$f` and `$t` are an
// integer, a real and a test built from the elements near `i`; `$y` and `$z` are such elements.
static const char *const kernel_loops[] = {
    "for (i32 i = 0; i < n; i++) {$K}", "for (i32 i = 0; i < n; i++) {$K}", "for (u32 i = 0; i < (u32)n; i++) {$K}",
    "for (u64 i = $s; i < (u64)n; i++) {$K}", "for (i64 i = n & 3; i <= n; i++) {$K}", "for (i32 i = 0; i < $n + $n; i++) {$K}",
    "for (i32 i = 0; i < 32; i++) {$K}", "for (i32 i = 0; n--; p++, q++, r++) {$K}", "for (u8 i = 0; i != n; i++) {$K}",
    "for (i32 i = n; i-- > 0;) {$K}", "for (i32 i = 0; i < n; i += 2) {$K}", "for (u32 i = n & 7; i != (u32)n + 8; i++) {$K}"};
static const char *const kernel_statements[] = {
    "$y = $e;", "$y = $e;", "$y += (u32)$e;", "$y $&= $e;", "$y = $y;", "$y = $k;", "$y = n1;", "$z = $f;", "$z $+= $f;", "$z = $e;",
    "n0 += ($U)$e;", "n0 -= ($U)$e;", "n0 $&= $e;", "n0 += (u32)$t;", "n0 = MAX(n0, (__typeof__(n0))$y);", "x0 += $f;", "n0 = $e;",
    "{ __typeof__(n0) next = $e; if (next $< n0) n0 = next; }", "if $t $y = $e;",
    "p[i] = p[i + $s];", "q[i + $s] = q[i];", "{ f64 s = $z; for (i32 k = 0; k < 12; k++) s += r[k] * a_f32[i + k]; a_f64[i] = s; }",
    "{ f64 s = a_f64[i]; for (i32 k = 0; k <= (u8)n1 % 32; k++) s += a_f32[i + k]; a_f64[i] = s; }",
    "{ f32 s = 0; a_f32[i] = 1; for (i32 k = 12; k--;) s = s * 0.5f + (f32)a_f64[i + k]; a_f32[i] += s; }",
    "LANES($n % 2, $L = $G)", "LANES(0, $L $+= $G)", "LANES($n % 2, $L $+= $G; $L = $G)", "LANES($n % 2, $M = $E)", "LANES(0, $M ^= $E; $y = $e)",
    "{ Point a, *b = (Point *)&a_f32[i]; memcpy(&a, &a_f32[$n], sizeof a); a = $t ? mirror(a, *b) : *b; b[1] = mirror(a, a); }"};
// Statements that are repeated for four values of `lane`, which the pass `pack` may do at once. `$G` and `$E` are a
// real and an integer built from such elements as `$L` and `$M`.
static const char *const lane_reals[] = {"$G $+ $G", "$G $+ $G", "$G / $G", "lane & 1 ? $G : $G"};
static const char *const lane_integers[] = {"(u32)$E + (u32)$E", "(u32)$E - (u32)$E", "$E $& $E", "(u32)$E << $h", "(u32)$E >> $h"};
static const char *const lane_real_elements[] = {"r[i + lane]", "r[i + lane]", "r[i + (lane ^ 1)]", "r[i + 4 * $s + lane]", "r[i + $n + lane]", "r[i + 11 - lane]"};
static const char *const lane_elements[] = {"q[i + lane]", "a_u32[i + lane]", "a_u32[i + 4 * $s + lane]", "a_u32[i + 8 + (lane ^ 2)]", "a_u32[i + $n + lane]"};
static const char *const kernel_integers[] = {
    "(u32)$e $+ (u32)$e", "($U)$e + ($U)$e", "(i16)$e $+ (i8)$e", "$e $& $e", "$e >> $h", "($U)$e << $h", "($T)$e", "~$e", "-($U)$e",
    "$t ? $e : $e", "$t", "MIN($y, $y)", "MAX($y, $n)", "ROTATE(u32, $e, $h)", "(i32)((f32)(i16)$e * 1.5f)", "(i32)((f64)(i32)$e / 3)",
    "$e $/ $d", "((u8)$e + (u8)$e + 1) >> 1"};
static const char *const kernel_reals[] = {"$f $+ $f", "$f $+ $f", "$f / $f", "-$f", "fabsf($f)", "fabs($f)", "(f32)$f", "(f64)$f",
                                           "(f32)(i32)$e", "(f64)(i32)$e", "$t ? $f : $f", "MAX($z, $z)"};
static const char *const kernel_tests[] = {"$e $< $e", "$y $< $n", "$f $< $f", "$y & $n", "!($z $< $z)"};
static const char *const kernel_elements[] = {"p[i]", "p[i]", "q[i]", "q[i]", "p[i + $s]", "q[i + $n]", "a_$T[i]", "a_$T[i + $s]"};
static const char *const kernel_real_elements[] = {"r[i]", "r[i]", "r[i + $s]", "a_f32[i]", "a_f64[i]", "a_f32[i + $n]"};
// clang-format on

typedef struct {
    Dice dice;
    bool is_extended;
    int pointer_type, real_pointer_type; // what p and q, and r, point to
    long work[FUNCTIONS];                // the statements that a call executes, at most
    int parameter_count[FUNCTIONS];
    // The function being written. Its variables are n0, n1... (integers) and x0, x1... (reals).
    int function, integer_count, real_count, label_count;
    int expression_depth, block_depth, loop_depth;
    bool in_formula; // where there is no memory to name
    long repeats;    // how often the current statement may run in one call
} Generator;

static void expand(Generator *g, const char *text);
static void write_block(Generator *g);

#define EXPAND_ONE(g, forms) expand(g, PICK(&(g)->dice, forms))

// Either a form in brackets or, more often as the expression gets deeper, a leaf.
static void write_expression(Generator *g, const char *form, const char *leaf) {
    bool is_leaf = below(&g->dice, 4) < g->expression_depth;
    g->expression_depth++;
    putchar('(');
    expand(g, is_leaf ? leaf : form);
    putchar(')');
    g->expression_depth--;
}

// The index of an enclosing loop, or of one that has ended.
static int some_counter(Generator *g) { return below(&g->dice, g->loop_depth ? g->loop_depth : MAX_LOOP_DEPTH); }

static void expand_extended_hole(Generator *g, char hole) {
    static const char *const wide_leaves[] = {"w0", "w2", "(i128)$1", "(u128)$1", "(i128)$k", "(u128)$k << 64 | $k"};
    Dice *dice = &g->dice;
    const char *wide_leaf = PICK(dice, wide_leaves);
    switch (hole) {
    case 'I': write_expression(g, PICK(dice, wide_forms), wide_leaf); break;
    case 'C': write_expression(g, PICK(dice, complex_forms), "$2"); break;
    case 'X': write_expression(g, PICK(dice, quad_forms), "$3"); break;
    case 'A': write_expression(g, PICK(dice, vector_forms), "$4"); break;
    case '1': EXPAND_ONE(g, wide_places); break;
    case '2': EXPAND_ONE(g, complex_places); break;
    case '3': EXPAND_ONE(g, quad_places); break;
    case '4': EXPAND_ONE(g, vector_places); break;
    case '5': expand(g, "t_$T"); break;
    case 'u': printf("u%d", 8 << below(dice, 4)); break;
    default: abort();
    }
}

static void expand_kernel_hole(Generator *g, char hole) {
    static const char *const integer_leaves[] = {"$y", "$y", "$y", "$y", "n1", "$k", "$n", "i", "q[$n]"};
    static const char *const real_leaves[] = {"$z", "$z", "$z", "x1", "$n.5f"};
    Dice *dice = &g->dice;
    const char *leaf = hole == 'e' ? PICK(dice, integer_leaves) : PICK(dice, real_leaves);
    switch (hole) {
    case 'e': write_expression(g, PICK(dice, kernel_integers), leaf); break;
    case 'f': write_expression(g, PICK(dice, kernel_reals), leaf); break;
    case 't': write_expression(g, PICK(dice, kernel_tests), "$y $< $y"); break;
    case 'y': EXPAND_ONE(g, kernel_elements); break;
    case 'z': EXPAND_ONE(g, kernel_real_elements); break;
    case 'G': write_expression(g, PICK(dice, lane_reals), one_in(dice, 4) ? "lane ? $n.5f : r[i + $n]" : "$L"); break;
    case 'E': write_expression(g, PICK(dice, lane_integers), one_in(dice, 4) ? "lane + $n" : "$M"); break;
    case 'L': EXPAND_ONE(g, lane_real_elements); break;
    case 'M': EXPAND_ONE(g, lane_elements); break;
    case 'K':
        do EXPAND_ONE(g, kernel_statements);
        while (one_in(dice, 3));
        break;
    default: abort();
    }
}

static void expand_hole(Generator *g, char hole) {
    static const char *const comparisons[] = {"<", "<=", ">", ">=", "==", "!="};
    static const char *const integer_leaves[] = {"$v", "$v", "$v", "$k", "$j"};
    Dice *dice = &g->dice;
    switch (hole) {
    case 'i': {
        const char *leaf = PICK(dice, integer_leaves);
        write_expression(g, PICK(dice, integer_forms), leaf);
        break;
    }
    case 'r': write_expression(g, PICK(dice, real_forms), "$w"); break;
    case 'c': write_expression(g, PICK(dice, condition_forms), "$v $< $v"); break;
    case 'v': expand(g, one_in(dice, 3) && !g->in_formula ? "$P" : "$V"); break;
    case 'w': expand(g, one_in(dice, 3) && !g->in_formula ? "$Q" : "$W"); break;
    case 'V': printf("n%d", below(dice, g->integer_count)); break;
    case 'W': printf("x%d", below(dice, g->real_count)); break;
    case 'P': EXPAND_ONE(g, integer_places); break;
    case 'Q': EXPAND_ONE(g, real_places); break;
    case 'x': EXPAND_ONE(g, indices); break;
    case 'k': EXPAND_ONE(g, constants); break;
    case 'q': EXPAND_ONE(g, real_constants); break;
    case 'd': EXPAND_ONE(g, divisors); break;
    case 'j': printf("i%c", 'a' + some_counter(g)); break;
    case 'l': expand(g, one_in(dice, 2) ? "limit" : "$n"); break;
    case 'n': printf("%d", between(dice, 0, 31)); break;
    case 'h': printf("%d", between(dice, 1, 31)); break;
    case 's': printf("%d", between(dice, 1, 5)); break;
    case 'T': printf("%s", types[below(dice, INTEGER_TYPES - 1)]); break;
    case 'F': printf("%s", types[between(dice, INTEGER_TYPES, LENGTH(types) - 1)]); break;
    case 'U': printf("%s", one_in(dice, 2) ? "u32" : "u64"); break;
    case '+': putchar("+-*"[below(dice, 3)]); break;
    case '&': putchar("&|^"[below(dice, 3)]); break;
    case '/': putchar("/%"[below(dice, 2)]); break;
    case '<': printf("%s", PICK(dice, comparisons)); break;
    case 'B': write_block(g); break;
    default: (strchr("ICXA12345u", hole) ? expand_extended_hole : expand_kernel_hole)(g, hole);
    }
}

static void expand(Generator *g, const char *text) {
    for (; *text; text++) {
        if (*text == '$')
            expand_hole(g, *++text);
        else if (*text == '@')
            printf("i%c", 'a' + g->loop_depth - 1);
        else
            putchar(*text);
    }
}

static void write_loop(Generator *g) {
    g->loop_depth++;
    g->repeats *= TRIPS;
    EXPAND_ONE(g, loops);
    g->repeats /= TRIPS;
    g->loop_depth--;
}

// Dense or sparse, with ranges, fall-through and a default anywhere or nowhere.
static void write_switch(Generator *g) {
    static const char *const selectors[] = {"$i & 15", "$i % 23", "(i8)$i", "$j", "(i64)$v >> 58", "(u8)$i", "$v"};
    int cases = between(&g->dice, 1, 9), fallback = below(&g->dice, cases + 3), value = between(&g->dice, -4, 2);
    int widest_gap = one_in(&g->dice, 3) ? 40 : 2;
    bool is_table = one_in(&g->dice, 3);
    printf("switch ((%s)(", one_in(&g->dice, 3) ? "i64" : "i32");
    EXPAND_ONE(g, selectors);
    printf(")) {\n");
    for (int i = 0; i < cases; i++, value += between(&g->dice, 1, widest_gap)) {
        printf("case %d", value);
        if (one_in(&g->dice, 6)) printf(" ... %d", value += between(&g->dice, 1, 6));
        printf(i == fallback ? ": default: " : ": ");
        expand(g, is_table ? "n0 = $k;" : "{$B}");
        printf(one_in(&g->dice, 4) ? "\n" : " break;\n");
    }
    printf("}");
}

// Blocks that jump among themselves until the fuel runs out, entered anywhere: loops with several entries.
static void write_tangle(Generator *g) {
    enum { FUEL = 8 };
    int count = between(&g->dice, 2, 4), first = g->label_count;
    g->label_count += count;
    printf("{ int fuel = %d;\n", FUEL);
    g->repeats *= FUEL;
    for (int i = 0; i < count; i++) {
        int target = first + below(&g->dice, count), other = first + below(&g->dice, count);
        expand(g, "if ($c && fuel-- > 0) ");
        if (one_in(&g->dice, 5))
            printf("goto *(void *[]){&&label%d, &&label%d}[n0 & 1];\n", target, other);
        else
            printf("goto label%d;\n", target);
        printf("label%d: ", first + i);
        expand(g, "{$B}\n");
    }
    g->repeats /= FUEL;
    printf("}");
}

static void write_call(Generator *g, int callee) {
    printf("f%d(a_%s + ", callee, types[g->pointer_type]);
    printf("%d, a_%s + ", below(&g->dice, 6), types[g->pointer_type]);
    printf("%d, a_%s + ", below(&g->dice, 6), types[g->real_pointer_type]);
    expand(g, "$n, $i & 31");
    for (int i = 0; i < g->parameter_count[callee]; i++) expand(g, ", $i, $r");
    printf(")");
}

static void write_simple_statement(Generator *g) {
    if (g->is_extended && !one_in(&g->dice, 5))
        EXPAND_ONE(g, extended_statements);
    else
        EXPAND_ONE(g, simple_statements);
}

static void write_statement(Generator *g) {
    Dice *dice = &g->dice;
    int kind = below(dice, 12 + 8 * g->block_depth), callee = below(dice, FUNCTIONS);
    bool may_repeat = g->repeats * TRIPS < MAX_WORK / 2;
    g->work[g->function] += g->repeats;
    if (kind < 4 && g->loop_depth < MAX_LOOP_DEPTH && may_repeat) {
        write_loop(g);
    } else if (kind < 6) {
        expand(g, kind % 2 ? "if $c {$B}" : "if $c {$B} else {$B}");
    } else if (kind == 6) {
        write_switch(g);
    } else if (kind == 7 && may_repeat) {
        write_tangle(g);
    } else if (kind < 11 && callee < g->function && g->repeats * g->work[callee] < MAX_WORK) {
        g->work[g->function] += g->repeats * g->work[callee];
        expand(g, "$V = ");
        write_call(g, callee);
        printf(";");
    } else if (kind < 13 && g->loop_depth > 0) {
        expand(g, one_in(dice, 8) ? "if ($c && $c) goto done;" : kind % 2 ? "if $c break;" : "if $c continue;");
    } else {
        write_simple_statement(g);
    }
    putchar('\n');
}

static void write_block(Generator *g) {
    enum { MAX_BLOCK_DEPTH = 4 };
    putchar('\n');
    g->block_depth++;
    for (int count = between(&g->dice, 1, 3); count > 0; count--) {
        if (g->block_depth <= MAX_BLOCK_DEPTH) {
            write_statement(g);
        } else {
            write_simple_statement(g);
            putchar('\n');
        }
    }
    g->block_depth--;
}

static void write_locals(Generator *g, int parameters) {
    static const char *const counter_types[] = {"i32", "i32", "i32", "u32", "i64", "u64", "i16", "u8"};
    g->integer_count = parameters + between(&g->dice, 1, one_in(&g->dice, 2) ? MAX_VARIABLES : 4);
    g->real_count = parameters + between(&g->dice, 1, one_in(&g->dice, 3) ? MAX_VARIABLES : 3);
    for (int i = parameters; i < g->integer_count; i++) {
        printf("%s n%d = ", types[below(&g->dice, INTEGER_TYPES)], i);
        expand(g, one_in(&g->dice, 4) ? "$k;\n" : "a_$T[$n];\n");
    }
    for (int i = parameters; i < g->real_count; i++) {
        expand(g, "$F");
        printf(" x%d = ", i);
        expand(g, one_in(&g->dice, 4) ? "$q;\n" : "a_$F[$n];\n");
    }
    for (int i = 0; i < MAX_LOOP_DEPTH; i++) printf("%s i%c = %d;\n", PICK(&g->dice, counter_types), 'a' + i, i);
    expand(g, "i32 taken = $n, local[8] = {$n, $n, [5] = limit}, *alias = &taken;\n"
              "u32 swap_0 = 1, swap_1 = limit, swap_2 = $k;\n"
              "Record record = records[limit & 3];\nPair pair = {$n, $q};\nWord word = {$k};\n");
    if (g->is_extended) expand(g, extended_locals);
}

static void write_function(Generator *g) {
    int parameters = g->parameter_count[g->function] = one_in(&g->dice, 4) ? between(&g->dice, 3, 10) : 1;
    printf("%su64 f%d(%s *p, %s *q, %s *r, i32 limit", one_in(&g->dice, 3) ? "" : "static ", g->function,
           types[g->pointer_type], types[g->pointer_type], types[g->real_pointer_type]);
    for (int i = 0; i < parameters; i++) {
        expand(g, ", $T");
        printf(" n%d", i);
        expand(g, ", $F");
        printf(" x%d", i);
    }
    printf(") {\n");
    write_locals(g, parameters);
    g->repeats = 1;
    g->block_depth = g->is_extended ? 2 : 0; // less nesting leaves more of the statements to run
    for (int count = between(&g->dice, 1, g->is_extended ? 16 : 6); count > 0; count--) write_statement(g);
    printf("done:\n");
    if (g->is_extended) expand(g, extended_ending);
    for (int i = 0; i < g->integer_count; i++)
        if (!one_in(&g->dice, 4)) printf("MIX(n%d);\n", i);
    for (int i = 0; i < g->real_count; i++)
        if (!one_in(&g->dice, 4)) printf("MIX(x%d);\n", i);
    if (one_in(&g->dice, 2)) printf("mix_record(&record);\n");
    expand(g, "mix(word.whole + taken + local[1] + swap_0 + pair.a + $j);\nreturn $i;\n}\n");
}

static void write_formulas(Generator *g) {
    g->in_formula = true;
    g->integer_count = 2;
    g->real_count = 1;
    for (int i = 0; i < FORMULAS; i++) {
        printf("u64 formula%d(u64 a, u64 b) {\n", i);
        expand(g, "$T n0 = a; $T n1 = b; $F x0 = ($T)a / ($F)($T)b; i32 ia = n0 & 31, ib = n1 & 7, ic = $n;\n");
        EXPAND_ONE(g, formulas);
        printf("\n}\n");
    }
    printf("u64 (*formulas[])(u64, u64) = {");
    for (int i = 0; i < FORMULAS; i++) printf("formula%d, ", i);
    printf("};\nconst u64 edges[] = {");
    for (int i = 0; i < LENGTH(constants); i++) {
        expand(g, constants[i]);
        expand(g, ", -$s + (u64)$k, ");
    }
    printf("};\nenum { FORMULAS = %d, EDGES = sizeof edges / 8 };\n", FORMULAS);
}

static void write_kernels(Generator *g) {
    const char *element = types[g->pointer_type], *real = types[g->real_pointer_type];
    g->expression_depth = 1;
    for (int i = 0; i < KERNELS; i++) {
        printf("void kernel%d(%s *p, %s *q, %s *r, i32 n, u64 a) {\n", i, element, element, real);
        expand(g, "$T n0 = a, n1 = a >> 9; f32 x0 = 1, x1 = (i8)a;\n");
        EXPAND_ONE(g, kernel_loops);
        printf("\nMIX(n0), MIX(x0);\n}\n");
    }
    g->expression_depth = 0;
    printf("__typeof__(kernel0) *kernels[] = {");
    for (int i = 0; i < KERNELS; i++) printf("kernel%d, ", i);
    printf("};\nenum { KERNELS = %d };\n", KERNELS);
}

static void write_array_helpers(void) {
    printf("static void fill_arrays(u64 seed) {\nfor (int i = 0; i < SIZE; i++) {\n");
    for (int type = 0; type < LENGTH(types); type++)
        printf("seed = seed * 6364136223846793005 + 1, a_%s[i] = (i64)seed >> (seed >> 20 & 63)%s;\n", types[type],
               type < INTEGER_TYPES ? "" : " >> 8, a_f32[i] /= 3");
    printf("}\n}\nstatic void mix_arrays(void) {\nfor (int i = 0; i < SIZE; i++) {\n");
    for (int type = 0; type < LENGTH(types); type++) printf("MIX(a_%s[i]);\n", types[type]);
    printf("}\n}\n");
}

static void write_main(Generator *g) {
    const char *array = types[g->pointer_type], *reals = types[g->real_pointer_type];
    printf("int main(void) {\nfill_arrays(%d);\n", below(&g->dice, 1000000));
    printf("for (int limit = 0; limit < 32; limit += 1 + limit * 2) {\n");
    for (int f = 0; f < FUNCTIONS; f++) {
        printf("mix(f%d(a_%s + 2, a_%s + limit %% 5, a_%s, limit", f, array, array, reals);
        for (int i = 0; i < g->parameter_count[f]; i++) expand(g, ", a_$T[limit + $n], a_$F[limit + $n]");
        printf("));\nprintf(\"f%d %%lx\\n\", sum);\n", f);
    }
    printf("}\nfor (int i = 0; i < 35; i++) mix_record(&records[i & 3]), mix(grid[i / 7][i %% 7]);\n");
    printf("mix_arrays();\nprintf(\"arrays %%lx\\n\", sum);\n");
    if (g->is_extended) {
        printf("return 0;\n}\n");
        return;
    }
    printf("for (int k = 0; k < KERNELS; printf(\"kernel%%d %%lx\\n\", k++, sum))\n"
           "for (int n = 0; n < 100; n += 1 + n / 4, mix_arrays())\n"
           "fill_arrays(sum), kernels[k](a_%s + sum %% 40, a_%s + 20, a_%s + n %% 3, n, sum);\n",
           array, array, reals);
    printf("for (int f = 0; f < FORMULAS; printf(\"formula%%d %%lx\\n\", f++, sum))\n"
           "for (int i = 0; i < EDGES * EDGES; i++) mix(formulas[f](edges[i / EDGES], edges[i %% EDGES]));\n"
           "return 0;\n}\n");
}

int main(int argc, char **argv) {
    bool is_extended = argc > 1 && !strcmp(argv[1], "--extended");
    Generator g = {.dice = dice_from_arguments(argc - is_extended, argv + is_extended), .is_extended = is_extended};
    g.pointer_type = below(&g.dice, INTEGER_TYPES - 1);
    g.real_pointer_type = between(&g.dice, INTEGER_TYPES, LENGTH(types) - 1);
    printf("%s%senum { SIZE = 192 };\nstatic i32 grid[5][7];\n", prelude, is_extended ? extended_prelude : "");
    for (int type = 0; type < LENGTH(types); type++) printf("%s a_%s[SIZE];\n", types[type], types[type]);
    for (; g.function < FUNCTIONS; g.function++) write_function(&g);
    if (!is_extended) write_formulas(&g);
    if (!is_extended) write_kernels(&g);
    write_array_helpers();
    write_main(&g);
    return 0;
}
