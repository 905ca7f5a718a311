// Every way out goes through exit, whose handlers remove unfinished files.
#include "support/fatal.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static _Thread_local struct {
    JobReport *report; // null outside a job
    jmp_buf end;
} job;

FILE *messages(void) {
    JobReport *report = job.report;
    if (report && !report->stream) report->stream = open_memstream(&report->text, &report->size);
    return report && report->stream ? report->stream : stderr;
}

static _Noreturn void stop(int status) {
    if (!job.report) exit(status);
    job.report->exit_status = status;
    longjmp(job.end, 1);
}

void run_reporting(JobReport *report, void (*work)(uint32_t index, void *context), uint32_t index, void *context) {
    job.report = report;
    if (!setjmp(job.end)) work(index, context);
    job.report = NULL;
}

void deliver_report(JobReport *report) {
    if (report->stream && !fclose(report->stream)) fwrite(report->text, 1, report->size, stderr);
    free(report->text);
    if (report->exit_status) exit(report->exit_status);
}

// Prints the calling function's own format and arguments as one line.
#define REPORT(prefix, format)                   \
    do {                                         \
        va_list arguments;                       \
        va_start(arguments, format);             \
        fputs(prefix, messages());               \
        vfprintf(messages(), format, arguments); \
        fputc('\n', messages());                 \
        va_end(arguments);                       \
    } while (0)

void fatal(const char *format, ...) {
    REPORT("minicc: error: ", format);
    stop(EXIT_ERROR);
}

void fatal_at(const char *path, uint32_t line, const char *format, ...) {
    fprintf(messages(), "%s:%u", path, line);
    REPORT(": error: ", format);
    stop(EXIT_ERROR);
}

void usage_error(const char *format, ...) {
    REPORT("minicc: error: ", format);
    stop(EXIT_USAGE);
}

void internal_error(const char *format, ...) {
    REPORT("minicc: internal error: ", format);
    stop(EXIT_ERROR);
}

void warning(const char *format, ...) { REPORT("minicc: warning: ", format); }
