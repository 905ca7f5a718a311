// The machine: registers, conditions, and the one table of instructions that drives printing,
// encoding, scheduling and the folding of spills. Encodings follow the Intel SDM, volume 2.
#pragma once

#include "backend/x86_intrinsics.h"
#include "backend/x86_vectors.h"
#include "ir/target.h"
#include "support/bitset.h"

// A physical register, or from FIRST_VIRTUAL up a virtual one.
typedef uint32_t Reg;

// clang-format off
enum {
    NO_REG,
    RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15,
    XMM0, XMM1,
    XMM_SCRATCH = XMM0 + 15, // never allocated: it carries values from memory to memory and breaks cycles
    FIRST_VIRTUAL,
};
// clang-format on

// A set of physical registers, the scratch register aside.
typedef uint32_t RegSet;
#define REG_BIT(reg) (UINT32_C(1) << (reg))
#define GENERAL_REGISTERS ((REG_BIT(XMM0) - REG_BIT(RAX)) & ~REG_BIT(RSP))
#define XMM_REGISTERS (~(REG_BIT(XMM0) - 1))
#define CALLEE_SAVED (REG_BIT(RBX) | REG_BIT(RBP) | REG_BIT(R12) | REG_BIT(R13) | REG_BIT(R14) | REG_BIT(R15))
#define CALLER_SAVED ((GENERAL_REGISTERS | XMM_REGISTERS) & ~CALLEE_SAVED)

static inline bool is_virtual(Reg reg) { return reg >= FIRST_VIRTUAL; }
static inline bool is_xmm(Reg reg) { return reg >= XMM0 && reg <= XMM_SCRATCH; }
// The set that holds just this register; empty for none, the scratch register or a virtual one.
static inline RegSet set_of(Reg reg) { return reg != NO_REG && reg < XMM_SCRATCH ? REG_BIT(reg) : 0; }
// The number by which instructions name a physical register, 0 to 15.
static inline unsigned hardware_number(Reg reg) { return (reg - RAX) & 15; }

// The first sixteen are the hardware's, in its order. Each is next to its opposite.
// clang-format off
typedef enum __attribute__((packed)) {
    CC_O, CC_NO, CC_B, CC_AE, CC_E, CC_NE, CC_BE, CC_A, CC_S, CC_NS, CC_P, CC_NP, CC_L, CC_GE, CC_LE, CC_G,
    CC_FLOAT_EQUAL,     // E and NP; these two exist only on branches, until the final layout
    CC_FLOAT_NOT_EQUAL, // NE or P
} Condition;
// clang-format on

// As in the names of instructions.
extern const char *const condition_names[];

static inline Condition opposite(Condition condition) { return (Condition)(condition ^ 1); }

// Where the operands of an instruction are: Register, Memory or Immediate, in Intel's order.
typedef enum __attribute__((packed)) {
    FORM_NONE,
    FORM_R,
    FORM_M,
    FORM_RR,
    FORM_RM,
    FORM_RI,
    FORM_MR,
    FORM_MI,
    FORM_SYMBOL, // a call or a jump to a function
    FORM_BLOCK,  // a jump within the function
    FORM_COUNT,
} Form;

// What an instruction does with its first operand.
typedef enum __attribute__((packed)) { READS, WRITES, UPDATES } Role;

// What an operand is when it is a register, and how wide it is when it is in memory: see `operand_info`.
typedef enum __attribute__((packed)) {
    NONE,
    GPR, // as wide as the instruction's size
    GPR8,
    GPR16,
    GPR32,
    XMM8,
    XMM16,
    XMM32,
    XMM64,
    XMM128,
    PACKED,  // a whole vector: a ymm register if the instruction's size is WIDE_VECTOR, and else an xmm register
    HALF,    // that much of a vector, in an xmm register
    QUARTER, //
    EIGHTH,  //
    MEM16,
    MEM32,
    MEM64,
    MEM80,
    ADDRESS,
    COUNT_IN_CL,
    OPERAND_TYPE_COUNT,
} OperandType;

typedef struct {
    uint8_t width; // in memory; a GPR is as wide as its instruction
    bool is_xmm, is_memory_only;
    bool widens; // to twice that, in an instruction on wide vectors
} OperandInfo;

enum { WIDE_VECTOR = 32 }; // the bytes of a ymm register

extern const OperandInfo operand_info[OPERAND_TYPE_COUNT];

// The group of execution ports that runs an instruction.
typedef enum __attribute__((packed)) {
    UNIT_ALU,
    UNIT_SHIFT,
    UNIT_MUL,
    UNIT_DIV,
    UNIT_BRANCH,
    UNIT_VECTOR,
    UNIT_FADD,
    UNIT_FMUL,
    UNIT_FDIV,
    UNIT_COUNT,
} Unit;

