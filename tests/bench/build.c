// Building a program with any compiler, and what that costs.
#include "tests/bench/bench.h"

#include "support/fatal.h"
#include "support/file.h"
#include "support/name.h"

#include <elf.h>
#include <fcntl.h>
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

enum { COMPILE_SECONDS = 600, MEGABYTE = 1 << 20, CACHE_VERSION = 1 };

const char *toolchain_name(Bench *bench, Toolchain toolchain) {
    char *name =
        arena_format(&bench->arena, "%s %s", toolchain.command ? toolchain.command : "minicc", toolchain.flags);
    for (char *comma = name; (comma = strchr(comma, ','));) *comma = ' ';
    return name;
}

const char *toolchain_version(Bench *bench, Toolchain toolchain) {
    const char *output = temporary_file(".txt"), *command = toolchain.command ? toolchain.command : bench->minicc;
    ProcessResult result =
        run_process(&(Process){.arguments = (const char *[]){command, "--version", NULL}, .output = output});
    char *text = read_file(&bench->arena, output).text;
    remove_temporary(output);
    return process_succeeded(&result) ? strsep(&text, "\n") : NULL;
}

ProcessResult run_compiler(Bench *bench, Toolchain toolchain, const Program *program, StringVec words) {
    Arena scratch = {0};
    StringVec line = {0};
    vec_push(&scratch, &line, toolchain.command ? toolchain.command : bench->minicc);
    StringVec flags = split_at_commas(&scratch, toolchain.flags);
    for_each(flag, flags) vec_push(&scratch, &line, *flag);
    vec_push(&scratch, &line, "-w");
    for_each(word, words) vec_push(&scratch, &line, *word);
    bool links = strcmp(words.items[0], "-c") != 0 && strcmp(words.items[0], "-E") != 0;
    if (program)
        for_each(flag, program->flags)
            if (links || strncmp(*flag, "-l", 2) != 0) vec_push(&scratch, &line, *flag);
    if (!toolchain.command) vec_push(&scratch, &line, "-j1"); // the others have one thread too
    if (!toolchain.command)
        for_each(flag, bench->minicc_flags) vec_push(&scratch, &line, *flag);
    vec_push(&scratch, &line, NULL);
    ProcessResult result = run_process(&(Process){.arguments = line.items, .time_limit = COMPILE_SECONDS});
    arena_release(&scratch);
    return result;
}

uint64_t hash_program(Bench *bench, const Program *program) {
    uint64_t hash = CACHE_VERSION;
    const char *preprocessed = temporary_file(".i");
    for_each(flag, program->flags) hash = mix_text(hash, *flag);
    for_each(argument, program->arguments) hash = mix_text(hash, *argument);
    for_each(source, program->sources) {
        if (strcmp(file_extension(*source), ".c") != 0) continue;
        Arena scratch = {0};
        const char *words[] = {"-E", "-P", *source, "-o", preprocessed};
        run_compiler(bench, (Toolchain){"gcc", "-O2"}, program, (StringVec){words, COUNT_OF(words), 0});
        FileText file = try_read_file(&scratch, preprocessed);
        hash = mix_text(hash, file.text ? file.text : "");
        arena_release(&scratch);
    }
    remove_temporary(preprocessed);
    return hash;
}

// Constants that hold addresses are written once, by the loader, and count as read-only.
static bool is_code_or_constants(const Elf64_Shdr *section, const char *name) {
    if (!(section->sh_flags & SHF_ALLOC) || section->sh_type != SHT_PROGBITS || strstr(name, ".eh_frame") == name)
        return false;
    return !(section->sh_flags & SHF_WRITE) || strncmp(name, ".data.rel.ro", strlen(".data.rel.ro")) == 0;
}

static Elf64_Shdr section_header(const char *object, const Elf64_Ehdr *header, uint32_t index) {
    Elf64_Shdr section;
    memcpy(&section, object + header->e_shoff + index * sizeof section, sizeof section);
    return section;
}

// The file is mapped, and not read: Linux counts our peak memory as that of every later child too.
static double count_code_bytes(const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    size_t size = (size_t)lseek(file, 0, SEEK_END);
    char *object = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    if (object == MAP_FAILED) fatal("cannot read '%s'", path);
    close(file);
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)object;
    const char *names = object + section_header(object, header, header->e_shstrndx).sh_offset;
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < header->e_shnum; i++) {
        Elf64_Shdr section = section_header(object, header, i);
        if (is_code_or_constants(&section, names + section.sh_name)) bytes += section.sh_size;
    }
    munmap(object, size);
    return (double)bytes;
}

static const char *find_fault(Bench *bench, const ProcessResult *result, const char *step) {
    if (process_succeeded(result)) return NULL;
    return arena_format(&bench->arena, "%s %s", step, describe_ending(result, &bench->arena));
}

BuildCost build_program(Bench *bench, Toolchain toolchain, const Program *program, const char *executable) {
    Arena *arena = &bench->arena;
    BuildCost cost = {0};
    StringVec link_words = {0}, objects = {0};
    for_each(source, program->sources) {
        bool is_c = strcmp(file_extension(*source), ".c") == 0;
        if (is_c) vec_push(arena, &objects, temporary_file(".o"));
        vec_push(arena, &link_words, is_c ? vec_last(objects) : *source);
        if (!is_c || cost.fault) continue;
        const char *words[] = {"-c", *source, "-o", vec_last(objects)};
        ProcessResult result = run_compiler(bench, toolchain, program, (StringVec){words, COUNT_OF(words), 0});
        cost.fault = find_fault(bench, &result, arena_format(arena, "compiling %s", *source));
        cost.seconds += result.cpu_seconds;
        cost.megabytes = MAX(cost.megabytes, (double)result.peak_bytes / MEGABYTE);
        if (!cost.fault) cost.code_bytes += count_code_bytes(vec_last(objects));
    }
    if (executable && !cost.fault) {
        vec_push(arena, &link_words, "-o");
        vec_push(arena, &link_words, executable);
        ProcessResult result = run_compiler(bench, toolchain, program, link_words);
        cost.fault = find_fault(bench, &result, "linking");
    }
    for_each(object, objects) remove_temporary(*object);
    return cost.fault ? (BuildCost){NAN, NAN, NAN, cost.fault} : cost;
}

BuildCost build_whole_program(Bench *bench, Toolchain toolchain, const Program *program, const char *executable) {
    StringVec words = {0};
    for_each(source, program->sources) vec_push(&bench->arena, &words, *source);
    vec_push(&bench->arena, &words, "-o");
    vec_push(&bench->arena, &words, executable);
    ProcessResult result = run_compiler(bench, toolchain, program, words);
    const char *fault = find_fault(bench, &result, "building");
    if (fault) return (BuildCost){NAN, NAN, NAN, fault};
    return (BuildCost){result.cpu_seconds, (double)result.peak_bytes / MEGABYTE, count_code_bytes(executable), NULL};
}
