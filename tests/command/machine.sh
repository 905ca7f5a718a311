# The processor's features, the liberties with floating point, and what the back end makes of its registers.

# code 'C SOURCE' FLAG...: its instructions, in `code`.
code() {
    printf '%s\n' "$1" >source.c
    shift
    minicc -O2 --verify -S "$@" source.c -o - | grep '^    [a-z]' | grep -v '^    d[bwdq] ' >code
}

# features FLAG...: the words of the module's target.
features() { echo | minicc --emit ir -x c - "$@" | sed -n 's/^module "[^"]*" *//p'; }

test_feature_flags_combine_as_under_gcc() {
    prints '' features
    prints 'sse3 ssse3 sse4.1 sse4.2 popcnt' features -march=x86-64-v2
    prints 'sse3 ssse3 sse4.1 sse4.2 avx avx2 fma popcnt lzcnt bmi bmi2 movbe f16c' features -march=x86-64-v3
    prints 'sse3 ssse3 sse4.1 sse4.2 avx fma popcnt' features -mfma
    prints 'sse3 ssse3 popcnt lzcnt bmi bmi2 movbe pclmul' features -mno-sse4 -march=haswell
    prints 'sse3 ssse3 sse4.1 sse4.2' features -mavx2 -mno-avx -mno-popcnt
    prints 'bmi2' features -march=znver3 -mbmi2 -march=x86-64 -mtune=znver3
    refuses 2 'beyond AVX2' features -mavx512f
}

test_native_has_what_the_kernel_lists() {
    features -march=native | tr ' ' '\n' >native
    for name in avx2 bmi2 popcnt; do
        if grep -qw $name /proc/cpuinfo; then holds native $name; else lacks native $name; fi
    done
}

test_ir_text_keeps_its_target() {
    echo 'int ones(unsigned x) { return __builtin_popcount(x); }' >ones.c
    minicc -mpopcnt --emit ir ones.c >ones.ir
    minicc -S ones.ir
    holds ones.s 'popcnt e'
}

test_each_instruction_needs_its_feature() {
    while read -r flag instruction value; do
        local source="typedef unsigned long U; U f(U a, U b, U *p) { return $value; }"
        code "$source" "$flag"
        holds code "$instruction "
        code "$source" -march=x86-64-v3 "-mno-${flag#-m}"
        lacks code "$instruction "
    done <<'END'
-mpopcnt popcnt __builtin_popcountl(a)
-mlzcnt lzcnt __builtin_clzl(a)
-mbmi andn a & ~b
-mbmi blsr a & (a - 1)
-mbmi blsi a & -a
-mbmi blsmsk a ^ (a - 1)
-mbmi2 bzhi a & ((1UL << b) - 1)
-mbmi2 shrx a >> b
-mbmi2 rorx (a << 5 | a >> 59) + a
-mmovbe movbe __builtin_bswap64(*p)
-mavx vdivsd (long)((double)(long)a / (long)b)
END
    code 'int f(unsigned long a) { return a ? __builtin_ctzl(a) : 64; }' -mbmi
    lacks code cmov
}

test_products_are_fused_only_when_that_is_allowed() {
    local source='double f(double a, double b, double c) { return a - b * c; }'
    for flag in -ffp-contract=fast -ffast-math; do
        code "$source" -mfma $flag
        prints 'vfnmadd231sd ret' xargs < <(awk '{ print $1 }' code)
    done
    for flags in '' -ffp-contract=on '-ffp-contract=off -ffast-math'; do
        code "$source" -mfma $flags
        holds code vmulsd
    done
    for promise in '_Pragma("STDC FP_CONTRACT OFF")' '__attribute__((optimize("fp-contract=off")))' \
        '__attribute__((optimize("no-fast-math")))' '__attribute__((target("no-fma")))' '_Pragma("GCC target(\"arch=x86-64\")")'; do
        code "$promise $source" -mfma -ffast-math
        holds code mulsd
    done
}

