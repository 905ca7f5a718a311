// A libFuzzer target: the front end must refuse any text or else give a module that the verifier accepts.
#include "frontend/frontend.h"
#include "ir/text.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size); // NOLINT(readability-identifier-naming)

// The input may not name other files: the run should depend on nothing else.
static bool includes_files(const uint8_t *bytes, size_t size) {
    return memmem(bytes, size, "include", strlen("include"));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (includes_files(bytes, size)) return -1;
    static const FrontendStage stages[] = {FRONTEND_IR, FRONTEND_IR,  FRONTEND_IR,         FRONTEND_IR,
                                           FRONTEND_IR, FRONTEND_AST, FRONTEND_PREPROCESS, FRONTEND_MACROS};
    Arena arena = {0};
    int descriptor = memfd_create("input.c", 0);
    if (write(descriptor, bytes, size) != (ssize_t)size) abort();
    FILE *out = fopen("/dev/null", "w");
    Module *module = NULL;
    FrontendOptions options = {0};
    vec_push(&arena, &options.warning_options, "-Wall");
    translate_file(arena_format(&arena, "/dev/fd/%d", descriptor), &options, stages[size % COUNT_OF(stages)], out,
                   &module);
    if (module && verify_module(module, &arena)) abort();
    if (module) module_free(module);
    fclose(out);
    close(descriptor);
    arena_release(&arena);
    return 0;
}