enum {
    SETS_FLAGS = 1 << 0,
    CONDITIONAL = 1 << 1,     // reads the flags; the condition completes its name and its opcode
    COMMUTES = 1 << 2,        //
    ORDERED = 1 << 3,         // has effects that its operands do not show, so nothing is scheduled across it
    REGISTERS_ONLY = 1 << 4,  // has no form with memory
    PREFERS_MR = 1 << 5,      // of the two encodings for two registers, NASM takes this one
    ARITHMETIC = 1 << 6,      // has a short form for a byte immediate, and one for the accumulator
    BYTE_IMMEDIATE = 1 << 7,  // its immediate is always one byte
    THIRD_IMMEDIATE = 1 << 8, // takes an immediate after its two operands
    IN_OPCODE = 1 << 9,       // the register's number is added to the opcode
    NO_REX_W = 1 << 10,       // works on 64 bits without being told
    MERGES = 1 << 11,         // keeps part of its destination, and so waits for whatever wrote it last
    CALLS = 1 << 12,          // reads and writes the registers that the instruction itself lists
    PSEUDO = 1 << 13,         // is gone before encoding
    TESTS_RESULT = 1 << 14,   // the zero and sign flags then describe its result
    COMPARES = 1 << 15,       // only sets the flags, from its two operands
    MOVES = 1 << 16,          // only writes its first operand, so it can go if nothing reads that
    MEMORY_ONLY = 1 << 17,    // has no form with two registers
    VEX_ONLY = 1 << 18,       // has no encoding without a VEX prefix
    VEX_W = 1 << 19,          // that prefix has its W bit set
    RESULT_IN_VEX = 1 << 20,  // it names the result, and `digit` extends the opcode
    LEFT_LAST = 1 << 21,      // is written `op dst, right, left`
    MASK_LAST = 1 << 22,      // reads `third` as well, and is written `op dst, left, right, third`
    MASKED_STORE = 1 << 23,   // reads `third` as well, and is written `op [memory], third, right`
    FUSED = 1 << 24,     // multiplies and adds `left`, `third` and `right`; a Fusion completes its name and its opcode
    WIDE_ONLY = 1 << 25, // its size must be WIDE_VECTOR
    READS_CARRY = 1 << 26,
    NAMES_ST = 1 << 27,  // its immediate is a place on the x87 stack, which is added to the opcode
    ATOMIC = 1 << 28,    // its first operand must be in memory
    NEVER_VEX = 1 << 29, // has only the older encoding, even with AVX
    OPAQUE = 1 << 30,    // lists its registers as a call does, but is none
    READS_FLAGS = CONDITIONAL | READS_CARRY,
    THIRD_BYTE = THIRD_IMMEDIATE | BYTE_IMMEDIATE,
};

// What a fused multiply-add does with its operands. It is added to the opcode.
typedef enum __attribute__((packed)) {
    NEGATES_ADDEND = 2,
    NEGATES_PRODUCT = 4,
    ADDS_THIRD = 0x00, // "132": left * right + third
    ADDS_RIGHT = 0x10, // "213": third * left + right
    ADDS_LEFT = 0x20,  // "231": third * right + left
    FUSION_SIGNS = NEGATES_ADDEND | NEGATES_PRODUCT,
} Fusion;

enum { LOCK_PREFIX = 0xf0 };

// Rows that differ only in their numbers.
#define ALU(digit_, more)                                                                                  \
    .rm = 8 * (digit_) + 3, .mr = 8 * (digit_) + 1, .mi = 0x81, .digit = (digit_), .sizes = 1 | 2 | 4 | 8, \
    .flags = SETS_FLAGS | PREFERS_MR | ARITHMETIC | (more)
#define LOCKED(digit_)                                                                                    \
    .prefix = LOCK_PREFIX, .mr = 8 * (digit_) + 1, .mi = 0x81, .digit = (digit_), .sizes = 1 | 2 | 4 | 8, \
    .flags = SETS_FLAGS | ARITHMETIC | ORDERED | ATOMIC
#define EXCHANGE(prefix_, opcode)                                                                        \
    .prefix = (prefix_), .mr = (opcode), .sizes = 1 | 2 | 4 | 8, .flags = SETS_FLAGS | ORDERED | ATOMIC, \
    .fixed_reads = REG_BIT(RAX), .fixed_writes = REG_BIT(RAX)
#define UNARY(digit_, more) .mi = 0xf7, .digit = (digit_), .sizes = 1 | 2 | 4 | 8, .flags = (more)
#define WIDE_UNARY(digit_, reads_) \
    UNARY(digit_, SETS_FLAGS), .fixed_reads = (reads_), .fixed_writes = REG_BIT(RAX) | REG_BIT(RDX)
#define SHIFT(digit_, more) \
    .mi = 0xc1, .digit = (digit_), .sizes = 2 | 4 | 8, .flags = SETS_FLAGS | BYTE_IMMEDIATE | (more)
