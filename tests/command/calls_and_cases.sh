# What becomes of calls whose footprints are known, of likely cases, and of neighbouring bit-fields.

test_a_load_is_kept_across_a_call_that_writes_elsewhere() {
    cat >p.c <<'END'
struct tally { int limit, seen; };
__attribute__((noinline)) static void count(struct tally *t) { t->seen++; }
int twice(struct tally *t) { int first = t->MEMBER; count(t); return first + t->MEMBER; }
END
    loads() { minicc -O2 --emit ir -DMEMBER="$1" p.c | sed -n '/^function @twice/,/^}/p' | grep -c ' load '; }
    prints 1 loads limit
    prints 2 loads seen
}

test_a_dominant_case_is_tested_before_the_table() {
    write() {
        echo 'function @work'
        echo 'function @f(i32 %k) {'
        echo "entry: switch %k, c0, c1 [1], c2 [2], c3 [3] $1, c4 [4], c5 [5], c6 [6]" | sed 's/: /:\n/'
        for i in 0 1 2 3 4 5 6; do printf 'c%d:\ncall void @work(i32 %d)\nret\n' $i $((11 * i)); done
        echo '}'
    }
    write 0.9 >hot.ir
    write 0.2 >even.ir
    minicc -O2 --passes dce -S hot.ir even.ir
    grep -E 'cmp edi, 3$' hot.s
    lacks even.s 'cmp edi, 3'
}

test_bit_fields_that_share_bytes_are_stored_at_once() {
    cat >p.c <<'END'
struct packet { unsigned a : 5, b : 9, c : 4, d : 1, e : 7; };
void fill(struct packet *p, int k) { p->a = 1, p->b = k, p->c = 3, p->d = 0, p->e = 9; }
END
    stores() { minicc -O2 --emit ir p.c | grep -c ' store '; }
    prints 1 stores
}
