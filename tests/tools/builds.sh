# minicc as CC: under CMake, ccache and distcc, and installed from its own sources.

write_project() {
    echo '__attribute__((visibility("default"))) double root(double x);' >root.h
    echo '#define SQUARE 49' >square.h
    cat >root.c <<'END'
#include "root.h"
#include <math.h>
static _Thread_local int calls;
double root(double x) { return sqrt(x) + calls++; }
END
    cat >main.c <<'END'
#include "root.h"
#include "square.h"
#include <stdio.h>
int main(void) { printf("%g\n", root(SQUARE)); }
END
    printf 'CFLAGS = -O2 -g -Wall -MMD\nprogram: main.o root.o\n\t$(CC) -o $@ $^\n-include *.d\n' >Makefile
}

test_cmake_with_a_shared_library() {
    write_project
    cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.16)
project(root VERSION 1.2 LANGUAGES C)
set(CMAKE_C_VISIBILITY_PRESET hidden)
find_package(Threads REQUIRED)
find_library(MATH m REQUIRED)
add_library(root SHARED root.c)
set_target_properties(root PROPERTIES SOVERSION 1)
target_compile_features(root PUBLIC c_std_11)
target_link_libraries(root ${MATH} Threads::Threads)
add_executable(program main.c)
target_link_libraries(program root)
END
    CC=minicc cmake -B out -DCMAKE_BUILD_TYPE=RelWithDebInfo
    cmake --build out -j 2
    prints 7 out/program
    readelf -d out/program >needed
    holds needed libroot.so.1
    sed -i s/49/64/ square.h
    cmake --build out
    prints 8 out/program
}

test_cmake_with_c17_required() {
    echo 'int main(void) { return __STDC_VERSION__ != 201710 || !__STRICT_ANSI__; }' >main.c
    cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.21)
project(modern LANGUAGES C)
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
add_executable(program main.c)
target_compile_features(program PUBLIC c_std_17)
END
    CC=minicc cmake -B out
    cmake --build out
    out/program
}

test_ccache() {
    write_project
    export CCACHE_DIR=$PWD/cache
    touch -d '1 minute ago' ./*.[ch] # ccache distrusts a file that is newer than its own start
    make -j2 CC='ccache minicc'
    rm program ./*.[od]
    make -j2 CC='ccache minicc'
    prints 7 ./program
    holds main.d root.h
    ccache --print-stats >counts
    holds counts $'direct_cache_hit\t2'
    holds counts $'cache_miss\t2'
    sed -i s/49/64/ square.h
    touch -d '1 minute ago' square.h
    make -B CC='ccache minicc'
    prints 8 ./program
}

# Moves to a folder, $HOME, that belongs to an ordinary user, and sets $as_user to the words that run a command as
# that user. The folder goes when the test ends, and so does the process $server.
enter_home() {
    HOME=$(mktemp -d -p /tmp)
    trap '[ -z "${server:-}" ] || kill "$server"; wait; rm -rf "$HOME"' EXIT
    as_user="env TMPDIR=$HOME"
    [ "$(id -u)" != 0 ] || as_user="setpriv --reuid=65534 --regid=65534 --clear-groups $as_user"
    cd "$HOME"
    mkdir first
    cp "$MINICC" first/minicc
}

hand_over() { [ "$(id -u)" != 0 ] || chown -R 65534:65534 "$HOME"; }

test_distcc_on_loopback() {
    local port=$((20000 + $$ % 10000))
    enter_home
    write_project
    echo "$HOME/first/minicc" >compilers
    hand_over
    $as_user DISTCC_CMDLIST=compilers distccd --daemon --no-detach --log-stderr --verbose --jobs 2 \
        --listen 127.0.0.1 --allow 127.0.0.1 --port $port 2>server.log &
    server=$!
    until grep -q 'up to 2 children' server.log; do kill -0 $server && sleep 0.1 || fail "$(cat server.log)"; done
    $as_user DISTCC_HOSTS=127.0.0.1:$port/2 DISTCC_FALLBACK=0 make -j2 CC="distcc $HOME/first/minicc"
    prints 7 ./program
    holds main.d root.h
    until [ "$(grep -c COMPILE_OK server.log)" = 2 ]; do sleep 0.1; done
}

# The sources are in ./source. minicc builds itself, for speed.
check_installation() {
    cp source/samples/hello.{c,out} .
    hand_over
    $as_user make -s -j2 -C source install CC="$HOME/first/minicc" CFLAGS=-O1 PREFIX="$HOME/prefix"
    $as_user make -s -C source install DESTDIR="$HOME/staged" PREFIX=/usr
    prints 3 eval 'find staged/usr -type f ! -path "*/samples/*" | wc -l'
    cmp staged/usr/bin/mini-cc staged/usr/bin/minicc
    cmp staged/usr/share/minicc/samples/sort.out source/samples/sort.out
    $as_user make -s -C source uninstall DESTDIR="$HOME/staged" PREFIX=/usr
    prints '' find staged -type f
    rm -rf source first
    PATH=$HOME/prefix/bin:/usr/bin:/bin
    $as_user minicc -c hello.c
    $as_user minicc hello.o -o hello
    ./hello | cmp - hello.out
    $as_user minicc explain hello.c -o page.html
    holds page.html mem2reg
    status 0 $as_user minicc ablate hello.c --csv table.csv
    holds table.csv regalloc
    holds prefix/share/man/man1/minicc.1 '.SS ablate'
}

test_installing_from_the_tarball() {
    make -s -C "$ROOT" dist BUILD="$PWD"
    local tarball=$(echo "$PWD"/minicc-*.tar.gz)
    enter_home
    tar xf "$tarball" --one-top-level=source --strip-components=1
    check_installation
}

test_installing_from_a_clone() {
    enter_home
    git clone -q --no-hardlinks "$ROOT" source
    check_installation
}
