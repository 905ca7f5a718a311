# Assembly in GNU's syntax: in statements, at file scope, and in files of its own.

# gives 'OUTPUT' FLAG... <SOURCE: the program prints that, however it is compiled.
gives() {
    local wanted=$1
    shift
    { echo 'int printf(const char *, ...);'; echo '#define APART __attribute__((noinline))'; cat; } >main.c
    for options in -O0 -O2 '-Os -fPIC' '-O3 -g' '-O2 -flto' '-O1 --policy regalloc=random'; do
        minicc --verify $options "$@" main.c
        prints "$wanted" ./a.out
    done
}

test_each_constraint_puts_its_operand_in_its_place() {
    gives '21 1 fffffffffffffffe 7 12 hello 42 3.5' <<'END'
int global = 30;
int main(void) {
    long sum = 1;
    asm("add %1, %0; add %2, %0; add %3, %0; add %4, %0; add %5, %0" : "+r"(sum) : "a"(2L), "b"(3L), "c"(4L), "S"(5L), "D"(6L));
    unsigned long low, high;
    asm("mulq %3" : "=a"(low), "=d"(high) : "%0"(-1UL), "rm"(-1UL) : "cc");
    int cell = 5, copy;
    asm("addl %1, %0" : "+m"(cell) : "ir"(2));
    asm("movl %1, %0; addl %2, %0" : "=&r"(copy) : "g"(cell), "n"(5));
    char text[8], *to = text;
    const char *from = "hello";
    unsigned long count = 6;
    asm volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(count) : : "memory");
    asm("addl %[step], %[total]" : [total] "+m,r"(global) : [step] "r,m"(copy));
    double real = 1.5;
    asm("addsd %1, %0" : "+x"(real) : "xm"(2.0));
    printf("%ld %lx %lx %d %d %s %d %g\n", sum, low, high, cell, copy, text, global, real);
}
END
}

test_modifiers_choose_how_an_operand_is_written() {
    gives '3412 11223355 ffffffff 9 -5 8 20' <<'END'
static int table[] = {7, 8, 9};
int main(void) {
    unsigned short pair = 0x1234;
    asm("xchgb %b0, %h0" : "+Q"(pair));
    unsigned word = 0x11223344;
    asm("add{b} {$0x11, %b0|%b0, 0x11}" : "+q"(word));
    unsigned long wide = -1;
    asm("mov %k0, %k0" : "+r"(wide));
    int third, negated, second;
    asm("movl %c2(%1), %0" : "=r"(third) : "r"(table), "i"(2 * sizeof(int)), "m"(table));
    asm("mov%z0 $%n1, %0" : "=m"(negated) : "i"(5));
    asm("movl %a1, %0" : "=r"(second) : "p"(table + 1), "m"(table));
    int turns = 10, twice = 0;
    for (int i = 0; i < 1; i++) asm("again%=: addl $2, %1; decl %0; jnz again%=" : "+r"(turns), "+r"(twice));
    printf("%x %x %lx %d %d %d %d\n", pair, word, wide, third, negated, second, twice);
}
END
}

test_flags_and_labels_carry_control_out() {
    gives '1 0 1 0 below same above 4' <<'END'
static inline _Bool has_bit(unsigned long word, long bit) { _Bool has; asm("bt %2, %1" : "=@ccc"(has) : "r"(word), "Jr"(bit)); return has; }
APART const char *compare(int a, int b) {
    asm goto("cmp %1, %0; jl %l[less]; jg %l3" : : "r"(a), "r"(b) : "cc" : less, more);
    return "same";
less: return "below";
more: return "above";
}
APART int halvings(int n) {
    int count = 0;
again:
    count++;
    asm goto("shr %0; jnz %l[again]" : "+r"(n) : : : again);
    return count + n;
}
int main(void) {
    int is_zero, is_less;
    asm("cmp %2, %2" : "=@ccz"(is_zero), "=@ccl"(is_less) : "r"(3));
    printf("%d %d %d %d %s %s %s %d\n", has_bit(5, 2), has_bit(5, 1), is_zero, is_less, compare(1, 2), compare(2, 2), compare(3, 2), halvings(15));
}
END
}

test_values_survive_what_is_clobbered() {
    gives '55 4.5' <<'END'
APART long keep(long a, long b, long c, long d, long e, long f, double *real) {
    double twice = *real * 2;
    long g = a + f, h = b + f, i = c + f, j = d + f;
    asm volatile(".irp r, rax, rbx, rcx, rdx, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15\n mov $-1, %%\\r\n .endr\n"
                 "pcmpeqb %%xmm0, %%xmm0; pcmpeqb %%xmm1, %%xmm1; pcmpeqb %%xmm15, %%xmm15"
                 : : : "rax", "rbx", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "%r15", "xmm0", "xmm1", "xmm15");
    *real += twice;
    return a + b + c + d + e + f + g + h + i + j;
}
int main(void) { double real = 1.5; long sum = keep(1, 2, 3, 4, 5, 6, &real); printf("%ld %g\n", sum, real); }
END
}

