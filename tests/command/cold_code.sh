# Cold blocks and cold functions move to sections of their own, and still run, unwind and show their lines.

# The unlikely arm of `pick` is long enough to be split off. It holds a jump table, and leads back to the hot part.
write_program() {
    cat >cold.c <<'END'
#include <execinfo.h>
#include <stdio.h>
#define APART __attribute__((noinline))
volatile int sink;
APART int depth(void) { void *frames[32]; return backtrace(frames, 32); }
__attribute__((cold)) APART int complain(int code) { return sink = code; }
APART int never(void) { return depth() + sink; }
APART int pick(int kind, int kept) {
    int before = depth();
    if (kind > 0) {
        complain(sink);
        switch (kind) {
        case 1: sink += 3; sink ^= 5; break;
        case 2: sink *= 7; sink -= 1; break;
        case 3: sink >>= 1; sink |= 8; break;
        case 4: sink -= 11; sink <<= 2; break;
        case 5: sink &= 13; sink += 2; break;
        }
        kept += depth() == before ? sink : -1000;
    }
    return kept + before - depth();
}
int main(void) {
    for (int kind = 0; kind < 7; kind++) printf("%d ", pick(kind, 100));
    printf("%d\n", pick(0, 1) == 1 ? 0 : never());
}
END
}

section_of() { objdump -t "$1" | awk -v name="$2" '$NF == name { print $(NF - 2) }'; }

test_a_split_function_runs_and_unwinds() {
    write_program
    for options in '' '--assembler nasm' -fPIC; do
        minicc -c cold.c $options
        prints .text section_of cold.o pick
        prints .text.split section_of cold.o pick.cold
        prints .text.unlikely section_of cold.o complain
        minicc cold.o
        prints '100 106 141 128 168 106 106 0' ./a.out
    done
}

test_nasm_makes_the_same_split_code() {
    write_program
    for assembler in builtin nasm; do
        minicc cold.c --assembler $assembler
        objcopy -O binary -j .text a.out $assembler.text
    done
    cmp builtin.text nasm.text
}

test_the_cold_part_has_its_lines_and_its_function() {
    write_program
    minicc -O2 -g cold.c
    addr2line -f -s -e a.out "$(nm a.out | awk '$3 == "pick.cold" { print $1 }')" | xargs | grep -Ex 'pick(\.cold)? cold.c:1[0-9]'
}

test_a_profile_finds_the_functions_that_never_ran() {
    write_program
    minicc -c cold.c
    prints .text section_of cold.o never
    minicc cold.c -fprofile-generate
    ./a.out
    minicc -c cold.c -fprofile-use
    prints .text.unlikely section_of cold.o never
    prints '' section_of cold.o pick.cold
}

test_no_function_is_split_for_size() {
    write_program
    minicc -S -Os cold.c -o cold.s
    lacks cold.s 'section .text.split'
}

bytes_of() { echo $((0x$(nm -S "$1" | awk -v name="$2" '$4 == name { print $2 }'))); }

write_sums() {
    cat >sums.c <<'END'
static int weigh(const int *v, int n) { int s = 0; for (int i = 0; i < n; i++) s += v[i] / 7 + (v[i] >> i); return s; }
ATTRIBUTE int idle(const int *v, int n) { return weigh(v, n) + weigh(v + 1, n) + weigh(v + 2, n) / 10; }
__attribute__((noinline)) int busy(int n) { int s = 0; while (n--) s += n / 10; return s; }
int main(int count, char **words) { return count > 5 ? idle((int *)words, count) : busy(count * 1000) == 0; }
END
}

test_a_cold_function_is_compiled_for_size() {
    write_sums
    minicc -c sums.c -DATTRIBUTE='__attribute__((cold))' -o cold.o
    objdump -d --disassemble=idle cold.o >idle.txt
    holds idle.txt idiv
    prints 3 grep -c call idle.txt
    objdump -d --disassemble=busy cold.o >busy.txt
    lacks busy.txt idiv
}

test_what_a_profile_never_saw_is_compiled_for_size() {
    write_sums
    minicc sums.c -DATTRIBUTE= -fprofile-generate
    ./a.out
    minicc -c sums.c -DATTRIBUTE= -fprofile-use -o profiled.o
    minicc -c sums.c -DATTRIBUTE= -o plain.o
    minicc -c sums.c -DATTRIBUTE= -Os -o small.o
    below "$(bytes_of profiled.o idle)" "$(bytes_of plain.o idle)"
    below "$(bytes_of profiled.o idle)" $(($(bytes_of small.o idle) + 8))
    prints .text section_of profiled.o busy
}
