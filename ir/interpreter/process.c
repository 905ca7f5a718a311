// The life of an interpreted program: how it starts, how it ends or fails, and the few functions of libc that
// cannot be left to libc, because they would act on the interpreter's own stack or end its process.
#include "ir/interpreter/machine.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

enum { STACK_BYTES = 1 << 30, LONGEST_MESSAGE = 512 };

void stop(Machine *machine, const char *format, ...) {
    char message[LONGEST_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    Arena *arena = &machine->arena;
    const char *place = "";
    if (machine->frame) {
        const Function *fn = machine->frame->code->fn;
        Position at = machine->frame->inst->position;
        if (at.line) place = arena_format(arena, "%s:%u: ", fn->module->files.items[at.file]->text, at.line);
        place = arena_format(arena, "%sin '%s': ", place, fn->symbol->name->text);
    }
    machine->result.failure = arena_format(arena, "%s%s", place, message);
    siglongjmp(machine->ended, 1);
}

// ---- Services

static _Noreturn void serve_exit(Machine *machine, const Arguments *arguments) {
    machine->result.exit_status = (uint8_t)arguments->general[0];
    while (machine->exit_handlers.count) call_address(machine, vec_pop(&machine->exit_handlers), &(Arguments){0});
    siglongjmp(machine->ended, 1);
}

static void serve_atexit(Machine *machine, const Arguments *arguments) {
    vec_push(&machine->arena, &machine->exit_handlers, arguments->general[0]);
}

// What the program's jmp_buf holds.
typedef struct {
    jmp_buf *loop;
    Frame *frame;
    const Inst *call;
    char *stack_top;
    bool has_mask;
    sigset_t mask;
} Landing;

static_assert(sizeof(Landing) <= sizeof(jmp_buf), "a landing must fit where the program keeps it");

// Where the frame's values are kept for the second return of the setjmp that it is running. A loop may compute them
// again before that.
static void *kept_values(Machine *machine, const Frame *frame) {
    uint64_t key = hash_mix(hash_mix(0, (uintptr_t)frame), (uintptr_t)frame->inst) >> 1;
    uint64_t *place = map_place(&machine->arena, &machine->kept_values, key);
    if (!*place) *place = (uintptr_t)arena_take(&machine->arena, size_of_values(frame->code));
    return as_pointer(*place);
}

static void serve_setjmp(Machine *machine, const Arguments *arguments) {
    memcpy(kept_values(machine, machine->frame), machine->frame->values, size_of_values(machine->frame->code));
    Landing landing = {machine->loop, machine->frame, machine->frame->inst, machine->stack_top, false, {{0}}};
    *(Landing *)as_pointer(arguments->general[0]) = landing;
}

static void serve_sigsetjmp(Machine *machine, const Arguments *arguments) {
    Landing *landing = as_pointer(arguments->general[0]);
    serve_setjmp(machine, arguments);
    landing->has_mask = (int)arguments->general[1] != 0;
    if (landing->has_mask) sigprocmask(SIG_BLOCK, NULL, &landing->mask);
}

static _Noreturn void serve_longjmp(Machine *machine, const Arguments *arguments) {
    const Landing *landing = as_pointer(arguments->general[0]);
    int value = (int)arguments->general[1];
    machine->frame = landing->frame;
    machine->frame->inst = landing->call;
    memcpy(machine->frame->values, kept_values(machine, machine->frame), size_of_values(machine->frame->code));
    machine->stack_top = landing->stack_top;
    finish_call(machine, &(Results){.general = {{value ? value : 1, 0}}});
    if (landing->has_mask) sigprocmask(SIG_SETMASK, &landing->mask, NULL);
    longjmp(*landing->loop, 1);
}

Service *find_service(Machine *machine, const char *name) {
    static const char threads[] = "threads", contexts[] = "second stack", handlers[] = "exit handlers but atexit's";
    static const struct {
        const char *name;
        Service *service;
        const char *lacking;
    } functions[] = {
        {"exit", serve_exit, NULL},
        {"atexit", serve_atexit, NULL},
        {"setjmp", serve_setjmp, NULL},
        {"_setjmp", serve_setjmp, NULL},
        {"__sigsetjmp", serve_sigsetjmp, NULL},
        {"longjmp", serve_longjmp, NULL},
        {"_longjmp", serve_longjmp, NULL},
        {"siglongjmp", serve_longjmp, NULL},
        {"__longjmp_chk", serve_longjmp, NULL},
        {"pthread_create", NULL, threads},
        {"thrd_create", NULL, threads},
        {"clone", NULL, threads},
        {"getcontext", NULL, contexts},
        {"swapcontext", NULL, contexts},
        {"vfork", NULL, contexts},
        {"on_exit", NULL, handlers},
        {"__cxa_atexit", NULL, handlers},
        {"at_quick_exit", NULL, handlers},
    };
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        if (strcmp(name, functions[i].name) != 0) continue;
        if (functions[i].lacking)
            stop(machine, "cannot interpret '%s': the interpreter has no %s", name, functions[i].lacking);
        return functions[i].service;
    }
    return NULL;
}

// ---- One run

static Machine *running; // a signal handler has no other way to find it

static void on_bad_access(int number, siginfo_t *signal, void *context) {
    (void)number, (void)context;
    stop(running, "invalid memory access at address 0x%llx", (unsigned long long)(uintptr_t)signal->si_addr);
}

static _Noreturn void run_program(Machine *machine) {
    link_modules(machine);
    machine->stack_top = map_memory(machine, STACK_BYTES);
    machine->stack_end = machine->stack_top + STACK_BYTES;
    StringVec words = machine->request->arguments;
    char **argv = arena_array(&machine->arena, char *, words.count + 1);
    for (uint32_t i = 0; i < words.count; i++) argv[i] = arena_format(&machine->arena, "%s", words.items[i]);
    Arguments arguments = {.general = {words.count, (uintptr_t)argv, (uintptr_t)environ}};
    errno = 0;
    for_each(constructor, machine->constructors) call_address(machine, *constructor, &arguments);
    serve_exit(machine, &(Arguments){.general = {(uint64_t)call_address(machine, machine->main, &arguments)}});
}

RunResult interpret_program(const Interpretation *request) {
    Arena arena = {0};
    running = arena_new(&arena, Machine);
    running->arena = arena;
    running->request = request;
    struct sigaction action = {.sa_sigaction = on_bad_access, .sa_flags = SA_SIGINFO}, old_segv, old_bus;
    sigaction(SIGSEGV, &action, &old_segv);
    sigaction(SIGBUS, &action, &old_bus);
    if (!sigsetjmp(running->ended, true)) run_program(running);
    sigaction(SIGSEGV, &old_segv, NULL);
    sigaction(SIGBUS, &old_bus, NULL);
    return running->result;
}