#define SHIFT_CL(digit_) .mi = 0xd3, .digit = (digit_), .sizes = 4 | 8, .flags = SETS_FLAGS, .fixed_reads = REG_BIT(RCX)
#define WIDE(opcode, more) .rm = (opcode), .sizes = 4 | 8, .flags = (more)
#define AFTER_0F(opcode) (((opcode) > 0xff ? 0x0f0000 : 0x0f00) | (opcode))
#define SSE(prefix_, opcode, more) .prefix = (prefix_), .rm = AFTER_0F(opcode), .flags = (more)
#define VEX(needs_, prefix_, opcode, more) .needs = (needs_), SSE(prefix_, opcode, VEX_ONLY | (more))
#define BMI(needs_, prefix_, opcode, more) VEX(needs_, prefix_, opcode, more), .sizes = 4 | 8
#define LOWEST_BIT(digit_, more) BMI(CPU_BMI, 0, 0x38f3, SETS_FLAGS | RESULT_IN_VEX | (more)), .digit = (digit_)
#define X87(opcode, digit_) .mi = (opcode), .digit = (digit_), .flags = ORDERED
#define BARE(bytes, more) .rm = (bytes), .flags = (more)
#define STRING_REGISTERS(other)                                  \
    .fixed_reads = REG_BIT(RDI) | REG_BIT(RCX) | REG_BIT(other), \
    .fixed_writes = REG_BIT(RDI) | REG_BIT(RCX) | REG_BIT(other)

