# Vector operations mean the same in the interpreter, on the machine, and under the names of version 1.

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
        v?to?* | vfconvert | vfwiden | vfnarrow) cases='%b' ;;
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

# The machine is the oracle. Whatever the verifier accepts must have an instruction, and each operation has some type.
test_every_accepted_operation_agrees_with_the_machine() {
    for op in $(sed -n 's/^ *X(V[A-Z]*, *"\([a-z]*\)", *[12], VECTOR.*/\1/p' "$ROOT/ir/opcodes.h"); do
        for type in v128 i8x16 i16x8 i32x4 i64x2 f32x4 f64x2; do
            exercise <<<"$op $type" >one.ir
            if minicc -O0 --emit ir one.ir -o one.out 2>refusal; then echo "$op $type" >>accepted; else holds refusal 'does not work on these types'; fi
        done
        holds accepted "$op "
    done
    exercise <accepted >all.ir
    minicc run -O0 all.ir >expected
    [ "$(wc -l <expected)" -gt 150 ]
    for options in -O2 '--interpret -O0'; do minicc run --verify $options all.ir | diff expected -; done
}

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
