// The encoder: one instruction to bytes.
//
//     [lock] [segment] [66] [prefix] [REX] opcode [ModRM [SIB] [displacement]] [immediate]
//            [segment] VEX                 opcode  ModRM [SIB] [displacement]  [immediate]
//
// Where the machine offers several encodings, this takes the one that NASM takes, so that NASM can check it.
//
//     add r9, [rbx+8]      4c     03     4b                      08
//                          REX    add    r9, rbx and one byte    the displacement
#include "backend/emit/emit.h"

enum { REX = 0x40, REX_W = 8, REX_R = 4, REX_X = 2, REX_B = 1, SEGMENT_FS = 0x64, LONGEST_INSTRUCTION = 16 };
enum { MOD_NO_DISPLACEMENT = 0x00, MOD_BYTE = 0x40, MOD_DWORD = 0x80, MOD_REGISTER = 0xc0 };
enum { RM_SIB = 4, RM_NO_BASE = 5, SIB_NO_INDEX = 4 };

// What an instruction comes to, once its form has been chosen.
typedef struct {
    unsigned opcode;
    bool has_modrm;
    unsigned reg;  // ModRM's middle field: a register's number, or more of the opcode
    Reg rm;        // the register in ModRM's last field or in the opcode; NO_REG for memory
    Reg in_vex;    // the register that a VEX prefix names, or NO_REG
    bool byte_reg; // an operand is spl, bpl, sil or dil, which exist only after a REX prefix
    unsigned immediate_size;
    bool is_64_bit;
} Encoding;

static bool needs_rex_as_byte(OperandType type, unsigned size, Reg reg) {
    return reg >= RSP && reg <= RDI && operand_width(type, size) == 1;
}

// Picks the shortest way to hold an immediate.
static void choose_immediate_form(const MInst *inst, Encoding *encoding) {
    const X86Info *info = &x86_info[inst->op];
    unsigned is_wide = inst->size > 1;
    encoding->immediate_size = info->flags & BYTE_IMMEDIATE ? 1 : MIN(inst->size, 4);
    if (info->mi == 0xc1 && inst->immediate == 1) {
        encoding->opcode = 0xd0 + is_wide;
        encoding->immediate_size = 0;
    } else if (is_wide && (info->flags & ARITHMETIC || inst->op == M_IMUL_BY) && fits_int8(inst->immediate)) {
        encoding->opcode += 2;
        encoding->immediate_size = 1;
    } else if (encoding->rm == RAX && (info->flags & ARITHMETIC || inst->op == M_TEST)) {
        encoding->opcode = (inst->op == M_TEST ? 0xa8 : 8U * info->digit + 4) + is_wide;
        encoding->has_modrm = false;
    } else if (inst->op == M_MOV && encoding->rm &&
               !(inst->size == 8 && inst->immediate < 0 && fits_int32(inst->immediate))) {
        encoding->opcode = (is_wide ? 0xb8 : 0xb0) + (hardware_number(encoding->rm) & 7);
        encoding->has_modrm = false;
        encoding->is_64_bit &= (uint64_t)inst->immediate > UINT32_MAX;
        if (encoding->is_64_bit) encoding->immediate_size = 8;
    }
}

// Where ModRM's middle field extends the opcode, the prefix names the result.
static void choose_vex_form(const MInst *inst, Encoding *encoding) {
    const X86Info *info = &x86_info[inst->op];
    encoding->in_vex = vex_source(inst);
    encoding->is_64_bit |= (info->flags & VEX_W) != 0;
    if (inst->form == FORM_RI) encoding->rm = inst->left;
    if (inst->form == FORM_RI || info->flags & RESULT_IN_VEX) {
        encoding->in_vex = inst->dst;
        encoding->reg = info->digit;
    }
    if (info->flags & FUSED) encoding->opcode += inst->fusion;
}