# The small integers make every product exact, so a sum is the same fused or not. Each operand in turn is the one that
# dies, or is in memory.
test_every_fused_form_gives_its_sum() {
    {
        echo 'int printf(const char *, ...);'
        local count=0
        for type in float double; do for sum in 'a * b + c' 'a * b - c' 'c - a * b' '-(a * b) - c' 'a * a + a'; do
            for operands in a,b,c b,c,a c,a,b '*p,a,b' 'a,b,*p'; do for rest in '' '/ a'; do
                echo "static inline $type sum$count($type a, $type b, $type c) { return $sum; }"
                echo "__attribute__((noinline)) $type f$count($type a, $type b, $type c, $type *p) { return sum$count($operands) $rest; }"
                echo "__attribute__((constructor)) void try$count(void) { printf(\"%g\\n\", f$count(2, 3, 5, &($type){7})); }"
                count=$((count + 1))
            done; done
        done; done
        echo 'int main(void) {}'
    } >sums.c
    minicc run -O2 sums.c | sort >plain
    minicc -O2 --verify -mfma -ffp-contract=fast -S sums.c
    for order in 132 213 231; do holds sums.s "vfmadd${order}s"; done
    if grep -qw fma /proc/cpuinfo; then minicc run -O2 -mfma -ffp-contract=fast sums.c | sort | cmp - plain; fi
}

test_this_machines_instructions_give_the_same_answers() {
    for options in -O0 -O2 -Os '--registers 3' '--assembler nasm'; do
        minicc --verify -march=native $options "$ROOT/tests/programs/machine_idioms.c"
        ./a.out | cmp - "$ROOT/tests/programs/machine_idioms.out"
    done
}

test_upper_halves_are_cleared_only_after_wide_code() {
    code 'void g(void); void f(char *p) { g(); __builtin_memset(p, 1, 128); g(); g(); }' -mavx2 -fno-optimize-sibling-calls
    prints 'call vzeroupper call call ret' xargs < <(grep -oE 'call|vzeroupper|ret' code)
}

test_a_comparison_is_added_from_the_carry_flag() {
    code 'unsigned long f(unsigned long a, unsigned long b, unsigned long c) { return c + (a < b); }'
    holds code 'adc '
    lacks code set
}

test_one_comparison_with_memory_serves_two_moves() {
    code 'function @f(i64 %p, i64 %key, i64 %a, i64 %b) -> i64 {
          entry:
              %mark = load i64 %p
              %less = lt i64 %key, %mark
              %x = select i64 %less, %a, %b
              %y = select i64 %less, %key, %a
              %sum = sub i64 %x, %y
              ret %sum
          }' -x ir --passes dce
    prints 2 grep -c cmov code
    prints 1 grep -c 'cmp.*\[' code
}

test_a_long_double_stays_on_the_stack_round_a_loop() {
    code 'long double f(const double *p, int n) { long double s = 0; while (n--) s += *p++; return s; }' -fno-unroll-loops
    sed -n '/fld qword/,/ j/p' code | some >loop
    lacks loop tword
}

test_a_constant_that_a_register_holds_is_not_made_again() {
    code 'void f(char *p) { __builtin_memset(p, 0, 16); __builtin_memset(p + 64, 0, 16); }'
    prints 1 grep -c xorps code
}

test_an_argument_on_the_stack_is_not_copied_to_a_slot() {
    code 'void g(void); long f(long a, long b, long c, long d, long e, long f, long x, long y) { g(); return x / y; }' --registers 3
    lacks code 'mov qword [rsp'
}

test_a_load_is_widened_once_for_all_its_users() {
    code 'long f(const int *p, const long *table) { int i = *p; return i < 9 ? table[i] : 0; }'
    holds code 'movsxd rax, dword [rdi]'
    prints 1 grep -c movsxd code
}

test_an_address_scales_part_of_an_index() {
    code 'struct S { long a, b, c; }; long f(const struct S *s, long i) { return s[i].b; }'
    holds code '*8+8]'
    lacks code shl
}