// X(name, mnemonic, role, first operand, second operand, latency, unit, encoding and flags...)
// The order of the rows means nothing. Latencies are typical of recent cores.
// clang-format off
#define X86_INSTRUCTIONS(X) \
    X(BARRIER,   "barrier",   READS,   NONE, NONE, 0, ALU, .flags = PSEUDO | ORDERED) \
    X(USE,       "use",       READS,   GPR, NONE,  0, ALU, .flags = PSEUDO | ORDERED | REGISTERS_ONLY) /* an input of an asm */ \
    X(ASM,       "asm",       READS,   NONE, NONE, 1, ALU, .flags = OPAQUE | ORDERED | SETS_FLAGS) /* its displacement is an index into `assemblies` */ \
    X(UNDEF,     "undef",     WRITES,  GPR, NONE,  0, ALU, .flags = PSEUDO) \
    X(COPY,      "copy",      WRITES,  GPR, GPR,   0, ALU, .flags = PSEUDO) \
    X(MOV,       "mov",       WRITES,  GPR, GPR,   1, ALU, .rm = 0x8b, .mr = 0x89, .mi = 0xc7, .sizes = 1 | 2 | 4 | 8, .flags = PREFERS_MR | MOVES) \
    X(MOVZX8,    "movzx",     WRITES,  GPR, GPR8,  1, ALU, WIDE(0x0fb6, 0)) \
    X(MOVZX16,   "movzx",     WRITES,  GPR, GPR16, 1, ALU, WIDE(0x0fb7, 0)) \
    X(MOVSX8,    "movsx",     WRITES,  GPR, GPR8,  1, ALU, WIDE(0x0fbe, 0)) \
    X(MOVSX16,   "movsx",     WRITES,  GPR, GPR16, 1, ALU, WIDE(0x0fbf, 0)) \
    X(MOVSX32,   "movsxd",    WRITES,  GPR, GPR32, 1, ALU, .rm = 0x63, .sizes = 8) \
    X(LEA,       "lea",       WRITES,  GPR, ADDRESS, 1, ALU, WIDE(0x8d, MOVES)) \
    X(XCHG,      "xchg",      UPDATES, GPR, GPR,   1, ALU, .rm = 0x87, .sizes = 8, .flags = REGISTERS_ONLY) \
    X(CMPXCHG,   "lock cmpxchg", UPDATES, GPR, GPR, 18, ALU, EXCHANGE(LOCK_PREFIX, 0x0fb1)) \
    X(XADD,      "lock xadd", UPDATES, GPR, GPR,  18, ALU, EXCHANGE(LOCK_PREFIX, 0x0fc1)) \
    X(XCHG_MEMORY, "xchg",    UPDATES, GPR, GPR,  18, ALU, EXCHANGE(0, 0x87)) \
    X(LOCKED_ADD, "lock add", UPDATES, GPR, GPR,  18, ALU, LOCKED(0)) \
    X(LOCKED_OR, "lock or",   UPDATES, GPR, GPR,  18, ALU, LOCKED(1)) \
    X(LOCKED_AND, "lock and", UPDATES, GPR, GPR,  18, ALU, LOCKED(4)) \
    X(LOCKED_XOR, "lock xor", UPDATES, GPR, GPR,  18, ALU, LOCKED(6)) \
    X(ADD,       "add",       UPDATES, GPR, GPR,   1, ALU, ALU(0, COMMUTES | TESTS_RESULT)) \
    X(OR,        "or",        UPDATES, GPR, GPR,   1, ALU, ALU(1, COMMUTES | TESTS_RESULT)) \
    X(ADC,       "adc",       UPDATES, GPR, GPR,   1, ALU, ALU(2, COMMUTES | READS_CARRY)) \
    X(SBB,       "sbb",       UPDATES, GPR, GPR,   1, ALU, ALU(3, READS_CARRY)) \
    X(AND,       "and",       UPDATES, GPR, GPR,   1, ALU, ALU(4, COMMUTES | TESTS_RESULT)) \
    X(SUB,       "sub",       UPDATES, GPR, GPR,   1, ALU, ALU(5, TESTS_RESULT)) \
    X(XOR,       "xor",       UPDATES, GPR, GPR,   1, ALU, ALU(6, COMMUTES | TESTS_RESULT)) \
    X(CMP,       "cmp",       READS,   GPR, GPR,   1, ALU, ALU(7, COMPARES)) \
    X(TEST,      "test",      READS,   GPR, GPR,   1, ALU, .rm = 0x85, .mr = 0x85, UNARY(0, SETS_FLAGS | PREFERS_MR | COMPARES)) \
    X(BT,        "bt",        READS,   GPR, GPR,   1, SHIFT, .mr = 0x0fa3, .mi = 0x0fba, .digit = 4, .sizes = 4 | 8, .flags = SETS_FLAGS | REGISTERS_ONLY | BYTE_IMMEDIATE) \
    X(INC,       "inc",       UPDATES, GPR, NONE,  1, ALU, .mi = 0xff, .digit = 0, .sizes = 1 | 2 | 4 | 8, .flags = SETS_FLAGS) \
    X(DEC,       "dec",       UPDATES, GPR, NONE,  1, ALU, .mi = 0xff, .digit = 1, .sizes = 1 | 2 | 4 | 8, .flags = SETS_FLAGS) \
    X(NOT,       "not",       UPDATES, GPR, NONE,  1, ALU, UNARY(2, 0)) \
    X(NEG,       "neg",       UPDATES, GPR, NONE,  1, ALU, UNARY(3, SETS_FLAGS | TESTS_RESULT)) \
    X(MUL_WIDE,  "mul",       READS,   GPR, NONE,  4, MUL, WIDE_UNARY(4, REG_BIT(RAX))) \
    X(IMUL_WIDE, "imul",      READS,   GPR, NONE,  4, MUL, WIDE_UNARY(5, REG_BIT(RAX))) \
    X(DIV,       "div",       READS,   GPR, NONE, 14, DIV, WIDE_UNARY(6, REG_BIT(RAX) | REG_BIT(RDX))) \
    X(IDIV,      "idiv",      READS,   GPR, NONE, 14, DIV, WIDE_UNARY(7, REG_BIT(RAX) | REG_BIT(RDX))) \
    X(CDQ,       "cdq",       READS,   NONE, NONE, 1, ALU, BARE(0x99, 0), .fixed_reads = REG_BIT(RAX), .fixed_writes = REG_BIT(RDX)) \
    X(CQO,       "cqo",       READS,   NONE, NONE, 1, ALU, BARE(0x4899, 0), .fixed_reads = REG_BIT(RAX), .fixed_writes = REG_BIT(RDX)) \
    X(IMUL,      "imul",      UPDATES, GPR, GPR,   3, MUL, WIDE(0x0faf, SETS_FLAGS | COMMUTES)) \
    X(IMUL_BY,   "imul",      WRITES,  GPR, GPR,   3, MUL, WIDE(0x69, SETS_FLAGS | THIRD_IMMEDIATE)) \
    X(ROL,       "rol",       UPDATES, GPR, GPR,   1, SHIFT, SHIFT(0, 0), .by_cl = M_ROL_CL) \
    X(SHL,       "shl",       UPDATES, GPR, GPR,   1, SHIFT, SHIFT(4, TESTS_RESULT), .by_cl = M_SHL_CL, .by_register = M_SHLX) \
    X(SHR,       "shr",       UPDATES, GPR, GPR,   1, SHIFT, SHIFT(5, TESTS_RESULT), .by_cl = M_SHR_CL, .by_register = M_SHRX) \
    X(SAR,       "sar",       UPDATES, GPR, GPR,   1, SHIFT, SHIFT(7, TESTS_RESULT), .by_cl = M_SAR_CL, .by_register = M_SARX) \
    X(ROL_CL,    "rol",       UPDATES, GPR, COUNT_IN_CL, 1, SHIFT, SHIFT_CL(0)) \
    X(SHL_CL,    "shl",       UPDATES, GPR, COUNT_IN_CL, 1, SHIFT, SHIFT_CL(4)) \
    X(SHR_CL,    "shr",       UPDATES, GPR, COUNT_IN_CL, 1, SHIFT, SHIFT_CL(5)) \
    X(SAR_CL,    "sar",       UPDATES, GPR, COUNT_IN_CL, 1, SHIFT, SHIFT_CL(7)) \
    X(SHLX,      "shlx",      UPDATES, GPR, GPR,   1, SHIFT, BMI(CPU_BMI2, 0x66, 0x38f7, LEFT_LAST)) /* `left` is the count */ \
    X(SHRX,      "shrx",      UPDATES, GPR, GPR,   1, SHIFT, BMI(CPU_BMI2, 0xf2, 0x38f7, LEFT_LAST)) \
    X(SARX,      "sarx",      UPDATES, GPR, GPR,   1, SHIFT, BMI(CPU_BMI2, 0xf3, 0x38f7, LEFT_LAST)) \
    X(RORX,      "rorx",      WRITES,  GPR, GPR,   1, SHIFT, BMI(CPU_BMI2, 0xf2, 0x3af0, THIRD_BYTE)) \
    X(BZHI,      "bzhi",      UPDATES, GPR, GPR,   1, ALU, BMI(CPU_BMI2, 0, 0x38f5, SETS_FLAGS | TESTS_RESULT | LEFT_LAST)) \
    X(ANDN,      "andn",      UPDATES, GPR, GPR,   1, ALU, BMI(CPU_BMI, 0, 0x38f2, SETS_FLAGS | TESTS_RESULT)) \
    X(BLSR,      "blsr",      WRITES,  GPR, GPR,   1, ALU, LOWEST_BIT(1, TESTS_RESULT)) \
    X(BLSMSK,    "blsmsk",    WRITES,  GPR, GPR,   1, ALU, LOWEST_BIT(2, 0)) \
    X(BLSI,      "blsi",      WRITES,  GPR, GPR,   1, ALU, LOWEST_BIT(3, TESTS_RESULT)) \
    X(POPCNT,    "popcnt",    WRITES,  GPR, GPR,   2, MUL, .prefix = 0xf3, WIDE(0x0fb8, SETS_FLAGS), .needs = CPU_POPCNT) \
    X(LZCNT,     "lzcnt",     WRITES,  GPR, GPR,   2, MUL, .prefix = 0xf3, WIDE(0x0fbd, SETS_FLAGS), .needs = CPU_LZCNT) \
    X(MOVBE,     "movbe",     WRITES,  GPR, GPR,   1, ALU, WIDE(0x0f38f0, MEMORY_ONLY), .mr = 0x0f38f1, .needs = CPU_MOVBE) \
    X(BSR,       "bsr",       WRITES,  GPR, GPR,   3, MUL, WIDE(0x0fbd, SETS_FLAGS)) \
    X(TZCNT,     "tzcnt",     WRITES,  GPR, GPR,   2, MUL, .prefix = 0xf3, WIDE(0x0fbc, SETS_FLAGS)) /* bsf on older cores */ \
    X(BSWAP,     "bswap",     UPDATES, GPR, NONE,  1, ALU, .mi = 0x0fc8, .sizes = 4 | 8, .flags = IN_OPCODE | REGISTERS_ONLY) \
    X(SET,       "set",       WRITES,  GPR8, NONE, 1, SHIFT, .mi = 0x0f90, .flags = CONDITIONAL) \
    X(CMOV,      "cmov",      UPDATES, GPR, GPR,   1, SHIFT, WIDE(0x0f40, CONDITIONAL | COMMUTES)) \
    X(PUSH,      "push",      READS,   GPR, NONE,  1, ALU, .mi = 0x50, .sizes = 8, .flags = IN_OPCODE | REGISTERS_ONLY | NO_REX_W | ORDERED) \
    X(POP,       "pop",       WRITES,  GPR, NONE,  1, ALU, .mi = 0x58, .sizes = 8, .flags = IN_OPCODE | REGISTERS_ONLY | NO_REX_W | ORDERED) \
    X(PUSHF,     "pushfq",    READS,   NONE, NONE, 1, ALU, BARE(0x9c, ORDERED)) \
    X(POPF,      "popfq",     READS,   NONE, NONE, 20, ALU, BARE(0x9d, ORDERED | SETS_FLAGS)) \
    X(REP_MOVSB, "rep movsb", READS,   NONE, NONE, 30, ALU, BARE(0xf3a4, ORDERED), STRING_REGISTERS(RSI)) \
    X(REP_STOSB, "rep stosb", READS,   NONE, NONE, 30, ALU, BARE(0xf3aa, ORDERED), STRING_REGISTERS(RAX)) \
    X(CALL,      "call",      READS,   GPR, NONE,  4, BRANCH, .rm = 0xe8, .mi = 0xff, .digit = 2, .sizes = 8, .flags = CALLS | ORDERED | NO_REX_W | SETS_FLAGS) \
    X(TAIL_CALL, "jmp",       READS,   GPR, NONE,  1, BRANCH, .rm = 0xe9, .mi = 0xff, .digit = 4, .sizes = 8, .flags = CALLS | ORDERED | NO_REX_W) \
    X(JMP_TO,    "jmp",       READS,   GPR, NONE,  4, BRANCH, .mi = 0xff, .digit = 4, .sizes = 8, .flags = ORDERED | NO_REX_W) \
    X(JMP,       "jmp",       READS,   NONE, NONE, 1, BRANCH, .rm = 0xe9, .mi = 0xeb, .flags = ORDERED) \
    X(JCC,       "j",         READS,   NONE, NONE, 1, BRANCH, .rm = 0x0f80, .mi = 0x70, .flags = ORDERED | CONDITIONAL) \
    X(RET,       "ret",       READS,   NONE, NONE, 1, BRANCH, BARE(0xc3, CALLS | ORDERED)) \
    X(UD2,       "ud2",       READS,   NONE, NONE, 1, BRANCH, BARE(0x0f0b, ORDERED)) \
    X(MOVSS,     "movss",     WRITES,  XMM32, XMM32,   1, VECTOR, SSE(0xf3, 0x10, MOVES | MEMORY_ONLY), .mr = 0x0f11) \
    X(MOVSD,     "movsd",     WRITES,  XMM64, XMM64,   1, VECTOR, SSE(0xf2, 0x10, MOVES | MEMORY_ONLY), .mr = 0x0f11) \
    X(MOVUPS,    "movups",    WRITES,  PACKED, PACKED, 1, VECTOR, SSE(0, 0x10, MOVES), .mr = 0x0f11) \
    X(MOVAPS,    "movaps",    WRITES,  PACKED, PACKED, 1, VECTOR, SSE(0, 0x28, MOVES), .mr = 0x0f29) \
    X(MOVD_IN,   "movd",      WRITES,  XMM32, GPR, 3, VECTOR, SSE(0x66, 0x6e, REGISTERS_ONLY), .sizes = 4, .for_64_bits = M_MOVQ_IN) \
    X(MOVQ_IN,   "movq",      WRITES,  XMM64, GPR, 3, VECTOR, SSE(0x66, 0x6e, REGISTERS_ONLY), .sizes = 8) \
    X(MOVD_OUT,  "movd",      WRITES,  GPR, XMM32, 3, VECTOR, .prefix = 0x66, .mr = 0x0f7e, .sizes = 4, .flags = REGISTERS_ONLY, .for_64_bits = M_MOVQ_OUT) \
    X(MOVQ_OUT,  "movq",      WRITES,  GPR, XMM64, 3, VECTOR, .prefix = 0x66, .mr = 0x0f7e, .sizes = 8, .flags = REGISTERS_ONLY) \
    X(ZERO_XMM,  "zero",      WRITES,  XMM128, NONE, 0, VECTOR, .flags = PSEUDO) \
    X(ADDSS,     "addss",     UPDATES, XMM32, XMM32,  3, FADD, SSE(0xf3, 0x58, COMMUTES), .for_64_bits = M_ADDSD) \
    X(ADDSD,     "addsd",     UPDATES, XMM64, XMM64,  3, FADD, SSE(0xf2, 0x58, COMMUTES)) \
    X(SUBSS,     "subss",     UPDATES, XMM32, XMM32,  3, FADD, SSE(0xf3, 0x5c, 0), .for_64_bits = M_SUBSD) \
    X(SUBSD,     "subsd",     UPDATES, XMM64, XMM64,  3, FADD, SSE(0xf2, 0x5c, 0)) \
    X(MULSS,     "mulss",     UPDATES, XMM32, XMM32,  4, FMUL, SSE(0xf3, 0x59, COMMUTES), .for_64_bits = M_MULSD) \
    X(MULSD,     "mulsd",     UPDATES, XMM64, XMM64,  4, FMUL, SSE(0xf2, 0x59, COMMUTES)) \
    X(DIVSS,     "divss",     UPDATES, XMM32, XMM32, 11, FDIV, SSE(0xf3, 0x5e, 0), .for_64_bits = M_DIVSD) \
    X(DIVSD,     "divsd",     UPDATES, XMM64, XMM64, 14, FDIV, SSE(0xf2, 0x5e, 0)) \
    X(MINSS,     "minss",     UPDATES, XMM32, XMM32,  2, FADD, SSE(0xf3, 0x5d, 0), .for_64_bits = M_MINSD) \
    X(MINSD,     "minsd",     UPDATES, XMM64, XMM64,  2, FADD, SSE(0xf2, 0x5d, 0)) \
    X(MAXSS,     "maxss",     UPDATES, XMM32, XMM32,  2, FADD, SSE(0xf3, 0x5f, 0), .for_64_bits = M_MAXSD) \
    X(MAXSD,     "maxsd",     UPDATES, XMM64, XMM64,  2, FADD, SSE(0xf2, 0x5f, 0)) \
    X(SQRTSS,    "sqrtss",    WRITES,  XMM32, XMM32, 14, FDIV, SSE(0xf3, 0x51, MERGES), .for_64_bits = M_SQRTSD) \
    X(SQRTSD,    "sqrtsd",    WRITES,  XMM64, XMM64, 19, FDIV, SSE(0xf2, 0x51, MERGES)) \
    X(UCOMISS,   "ucomiss",   READS,   XMM32, XMM32,  3, FADD, SSE(0, 0x2e, SETS_FLAGS | COMPARES), .for_64_bits = M_UCOMISD) \
    X(UCOMISD,   "ucomisd",   READS,   XMM64, XMM64,  3, FADD, SSE(0x66, 0x2e, SETS_FLAGS | COMPARES)) \
    X(COMISS,    "comiss",    READS,   XMM32, XMM32,  3, FADD, SSE(0, 0x2f, SETS_FLAGS | COMPARES), .for_64_bits = M_COMISD) /* a quiet NaN raises "invalid" */ \
    X(COMISD,    "comisd",    READS,   XMM64, XMM64,  3, FADD, SSE(0x66, 0x2f, SETS_FLAGS | COMPARES)) \
    X(CMPSS,     "cmpss",     UPDATES, XMM32, XMM32,  2, FADD, SSE(0xf3, 0xc2, THIRD_BYTE), .for_64_bits = M_CMPSD) \
    X(CMPSD,     "cmpsd",     UPDATES, XMM64, XMM64,  2, FADD, SSE(0xf2, 0xc2, THIRD_BYTE)) \
    X(CVTSI2SS,  "cvtsi2ss",  WRITES,  XMM32, GPR,    5, FADD, SSE(0xf3, 0x2a, MERGES), .sizes = 4 | 8, .for_64_bits = M_CVTSI2SD) \
    X(CVTSI2SD,  "cvtsi2sd",  WRITES,  XMM64, GPR,    5, FADD, SSE(0xf2, 0x2a, MERGES), .sizes = 4 | 8) \
    X(CVTTSS2SI, "cvttss2si", WRITES,  GPR, XMM32,    6, FADD, SSE(0xf3, 0x2c, 0), .sizes = 4 | 8, .for_64_bits = M_CVTTSD2SI) \
    X(CVTTSD2SI, "cvttsd2si", WRITES,  GPR, XMM64,    6, FADD, SSE(0xf2, 0x2c, 0), .sizes = 4 | 8) \
    X(CVTSS2SD,  "cvtss2sd",  WRITES,  XMM64, XMM32,  4, FADD, SSE(0xf3, 0x5a, MERGES), .for_64_bits = M_CVTSD2SS) \
    X(CVTSD2SS,  "cvtsd2ss",  WRITES,  XMM32, XMM64,  4, FADD, SSE(0xf2, 0x5a, MERGES)) \
    X(ANDPS,     "andps",     UPDATES, PACKED, PACKED, 1, VECTOR, SSE(0, 0x54, COMMUTES)) \
    X(ANDNPS,    "andnps",    UPDATES, PACKED, PACKED, 1, VECTOR, SSE(0, 0x55, 0)) \
    X(ORPS,      "orps",      UPDATES, PACKED, PACKED, 1, VECTOR, SSE(0, 0x56, COMMUTES)) \
    X(XORPS,     "xorps",     UPDATES, PACKED, PACKED, 1, VECTOR, SSE(0, 0x57, COMMUTES)) \
    X(BLENDVPS,  "vblendvps", UPDATES, PACKED, PACKED, 2, FMUL, VEX(CPU_AVX, 0x66, 0x3a4a, MASK_LAST), .for_64_bits = M_BLENDVPD) \
    X(BLENDVPD,  "vblendvpd", UPDATES, PACKED, PACKED, 2, FMUL, VEX(CPU_AVX, 0x66, 0x3a4b, MASK_LAST)) \
    X(ROUNDSS,   "roundss",   WRITES,  XMM32, XMM32,  4, FADD, SSE(0x66, 0x3a0a, MERGES | THIRD_BYTE), .needs = CPU_SSE4_1, .for_64_bits = M_ROUNDSD) \
    X(ROUNDSD,   "roundsd",   WRITES,  XMM64, XMM64,  4, FADD, SSE(0x66, 0x3a0b, MERGES | THIRD_BYTE), .needs = CPU_SSE4_1) \
    X(FMASS,     "ss",        UPDATES, XMM32, XMM32,  4, FMUL, VEX(CPU_FMA, 0x66, 0x3899, FUSED), .for_64_bits = M_FMASD) \
    X(FMASD,     "sd",        UPDATES, XMM64, XMM64,  4, FMUL, VEX(CPU_FMA, 0x66, 0x3899, FUSED | VEX_W)) \
    X(FMAPS,     "ps",        UPDATES, PACKED, PACKED, 4, FMUL, VEX(CPU_FMA, 0x66, 0x3898, FUSED), .for_64_bits = M_FMAPD) \
    X(FMAPD,     "pd",        UPDATES, PACKED, PACKED, 4, FMUL, VEX(CPU_FMA, 0x66, 0x3898, FUSED | VEX_W)) \
    X(VZEROUPPER, "vzeroupper", READS, NONE, NONE,    1, VECTOR, BARE(0xc5f877, ORDERED), .needs = CPU_AVX) \
    X86_VECTOR_INSTRUCTIONS(X) \
    X86_INTRINSIC_INSTRUCTIONS(X) \
    X(FLD32,     "fld",       READS,   MEM32, NONE, 4, FADD, X87(0xd9, 0), .pushes = 1) \
    X(FLD64,     "fld",       READS,   MEM64, NONE, 4, FADD, X87(0xdd, 0), .pushes = 1) \
    X(FLD80,     "fld",       READS,   MEM80, NONE, 8, FADD, X87(0xdb, 5), .pushes = 1) \
    X(FSTP32,    "fstp",      WRITES,  MEM32, NONE, 4, FADD, X87(0xd9, 3), .pushes = -1) \
    X(FSTP64,    "fstp",      WRITES,  MEM64, NONE, 4, FADD, X87(0xdd, 3), .pushes = -1) \
    X(FSTP80,    "fstp",      WRITES,  MEM80, NONE, 8, FADD, X87(0xdb, 7), .pushes = -1) \
    X(FILD32,    "fild",      READS,   MEM32, NONE, 8, FADD, X87(0xdb, 0), .pushes = 1) \
    X(FILD64,    "fild",      READS,   MEM64, NONE, 8, FADD, X87(0xdf, 5), .pushes = 1) \
    X(FNSTCW,    "fnstcw",    WRITES,  MEM16, NONE, 4, FADD, X87(0xd9, 7)) \
    X(FLDCW,     "fldcw",     READS,   MEM16, NONE, 8, FADD, X87(0xd9, 5)) \
    X(FISTP32,   "fistp",     WRITES,  MEM32, NONE, 8, FADD, X87(0xdb, 3), .pushes = -1) \
    X(FISTP64,   "fistp",     WRITES,  MEM64, NONE, 8, FADD, X87(0xdf, 7), .pushes = -1) \
    X(FISTTP32,  "fisttp",    WRITES,  MEM32, NONE, 8, FADD, X87(0xdb, 1), .needs = CPU_SSE3, .pushes = -1) \
    X(FISTTP64,  "fisttp",    WRITES,  MEM64, NONE, 8, FADD, X87(0xdd, 1), .needs = CPU_SSE3, .pushes = -1) \
    X(FADDP,     "faddp",     READS,   NONE, NONE,  5, FADD, BARE(0xdec1, ORDERED), .pushes = -1) \
    X(FSUBP,     "fsubp",     READS,   NONE, NONE,  5, FADD, BARE(0xdee9, ORDERED), .pushes = -1) \
    X(FMULP,     "fmulp",     READS,   NONE, NONE,  5, FMUL, BARE(0xdec9, ORDERED), .pushes = -1) \
    X(FDIVP,     "fdivp",     READS,   NONE, NONE, 15, FDIV, BARE(0xdef9, ORDERED), .pushes = -1) \
    X(FSQRT,     "fsqrt",     READS,   NONE, NONE, 22, FDIV, BARE(0xd9fa, ORDERED)) \
    X(FUCOMIP,   "fucomip st1", READS, NONE, NONE,  4, FADD, BARE(0xdfe9, ORDERED | SETS_FLAGS), .pushes = -1) \
    X(FCOMIP,    "fcomip st1", READS,  NONE, NONE,  4, FADD, BARE(0xdff1, ORDERED | SETS_FLAGS), .pushes = -1) \
    X(FCHS,      "fchs",      READS,   NONE, NONE,  1, FADD, BARE(0xd9e0, ORDERED)) \
    X(FABS,      "fabs",      READS,   NONE, NONE,  1, FADD, BARE(0xd9e1, ORDERED)) \
    X(FLD_ST,    "fld",       READS,   NONE, NONE,  1, FADD, BARE(0xd9c0, ORDERED | NAMES_ST), .pushes = 1) \
    X(FSTP_ST,   "fstp",      READS,   NONE, NONE,  1, FADD, BARE(0xddd8, ORDERED | NAMES_ST), .pushes = -1)
