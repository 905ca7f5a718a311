// Each of these warnings stops what it names, and lets its neighbours pass.
// flags: -Werror=format-security -Werror=vla -Werror=unused-result -Werror=strict-prototypes -Werror=missing-prototypes -Werror=old-style-definition -Werror=pointer-arith -Werror=declaration-after-statement -Werror=shadow -Werror=cast-qual -Werror=nested-externs -Werror=float-equal -Werror=pointer-to-int-cast -Werror=int-to-pointer-cast -Werror=char-subscripts
int printf(const char *, ...);
const char *translate(const char *) __attribute__((format_arg(1)));
int must_use(void) __attribute__((warn_unused_result));
int vague(); // error: not a prototype
int declared(int);
int global;

int declared(x) int x; { return x; } // error: old-style definition
int undeclared(void) { return 0; }   // error: no previous prototype

static void formats(const char *text, int choice) {
    static const char fixed[] = "fixed";
    printf(text);            // error: format-security
    printf(translate(text)); // error: format-security
    printf(text, choice);
    printf(fixed);
    printf(translate("hello"));
    printf(choice ? "yes" : "no");
}

static int statements(int length, void *raw, const char *text, double real) {
    char buffer[length]; // error: variable length
    int global = 0;      // error: hides an outer declaration
    int declared = 0;
    extern int far;   // error: nested-externs
    must_use();       // error: unused-result
    (void)must_use(); // error: unused-result
    global = ({ must_use(); });
    int late = 0; // error: after a statement
    raw++;        // error: pointer-arith
    raw = __extension__(raw + 1);
    raw = (char *)text;   // error: cast-qual
    raw = (void *)length; // error: int-to-pointer-cast
    late = (int)raw;      // error: pointer-to-int-cast
    late = buffer[*text]; // error: char-subscripts
    return real == 1;     // error: float-equal
}
