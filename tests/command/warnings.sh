# The names and groups of warnings, as options and in pragmas.

test_an_error_that_cannot_be_checked_is_admitted() {
    echo 'int x;' >empty.c
    status 0 minicc -c empty.c -Werror -Werror=sign-conversion
    holds stderr "warning: '-Werror=sign-conversion' stops nothing"
    status 0 minicc -c empty.c -Werror -Wsign-compare -Wimplicit-fallthrough=3 -Wno-such-thing -Wno-error=such-thing
    test ! -s stderr
    printf '#pragma GCC diagnostic error "-Wconversion"\nint x;\n' >pragma.c
    status 0 minicc -c pragma.c -Werror
    holds stderr "pragma.c:1"
}

test_an_unknown_warning_is_refused() {
    echo 'int x;' >empty.c
    refuses 1 "no warning '-Wsuch-thing'" minicc -c empty.c -Werror=such-thing
    refuses 1 "no warning '-Wsuch-thing'" minicc -c empty.c -Wsuch-thing
    absent empty.o
}

test_a_group_covers_its_members_only() {
    echo 'int printf(const char *, ...); void show(char *text, int idle) { printf(text); }' >show.c
    status 0 minicc -c show.c -Wall -Wformat -Wunused -Werror
    refuses 1 format-security minicc -c show.c -Werror=format=2
    status 0 minicc -c show.c -Wno-format-security -Wno-format-nonliteral -Wformat=2 -Werror
    refuses 1 unused-parameter minicc -c show.c -W -Werror
    echo 'int main(void) { return later(); }' >call.c
    refuses 1 'implicit declaration' minicc -c call.c -Werror=implicit
    refuses 1 'implicit declaration' minicc -c call.c -Werror-implicit-function-declaration
    echo 'static count;' >old.c
    refuses 1 implicit-int minicc -c old.c -std=gnu89 -Werror=implicit-int
}

test_errors_stop_at_the_limit_that_is_asked_for() {
    printf 'int a = first;\nint b = second;\nint c = third;\n' >errors.c
    refuses 1 first minicc -c errors.c -Wfatal-errors
    lacks stderr second
    refuses 1 second minicc -c errors.c -fmax-errors=2
    lacks stderr third
}

test_an_operand_that_never_runs_draws_no_warning() {
    echo 'int f(long n) { return (0 && n > 5UL) + (1 || n / 0) + (1 ? n : n << 99) + (0 ? n < 5UL : n); }' >dead.c
    minicc -c -Wall -Wextra -Werror dead.c
    echo 'int f(long n) { return 1 && n > 5UL; }' >live.c
    refuses 1 sign-compare minicc -c -Wall -Wextra -Werror live.c
}
