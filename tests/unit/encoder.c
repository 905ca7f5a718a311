// The encoder against NASM: every row of the instruction table, in every form and size, over the registers,
// addresses and immediates at which an encoding changes. Each instruction gets a cell of 16 bytes in both outputs.
#include "backend/emit/emit.h"
#include "support/file.h"
#include "support/process.h"

#include <criterion/criterion.h>
#include <elf.h>

enum { CELL_BYTES = 16, NEAR_JUMP_LENGTH = 5, CONDITION_COUNT = CC_G + 1 };

static const Reg general_registers[] = {RAX, RCX, RBX, RSP, RBP, RSI, RDI, R8, R12, R13, R15};
static const Reg xmm_registers[] = {XMM0, XMM1, XMM0 + 7, XMM0 + 8, XMM_SCRATCH};

static const int64_t immediates[] = {0,         1,         2,         -1,        127,       128,       -128,     -129,
                                     INT16_MAX, INT16_MIN, INT32_MAX, INT32_MIN, 1LL << 31, 1LL << 32, INT64_MIN};

static const Address addresses[] = {
    {.base = RAX},
    {.base = RSP},
    {.base = RBP},
    {.base = R12},
    {.base = R13},
    {.base = RSP, .displacement = 127},
    {.base = RBX, .displacement = 128},
    {.base = R9, .displacement = -128},
    {.base = RBP, .displacement = -129},
    {.base = RAX, .index = RCX, .scale = 1},
    {.base = RBP, .index = RBP, .scale = 1},
    {.base = R13, .index = R12, .scale = 2},
    {.base = RSP, .index = R15, .scale = 8, .displacement = INT32_MIN},
    {.base = RDX, .index = RDX, .scale = 4, .displacement = 1},
    {.index = RSI, .scale = 2},
    {.index = R10, .scale = 8, .displacement = 16},
    {.displacement = 4096},
    {.kind = AT_THREAD_BASE},
    {.kind = AT_THREAD_BASE, .base = R9, .index = RAX, .scale = 4, .displacement = 8},
};

typedef struct {
    Object object;
    Printer printer;
    Section *code;
    MInstVec insts;
    uint32_t turn;
} Listing;

static void add(Listing *listing, MInst inst) {
    FILE *out = listing->printer.out;
    if (inst.form == FORM_BLOCK) { // a jump to itself
        inst.target = arena_new(&listing->object.arena, MBlock);
        inst.target->id = listing->insts.count;
        fprintf(out, "..@0.%u:\n", inst.target->id);
    }
    print_inst(&listing->printer, &inst);
    fprintf(out, "\nalign %d, db 0\n", CELL_BYTES);
    encode_inst(&listing->object, listing->code, &inst, -(int32_t)inst.length);
    align_section(listing->code, CELL_BYTES);
    vec_push(&listing->object.arena, &listing->insts, inst);
}

static bool takes_immediate(const MInst *inst, int64_t immediate) {
    if (mop_has(inst->op, BYTE_IMMEDIATE)) return immediate >= 0 && immediate <= INT8_MAX;
    unsigned bits = inst->op == M_MOV && inst->form == FORM_RI ? 8U * inst->size : 8U * MIN(inst->size, 4);
    return immediate == sign_extend((uint64_t)immediate, bits);
}

static void add_variants(Listing *listing, MInst inst) {
    if (mop_has(inst.op, CONDITIONAL)) {
        for (inst.condition = CC_O; (int)inst.condition < CONDITION_COUNT; inst.condition++) add(listing, inst);
    } else if (mop_has(inst.op, NAMES_ST)) {
        for (; inst.immediate < 8; inst.immediate++) add(listing, inst);
    } else if (mop_has(inst.op, FUSED)) {
        for (unsigned order = ADDS_THIRD; order <= ADDS_LEFT; order += ADDS_RIGHT) {
            for (unsigned signs = 0; signs <= FUSION_SIGNS; signs += NEGATES_ADDEND) {
                inst.fusion = (Fusion)(order | signs);
                add(listing, inst);
            }
        }
    } else if (inst.form == FORM_RI || inst.form == FORM_MI || mop_has(inst.op, THIRD_IMMEDIATE)) {
        for (size_t i = 0; i < COUNT_OF(immediates); i++) {
            inst.immediate = immediates[i];
            if (takes_immediate(&inst, inst.immediate)) add(listing, inst);
        }
    } else {
        add(listing, inst);
    }
}

typedef struct {
    const Reg *items;
    uint32_t count;
} Registers;

static Registers registers_for(OperandType type, bool is_register) {
    static const Reg none[] = {NO_REG};
    if (!is_register) return (Registers){none, 1};
    if (is_xmm_operand(type)) return (Registers){xmm_registers, COUNT_OF(xmm_registers)};
    return (Registers){general_registers, COUNT_OF(general_registers)};
}

// The further registers of a VEX instruction take their turns, which tries each in each place.
static void name_further_registers(Listing *listing, MInst *inst) {
    Registers all = registers_for(x86_info[inst->op].first, true);
    if (inst->dst && inst->left && !is_tied(inst)) inst->left = all.items[listing->turn % all.count];
    if (mop_has(inst->op, FUSED | MASK_LAST | MASKED_STORE)) inst->third = all.items[(listing->turn + 2) % all.count];
    listing->turn += 3;
}

