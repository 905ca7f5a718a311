# Symbols, sections and unwind tables in object files, from the encoder and from NASM.

each_setting() {
    for options in -O0 -O2 -Os '-O0 --assembler nasm' '-O2 --assembler nasm'; do "$@" $options; done
}

check_replaced_definitions() {
    minicc "$@" main.c library.c
    prints '2 1 2 2 1' ./a.out
    minicc "$@" -fPIC -shared -DWEAK= library.c -o library.so
    minicc "$@" main.c ./library.so
    prints '2 1 2 2 1' ./a.out
}

test_another_file_replaces_a_definition() {
    cat >library.c <<'END'
#include <stdio.h>
#ifndef WEAK
#define WEAK __attribute__((weak))
#endif
WEAK int hook(void) { return 1; }
WEAK int kept(void) { return 1; }
WEAK int value = 1;
int (*pointer)(void) = hook;
void report(void) { printf("%d %d %d %d %d\n", hook(), kept(), value, pointer(), pointer == hook); }
END
    cat >main.c <<<'int value = 2; int hook(void) { return 2; } void report(void); int main(void) { report(); }'
    each_setting check_replaced_definitions
}

test_a_weak_alias_is_replaced_or_refused() {
    cat >library.c <<'END'
int usual(void) { return 1; }
int hook(void) __attribute__((weak, alias("usual")));
int both(void) { return 10 * hook() + usual(); }
END
    cat >main.c <<<'int hook(void) { return 2; } int both(void); int main(void) { return both(); }'
    minicc main.c library.c
    status 21 ./a.out
    refuses 1 "'hook', which shares its address" minicc --assembler nasm -c library.c
}

check_static_thread_locals() {
    minicc "$@" -DNEXT=first -DSTART=10 -c counter.c -o first.o
    minicc "$@" -DNEXT=second -DSTART=20 -c counter.c -o second.o
    minicc main.c first.o second.o
    status 33 ./a.out
}

test_static_thread_locals_of_one_name() {
    cat >counter.c <<<'static _Thread_local int count = START, step; int NEXT(void) { return count += ++step; }'
    cat >main.c <<<'int first(void), second(void); int main(void) { first(); return first() + second() - 1; }'
    each_setting check_static_thread_locals
}

test_a_thread_local_of_another_file() {
    echo '_Thread_local int count = 5;' >count.c
    echo 'extern _Thread_local int count; int main(void) { return count; }' >main.c
    minicc main.c count.c
    status 5 ./a.out
    refuses 1 "'count', which is thread-local" minicc -fno-lto --assembler nasm main.c count.c
}

check_hidden() {
    minicc "$@" -fPIC -shared uses.c defines.c -o library.so
    nm -D library.so >symbols
    holds symbols total
    lacks symbols secret
}

test_hidden_declarations_and_commons_are_not_exported() {
    cat >uses.c <<'END'
extern int secret __attribute__((visibility("hidden")));
int secret_common __attribute__((common, visibility("hidden")));
int total(void) { return secret + secret_common; }
END
    echo 'int secret = 1;' >defines.c
    each_setting check_hidden
}

# A program's PLT entry may serve as the function's address. The library's own call then goes through lazy binding.
test_a_protected_function_is_called_by_the_usual_convention() {
    cat >library.c <<'END'
__attribute__((visibility("protected"), noinline)) void tick(volatile long *v) { v[0] = 0; }
long sum(volatile long *v) {
    long a = v[1], b = v[2], c = v[3], d = v[4], e = v[5], f = v[6], g = v[7];
    tick(v);
    return a + b + c + d + e + f + g + v[0];
}
END
    minicc -fPIC -S library.c
    holds library.s 'push rbx'
}

test_retained_variables_and_notes() {
    cat >main.c <<'END'
__attribute__((used, retain, section("stamp"))) static const char stamp[] = "kept by the linker";
__attribute__((used, section(".note.mine"))) static const struct { int words[4]; } note = {{4, 0, 1, 'm'}};
int main(void) {}
END
    minicc main.c -Wl,--gc-sections
    holds a.out 'kept by the linker'
    readelf --notes a.out >notes
    holds notes .note.mine
}

test_variables_beyond_two_gigabytes() {
    cat >large.c <<'END'
char one[1500000000], two[1500000000];
int small;
int main(int count, char **words) { return (one[count] = 1) + (two[1499999998 + count] = 2) + (small += 4); }
END
    minicc large.c
    status 7 ./a.out
    echo 'char three[1500000000];' >>large.c
    refuses 1 "'three' is out of the code's reach" minicc large.c
}

