// The templates that `programs --extended` adds: __int128, complex numbers, _Float128, vectors and atomic objects.
//
// `$I` is an integer of 128 bits, `$C` a complex number, `$X` a _Float128 and `$A` a vector of 16 bytes. The places
// that hold them are `$1`, `$2`, `$3` and `$4`, and `$5` is an atomic integer.
#pragma once

static const char extended_prelude[] =
    "typedef __int128 i128; typedef unsigned __int128 u128; typedef _Float128 f128;\n"
    "typedef _Complex float c32; typedef _Complex double c64; typedef _Complex long double c80;\n"
    "#define VECTORS(t) typedef t t##x __attribute__((vector_size(16))), t##h __attribute__((vector_size(8)));\n"
    "VECTORS(i8) VECTORS(u8) VECTORS(i16) VECTORS(u16) VECTORS(i32) VECTORS(u32) VECTORS(i64) VECTORS(u64)\n"
    "VECTORS(f32) VECTORS(f64)\n"
    "#define WHOLE(t, a, op, b) (u64x)((t##x)a op (t##x)b)\n"
    "#define HALF(t, a, op, b) (u64x){(u64)((t##h)a[0] op (t##h)b[1]), 5}\n"
    "#define SCALAR(t, a, op, n) (u64x)((t##x)a op (t)(n))\n"
    "#define REALS(n, a) __builtin_convertvector((i##n##x)a, f##n##x)\n"
    "#define PICKED(t, a, b, mask) (u64x)__builtin_shuffle((t##x)a, (t##x)b, (t##x)mask)\n"
    "#define WITH_LANE(t, a, i, op, n) ({ t##x lanes = (t##x)a; lanes[(i) % (16 / sizeof(t))] op n; (u64x)lanes; })\n"
    "#define LANE_OF(t, a, i) ((t##x)a)[(i) % (16 / sizeof(t))]\n"
    "typedef struct { i128 a : 100; u128 b : 70, c : 9; i128 d : 47, whole; c32 z; f128 x; u64x v; } Box;\n"
    "typedef struct __attribute__((packed)) { u8 a : 3; u128 b : 127; i128 c : 65, d : 64; c64 z; } Packed;\n"
    "typedef union { u128 n; u64x v; u64 words[2]; } Overlay;\n"
    "static Box boxes[2]; static Packed packed; static volatile u128 wide_port;\n"
    "static _Atomic i8 t_i8; static _Atomic u8 t_u8; static _Atomic i16 t_i16; static _Atomic u16 t_u16;\n"
    "static _Atomic i32 t_i32; static _Atomic u32 t_u32; static _Atomic i64 t_i64; static _Atomic u64 t_u64;\n"
    "static _Atomic f32 t_f32; static _Atomic f64 t_f64; static _Atomic f80 t_f80; static _Atomic _Bool t_bool;\n"
    "static _Atomic u128 t_u128; static _Atomic c32 t_c32; static _Atomic Pair t_pair;\n"
    "static void mix_wide(u128 n) { mix(n), mix(n >> 64); }\n"
    "static void mix_complex(c80 z) { mix_real(__real__ z), mix_real(__imag__ z); }\n"
    "static void mix_quad(f128 x) { mix_real(x), mix_real(x - (f80)x); }\n"
    "static void mix_vector(u64x v) { mix(v[0]), mix(v[1]); }\n"
    "static Box turn(i32 n, i128 a, Box box, c32 z, u64x v) { box.a = a ^ n, box.z -= z, box.v ^= v; return box; }\n"
    "static void mix_box(Box b) {\n"
    "    mix_wide(b.a), mix_wide(b.b), mix(b.c), mix_wide(b.d), mix_wide(b.whole);\n"
    "    mix_complex(b.z), mix_quad(b.x), mix_vector(b.v);\n"
    "}\n";