test_outputs_go_to_memory_when_registers_run_out() {
    gives '1 2 3 4 5 6' <<'END'
int main(void) {
    long a, b, c, d, e, f = 5;
    asm("movq $1, %0; movq $2, %1; movq $3, %2; movq $4, %3; movq %6, %4; incq %5"
        : "=&g"(a), "=&g"(b), "=&rm"(c), "=&g"(d), "=g"(e), "+g"(f) : "S"(5L) : "rax", "rdx", "r8", "r9", "r10", "r11", "r12", "r13", "r14");
    printf("%ld %ld %ld %ld %ld %ld\n", a, b, c, d, e, f);
}
END
}

test_a_variable_may_name_its_register() {
    gives 'said 14' <<'END'
static long write_out(const char *text, long length) {
    register long number asm("rax") = 1, file asm("rdi") = 1;
    asm volatile("syscall" : "+r"(number) : "r"(file), "S"(text), "d"(length) : "rcx", "r11", "memory");
    return number;
}
int main(void) {
    long written = write_out("said ", 5);
    register long tenth asm("r10") = 9;
    asm("add %%r10, %0" : "+a"(written) : "r"(tenth));
    printf("%ld\n", written);
}
END
}

test_the_x87_stack_and_vectors_are_operands() {
    gives '3 48 6 8 10 12' <<'END'
typedef int Four __attribute__((vector_size(16)));
int main(void) {
    long double root = 9, scaled;
    asm("fsqrt" : "+t"(root));
    asm("fscale" : "=t"(scaled) : "0"(root), "u"(4.0L));
    Four four = {1, 2, 3, 4};
    asm("paddd %1, %0" : "+x"(four) : "xm"((Four){5, 6, 7, 8}));
    printf("%Lg %Lg %d %d %d %d\n", root, scaled, four[0], four[1], four[2], four[3]);
}
END
}

test_directives_and_file_scope_define_what_c_uses() {
    gives '42 8 3 11 5' <<'END'
static int mentioned = 7;
asm(".text\n.globl answer\n.type answer, @function\nanswer: mov $42, %eax\nret");
int answer(void);
extern const int __start_notes[], __stop_notes[];
#define NOTE(value) asm volatile(".pushsection notes, \"a\"; .long %c0; .popsection" : : "i"(value))
__attribute__((naked)) static int plus_one(int unused) { asm("lea 1(%rdi), %eax; ret"); }
int main(void) {
    asm volatile("incl mentioned(%%rip)" : : : "memory");
    NOTE(1); NOTE(4); NOTE(6);
    printf("%d %d %d %d %d\n", answer(), mentioned, (int)(__stop_notes - __start_notes), __start_notes[0] + __start_notes[1] + __start_notes[2], plus_one(4));
}
END
}

test_a_jump_over_long_assembly_reaches_its_target() {
    gives '300 0 2' <<'END'
APART int count(int wanted) {
    int n = 0;
    switch (wanted) {
    case 1: asm(".rept 300; inc %0; .endr" : "+r"(n)); break;
    case 2: asm(".p2align 8; add $2, %0" : "+r"(n)); break;
    case 3: case 5: case 8: return printf("?");
    case 4: case 6: return wanted * 9;
    }
    return n;
}
int main(void) { printf("%d %d %d\n", count(1), count(0), count(2)); }
END
}

test_the_stack_unwinds_through_a_function_with_assembly() {
    gives 1 <<'END'
int backtrace(void **, int);
APART int depth(void) { void *frames[20]; return backtrace(frames, 20); }
APART int padded(void) { asm volatile(".fill 200, 1, 0x90" : : : "rbx"); int n = depth(); asm volatile("nop"); return n; }
int main(void) { printf("%d\n", padded() - depth()); }
END
}

test_cpuid_names_the_processor() {
    gives "$(sed -n '/^vendor_id/{s/.*: //p;q}' /proc/cpuinfo) 1" <<'END'
#include <cpuid.h>
int main(void) {
    unsigned most, name[3], a, b, c, d;
    __cpuid(0, most, name[0], name[2], name[1]);
    printf("%.12s %d\n", (char *)name, __get_cpuid(1, &a, &b, &c, &d) && d & bit_SSE2);
}
END
}

