// The System V calling convention (ABI, section 3.2.3). The front end has classified structs already;
// what is left is to count registers and stack slots.
//
//     %r = call @f(i32 %a, f64 %x, i64 7)     =>     xmm0 = x;  rdi = a;  rsi = 7;  call f;  r = rax
#include "backend/select/select.h"

static const Reg general_arguments[] = {RDI, RSI, RDX, RCX, R8, R9};
enum { GENERAL_ARGUMENTS = COUNT_OF(general_arguments), XMM_ARGUMENTS = 8 };
// A variadic function saves all of them, for va_arg.
enum { SAVED_GENERAL_BYTES = 8 * GENERAL_ARGUMENTS, SAVED_BYTES = SAVED_GENERAL_BYTES + 16 * XMM_ARGUMENTS };

ArgumentLayout lay_out_arguments(Arena *arena, const Signature *signature) {
    ArgumentLayout layout = {.places = arena_array(arena, ArgumentPlace, signature->parameter_count)};
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        const Parameter *parameter = &signature->parameters[i];
        bool is_memory = parameter->byval_size || parameter->type == IR_F80;
        if (!is_memory && ir_is_integer(parameter->type) && layout.general_count < GENERAL_ARGUMENTS) {
            layout.places[i].reg = general_arguments[layout.general_count++];
        } else if (!is_memory && !ir_is_integer(parameter->type) && layout.xmm_count < XMM_ARGUMENTS) {
            layout.places[i].reg = XMM0 + layout.xmm_count++;
        } else {
            uint32_t size = parameter->byval_size ? parameter->byval_size : ir_size(parameter->type);
            uint32_t align = parameter->byval_size ? parameter->byval_align : size;
            layout.places[i].offset = (uint32_t)align_up(layout.stack_bytes, MAX(align, 8));
            layout.stack_bytes = layout.places[i].offset + (uint32_t)align_up(size, 8);
        }
    }
    return layout;
}

static Reg result_place(const Signature *signature, uint32_t index) {
    bool is_integer = ir_is_integer(signature->results[index]);
    bool is_second_of_its_kind = index == 1 && ir_is_integer(signature->results[0]) == is_integer;
    if (is_integer) return is_second_of_its_kind ? RDX : RAX;
    return is_second_of_its_kind ? XMM1 : XMM0;
}

// ---- The callee's side

static void save_variadic_registers(Selector *selector) {
    Address area = selector->saved_arguments;
    for (uint32_t i = selector->incoming.general_count; i < GENERAL_ARGUMENTS; i++)
        emit(selector, make_mr(M_MOV, 8, displaced(area, 8 * (int64_t)i), general_arguments[i]));
    for (uint32_t i = selector->incoming.xmm_count; i < XMM_ARGUMENTS; i++)
        emit(selector, make_mr(M_MOVAPS, 0, displaced(area, SAVED_GENERAL_BYTES + 16 * (int64_t)i), XMM0 + i));
}

void select_entry(Selector *selector) {
    const Function *fn = selector->fn;
    Inst start = {.position = fn->position, .block = entry_block(fn)};
    const Inst *root = selector->root;
    selector->root = &start;
    if (selector->saved_arguments.kind == AT_FRAME) save_variadic_registers(selector);
    // Those in registers go first, before a load can need one of the registers.
    for (int from_stack = 0; from_stack < 2; from_stack++) {
        for (uint32_t i = 0; i < fn->signature->parameter_count; i++) {
            ArgumentPlace place = selector->incoming.places[i];
            Reg reg = state_of(selector, fn->params[i])->reg;
            if (!reg || (place.reg == NO_REG) != from_stack) continue;
            unsigned size = register_size(fn->params[i]->type);
            const Parameter *parameter = &fn->signature->parameters[i];
            MOp load = parameter->byval_size ? M_LEA : memory_move(!ir_is_integer(parameter->type), size);
            Address address = {.kind = AT_ARGUMENTS, .displacement = (int32_t)place.offset};
            emit(selector, place.reg ? make_rr(M_COPY, 8, reg, place.reg) : make_rm(load, size, reg, address));
            // Nothing overwrites an argument on the stack, so it needs no second place there.
            if (!place.reg && selector->mf->options->optimize) set_recipe(selector->mf, vec_last(selector->code));
        }
    }
    selector->root = root;
}

