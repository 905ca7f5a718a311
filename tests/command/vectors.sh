# Vector operations mean the same in the interpreter, on the machine, and under the names of version 1. Loops mean the
# same once they are vectorized.

# The most that this processor can run.
best_march() {
    if grep -qw avx2 /proc/cpuinfo; then echo -march=x86-64-v3; else echo -march=x86-64; fi
}

# exercise: reads lines of "OPERATION TYPE", and writes a program that prints each one's results on lanes of every sign.
exercise() {
    cat <<'END'
function @printf
data @format { "%016lx %016lx\0a\00" }
data @a { "\01\80\ff\7f\00\00\c0\3f\fe\ff\10\c1\00\80\04\40" }
data @b { "\02\80\ff\7f\00\00\c0\3f\07\00\90\42\00\80\f9\bf" }
function @main() -> i32 {
%out = slot 16 align 16
entry:
%high = offset i64 %out, 8
%a = load v128 @a
%b = load f32x4 @b
END
    local n=0 op type cases operands
    while read -r op type; do
        case $op in
        v?to?* | vfwiden | vfnarrow) cases='%b' ;;
        vsh* | vsar* | vslide) cases='%b,3 %a,27 %b,200' ;;
        *) cases='%a,%b %b,%b' ;;
        esac
        for operands in $cases; do
            n=$((n + 1))
            printf '%s\n' "%v$n = $op $type $operands" "store v128 %out, %v$n" "%l$n = load i64 %out" \
                "%h$n = load i64 %high" "call i32 @printf(i64 @format, i64 %h$n, i64 %l$n, ...)"
        done
    done
    printf 'ret 0\n}\n'
}

# show NAME OPERATION TYPE OPERANDS: a function that prints the result. In OPERANDS, a and b are narrow, and A, B and C wide.
show() {
    printf '%s\n' "function @$1() {" '%out = slot 32 align 16' 'entry:' 'memset %out, 0, 32' '%a = load v128 @a' '%b = load v128 @b' \
        '%c = load v128 @a+16' '%A = load v256 @a' '%B = load v256 @b' '%C = vpermute i64x4 %A, 27' \
        "%v = $2 $3 $(sed 's/[a-cA-C]/%&/g' <<<"$4")" "store $3 %out, %v" 'call void @print(i64 %out)' 'ret' '}'
}

SHOWING='function @printf
data @format { "%016lx %016lx %016lx %016lx\0a\00" }
data @a { "\01\80\ff\7f\00\00\c0\3f\fe\ff\10\c1\00\80\04\40\03\00\00\00\00\00\00\00\21\00\00\00\11\92\73\c0" }
data @b { "\02\80\ff\7f\00\00\c0\3f\07\00\90\42\00\80\f9\bf\05\00\00\00\00\00\00\00\00\00\60\c0\66\0f\21\41" }
function @print(i64 %p) no_inline {
entry:
%q = offset i64 %p, 8
%r = offset i64 %p, 16
%s = offset i64 %p, 24
%w = load i64 %p
%x = load i64 %q
%y = load i64 %r
%z = load i64 %s
call i32 @printf(i64 @format, i64 %w, i64 %x, i64 %y, i64 %z, ...)
ret
}'

# The operands to try, in narrow vectors. No result has two NaNs to choose from.
operands_of() {
    case $1 in
    vfround) echo b,9 b,10 b,11 b,4 ;;
    v?ext) echo a,1 a,2 a,4 ;;
    vhalf) echo a,0 a,1 ;;
    vhalves) echo a,b,48 a,b,18 ;;
    vpick) echo a,b,27 a,b,200 ;;
    vblend) echo a,b,c ;;
    vf???) [ "$2" = 1 ] && echo b || echo c,b b,b ;;
    *) [ "$2" = 1 ] && echo b c || { [ "$3" = VECTOR ] && echo a,b b,c || echo b,3 a,27 b,200; } ;;
    esac
}

