// OCaml's bytecode machine: runs the shipped bytecode compiler on the first modules of the standard library.

#include "fixed_heap.h"

void caml_main(char **argv);

#define OCAML "../../build/corpus/ocaml/"

static char *arguments[] = {"ocamlrun",
                            "./ocamlc",
                            "-nostdlib",
                            "-nopervasives",
                            "-w",
                            "-a",
                            "-no-alias-deps",
                            "-c",
                            "camlinternalFormatBasics.mli",
                            "camlinternalFormatBasics.ml",
                            "camlinternalAtomic.mli",
                            "camlinternalAtomic.ml",
                            NULL};
enum { FIRST_SOURCE = 8 };

// The compiler ends by calling exit.
static void report_objects(void) {
    report("format basics", mix_file("camlinternalFormatBasics.cmo"));
    report("atomic", mix_file("camlinternalAtomic.cmo"));
}

int main(void) {
    Text sources[LENGTH(arguments)];
    Text compiler = read_file(OCAML "boot/ocamlc");
    REQUIRE(chdir(OCAML "stdlib") == 0);
    for (int i = FIRST_SOURCE; arguments[i]; i++) sources[i] = read_file(arguments[i]);
    enter_scratch_folder();
    write_file(arguments[1], compiler);
    for (int i = FIRST_SOURCE; arguments[i]; i++) write_file(arguments[i], sources[i]);
    atexit(report_objects);
    caml_main(arguments);
    return 0;
}
