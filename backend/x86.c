// The instruction table, and what follows from a row of it. The row of `imul` has two operands and only an `rm` opcode,
// for example, so it has the forms `imul r, r` and `imul r, [m]`, but none that writes memory.
#include "backend/x86.h"

const X86Info x86_info[M_COUNT] = {[M_NOP] = {"NOP", "nop", .flags = PSEUDO},
#define X(name, mnemonic, role, first, second, latency, unit, ...) \
    [M_##name] = {#name, mnemonic, role, first, second, latency, UNIT_##unit, __VA_ARGS__},
                                   X86_INSTRUCTIONS(X)
#undef X
};

const char *const condition_names[] = {"o",  "no", "b",  "ae", "e",  "ne", "be", "a",    "s",
                                       "ns", "p",  "np", "l",  "ge", "le", "g",  "e_np", "ne_p"};

const uint8_t unit_ports[UNIT_COUNT] = {
    [UNIT_ALU] = 4,    [UNIT_SHIFT] = 2, [UNIT_MUL] = 1,  [UNIT_DIV] = 1,  [UNIT_BRANCH] = 1,
    [UNIT_VECTOR] = 3, [UNIT_FADD] = 2,  [UNIT_FMUL] = 2, [UNIT_FDIV] = 1,
};

bool has_form(MOp op, Form form) {
    const X86Info *info = &x86_info[op];
    bool is_jump = op == M_JMP || op == M_JCC, takes_memory = !(info->flags & REGISTERS_ONLY);
    bool has_one = info->first != NONE && (info->second == NONE || info->second == COUNT_IN_CL);
    bool has_two = info->first != NONE && !has_one;
    switch (form) {
    case FORM_NONE: return info->first == NONE && info->rm && !is_jump;
    case FORM_R: return has_one && info->mi && !operand_info[info->first].is_memory_only;
    case FORM_M: return has_one && info->mi && takes_memory;
    case FORM_RR:
        return has_two && (info->rm || info->mr) && !operand_info[info->second].is_memory_only &&
               !(info->flags & (MEMORY_ONLY | ATOMIC));
    case FORM_RM: return has_two && info->rm && takes_memory;
    case FORM_RI: return has_two && info->mi && !(info->flags & ATOMIC);
    case FORM_MR: return has_two && info->mr && takes_memory;
    case FORM_MI: return has_two && info->mi && takes_memory;
    case FORM_SYMBOL: return has_one && info->flags & CALLS;
    default: return is_jump;
    }
}

const OperandInfo operand_info[OPERAND_TYPE_COUNT] = {[GPR8] = {.width = 1},
                                                      [GPR16] = {.width = 2},
                                                      [GPR32] = {.width = 4},
                                                      [XMM8] = {.width = 1, .is_xmm = true},
                                                      [XMM16] = {.width = 2, .is_xmm = true},
                                                      [XMM32] = {.width = 4, .is_xmm = true},
                                                      [XMM64] = {.width = 8, .is_xmm = true},
                                                      [XMM128] = {.width = 16, .is_xmm = true},
                                                      [PACKED] = {.width = 16, .is_xmm = true, .widens = true},
                                                      [HALF] = {.width = 8, .is_xmm = true, .widens = true},
                                                      [QUARTER] = {.width = 4, .is_xmm = true, .widens = true},
                                                      [EIGHTH] = {.width = 2, .is_xmm = true, .widens = true},
                                                      [MEM16] = {.width = 2, .is_memory_only = true},
                                                      [MEM32] = {.width = 4, .is_memory_only = true},
                                                      [MEM64] = {.width = 8, .is_memory_only = true},
                                                      [MEM80] = {.width = 10, .is_memory_only = true},
                                                      [ADDRESS] = {.is_memory_only = true}};