# The machine is the oracle. Whatever the verifier accepts must have an instruction, and each operation has some type.
test_every_accepted_operation_agrees_with_the_machine() {
    local n=0 march
    march=$(best_march)
    [ "$march" = -march=x86-64-v3 ] || return 0
    echo "$SHOWING" >all.ir
    sed -n 's/^ *X(V[A-Z0-9_]*, *"\([a-z0-9_]*\)", *\([123]\), \(VECTOR[_BY]*\),.*/\1 \2 \3/p' "$ROOT/ir/opcodes.h" >rows
    while read -r op count shape; do
        local before=$n
        for type in i8x16 i16x8 i32x4 i64x2 f32x4 f64x2 i8x32 i16x16 i32x8 i64x4 f32x8 f64x4; do
            for operands in $(operands_of "$op" "$count" "$shape"); do
                case $op:$type in
                vhalf:* | v*4:*) operands=${operands^^} ;;
                v?ext:* | vsplat:* | vjoin:* | vfconvert:* | vitof:f64x4) ;;
                *:i8x32 | *:i16x16 | *:?32x8 | *:?64x4) operands=${operands^^} ;;
                esac
                show "f$n" "$op" "$type" "$operands" >one
                if ! minicc -O0 --emit ir -x ir - -o one.out <<<"$SHOWING"$'\n'"$(<one)" 2>refusal; then
                    [[ $(<refusal) == *'does not work on these types'* ]]
                    break
                fi
                cat one >>all.ir
                echo "call void @f$n()" >>calls
                n=$((n + 1))
            done
        done
        [ $n -gt "$before" ]
    done <rows
    printf 'function @main() -> i32 {\nentry:\n%s\nret 0\n}\n' "$(<calls)" >>all.ir
    minicc run -O0 "$march" all.ir >expected
    [ "$(wc -l <expected)" -gt 400 ]
    for options in -O2 '--interpret -O0'; do minicc run --verify "$march" $options all.ir | diff expected -; done
}

# random_loops_agree OPTION [exact]: LOOP_SEEDS='1 2 3' searches wider.
random_loops_agree() {
    local here=$ROOT/tests/vectors
    minicc -O1 "$here/random_loops.c" -o generate
    minicc -O2 -c "$here/run_loops.c" -o run_loops.o
    for seed in ${LOOP_SEEDS:-1}; do
        ./generate "$seed" 120 ${2:+"$2"} >loops.c
        minicc -O0 -I"$here" loops.c run_loops.o -o plain
        ./plain >expected
        for options in -O2 -O3 '-O3 -march=x86-64-v2' "-O3 $(best_march)" '-O2 --policy vectorize=random,select=random' \
            "-O3 $(best_march) --policy vectorize=random"; do
            minicc $options "$1" --verify --policy order=default -I"$here" loops.c run_loops.o -o vectorized
            ./vectorized | diff expected -
        done
    done
}

test_random_loops_keep_their_meaning() { random_loops_agree -fno-math-errno; }
test_random_loops_keep_their_meaning_under_fast_math() { random_loops_agree -ffast-math exact; }

# vectors.out is what a compiler of version 1 printed for this program.
test_the_names_of_version_1_keep_their_meaning() {
    printf '%s v128\n' v{add,sub,zip}{8,16,32,64} v{eq,gt}{8,16,32} v{fadd,fsub,fmul,fdiv,feq,flt,fle,itof,ftoi,shl,shr}{32,64} \
        v{mul,min,max,madd,pack}16 v{umul,pack,sar}32 v{minu,maxu,sad}8 v{and,andn,or,xor,fwiden,fnarrow,slide,shuffle} |
        exercise | sed 's/f32x4/v128/' >old.ir
    minicc run -O0 old.ir | diff "$ROOT/tests/command/vectors.out" -
}

test_a_slot_may_be_written_and_read_with_different_lanes() {
    cat >mixed.ir <<'END'
function @f(i32 %x) -> i32 no_inline {
%both = slot 32 align 16
entry:
%v = vector v128 %x
%doubled = vadd i16x8 %v, %v
%second = offset i64 %both, 16
store i16x8 %second, %doubled
%bytes = load i8x16 %second
%sum = vadd i8x16 %bytes, %v
%low = scalar i32 %sum
ret %low
}
function @main(i32 %count) -> i32 {
entry:
%result = call i32 @f(i32 %count)
ret %result
}
END
    status 3 minicc run -O2 --verify mixed.ir
}

# vectorizes OPTIONS INSTRUCTION DECLARATIONS LOOP: the loop's code has the instruction.
vectorizes() {
    printf '#include <math.h>\n#include <stdlib.h>\nvoid f(int n, %s) { %s }\n' "$3" "$4" >loop.c
    minicc $1 --verify -S loop.c -o loop.asm
    holds loop.asm "$2"
}

