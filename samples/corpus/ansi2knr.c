// ansi2knr: rewrites the function definitions of real C files in the style of K&R.

#include "documents.h"

int ansi2knr_main(int argc, char **argv);

int main(void) {
    static const char *const paths[] = {UNPACKED "tz/localtime.c", UNPACKED "tz/zdump.c", UNPACKED "lmdb/mdb.c",
                                        UNPACKED "oniguruma/regparse.c", UNPACKED "oniguruma/regcomp.c"};
    Text sources = {0};
    for (size_t i = 0; i < LENGTH(paths); i++) append_file(&sources, paths[i]);
    enter_scratch_folder();
    write_file("input", sources);
    for (int round = 60; round >= 0; round--)
        REQUIRE(ansi2knr_main(3, (char *[]){"ansi2knr", "input", round ? "/dev/null" : "output", NULL}) == 0);
    report("bytes", mix_file("output"));
    return 0;
}