// clang-format on

typedef enum __attribute__((packed)) {
    M_NOP, // no instruction. It is zero, so it is also what a table gives where it has no entry
#define X(name, ...) M_##name,
    X86_INSTRUCTIONS(X)
#undef X
        M_COUNT
} MOp;

typedef struct {
    const char *name, *mnemonic; // the first is that of its row
    Role role;
    OperandType first, second;
    uint8_t latency;
    Unit unit;
    uint8_t sizes; // the sum of the sizes in bytes that GPR may stand for
    // Opcodes: for `register, register or memory`; for `register or memory, register`; and for `register or
    // memory` alone or with an immediate, where `digit` extends the opcode. Zero where there is no such form.
    uint8_t prefix, digit;
    uint32_t rm, mr, mi;
    CpuFeatures needs;          // 0 if every x86-64 has it
    CpuFeatures wide_needs;     // what it needs besides AVX to work on ymm registers
    MOp for_64_bits;            // of an operation on one float: the same on a double
    MOp with_avx, without_avx2; // twins: one with a VEX prefix, and one on floating lanes that moves the same bits
    MOp by_cl;                  // of a shift by a constant: the same by the count in cl
    MOp by_register;            // and by a count in any register, with BMI2
    int8_t pushes;              // onto the x87 stack; -1 if it pops
    uint32_t flags;
    RegSet fixed_reads, fixed_writes;
} X86Info;

