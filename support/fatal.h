// Messages that belong to no source line. They go to standard error as `minicc: error: ...`.
#pragma once

#include "support/base.h"

#include <stdio.h>

enum { EXIT_ERROR = 1, EXIT_USAGE = 2 };

// Reports an error and exits with status 1.
_Noreturn void fatal(const char *format, ...) PRINTF_LIKE(1, 2);
// The same for a line of a data file, as `path:line: error: ...`.
_Noreturn void fatal_at(const char *path, uint32_t line, const char *format, ...) PRINTF_LIKE(3, 4);
// Reports a mistake on the command line and exits with status 2.
_Noreturn void usage_error(const char *format, ...) PRINTF_LIKE(1, 2);
// Reports a fault in minicc itself and exits with status 1.
_Noreturn void internal_error(const char *format, ...) PRINTF_LIKE(1, 2);
// Reports something doubtful, and goes on.
void warning(const char *format, ...) PRINTF_LIKE(1, 2);

// Where messages go: standard error, or the report of the job that this thread is working on.
FILE *messages(void);

// What a job has had to say. A fatal error ends only the job, until its report is delivered.
typedef struct {
    FILE *stream;
    char *text;
    size_t size;
    int exit_status;
} JobReport;

void run_reporting(JobReport *report, void (*work)(uint32_t index, void *context), uint32_t index, void *context);
void deliver_report(JobReport *report);
