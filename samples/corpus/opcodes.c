// The x86 disassembler of GDB and objdump: lists a real program in AT&T's and in Intel's syntax.

#include "config.h"

#include "disassemble.h"
#include "documents.h"

#include <elf.h>

static int print_styled(void *stream, enum disassembler_style style, const char *format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    mix_number(style);
    mix_string(text);
    return size;
}

static void mix_address(bfd_vma address, disassemble_info *info) { mix_number(address); }

static void list(const char *phase, Text program, unsigned long machine) {
    const Elf64_Ehdr *header = (Elf64_Ehdr *)program.data;
    const Elf64_Shdr *sections = (Elf64_Shdr *)(program.data + header->e_shoff);
    long count = 0;
    for (const Elf64_Shdr *section = sections; section < sections + header->e_shnum; section++) {
        if (!(section->sh_flags & SHF_EXECINSTR)) continue;
        disassemble_info info;
        init_disassemble_info(&info, stdout, (fprintf_ftype)fprintf, print_styled);
        info.arch = bfd_arch_i386;
        info.mach = machine;
        info.buffer = (bfd_byte *)program.data + section->sh_offset;
        info.buffer_vma = section->sh_addr;
        info.buffer_length = section->sh_size;
        info.print_address_func = mix_address;
        for (bfd_vma at = section->sh_addr; at < section->sh_addr + section->sh_size; count++) {
            int size = print_insn_i386(at, &info);
            REQUIRE(size > 0);
            at += (bfd_vma)size;
        }
    }
    report(phase, count);
}

int main(void) {
    Text program = read_file(UNPACKED "opcodes/subject");
    for (int round = 0; round < 2; round++) list("at&t", program, bfd_mach_x86_64);
    for (int round = 0; round < 2; round++) list("intel", program, bfd_mach_x86_64_intel_syntax);
    return 0;
}
