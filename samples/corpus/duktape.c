// Duktape: runs each script named on the command line, with a `print` function.

#include "duktape.h"
#include "fixed_heap.h"

#include <sys/time.h>

// Duktape seeds its random numbers, and so the pivots of its sort, from the clock. This one stands still.
int gettimeofday(struct timeval *restrict now, void *restrict zone) {
    (void)zone;
    *now = (struct timeval){.tv_sec = 1000000000};
    return 0;
}

static duk_ret_t print(duk_context *context) {
    duk_push_string(context, " ");
    duk_insert(context, 0);
    duk_join(context, duk_get_top(context) - 1);
    puts(duk_safe_to_string(context, -1));
    return 0;
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        Text script = read_file(argv[i]);
        duk_context *context = duk_create_heap_default();
        duk_push_c_function(context, print, DUK_VARARGS);
        duk_put_global_string(context, "print");
        if (duk_peval_string(context, script.data) != 0) give_up(duk_safe_to_string(context, -1));
        duk_destroy_heap(context);
        free(script.data);
    }
    return 0;
}
