# -g: source lines for debuggers and profilers.

write_program() {
    cat >lines.c <<'END'
__attribute__((noinline)) int first(int x) {
    return x * 7;
}
#line 5000 "far away.c"
__attribute__((noinline)) int second(int x) {
    return first(x) + 1;
}
int main(void) { return second(0) - 1; }
END
}

line_of() { addr2line -s -e "$1" "$(nm "$1" | awk -v name="$2" '$3 == name { print $1 }')"; }

test_addresses_lead_to_source_lines() {
    write_program
    for options in -O0 '-O2 --assembler nasm'; do
        minicc -g $options lines.c -o lines
        ./lines
        line_of lines first | grep -qx 'lines.c:[12]' || fail "first is at $(line_of lines first)"
        line_of lines second | grep -qx 'far away.c:500[01]' || fail "second is at $(line_of lines second)"
    done
}

test_debugging_information_leaves_the_code_alone() {
    write_program
    minicc -O2 -c lines.c -o plain.o
    minicc -O2 -c -g lines.c -o debug.o
    for name in plain debug; do objcopy -O binary -j .text $name.o $name.text; done
    cmp plain.text debug.text
    readelf -S plain.o >sections
    lacks sections .debug_line
}

# tests/tools/debuggers.sh asks gdb what the descriptions mean.
test_descriptions_are_well_formed() {
    for options in -O0 -O2 '-O0 --passes mem2reg' '-O0 --assembler nasm'; do
        minicc -g $options "$ROOT/tests/tools/variables.c" -o program
        status 0 readelf --debug-dump=info,Ranges,decodedline program
        [ ! -s stderr ] || fail "$(cat stderr)"
        for text in ': uint32_t' ': middle' ': BLUE' DW_OP_addr; do holds stdout "$text"; done
        if [ "$options" = -O2 ]; then holds stdout DW_TAG_inlined_subroutine; else holds stdout DW_OP_fbreg; fi
    done
    minicc --emit ir "$ROOT/tests/tools/variables.c" | minicc -g -x ir - -o program
    line_of program add | grep -qx 'variables.c:[0-9]*'
}