static Encoding choose_encoding(const MInst *inst) {
    const X86Info *info = &x86_info[inst->op];
    Reg first = inst->dst ? inst->dst : inst->left, second = inst->right;
    bool has_gpr = info->first == GPR || info->second == GPR;
    Encoding encoding = {.opcode = info->mi, .has_modrm = true, .reg = info->digit, .rm = first};
    if (inst->form == FORM_MR || (inst->form == FORM_RR && (!info->rm || info->flags & PREFERS_MR))) {
        encoding.opcode = info->mr;
        encoding.reg = hardware_number(second);
    } else if (inst->form == FORM_RR || inst->form == FORM_RM) {
        encoding.opcode = info->rm;
        encoding.reg = hardware_number(first);
        encoding.rm = second;
    }
    encoding.is_64_bit = has_gpr && inst->size == 8 && !(info->flags & NO_REX_W);
    if (inst->is_vex) choose_vex_form(inst, &encoding);
    encoding.byte_reg =
        needs_rex_as_byte(info->first, inst->size, first) || needs_rex_as_byte(info->second, inst->size, second);
    if (info->first == GPR && inst->size == 1) encoding.opcode--;
    if (info->flags & CONDITIONAL) encoding.opcode += inst->condition;
    if (inst->form == FORM_RI || inst->form == FORM_MI || info->flags & THIRD_IMMEDIATE)
        choose_immediate_form(inst, &encoding);
    if (inst->op == M_XCHG && (first == RAX || second == RAX))
        encoding = (Encoding){.opcode = 0x90, .rm = first == RAX ? second : first, .is_64_bit = true};
    if (info->flags & IN_OPCODE || encoding.opcode == 0x90) {
        encoding.opcode += hardware_number(encoding.rm) & 7;
        encoding.has_modrm = false;
    }
    return encoding;
}

static uint8_t *put_opcode(uint8_t *at, unsigned opcode) {
    if (opcode > UINT16_MAX) *at++ = (uint8_t)(opcode >> 16);
    if (opcode > UINT8_MAX) *at++ = (uint8_t)(opcode >> 8);
    *at++ = (uint8_t)opcode;
    return at;
}

// There is always room for all eight bytes.
static uint8_t *put_integer(uint8_t *at, int64_t value, unsigned size) {
    memcpy(at, &value, sizeof value);
    return at + size;
}

static unsigned rex_bits(const Address *address, const Encoding *encoding) {
    Reg last = encoding->rm ? encoding->rm : address->base;
    return (encoding->is_64_bit ? REX_W : 0) | (encoding->reg >= 8 ? REX_R : 0) | (address->index >= R8 ? REX_X : 0) |
           (last && hardware_number(last) >= 8 ? REX_B : 0);
}

// VEX holds the prefix, REX and all of the opcode but its last byte, with one more register and the vectors' width. The
// bits of registers are inverted. The short form does without W, X, B and the opcodes of three bytes.
//
//     c4  [R X B map]  [W vvvv L prefix]  opcode            c5  [R vvvv L prefix]  opcode
static uint8_t *put_vex_opcode(uint8_t *at, const MInst *inst, const Encoding *encoding) {
    unsigned prefix = x86_info[inst->op].prefix, rex = rex_bits(&inst->address, encoding);
    unsigned map = encoding->opcode <= UINT16_MAX ? 1 : encoding->opcode >> 8 == 0x0f38 ? 2 : 3;
    unsigned number = encoding->in_vex ? hardware_number(encoding->in_vex) : 0;
    unsigned rest = (~number & 15) << 3 | (inst->size == WIDE_VECTOR) << 2 |
                    (prefix == 0x66   ? 1
                     : prefix == 0xf3 ? 2
                     : prefix         ? 3
                                      : 0);
    bool is_short = map == 1 && !(rex & ~(unsigned)REX_R);
    if (inst->address.kind == AT_THREAD_BASE) *at++ = SEGMENT_FS;
    *at++ = is_short ? 0xc5 : 0xc4;
    if (!is_short) *at++ = (uint8_t)((~rex & 7) << 5 | map);
    *at++ = (uint8_t)((is_short ? !rex : encoding->is_64_bit) << 7 | rest);
    *at++ = (uint8_t)encoding->opcode;
    return at;
}

static uint8_t *put_prefixes(uint8_t *at, const MInst *inst, const Encoding *encoding) {
    const Address *address = &inst->address;
    uint8_t prefix = x86_info[inst->op].prefix;
    if (prefix == LOCK_PREFIX) *at++ = prefix;
    if (address->kind == AT_THREAD_BASE) *at++ = SEGMENT_FS;
    if (x86_info[inst->op].first == GPR && inst->size == 2) *at++ = 0x66;
    if (prefix && prefix != LOCK_PREFIX) *at++ = prefix;
    unsigned rex = rex_bits(address, encoding);
    if (rex || encoding->byte_reg) *at++ = (uint8_t)(REX | rex);
    return at;
}

