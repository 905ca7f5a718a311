# Only the manager runs passes, and a pass that is left out never runs.

test_no_pass_runs_the_manager_or_another_pass() {
    cd "$ROOT"
    local functions
    functions=$(sed -n 's/^ *X("[a-z0-9]*", \([a-z_]*\),.*/\1/p' passes/passes.h | paste -sd '|')
    [[ $functions == *remove_dead_code* ]] || fail "the table of passes was not found"
    ! grep -rnE "\b($functions|run_passes|run_order)\(" passes/*/ | grep -vE ':bool [a-z_]+\(Function' ||
        fail "name the pass as a clean-up in passes/passes.h instead"
}

# Its loops are vectorized, unrolled and turned into memset, each of which has a clean-up.
write_loops() {
    cat >loops.c <<'EOF'
void scale(int *restrict a, int *restrict b, int n) { for (int i = 0; i < n; i++) a[i] = b[i] + 1; }
void clear(char *p, int n) { for (int i = 0; i < n; i++) p[i] = 0; }
int sum(int *p) { int s = 0; for (int i = 0; i < 4; i++) s = s * 3 + p[i]; return s; }
int factorial(int n) { return n ? n * factorial(n - 1) : 1; }
EOF
}

test_a_pass_that_the_order_leaves_out_never_runs() {
    write_loops
    for pass in ranges dse licm; do
        minicc -O2 -c loops.c --policy order=default --print-after $pass --time 2>with
        holds with "after $pass"
        minicc -O2 -c loops.c --policy order=default,no-$pass --print-after $pass --time 2>without
        lacks without $pass
    done
}

test_a_pass_that_a_flag_turns_off_never_runs() {
    write_loops
    minicc -O2 -c loops.c --print-after tailcall --time 2>with
    holds with 'after tailcall'
    minicc -O2 -fno-optimize-sibling-calls -c loops.c --print-after tailcall --time 2>without
    lacks without tailcall
}

test_a_clean_up_follows_only_a_change() {
    write_loops
    minicc -O2 -c loops.c --passes mem2reg,rotate --print-after cfg 2>steps
    holds steps "'clear' after cfg"
    lacks steps "'factorial' after cfg"
}

test_an_order_may_inline_after_a_pass_has_added_symbols() {
    echo 'int pick(int n) { switch (n) { case 0: return 7; case 1: return 9; case 2: return 4; case 3: return 1; case 4: return 8; } return 0; }
          int main(int n, char **v) { return pick(n) + pick(n + 1) - 13; }' >a.c
    status 0 minicc run --verify --policy inline=no --policy order=cfg,tables,inline a.c
}