// Some of the addresses are enough for a row on xmm registers, since those differ only in their opcodes.
static void add_addresses(Listing *listing, MInst inst) {
    const X86Info *info = &x86_info[inst.op];
    size_t step = inst.op != M_MOVUPS && (is_xmm_operand(info->first) || is_xmm_operand(info->second)) ? 5 : 1;
    for (size_t i = listing->insts.count % step; i < COUNT_OF(addresses); i += step) {
        inst.address = addresses[i];
        add_variants(listing, inst);
    }
}

static void add_form(Listing *listing, MOp op, Form form, unsigned size, bool is_vex) {
    bool starts_with_register = form == FORM_R || form == FORM_RR || form == FORM_RM || form == FORM_RI;
    Registers firsts = registers_for(x86_info[op].first, starts_with_register);
    Registers seconds = registers_for(x86_info[op].second, form == FORM_RR || form == FORM_MR);
    for_each(first, firsts) {
        for_each(second, seconds) {
            MInst inst = make_rr(op, size, *first, *second);
            inst.form = form;
            inst.is_vex = is_vex;
            name_further_registers(listing, &inst);
            if ((op == M_XCHG && *first == *second) || (x86_info[op].prefix == LOCK_PREFIX && form != FORM_MR))
                continue;
            if (has_memory_operand(&inst))
                add_addresses(listing, inst);
            else
                add_variants(listing, inst);
        }
    }
}

// Calls of symbols need relocations, and are compared as part of whole programs.
static void add_row(Listing *listing, MOp op) {
    const X86Info *info = &x86_info[op];
    unsigned narrow = info->flags & WIDE_ONLY ? 0 : info->sizes ? info->sizes : 4;
    unsigned wide = operand_info[info->first].widens || operand_info[info->second].widens ? WIDE_VECTOR : 0;
    for (Form form = FORM_NONE; form < FORM_SYMBOL; form++) {
        for (unsigned size = 1; size <= WIDE_VECTOR && has_form(op, form); size *= 2) {
            if (narrow & size && !takes_vex(op, (Target){0})) add_form(listing, op, form, size, false);
            if ((narrow | wide) & size && takes_vex(op, (Target){.features = CPU_AVX}))
                add_form(listing, op, form, size, true);
        }
    }
    if (!has_form(op, FORM_BLOCK)) return;
    add_variants(listing, (MInst){.op = op, .form = FORM_BLOCK, .length = SHORT_JUMP_LENGTH});
    add_variants(listing, (MInst){.op = op, .form = FORM_BLOCK, .length = NEAR_JUMP_LENGTH + (op == M_JCC)});
}

static void print_cell(const char *maker, const void *cell) {
    fprintf(stderr, "\n    %-8s", maker);
    for (int i = 0; i < CELL_BYTES; i++) fprintf(stderr, " %02x", ((const uint8_t *)cell)[i]);
}

// Shows the first difference of each row.
static uint32_t count_differences(Listing *listing, const char *nasm_bytes) {
    uint32_t count = 0;
    MOp last_shown = M_COUNT;
    listing->printer.out = stderr;
    for (size_t i = 0; i < listing->insts.count; i++) {
        const uint8_t *ours = listing->code->bytes.items + i * CELL_BYTES;
        if (memcmp(ours, nasm_bytes + i * CELL_BYTES, CELL_BYTES) == 0) continue;
        count++;
        if (listing->insts.items[i].op == last_shown) continue;
        last_shown = listing->insts.items[i].op;
        print_inst(&listing->printer, &listing->insts.items[i]);
        print_cell("encoder", ours);
        print_cell("NASM", nasm_bytes + i * CELL_BYTES);
        fputc('\n', stderr);
    }
    return count;
}

Test(encoder, agrees_with_nasm_on_every_form) {
    const char *source = temporary_file(".asm"), *binary = temporary_file(".bin");
    Output text = output_open(source);
    Listing listing = {.object = {.module = module_new("test")}};
    listing.printer = (Printer){.object = &listing.object, .out = text.stream};
    listing.code = get_section(&listing.object, ".text", SHT_PROGBITS, SHF_ALLOC);
    fputs("bits 64\ndefault rel\n", text.stream);
    for (MOp op = 0; op < M_COUNT; op++) {
        uint32_t before = listing.insts.count;
        if (mop_has(op, PSEUDO) || op == M_ASM) continue;
        add_row(&listing, op);
        cr_expect(listing.insts.count > before, "%s has no form", x86_info[op].mnemonic);
    }
    output_commit(&text);

    const char *arguments[] = {"nasm", "-f", "bin", "-o", binary, source, NULL};
    ProcessResult result = run_process(&(Process){.arguments = arguments});
    cr_assert(process_succeeded(&result));
    FileText assembled = read_file(&listing.object.arena, binary);
    remove_temporary(source);
    remove_temporary(binary);
    cr_assert_eq(assembled.length, listing.code->bytes.count);
    uint32_t differences = count_differences(&listing, assembled.text);
    cr_expect_eq(differences, 0, "%u of %u instructions differ", differences, listing.insts.count);
}