test_each_kind_of_loop_is_vectorized() {
    local wide='-O3 -march=x86-64-v3' each='for (int i = 0; i < n; i++)'
    vectorizes -O2 paddd 'int *a, int *b' 'for (int i = n - 1; i >= 0; i--) a[i] += b[i];'
    vectorizes -O2 paddd 'int *a' 'for (unsigned char i = 0; i < 200; i++) a[i] += 3;'
        vectorizes -O2 paddq 'int *a, long *to' 'long sum = 0; for (long i = 0; i < 64; i++) sum += a[i] * 3; *to = sum;'
    vectorizes -O2 mulps 'float (*p)[3]' "$each p[i][0] *= 2.5f, p[i][1] *= 3, p[i][2] *= 5;"
    vectorizes -O3 packuswb 'unsigned char *a, short *b' "$each a[i] = b[i] < 0 ? 0 : b[i] > 255 ? 255 : b[i];"
    vectorizes -O3 pmulhuw 'unsigned char *a' "$each a[i] = a[i] * 7 / 9;"
    vectorizes -O3 psadbw 'unsigned char *a, unsigned char *b, int *sum' "$each *sum += abs(a[i] - b[i]);"
    vectorizes -O3 pmaddwd 'short *a, short *b, int *sum' "$each *sum += a[i] * b[i];"
    vectorizes -O3 addpd 'double *sums, double (*a)[64]' "$each { double s = 0; for (int k = 0; k < n; k++) s += a[k][i]; sums[i] = s; }"
    vectorizes "$wide" vpmaskmovd 'int *a, int *b' "$each if (b[i] > 0) a[i] = b[i];"
    vectorizes "$wide" vpshufb 'unsigned char *grey, unsigned char *rgb' "$each grey[i] = rgb[3 * i] + rgb[3 * i + 2];"
    vectorizes "$wide" vpaddb 'char **text, int *length' 'for (int i = 0; i < *length; i++) (*text)[i]++;'
    vectorizes "$wide" vsubpd 'double *a, double *b' 'for (size_t i = 1; i + 1 < 999; i++) a[i] = b[i] - b[i + 1];'
        vectorizes "$wide" 'vmulpd ymm' 'double *restrict a, double *b' 'a[0] = b[0] * 3, a[1] = b[1] * 5, a[2] = b[2] * 7, a[3] = b[3] * 9;'
    vectorizes "$wide -ffast-math" vmaxps 'float *a, float *most' "$each *most = fmaxf(*most, a[i]);"
    vectorizes "$wide -ffast-math" _ZGVdN4v_exp 'double *a' "$each a[i] = exp(a[i]);"
}

# No lane divides by zero or takes the root of a negative number, since no iteration does.
test_an_arm_that_is_not_taken_raises_no_exception() {
    cat >guarded.c <<'END'
#include <fenv.h>
#include <math.h>
__attribute__((noinline)) void f(float *to, const float *from, int n) {
    for (int i = 0; i < n; i++) to[i] = from[i] > 0 ? 1 / sqrtf(from[i]) : 0;
}
int main(void) {
    static float from[100] = {4, -1, 0, 16}, to[100];
    f(to, from, 100);
    return fetestexcept(FE_INVALID | FE_DIVBYZERO) || to[0] != 0.5F || to[1] != 0 || to[3] != 0.25F;
}
END
    minicc -O3 -fno-math-errno -S guarded.c -o guarded.asm
    holds guarded.asm divps
    minicc run -O3 -fno-math-errno guarded.c
}

test_wide_loops_and_vector_functions_are_interpreted() {
    cat >wide.c <<'END'
#include <math.h>
#include <stdio.h>
double a[99];
int main(int count, char **arguments) {
    double sum = 0;
    for (int i = 0; i < 98 + count; i++) a[i] = exp(i / 50.0);
    for (int i = 0; i < 99; i++) if (a[i] > 2) a[i] = 2;
    for (int i = 0; i < 99; i++) sum += a[i];
    printf("%.6f\n", sum);
}
END
    minicc run -O0 wide.c >expected
    minicc run --interpret -O3 -march=x86-64-v3 -ffast-math wide.c | diff expected -
}

# Half as many lanes cannot be built for this loop, whose stores go three to a group.
test_every_shape_of_a_loop_gives_the_same_result() {
    cat >digits.c <<'END'
int printf(const char *, ...);
__attribute__((noinline)) void split(const unsigned long *from, int count, unsigned short *to) {
    for (const unsigned long *at = from; at < from + count; at++) {
        unsigned item = (unsigned)*at, part = item / 1000, rest = part / 1000;
        *to++ = (unsigned short)(item - part * 1000);
        *to++ = (unsigned short)(part - rest * 1000);
        *to++ = (unsigned short)rest;
    }
}
int main(void) {
    unsigned long numbers[37], sum = 0;
    unsigned short digits[3 * 37];
    for (int i = 0; i < 37; i++) numbers[i] = 123456789UL * (unsigned long)(i + 1) % 1000000000;
    split(numbers, 37, digits);
    for (int i = 0; i < 3 * 37; i++) sum = sum * 31 % 1000003 + digits[i];
    printf("%lu\n", sum);
}
END
    for choice in no yes narrow wide by-2 by-4; do
        prints "$(minicc run -O0 digits.c)" minicc run --verify --policy vectorize=$choice --log $choice.csv digits.c
    done
    grep -q '^vectorize,digits.c:split:.*,narrow,' narrow.csv || fail 'the narrow shape was not on offer'
}