test_a_thread_local_variable_is_reached_through_its_segment() {
    code '__thread int counts[4]; int f(long i) { return counts[i]; }'
    lacks code fs:0
    holds code '[fs:r'
}

test_a_register_is_pushed_rather_than_saved_round_many_rare_calls() {
    code "void g(void); long f(long x, volatile int *p) { $(printf 'if (__builtin_expect(*p, 0)) g(); %.0s' {1..6}) return x; }"
    lacks code '[rsp'
}

test_a_sign_is_copied_without_leaving_the_xmm_registers() {
    code 'double copysign(double, double); double f(double a, double b) { return copysign(a, b); }'
    holds code orps
    lacks code movq
}

test_finite_numbers_compare_without_the_parity_flag() {
    local source='int f(double a, double b) { return a == b; } double g(double a, double b) { return a >= b ? a : b; }'
    code "$source"
    holds code setnp
    lacks code maxsd
    code "$source" -ffast-math
    lacks code setnp
    holds code maxsd
}

test_rounding_without_sse4_agrees_with_the_library() {
    local rounding type
    for type in f32 f64; do
        for rounding in floor:9 ceil:10 trunc:11 rint:4; do
            printf 'function @our_%s_%s(%s %%x) -> %s {\nentry:\n%%r = fround %s %%x, %s\nret %%r\n}\n' \
                "${rounding%:*}" $type $type $type $type "${rounding#*:}"
        done
    done >ours.ir
    cat >main.c <<'END'
#include <fenv.h>
#include <math.h>
#include <string.h>
#define DIFFERS(T, ours, theirs) ({ T ours(T); T a = ours((T)x), b = theirs((T)x); !!memcmp(&a, &b, sizeof a); })
#define EITHER_DIFFERS(name) (DIFFERS(float, our_##name##_f32, name##f) || DIFFERS(double, our_##name##_f64, name))
int main(void) {
    const double numbers[] = {0, 1e-40, 0.3, 0.5, 0.7, 1, 1.5, 2.5, 0x1p23 - 0.5, 0x1p23 + 1, 0x1p52 - 0.5, 0x1p52 + 1, 1e30, INFINITY, NAN};
    const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    for (int i = 0; i < 4 * 2 * 15; i++) {
        fesetround(modes[i % 4]);
        double x = i / 4 % 2 ? -numbers[i / 8] : numbers[i / 8];
        if (EITHER_DIFFERS(floor) || EITHER_DIFFERS(ceil) || EITHER_DIFFERS(trunc) || EITHER_DIFFERS(rint)) return 1 + i;
    }
}
END
    for level in -O2 -Os; do
        minicc $level --verify -S ours.ir
        lacks ours.s rounds
        minicc -O0 -fno-builtin main.c ours.s -lm
        status 0 ./a.out
    done
}

test_a_number_stays_in_its_register_across_a_call_that_spares_it() {
    code 'static __attribute__((noinline)) int g(int *p) { return ++*p; } double f(double a, int *p) { return a * g(p); }' -mavx2
    lacks code '[rsp'
}

test_a_struct_is_copied_in_the_pieces_in_which_it_was_just_written() {
    local types='struct S { long a; int b, c; long d, e; }; void g(struct S);'
    code "$types void f(struct S *p, int n) { p->b = n; g(*p); }"
    prints 2 grep -c movups code
    code "$types void f(struct S *p) { g(*p); }"
    prints 4 grep -c movups code
}

test_a_struct_on_the_stack_needs_no_register_for_its_address() {
    code 'struct S { long a[4]; }; long f(struct S s, long i) { return s.a[i]; }'
    prints 'mov rax, qword [rsp+rdi*8+8] ret' xargs <code
}

test_a_struct_of_whole_vectors_is_aligned_for_them() {
    cat >main.c <<'END'
struct S { int a, b, c, d; };
__attribute__((noinline)) int misfit(const void *p, const void *q) { return (int)((unsigned long)p % 16) + !q; }
int main(void) { struct S s; volatile char c = 1; c++; return misfit(&s, (const void *)&c); }
END
    status 0 minicc run -O2 main.c
}