// A va_list is two offsets into the saved registers, then pointers to the stack arguments and to those registers.
void select_va_start(Selector *selector, Inst *inst) {
    if (selector->saved_arguments.kind != AT_FRAME)
        selector->saved_arguments = new_frame_object(selector->mf, SAVED_BYTES, 16);
    const ArgumentLayout *named = &selector->incoming;
    Address list = select_address(selector, arg(inst, 0));
    emit_store(selector, list, int_constant(selector->fn, IR_I32, 8 * (int64_t)named->general_count));
    emit_store(selector, displaced(list, 4),
               int_constant(selector->fn, IR_I32, SAVED_GENERAL_BYTES + 16 * (int64_t)named->xmm_count));
    const Address areas[] = {{.kind = AT_ARGUMENTS, .displacement = (int32_t)named->stack_bytes},
                             selector->saved_arguments};
    for (int64_t i = 0; i < 2; i++) {
        Reg pointer = new_temporary(selector, IR_I64);
        emit(selector, make_rm(M_LEA, 8, pointer, areas[i]));
        emit(selector, make_mr(M_MOV, 8, displaced(list, 8 + 8 * i), pointer));
    }
}

void select_return(Selector *selector, Inst *ret) {
    MInst inst = {.op = M_RET};
    for (uint32_t i = 0; i < ret->arg_count; i++) {
        if (arg(ret, i)->type == IR_F80) {
            x87_push(selector, arg(ret, ret->arg_count - 1 - i)); // the first ends on top
        } else {
            Reg place = result_place(selector->fn->signature, i);
            copy_value(selector, place, arg(ret, i));
            inst.arguments |= REG_BIT(place);
            inst.passes_wide |= ir_size(arg(ret, i)->type) == WIDE_VECTOR;
        }
    }
    emit(selector, inst);
}

// ---- The caller's side

bool is_tail_call(const Selector *selector, const Inst *inst) {
    if (!selector->may_tail_call || inst->op != OP_CALL || inst->next->op != OP_RET) return false;
    if (needs_lookup(selector->mf, direct_callee(inst))) return false;
    const Inst *ret = inst->next;
    bool passes_result = ret->arg_count == 0
                             ? inst->type != IR_F80
                             : ret->arg_count == 1 && arg(ret, 0) == inst && inst->signature->results[1] != IR_F80;
    return passes_result && !lay_out_arguments(selector->mf->arena, inst->signature).stack_bytes;
}

static void pass_on_stack(Selector *selector, const Inst *call, const ArgumentLayout *layout) {
    selector->mf->outgoing_bytes = MAX(selector->mf->outgoing_bytes, layout->stack_bytes);
    for (uint32_t i = 0; i < call->signature->parameter_count; i++) {
        if (layout->places[i].reg) continue;
        Address address = at_register(RSP, (int32_t)layout->places[i].offset);
        uint32_t byval_size = call->signature->parameters[i].byval_size;
        if (byval_size)
            emit_block_copy(selector, address, arg(call, i + 1), byval_size);
        else
            emit_store(selector, address, arg(call, i + 1));
    }
}

// Constants go last, which leaves their registers free for longer.
static RegSet pass_in_registers(Selector *selector, const Inst *call, const ArgumentLayout *layout) {
    RegSet used = 0;
    for (int constants = 0; constants < 2; constants++) {
        for (uint32_t i = call->signature->parameter_count; i-- > 0;) {
            Inst *value = arg(call, i + 1);
            if (!layout->places[i].reg || is_made_at_use(value) != constants) continue;
            copy_value(selector, layout->places[i].reg, value);
            used |= REG_BIT(layout->places[i].reg);
        }
    }
    // A call without a prototype says how many vector registers it fills, unless it is known that nobody asks.
    const Symbol *callee = direct_callee(call);
    bool is_known_fixed = callee && callee->function && is_final_definition(selector->fn->module, callee) &&
                          !callee->function->signature->is_variadic;
    if (!call->signature->is_variadic || is_known_fixed) return used;
    emit(selector,
         make_ri(M_MOV, layout->xmm_count && selector->mf->options->for_size ? 1 : 4, RAX, layout->xmm_count));
    return used | REG_BIT(RAX);
}