test_assembly_files_are_assembled_and_capital_s_is_preprocessed() {
    printf '.globl one\none: mov $1, %%eax\nret\n.section .note.GNU-stack,"",@progbits\n' >one.s
    printf '# a remark\n#ifdef __ASSEMBLER__\n.globl two\ntwo: mov $(VALUE), %%eax /* two */\nret\n#endif\n' >two.S
    echo 'int one(void), two(void); int main(void) { return one() + two(); }' >main.c
    minicc -DVALUE=20 -Wa,--noexecstack main.c one.s two.S
    status 21 ./a.out
    echo 'nonsense %eax' >bad.s
    refuses 1 'bad.s:1' minicc -c bad.s
    absent bad.o
}

test_a_fault_in_a_template_is_blamed_on_its_line() {
    printf 'void f(void) {\n\n    asm("nonsense");\n}\n' >bad.c
    refuses 1 'bad.c:3' minicc -c bad.c
    absent bad.o
}

test_the_text_of_a_unit_with_assembly_can_be_assembled() {
    echo 'int main(int n, char **v) { asm("add $4, %0" : "+r"(n)); return n; }' >main.c
    minicc -O2 -S main.c
    minicc main.s
    status 5 ./a.out
}

test_the_assembler_starts_only_for_instructions() {
    mkdir tools
    printf '#!/bin/sh\necho started >&2; exit 1\n' >tools/as
    chmod +x tools/as
    echo 'int f(int x) { asm("" : "+r"(x) : : "memory"); return x; }' >empty.c
    PATH=$PWD/tools:$PATH minicc -O2 -c empty.c
    echo 'void f(void) { asm("cld"); }' >full.c
    PATH=$PWD/tools:$PATH refuses 1 started minicc -c full.c
}

test_the_idioms_of_portable_code() {
    gives "$(cat "$ROOT/tests/command/assembly.out")" <"$ROOT/tests/command/assembly.c"
}

test_the_interpreter_refuses_instructions() {
    echo 'int main(void) { asm("nop"); }' >main.c
    refuses 1 'cannot interpret an asm' minicc run --interpret main.c
}

test_intrinsics_follow_the_flags_and_the_target_attribute() {
    echo '#include <immintrin.h>
          WANT int f(const int *p) { __m256i v = _mm256_loadu_si256((const void *)p); return _mm256_movemask_epi8(_mm256_abs_epi32(v)); }' >wide.c
    refuses 1 'without -mavx' minicc -DWANT= -c wide.c
    minicc -O2 --verify -DWANT= -mavx2 -S wide.c
    holds wide.s 'vpabsd ymm'
    minicc -O2 --verify '-DWANT=__attribute__((target("avx2")))' -S wide.c
    holds wide.s 'vpabsd ymm'
    echo '__attribute__((target("no-avx"))) double g(double x) { return x * x; }' >>wide.c
    minicc -O2 --verify -DWANT= -mavx2 -S wide.c
    holds wide.s 'vpabsd ymm'
    holds wide.s ' mulsd'
}

test_a_function_without_avx_gets_none() {
    echo '#include <immintrin.h>
          typedef float Wide __attribute__((vector_size(32)));
          WANT Wide twice(Wide a, float b) { return a + a * b; }
          WANT __m128i mean(__m128i a, __m128i b) { return _mm_avg_epu8(a, b); }' >narrow.c
    for want in no-avx arch=nehalem avx2,no-avx; do
        minicc -O2 --verify "-DWANT=__attribute__((target(\"$want\")))" -mavx2 -S narrow.c
        holds narrow.s ' pavgb'
        lacks narrow.s '    v'
    done
    echo 'WANT __m256i magnitude(__m256i a) { return _mm256_abs_epi32(a); }' >>narrow.c
    refuses 1 'without -mavx' minicc '-DWANT=__attribute__((target("no-avx")))' -mavx2 -S narrow.c
}

test_two_arms_keep_their_own_intrinsics() {
    gives '65535 15' -ffast-math <<'END'
#include <emmintrin.h>
APART int signs(int by_bytes, __m128i v) { return by_bytes ? _mm_movemask_epi8(v) : _mm_movemask_ps(_mm_castsi128_ps(v)); }
int main(void) { printf("%d %d\n", signs(1, _mm_set1_epi8(-1)), signs(0, _mm_set1_epi8(-1))); }
END
}

test_common_instructions_need_no_assembler_and_get_its_bytes() {
    for text in nop pause 'rep; nop' 'rep nop' lfence mfence sfence cpuid xgetbv rdtsc rdtscp syscall int3 'int $3' ud2; do
        echo "void f(void) { asm volatile(\"$text\"); }" >f.c
        minicc -O2 -v -c f.c -o own.o 2>commands
        lacks commands ' as '
        minicc -O2 -S f.c -o f.s
        grep -qF "$text" f.s
        as f.s -o gnu.o
        for object in own gnu; do objcopy -O binary -j .text $object.o $object.bytes; done
        cmp own.bytes gnu.bytes
    done
    echo 'void f(void) { asm volatile("cld"); }' >f.c
    minicc -v -c f.c 2>commands
    grep -q ' as ' commands
}
