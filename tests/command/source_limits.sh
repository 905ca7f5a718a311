# Absurd source is compiled, or refused with a message that names the limit.

# repeat TEXT [COUNT]
repeat() { awk -v text="$1" -v count="${2:-200000}" 'BEGIN { while (count--) printf "%s", text }'; }
is_past_limit() { cat >absurd.c; refuses 1 "$1" minicc -c absurd.c; holds stderr limit; absent absurd.o; }
# Macros A1 to A60, each of which uses the one before as the pattern says.
chain() { for i in $(seq 60); do echo "#define A$i${2:-} ${1//@/A$((i - 1))}"; done; }

test_deep_nesting_is_refused() {
    { echo 'int x ='; repeat '('; echo 1; repeat ')'; echo ';'; } | is_past_limit 'nesting of brackets'
    { echo 'void f(void)'; repeat '{'; repeat '}'; } | is_past_limit 'nesting of statements'
    { echo 'int f(int x) { return x'; repeat '+x'; echo '; }'; } | is_past_limit 'nesting of an expression'
    { echo 'int a'; repeat '[1]'; echo ';'; } | is_past_limit 'nesting of a type'
    { printf '#if '; repeat '!'; printf '1\n#endif\n'; } | is_past_limit "nesting of #if's expression"
    { echo '#define I(x) x'; repeat 'I(' 2000; repeat ')' 2000; } | is_past_limit 'nesting of macro calls'
    echo '#include __FILE__' | is_past_limit 'nesting of #include'
}

test_doubling_is_refused() {
    { echo '#define A0'; chain '@ @'; echo A60; } | is_past_limit 'tokens in the expansion'
    { echo '#define A0(x) x##x'; chain '@(x##x)' '(x)'; echo 'A60(a)'; } | is_past_limit 'length of a token'
    { echo 'typedef void (*T0)(void);'; for i in $(seq 60); do echo "typedef void (*T$i)(T$((i - 1)), T$((i - 1)));"; done; } |
        is_past_limit 'parts in a type'
}

test_huge_objects_are_refused() {
    echo 'char a[1L << 40];' | is_past_limit 'too large'
    echo 'char a[] = {[1999999999] = 1};' | is_past_limit 'initialized variable'
    echo 'char a[2000000000] __attribute__((section("big")));' | is_past_limit 'named section'
    echo 'char a[] = {[0 ... 99999999] = 1};' | is_past_limit 'range designators'
    echo 'void g(char *, char *); void f(void) { char a[2000000000], b[2000000000]; g(a, b); }' | is_past_limit 'variables'
}

test_long_flat_input_is_compiled() {
    { echo 'int sum = 0'; repeat '+1'; echo '; int list[] = {'; repeat '1,'; echo '}; char text[] ='; repeat '"x" '; echo ';'
        echo 'int main(void) { switch (sum) {'; seq -f 'case %g:' 200000
        echo 'return sum != sizeof list / 4 || sum != sizeof text - 1; } return 1; }'; } >flat.c
    minicc run flat.c
}

test_a_zero_array_takes_no_room() {
    echo 'char a[2000000000]; int b[10000000] = {0};' >zero.c
    minicc -c zero.c
    test "$(stat -c %s zero.o)" -lt 10000
}

test_binary_input_gets_a_few_messages() {
    cp "$MINICC" binary.c
    status 1 minicc -c binary.c
    test "$(grep -ac 'error:' stderr)" -le 31
}

# Each `else` leaves an empty join, and merging them in the wrong order takes gigabytes.
test_a_long_else_if_is_optimized_in_little_memory() {
    awk 'BEGIN { print "int x = 1; int main(void) {"; for (i = 0; i < 9000; i++) print "if (x == " i ") x = 7; else"; print "; return x; }" }' >chain.c
    status 0 minicc --time chain.c
    test "$(awk '$1 == "total" { print $NF }' stderr)" -lt 200000
    status 7 ./a.out
}

test_a_long_array_takes_little_memory() {
    { echo 'unsigned char data[][2] = {'; repeat '{0x12, -1},' 500000; echo '};'; } >data.c
    local kilobytes=100000
    if grep -q __asan_init "$(command -v minicc)"; then kilobytes=unlimited; fi # it reserves terabytes
    (ulimit -v $kilobytes; minicc -c data.c)
    nm -S data.o >symbols
    holds symbols "$(printf %x 1000000) D data"
}