check_unwinding() {
    minicc "$@" unwind.c
    prints '3 cleaned 1' ./a.out
}

test_unwinding_through_each_kind_of_frame() {
    cat >unwind.c <<'END'
#include <execinfo.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>
#define APART __attribute__((noinline))
volatile int zero;
APART int depth(void) { void *frames[32]; return backtrace(frames, 32); }
APART int dynamic(int size) { volatile char bytes[size]; bytes[0] = 0; return depth() + bytes[0]; }
APART int wrapped(int size) { return size < 0 ? 0 : dynamic(size) + zero; }
APART int large(int size) { volatile char bytes[100000]; bytes[size] = 0; return wrapped(size) + bytes[size]; }
void clean(void *text) { printf("%s ", (char *)text); }
void *work(void *text) {
    pthread_cleanup_push(clean, text);
    while (!zero) pause();
    pthread_cleanup_pop(0);
    return NULL;
}
int main(void) {
    printf("%d ", large(9000 + zero) - depth());
    pthread_t thread;
    void *result;
    pthread_create(&thread, NULL, work, "cleaned");
    pthread_cancel(thread);
    pthread_join(thread, &result);
    printf("%d\n", result == PTHREAD_CANCELED);
}
END
    each_setting check_unwinding
}

# The C library keeps only a few kilobytes for the thread-local variables of libraries that are loaded late.
test_large_thread_locals_in_a_loaded_library() {
    cat >library.c <<'END'
_Thread_local char big[1 << 20];
static _Thread_local long total = 100, other;
long *choose(int which) { return which ? &total : &other; }
long *own(void) { return &total; }
long step(int count) {
    for (int i = 0; i < count; i++) total += ++big[sizeof big - 1 - i];
    return *choose(count) + big[sizeof big - 1] + (own() != &total);
}
END
    cat >main.c <<'END'
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
static void *work(void *step) { return printf("%ld ", ((long (*)(int))step)(3)), NULL; }
int main(int count, char **words) {
    void *library = dlopen(words[1], RTLD_NOW);
    if (!library) return fputs(dlerror(), stderr), 1;
    pthread_t thread;
    work(dlsym(library, "step"));
    pthread_create(&thread, NULL, work, dlsym(library, "step"));
    pthread_join(thread, NULL);
    work(dlsym(library, "step"));
}
END
    minicc main.c -o loader
    for options in -O0 -O2 '-Os -fvisibility=protected' '--policy all=random'; do
        minicc -g --verify $options -fPIC -c library.c
        minicc -shared library.o -o library.so
        prints '104 104 111 ' ./loader ./library.so
        minicc -rdynamic main.c library.o -o whole
        prints '104 104 111 ' ./whole
        minicc -static -xc - -xnone library.o -o whole <<<'long step(int); int main(void) { return step(3); }'
        status 104 ./whole
    done
    sed 's/big\[1 << 20\]/& __attribute__((tls_model("initial-exec")))/' library.c | minicc -shared - -o library.so
    refuses 1 'static TLS' ./loader ./library.so
}

# A successful cmpxchg leaves the upper half of rax as it was.
test_the_result_of_swap_if_is_widened() {
    cat >swap.ir <<'END'
data @x size 4 { "\05" }
function @swap(i64 %wide) -> i64 no_inline {
entry:
    %expected = trunc i32 %wide
    %found = swap_if i32 @x, %expected, 9
    %result = zext i64 %found
    ret %result
}
function @main() -> i32 {
entry:
    %result = call i64 @swap(i64 0x700000005)
    %is_wrong = ne i64 %result, 5
    ret %is_wrong
}
END
    minicc run -O1 swap.ir
}

test_library_loads_lazily_without_a_function_that_it_never_calls() {
    cat >library.c <<'END'
void missing(int);
int step(int n) {
    if (n < 0) missing(1), missing(2), missing(3), missing(4), missing(5), missing(6), missing(7), missing(8);
    return n + 1;
}
END
    cat >main.c <<'END'
#include <dlfcn.h>
int main(void) {
    void *library = dlopen("./library.so", RTLD_LAZY);
    return library ? ((int (*)(int))dlsym(library, "step"))(41) : 1;
}
END
    minicc main.c -o loader
    for level in -O0 -O2 -Os; do
        minicc $level -fPIC -shared library.c -o library.so
        status 42 ./loader
    done
}
