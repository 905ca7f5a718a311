# What attributes and pragmas tell the optimizer and the linker, as the IR shows it.

# symbol NAME: its line in the file `ir`.
symbol() { grep -m1 "@$1\b" ir >line; }
lower() { cat >source.c; minicc -O0 --emit ir source.c -o ir "$@"; }

test_optimize_follows_the_stack_of_pragmas() {
    lower <<'END'
#pragma GCC push_options
#pragma GCC optimize("O0", "no-tree-loop-distribute-patterns")
void slow(void) {}
__attribute__((optimize(2))) void overridden(void) {}
#pragma GCC pop_options
void popped(void) {}
#pragma GCC optimize("no-stack-protector")
void bare(void) {}
#pragma GCC reset_options
void reset(void) {}
#pragma STDC FENV_ACCESS ON
double third(void) { return 1.0 / 3; }
END
    symbol slow; holds line unoptimized; holds line keeps_loops
    symbol overridden; lacks line unoptimized; holds line keeps_loops
    symbol popped; lacks line unoptimized
    symbol bare; holds line unguarded
    symbol reset; lacks line unguarded
    symbol third; holds line unoptimized; holds ir fdiv
}

test_nocommon_overrides_fcommon() {
    echo 'int merged; int single __attribute__((nocommon));' | lower -fcommon
    symbol merged; holds line common
    symbol single; lacks line common
}

test_the_warning_attribute_follows_the_warning_options() {
    local source='void old(void) __attribute__((warning("use new"))); void caller(void) { old(); }'
    echo "$source" | lower
    holds ir 'use new'
    echo "$source" | lower -Wno-attribute-warning
    lacks ir 'use new'
}

test_a_weak_reference_leaves_a_plain_one_strong() {
    lower <<'END'
static void maybe(void) __attribute__((weakref("optional")));
static void surely(void) __attribute__((weakref("needed")));
void needed(void);
void caller(void) { maybe(), surely(), needed(); }
END
    grep '^[a-z].*@optional' ir >line; holds line weak
    grep '^[a-z].*@needed' ir >line; lacks line weak
}

test_a_message_is_shown_and_stops_nothing() {
    printf '#pragma message("built for testing")\nint x;\n' >message.c
    status 0 minicc -c message.c -Werror
    holds stderr 'built for testing'
}

test_pragma_weak_makes_an_alias_that_can_be_replaced() {
    printf '#pragma weak answer = usual_answer\nint usual_answer(void) { return 3; }\n' >library.c
    echo 'int answer(void); int main(void) { return answer(); }' >main.c
    echo 'int answer(void) { return 4; }' >own.c
    minicc main.c library.c -o usual
    status 3 ./usual
    minicc main.c library.c own.c -o replaced
    status 4 ./replaced
}

test_copy_takes_the_section_and_not_the_linkage() {
    echo '__attribute__((weak, section(".text.own"))) int model(void) { return 1; }
          __attribute__((copy(model))) int follower(void) { return 2; }' >copy.c
    minicc -c copy.c
    objdump -t copy.o >symbols
    grep -Eq ' g +F \.text\.own.*follower' symbols
}