static void receive_results(Selector *selector, const Inst *call) {
    const Inst *results[] = {call, second_result(call)};
    if (call->type == IR_F80) x87_pop(selector, home_of(selector, call));
    if (call->signature->results[1] == IR_F80)
        x87_pop(selector, results[1] ? home_of(selector, results[1]) : new_frame_object(selector->mf, 16, 16));
    for (uint32_t i = 0; i < 2 && results[i] && call->type != IR_F80; i++) {
        Reg reg = state_of(selector, results[i])->reg;
        if (reg) emit_copy(selector, reg, result_place(call->signature, i));
    }
}

// A callee that is not near may be reached through the dynamic linker, which has its own use for registers.
static RegSet clobbers_of(Selector *selector, const Inst *call, const Symbol *callee) {
    RegSet clobbers = CALLER_SAVED;
    const BackendOptions *options = selector->mf->options;
    if (callee && options->optimize && !options->code.distrusts_callees && is_near(selector->fn->module, callee) &&
        !symbol_has(callee, SYMBOL_RETURNS_TWICE)) {
        placement_of(selector->mf->object, callee); // the piece lists the callees that it relies on
        // Nothing has made sure that the callee of a call that we added is compiled yet.
        if (options->preserved && callee->function && call->id < selector->mf->given_ids &&
            (!options->places || options->places[callee->id] < options->places[selector->mf->source->symbol->id]))
            clobbers &= ~options->preserved[callee->id];
    }
    for (uint32_t i = 0; i < result_count(call->signature); i++) clobbers |= REG_BIT(result_place(call->signature, i));
    return clobbers;
}

// A call through the global offset table saves a jump. The linker makes it direct if the callee turns out to be ours.
// A library keeps the PLT, so that it can be loaded while a function that it never calls is missing. NASM cannot write
// a call through the PLT to a function of the same section.
static bool skips_plt(const MFunction *mf, const Symbol *callee) {
    bool is_fast = is_for_speed(mf) && !mf->source->module->is_shared;
    return !is_near(mf->source->module, callee) && (is_fast || is_defined(callee) || mf->options->code.no_plt);
}

void select_call(Selector *selector, Inst *call) {
    ArgumentLayout layout = lay_out_arguments(selector->mf->arena, call->signature);
    const Symbol *named = direct_callee(call), *callee = named && symbol_has(named, SYMBOL_THREAD) ? NULL : named;
    bool is_tail = is_tail_call(selector, call);
    MInst inst = make_r(is_tail ? M_TAIL_CALL : M_CALL, 8, NO_REG);
    pass_on_stack(selector, call, &layout);
    if (needs_lookup(selector->mf, named)) {
        inst.form = FORM_SYMBOL;
        inst.address = (Address){.kind = AT_TLS_INDEX, .symbol = named};
    } else if (callee) {
        inst.form = skips_plt(selector->mf, callee) ? FORM_M : FORM_SYMBOL;
        inst.address = (Address){.kind = inst.form == FORM_M ? AT_GOT : AT_REGISTERS, .symbol = callee};
        inst.returns_twice = symbol_has(callee, SYMBOL_RETURNS_TWICE);
    } else if (is_tail) {
        inst.left = R11; // which no epilogue restores and no argument uses
        copy_value(selector, R11, arg(call, 0));
    } else {
        inst = make_reader(selector, M_CALL, 8, arg(call, 0));
    }
    inst.arguments = pass_in_registers(selector, call, &layout);
    for_each_arg(value, call) inst.passes_wide |= ir_size(value->type) == WIDE_VECTOR;
    inst.clobbers = clobbers_of(selector, call, callee);
    emit(selector, inst);
    selector->mf->makes_calls |= !is_tail;
    if (!is_tail) receive_results(selector, call);
}
