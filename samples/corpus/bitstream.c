// biTStream: one of its examples builds the service tables of a DVB broadcast, and another checks and prints them.

#include "workload.h"

int dvb_gen_si_main(void), dvb_print_si_main(int argc, char **argv);

static int generate(void) {
    int status = 0;
    for (int i = 0; i < 700; i++) status |= dvb_gen_si_main();
    return status;
}

static int print_text(void) { return optind = 1, dvb_print_si_main(3, (char *[]){"print", "-x", "text", NULL}); }

int main(void) {
    enter_scratch_folder();
    run_filter("stream", generate, (Text){"", 0, 0});
    run_filter("tables", print_text, read_file("output"));
    return 0;
}
