// src2tex: typesets C as TeX: its own, whose comments are TeX already, and that of other programs.

#include "documents.h"

void get_fnames(int argc, char **argv, char **names), init_lang_flag(char **names),
    text2tex(char **names, FILE **files);
void open_files(char **names, FILE **files), close_files(char **names, FILE **files);

int main(void) {
    static const char *const paths[] = {UNPACKED "src2tex/text2tex.c", UNPACKED "src2tex/langflag.c",
                                        UNPACKED "src2tex/simpson.c",  UNPACKED "src2tex/hanoi.c",
                                        UNPACKED "tz/localtime.c",     UNPACKED "tz/zdump.c",
                                        UNPACKED "lmdb/mdb.c",         UNPACKED "oniguruma/regparse.c"};
    Text sources = {0};
    for (size_t i = 0; i < 3 * LENGTH(paths); i++) append_file(&sources, paths[i % LENGTH(paths)]);
    enter_scratch_folder();
    write_file("all.c", sources);
    char *names[2];
    FILE *files[2];
    get_fnames(2, (char *[]){"src2tex", "all.c", NULL}, names);
    init_lang_flag(names);
    open_files(names, files);
    text2tex(names, files);
    close_files(names, files);
    report("bytes", mix_file(names[1]));
    return 0;
}