// In ModRM, rsp's number as a base means "a SIB byte follows", and rbp's with no displacement means "no base".
static uint8_t *put_register_address(uint8_t *at, unsigned reg_field, const Address *address) {
    unsigned base = address->base ? hardware_number(address->base) & 7 : RM_NO_BASE;
    unsigned mod = !address->base || (!address->displacement && base != RM_NO_BASE) ? MOD_NO_DISPLACEMENT
                   : fits_int8(address->displacement)                               ? MOD_BYTE
                                                                                    : MOD_DWORD;
    bool has_sib = address->index || !address->base || base == RM_SIB;
    *at++ = (uint8_t)(mod | reg_field | (has_sib ? RM_SIB : base));
    if (has_sib && address->index)
        *at++ = (uint8_t)(floor_log2(address->scale) << 6 | (hardware_number(address->index) & 7) << 3 | base);
    else if (has_sib)
        *at++ = (uint8_t)(SIB_NO_INDEX << 3 | base);
    return put_integer(at, address->displacement, mod == MOD_BYTE ? 1 : mod == MOD_DWORD || !address->base ? 4 : 0);
}

// The processor measures from the end of the instruction, which is `rest` bytes past the field.
static uint8_t *put_symbol(Section *section, uint8_t *at, uint32_t type, const Address *address, unsigned rest) {
    Relocation relocation = {(uint64_t)(at - section->bytes.items), address->symbol,
                             (int64_t)address->displacement - 4 - rest, .type = type};
    vec_push(section->arena, &section->relocations, relocation);
    return put_integer(at, 0, 4);
}

static uint8_t *put_operands(Section *section, uint8_t *at, const MInst *inst) {
    Encoding encoding = choose_encoding(inst);
    bool has_mask = mop_has(inst->op, MASK_LAST); // whose number is the upper half of an immediate
    if (has_mask) encoding.immediate_size = 1;
    at = inst->is_vex ? put_vex_opcode(at, inst, &encoding)
                      : put_opcode(put_prefixes(at, inst, &encoding), encoding.opcode);
    unsigned reg_field = (encoding.reg & 7) << 3;
    AddressKind kind = inst->address.kind;
    if (encoding.rm) {
        if (encoding.has_modrm) *at++ = (uint8_t)(MOD_REGISTER | reg_field | (hardware_number(encoding.rm) & 7));
    } else if (kind == AT_REGISTERS || kind == AT_THREAD_BASE) {
        at = put_register_address(at, reg_field, &inst->address);
    } else {
        *at++ = (uint8_t)(MOD_NO_DISPLACEMENT | reg_field | RM_NO_BASE);
        uint32_t type = kind == AT_GOT          ? (mop_has(inst->op, CALLS) ? R_X86_64_GOTPCRELX : R_X86_64_GOTPCREL)
                        : kind == AT_TLS_OFFSET ? R_X86_64_GOTTPOFF
                                                : R_X86_64_PC32;
        at = put_symbol(section, at, type, &inst->address, encoding.immediate_size);
        vec_last(section->relocations).is_access = inst->op != M_LEA;
    }
    return put_integer(at, has_mask ? hardware_number(inst->third) << 4 : inst->immediate, encoding.immediate_size);
}

// `lea rdi, [symbol's index]` and `call __tls_get_addr`, padded with prefixes. The linker knows just these bytes, and
// puts something faster in their place if the code ends up in an executable.
static uint8_t *put_lookup(Object *object, Section *section, uint8_t *at, const Address *variable) {
    Address helper = {.symbol = library_function(object, "__tls_get_addr")};
    at = put_symbol(section, put_integer(at, 0x3d8d4866, 4), R_X86_64_TLSGD, variable, 0);
    return put_symbol(section, put_integer(at, 0xe8486666, 4), R_X86_64_PLT32, &helper, 0);
}

void encode_inst(Object *object, Section *section, const MInst *inst, int32_t jump_distance) {
    const X86Info *info = &x86_info[inst->op];
    vec_reserve(section->arena, &section->bytes, LONGEST_INSTRUCTION + sizeof(int64_t));
    uint8_t *at = section->bytes.items + section->bytes.count;
    if (inst->form == FORM_NONE) {
        at = put_opcode(at, info->rm + (info->flags & NAMES_ST ? (unsigned)inst->immediate : 0));
    } else if (inst->address.kind == AT_TLS_INDEX) {
        at = put_lookup(object, section, at, &inst->address);
    } else if (inst->form == FORM_SYMBOL) {
        uint32_t type = is_near(object->module, inst->address.symbol) ? R_X86_64_PC32 : R_X86_64_PLT32;
        at = put_symbol(section, put_opcode(at, info->rm), type, &inst->address, 0);
    } else if (inst->form == FORM_BLOCK) {
        bool is_short = inst->length == SHORT_JUMP_LENGTH;
        at = put_opcode(at, (is_short ? info->mi : info->rm) + (inst->op == M_JCC ? inst->condition : 0U));
        at = put_integer(at, jump_distance, is_short ? 1 : 4);
    } else {
        at = put_operands(section, at, inst);
    }
    section->bytes.count = (uint32_t)(at - section->bytes.items);
}