static const char extended_locals[] =
    "u128 w0 = (u128)a_u64[$n] << 64 | a_u64[$n], w1 = $k; i128 w2 = (i128)a_i64[$n] * a_i64[$n];\n"
    "c32 z0 = __builtin_complex(a_f32[$n], a_f32[$n]); c64 z1 = a_i8[$n] + 2.5i; c80 z2 = a_f80[$n] - 1.0iL;\n"
    "f128 y0 = a_f80[$n], y1 = $n.1f128; u64x v0 = {a_u64[$n], $k}, v1 = {w0 * 77, w2};\n"
    "Box box = {w0, w2, $n, .z = z0, .v = v0}; Overlay overlay = {w0};\n";
static const char extended_ending[] =
    "mix_wide(w0), mix_wide(w1), mix_wide(w2), mix_complex(z0), mix_complex(z1), mix_complex(z2), mix_quad(y0);\n"
    "mix_vector(v0), mix_vector(v1), mix_box(box), mix_box(boxes[1]), mix_wide(overlay.n), mix_wide(packed.b), "
    "mix($5);\n";

// gcc computes in the width of a wide bit-field and clang in that of its type, so each read of one has a cast.
// gcc 12 miscompiles a cast of one to a vector, so a `~` comes between.
// clang-format off
static const char *const wide_forms[] = {
    "(u128)$I $+ $I", "(u128)$I $+ $I", "(u128)$I $+ $i", "$I $& $I", "~$I", "-(u128)$I", "(i128)$I", "(i128)$i", "(u128)$i << 64 | (u64)$i",
    "(u128)(u64)$i * (u64)$i", "(i128)(i64)$i * (i64)$i", "(i128)(i64)$i * (u64)$i", "(u128)$I << ($i & 127)", "$I >> ($i & 127)",
    "(u128)$I << (4 * $n + $n % 4)", "$I >> (4 * $n + $n % 4)", "$I >> 64", "$I $/ $d", "(u128)$I $/ ($I | 1)",
    "(i128)$I $/ ((i128)((u128)$I >> 4 * $h) | 1)", "(i128)$I $/ -(i128)($n + 2)", "$c ? $I : $I", "(i128)($I $< $I)", "(i128)($I $< $i)", "(i128)!$I",
    "CONVERT(i128, -1e38, 1e38, $r)", "CONVERT(u128, -1, 3e38, $X)", "(u128)$A", "(i128)($C == $C)", "(i128)($X $< $X)", "(i128)(_Bool)$C"};
static const char *const complex_forms[] = {
    "$C $+ $C", "$2 * $C", "$C / $2", "$C $+ $r", "$r $+ $C", "$C / $r", "$r / $2", "-$C", "~$C", "(c32)$C", "(c64)$C", "(c80)$C",
    "$c ? $C : $C", "__builtin_complex((f64)$r, (f64)$r)", "$2 + $n.5if", "$C * (i8)$i"};
static const char *const quad_forms[] = {
    "$X $+ $X", "$X / $X", "$X $+ $r", "-$X", "(f128)$I", "(f128)$i", "(f128)($F)$X", "(f128)($F)$I", "$c ? $X : $X", "$3 * $n.3f128",
    "__builtin_fabsf128($X)", "(f128)__imag__ $C"};
static const char *const vector_forms[] = {
    "WHOLE($u, $A, $+, $A)", "WHOLE($T, $A, $&, $A)", "WHOLE($T, $A, $<, $A)", "HALF($u, $A, $+, $A)", "HALF($T, $A, $<, $A)",
    "WHOLE($T, $A, $/, ($A & 0x3f3f3f3f3f3f3f3f | 0x0202020202020202))", "SCALAR($u, $A, $+, $i)", "SCALAR($u, $A, <<, $n % 8)",
    "SCALAR($T, $A, >>, $n % 8)", "SCALAR($T, $A, >>, $i & 7)", "SCALAR($T, $A, $<, $k)", "SCALAR($T, $A, $/, $n + 1)", "$A << ($A & 63)",
    "(u64x)((i32x)$A >> ((i32x)$A & 31))", "(u64x)-($ux)$A", "~$A", "(u64x)(REALS(32, $A) $+ -REALS(32, $A))", "(u64x)(REALS(64, $A) / 3)",
    "WHOLE(f32, $A, $<, $A)", "WHOLE(f64, $A, $<, $A)", "HALF(f32, $A, $<, $A)", "PICKED($T, $A, $A, $A)", "(u64x)~$I", "$c ? $A : $A",
    "(u64x)__builtin_shufflevector((u32x)$A, (u32x)$A, $n % 8, $n % 8, $n % 8, $n % 8)", "(u64x)(i32x){$i, $k, $v}",
    "(u64x)__builtin_convertvector((i8h)$A[0], i16x)", "WITH_LANE($T, $A, $n, =, $i)", "WITH_LANE($T, $A, $n, ^=, $v)", "WITH_LANE($T, $A, $j, =, $v)"};
