# Source files as they are really saved, the search for headers, and preprocessed output.

test_line_ends_and_encodings_do_not_matter() {
    printf '#include <stdio.h>\n#define A 1 + \\\n\t2\nint main(void) { // caf\xe9\n\tprintf("%%d %%zu\\n", A + __LINE__, sizeof "\xe9\xc3\xa9");\n}\n' >plain.c
    sed 's/$/\r/' plain.c >crlf.c
    tr '\n' '\r' <plain.c >cr.c
    { printf '\xef\xbb\xbf'; head -c -1 plain.c; } >marked.c
    for file in plain crlf cr marked; do prints '8 4' minicc run $file.c; done
}

test_utf16_source_is_named() {
    printf '\xff\xfei\0n\0t\0 \0x\0;\0' >wide.c
    refuses 1 'UTF-16' minicc -c wide.c
}

test_paths_may_hold_spaces_and_quotes() {
    mkdir "a \"b'"
    echo '#define NAME __FILE__' >"a \"b'/name.h"
    printf '#include "name.h"\nint puts(const char *);\nint main(void) { puts(NAME); }\n' >"a \"b'/main.c"
    prints "a \"b'/main.c" minicc run "a \"b'/main.c"
    minicc -E "a \"b'/main.c" -o again.i
    prints "a \"b'/main.c" minicc run again.i
}

test_headers_are_searched_in_order() {
    mkdir quoted first second
    for folder in quoted first; do printf '%s\n#include_next <h.h>\n' $folder >$folder/h.h; done
    echo second >second/h.h
    printf '#include "h.h"\n#include <h.h>\n' >main.c
    prints $'quoted\nfirst\nsecond\nfirst\nsecond' minicc -E -P main.c -isystem second -I first -iquote quoted
}

test_only_true_guards_skip_a_header() {
    printf '#pragma once\nonce\n' >once.h
    printf '/* a */\n#if !defined(G)\n#define G\nguarded\n#endif\n' >guarded.h
    printf '#ifndef T\n#define T\n#endif\ntail\n' >tail.h
    printf '#ifndef E\n#define E\n#else\nelse\n#endif\n' >else.h
    ln -s once.h link.h
    printf '#include "%s.h"\n' once link guarded guarded tail tail else else >main.c
    printf '#undef G\n#include "guarded.h"\n' >>main.c
    prints 'once guarded tail tail else guarded' sh -c 'minicc -E -P main.c | xargs'
}

test_preprocessed_output_reads_back() {
    for name in pp_rescan_and_hidden_names preprocessor_corners glibc_headers_and_macros; do
        minicc -E "$ROOT/tests/programs/$name.c" -o $name.i
        minicc run $name.i | diff - "$ROOT/tests/programs/$name.out"
    done
    printf '\n\nint x = y;\n' >wrong.c
    minicc -E wrong.c -o wrong.i
    refuses 1 "wrong.c:3:9: error: undeclared identifier 'y'" minicc -c wrong.i
}

test_messages_show_the_line_and_the_trails() {
    printf '#define NEXT(n) (n)->nxet\nstruct node { int next; };\nint f(struct node *p) {\n\treturn NEXT(p);\n}\n' >list.h
    echo '#include "list.h"' >main.c
    status 1 minicc -c main.c
    diff - stderr <<'END'
In file included from main.c:1:
list.h:4:9: error: no member named 'nxet' in 'struct node'; did you mean 'next'?
    4 | 	return NEXT(p);
      | 	       ^
list.h:1:22: note: in the expansion of macro 'NEXT'
    1 | #define NEXT(n) (n)->nxet
      |                      ^
END
}

test_warning_options() {
    echo 'int f(int n) { int idle; if (n = 1) return 1; return 0; }' >slips.c
    status 0 minicc -c slips.c && holds stderr '[-Wparentheses]' && lacks stderr idle\'
    status 0 minicc -c slips.c -Wall -Wno-parentheses && holds stderr "unused variable 'idle'" && lacks stderr parentheses
    refuses 1 'error: an assignment' minicc -c slips.c -Werror
    refuses 1 'error: unused variable' minicc -c slips.c -Werror=unused-variable
    status 0 minicc -c slips.c -Wall -Werror -w && test ! -s stderr
    status 0 minicc -c slips.c -Wno-unused -Wno-error=parentheses -Wall -Werror && lacks stderr idle\'
    status 0 minicc -c slips.c -Werror -Wno-error
    echo 'int g(int idle) { return 0; }' >parameter.c
    status 0 minicc -c parameter.c -Wno-unused-parameter -Wextra && test ! -s stderr
    echo 'int none[0];' >extension.c
    status 0 minicc -c extension.c
    refuses 1 'size zero' minicc -c extension.c -pedantic-errors
}

test_fortified_headers_compile() {
    minicc run -O2 -D_FORTIFY_SOURCE=2 "$ROOT/tests/programs/flexible_array_members.c" |
        diff - "$ROOT/tests/programs/flexible_array_members.out"
}

test_standards() {
    echo '__STDC_VERSION__ __STRICT_ANSI__ linux ??<' >version.c
    prints '201710L __STRICT_ANSI__ 1 ??<' minicc -E -P version.c
    prints '199901L 1 linux {' minicc -E -P version.c -std=c99
    echo 'int restrict, inline, typeof; f(a) { return g(a); }' >old.c
    status 0 minicc -c old.c -std=c89 -Werror
}

test_tokens_and_tree_are_printed() {
    printf '#define ONE 1\nint f(char c) { return c + ONE; }\n' >small.c
    status 0 minicc --emit tokens small.c && holds stdout $'small.c:2:28\tnumber\t1'
    minicc --emit ast small.c | diff - <(printf '%s\n' 'function f <int (char)>' '  parameter c <char>' '  block' '    return' \
        '      binary add <int>' '        convert <int>' '          name c <char>' '        integer 1 <int>')
}