extern const X86Info x86_info[M_COUNT];
// How many instructions each unit can start in one cycle.
extern const uint8_t unit_ports[UNIT_COUNT];
enum { ISSUE_WIDTH = 4, LOAD_LATENCY = 4 };

static inline bool mop_has(MOp op, unsigned flags) { return x86_info[op].flags & flags; }
bool has_form(MOp op, Form form);
// The instruction itself, or its twin if its operand has 8 bytes.
static inline MOp for_width(MOp op, unsigned size) { return size == 8 ? x86_info[op].for_64_bits : op; }
// The bytes that an operand covers in memory.
static inline unsigned operand_width(OperandType type, unsigned size) {
    return type == GPR ? size
                       : (unsigned)operand_info[type].width << (size == WIDE_VECTOR && operand_info[type].widens);
}
static inline bool is_xmm_operand(OperandType type) { return operand_info[type].is_xmm; }
// Whether it has a VEX prefix on this target. With AVX, all that touches an xmm register does: the older encodings keep
// the upper half of a ymm register, which is slow.
static inline bool takes_vex(MOp op, Target target) {
    const X86Info *info = &x86_info[op];
    return info->flags & VEX_ONLY || (target.features & CPU_AVX && !(info->flags & NEVER_VEX) &&
                                      (is_xmm_operand(info->first) || is_xmm_operand(info->second)));
}
