# gcc's environment variables.

# Each header names its folder, and goes on to the next of its name.
write_chain() {
    for folder in "$@"; do
        mkdir -p "$folder"
        printf '%s\n#if __has_include_next(<chain.h>)\n#include_next <chain.h>\n#endif\n' "$folder" >"$folder/chain.h"
    done
    echo '#include <chain.h>' >main.c
}

chain() { minicc -E -P main.c "$@" | xargs; }

test_the_order_of_header_folders() {
    write_chain option first second system variable last .
    CPATH=first:second C_INCLUDE_PATH=variable prints 'option first second system variable last' \
        chain -idirafter last -isystem system -I option
    CPATH=first: prints 'first .' chain
    CPATH=:first prints '. first' chain
    CPATH='' refuses 1 chain.h minicc -E main.c
}

test_a_folder_that_is_named_twice_is_searched_once() {
    write_chain one two
    CPATH=./one/:two prints 'one two' chain -Ione
    C_INCLUDE_PATH=one prints 'two one' chain -Ione -Itwo
    echo '#include <limits.h>' | CPATH=/usr/include/ minicc -E -dM - >macros
    holds macros '#define INT_MAX'
}

test_only_c_include_path_makes_system_headers() {
    write_chain folder
    CPATH=folder prints $'main.o: main.c \\\n folder/chain.h' minicc -MM main.c
    C_INCLUDE_PATH=folder prints 'main.o: main.c' minicc -MM main.c
}

test_library_path_comes_after_the_options_and_before_the_system() {
    for number in 1 2; do
        mkdir $number
        echo "int which(void) { return $number; }" >which.c
        minicc -c which.c
        ar rc $number/libresolv.a which.o
    done
    echo 'int which(void); int main(void) { return which(); }' >main.c
    LIBRARY_PATH=nowhere:1:2 minicc main.c -lresolv
    status 1 ./a.out
    LIBRARY_PATH=1 minicc main.c -lresolv -L2
    status 2 ./a.out
    LIBRARY_PATH=2 prints 2/libresolv.a minicc -print-file-name=libresolv.a
}

test_variables_that_ask_for_rules() {
    touch a.h
    printf '#include "a.h"\n#include <errno.h>\n' | tee one.c >two.c
    DEPENDENCIES_OUTPUT=rules minicc -c one.c
    DEPENDENCIES_OUTPUT='rules goal' minicc -c two.c
    prints $'one.o: one.c \\\n a.h\ngoal: two.c \\\n a.h' cat rules
    SUNPRO_DEPENDENCIES=all minicc -c one.c
    holds all errno.h
    lacks all one.c
    DEPENDENCIES_OUTPUT=unused minicc -c -MD one.c
    absent unused
    DEPENDENCIES_OUTPUT=a.h refuses 2 'would overwrite' minicc -c one.c
}
