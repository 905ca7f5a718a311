// Capstone: disassembles the SPARC, RISC-V and BPF instructions of its own test suite, with and without details.

#include "capstone/capstone.h"
#include "documents.h"

// Each line of a suite that starts with 0x lists the bytes of an instruction.
static Text read_code(const char *path) {
    Lines lines = split(read_file(path), "\n");
    Text code = {0};
    for (unsigned i = 0; i < lines.count; i++)
        for (char *at = lines.items[i]; at[0] == '0' && at[1] == 'x'; at += *at == ',')
            append_bytes(&code, &(uint8_t){(uint8_t)strtoul(at, &at, 16)}, 1);
    return code;
}

static void disassemble(const char *phase, const char *path, cs_arch machine, cs_mode mode, size_t width) {
    Text code = read_code(path);
    long count = 0;
    for (int details = 0; details < 2; details++) {
        csh handle;
        REQUIRE(cs_open(machine, mode, &handle) == CS_ERR_OK);
        cs_option(handle, CS_OPT_DETAIL, details ? CS_OPT_ON : CS_OPT_OFF);
        cs_insn *instruction = cs_malloc(handle);
        for (uint64_t i = 0, address = 0x1000; i < 64000; i++) {
            size_t offset = i * width % (code.size - width), left = code.size - offset;
            const uint8_t *at = (uint8_t *)code.data + offset;
            if (!cs_disasm_iter(handle, &at, &left, &address, instruction)) continue;
            mix_string(instruction->mnemonic);
            mix_string(instruction->op_str);
            if (details) mix_number(cs_insn_group(handle, instruction, CS_GRP_JUMP));
            count++;
        }
        cs_free(instruction, 1);
        cs_close(&handle);
    }
    report(phase, count);
}

int main(void) {
    disassemble("sparc", UNPACKED "capstone/Sparc.txt", CS_ARCH_SPARC, CS_MODE_BIG_ENDIAN | CS_MODE_V9, 4);
    disassemble("risc-v", UNPACKED "capstone/RISCV.txt", CS_ARCH_RISCV, CS_MODE_RISCV64, 4);
    disassemble("bpf", UNPACKED "capstone/BPF.txt", CS_ARCH_BPF, CS_MODE_BPF_EXTENDED, 8);
    return 0;
}