static const char *const wide_places[] = {"w0", "w1", "w2", "w0", "w2", "box.a", "box.b", "box.c", "box.d", "box.whole", "boxes[$j & 1].a",
                                          "packed.b", "packed.c", "packed.d", "overlay.n"};
static const char *const complex_places[] = {"z0", "z1", "z2", "z0", "z1", "box.z", "boxes[$j & 1].z", "packed.z"};
static const char *const quad_places[] = {"y0", "y1", "box.x", "boxes[$j & 1].x"};
static const char *const vector_places[] = {"v0", "v1", "v0", "box.v", "boxes[$j & 1].v", "overlay.v"};
static const char *const extended_statements[] = {
    "$1 = $I;", "$1 = $I;", "$1 $&= (u128)$I;", "w0 $+= $I;", "w1 = w0++;", "$1 >>= $n % 8;", "--box.b;", "w1 = (u128)(packed.c = $I);", "$V = $I;",
    "$V += (u128)$I;", "$W = $I;", "wide_port = $I, w2 ^= wide_port;", "mix_wide($I);", "if ($I $< $I) $V = $i;", "if ($I) $V = $i;",
    "$V = __builtin_add_overflow($I, $I, &w2);", "$V = __builtin_sub_overflow($I, $i, &w1);", "$V = __builtin_mul_overflow($I, $I, &w2);",
    "$V = __builtin_mul_overflow($I, $i, &word.whole);", "switch ((i128)$I >> 125) { case -4 ... -2: w1++; case 1: w0--; break; case (i128)1 << 64: w2 = 0; }",
    "$2 = $C;", "$2 = $C;", "$2 $+= $C;", "$2 /= $r;", "$W = $C;", "__imag__ $2 = $r;", "__real__ $2 += $r;", "mix_complex($C);",
    "$3 = $X;", "$3 $+= $X;", "$W = $X;", "y1 = y0--;", "$V = CONVERT(i32, -2e9, 2e9, $X);", "mix_quad($X);",
    "$4 = $A;", "$4 = $A;", "$4 $+= $A;", "$4[$j & 1] += $i;", "v0[1] = $i;", "$V = LANE_OF($T, $A, $n);", "$V = LANE_OF($T, $A, $j);", "mix_vector($A);",
    "box = turn($i, $I, boxes[$j & 1], $C, $A);", "boxes[$j & 1] = box;", "overlay.words[$j & 1] = $i;",
    "$5 = $i;", "$V = $5;", "n0 = $5 $+= (u64)$i;", "n0 = $5 $&= $i;", "n0 = $5 >>= $n % 8;", "n0 = $5 /= $d;", "n0 = t_$u++;", "n0 = --t_$u;",
    "x0 = t_$F $+= $r;", "x0 = t_$F++;", "t_$F = $r;", "n0 = t_bool ^= $i;", "w0 = t_u128 $+= $I;", "z1 = t_c32 += $C;", "t_pair = pair;", "pair = t_pair;",
    "n0 = __atomic_fetch_nand(&$5, $i, 5);", "n0 = __atomic_sub_fetch(&$5, $i, 0);", "n0 = __atomic_exchange_n(&$5, $i, 4);",
    "n0 = __atomic_compare_exchange_n(&t_i32, &taken, $i, 0, 5, 5);", "n0 = __sync_val_compare_and_swap(&a_$T[$x], $v, $i);"};
// clang-format on
