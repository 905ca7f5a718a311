// The walk over the function, and control flow: jumps, branches, and the copies that stand for phis.
//
//     %p = offset %a, 8       not selected: the load has absorbed it
//     %x = load %p            not selected: the add has absorbed it
//     %y = add %n, %x         v1 = add v2, [v3+8]         selected, because the ret has asked for %y in a register
//     ret %y                  rax = copy v1;  ret         the walk starts here
#include "backend/select/select.h"

#include "ir/assembly.h"

MInst *finish_emitting(Selector *selector, MInst *inst) {
    if (inst->size == WIDE_VECTOR && x86_info[inst->op].without_avx2 && !has_feature(selector->mf, CPU_AVX2))
        inst->op = x86_info[inst->op].without_avx2;
    inst->position = selector->root->position;
    inst->is_vex = takes_vex(inst->op, target_of(selector->fn));
    return inst;
}

Reg new_temporary(Selector *selector, IrType type) {
    return new_register(selector->mf, !ir_is_integer(type), ir_size(type));
}

// The phi of the block whose register holds the value, or null.
static Inst *holding_phi(const Selector *selector, Inst *value, const Block *block) {
    while (is_free_conversion(selector, value)) value = arg(value, 0);
    return value->op == OP_PHI && value->block == block ? value : NULL;
}

static void set_phi(Selector *selector, const Inst *phi, Inst *value) {
    if (has_home(phi))
        emit_store(selector, home_of(selector, phi), value);
    else
        copy_value(selector, result_register(selector, phi), value);
}

// Sets a phi that no copy still has to read, and then each phi that this frees in turn.
static void copy_chain(Selector *selector, Inst *phi, uint32_t index) {
    while (phi && state_of(selector, phi)->is_pending && !state_of(selector, phi)->readers) {
        state_of(selector, phi)->is_pending = false;
        set_phi(selector, phi, arg(phi, index));
        Inst *source = holding_phi(selector, arg(phi, index), phi->block);
        if (source && source != phi) state_of(selector, source)->readers--;
        phi = source;
    }
}

// The phis of a block take their values all at once, so none is overwritten while another has yet to read it:
//
//     a <- b, b <- c      =>     a = b;  b = c
//     a <- b, b <- a      =>     t = b;  b = a;  a = t        a cycle is broken with a temporary
//
// Constants go last, to take a register that another operand has just left.
static void select_phi_copies(Selector *selector, const Block *from) {
    const Block *to = succ(from, 0);
    uint32_t index = from->succs.items[0].index;
    for_each_phi(phi, to) {
        Inst *source = holding_phi(selector, arg(phi, index), to);
        state_of(selector, phi)->is_pending = arg(phi, index) != phi && !is_placeless(arg(phi, index));
        if (source && source != phi) state_of(selector, source)->readers++;
    }
    for_each_phi(phi, to) copy_chain(selector, phi, index);
    for_each_phi(phi, to) {
        if (!state_of(selector, phi)->is_pending) continue;
        Inst *source = holding_phi(selector, arg(phi, index), to);
        Reg saved = new_temporary(selector, phi->type);
        copy_value(selector, saved, arg(phi, index));
        state_of(selector, phi)->is_pending = false;
        state_of(selector, source)->readers--;
        copy_chain(selector, source, index);
        emit(selector, has_home(phi) ? make_mr(M_MOVUPS, 0, home_of(selector, phi), saved)
                                     : make_rr(M_COPY, 8, result_register(selector, phi), saved));
    }
    for_each_phi(phi, to)
        if (is_placeless(arg(phi, index))) set_phi(selector, phi, arg(phi, index));
}

// lower_switch has left an index that is within the cases, which start at zero.
static void select_table_jump(Selector *selector, const Inst *inst) {
    MFunction *mf = selector->mf;
    const char *subject = arena_format(mf->arena, "%s.%u", mf->source->symbol->name->text, mf->tables.count);
    JumpTable table = {
        private_symbol(mf->object, SYMBOL_DATA, "table", subject), selector->blocks[inst->block->id], {0}};
    for (const SwitchCase *each = inst->cases; each < inst->cases + inst->case_count; each++)
        while (table.entries.count <= each->high)
            vec_push(mf->arena, &table.entries, table.entries.count < each->low ? 0 : each->successor);
    vec_push(mf->arena, &mf->tables, table);

    Reg index = use_register(selector, arg(inst, 0));
    Reg base = use_register(selector, global_address(selector->fn, table.symbol, 0));
    Reg distance = new_temporary(selector, IR_I64);
    emit(selector, make_rm(M_MOVSX32, 8, distance, (Address){.base = base, .index = index, .scale = 4}));
    emit(selector, make_r(M_JMP_TO, 8, emit_tied(selector, M_ADD, 8, new_temporary(selector, IR_I64), distance, base)));
}

static void select_inst(Selector *selector, Inst *inst) {
    switch (inst->op) {
    case OP_PHI:
    case OP_SECOND:
    case OP_OUTPUT: break;
    case OP_ASM: (inst->assembly->text->length ? select_assembly : select_empty_assembly)(selector, inst); break;
    case OP_MACHINE: select_intrinsic(selector, inst); break;
    case OP_IS_CONSTANT:
    case OP_OBJECT_SIZE:
        copy_value(selector, result_register(selector, inst),
                   int_constant(selector->fn, inst->type, answer_if_unknown(inst)));
        break;
    case OP_CALL: select_call(selector, inst); break;
    case OP_PIN: copy_value(selector, result_register(selector, inst), arg(inst, 0)); break;
    case OP_VA_START: select_va_start(selector, inst); break;
    case OP_SELECT: select_choice(selector, inst); break;
    case OP_FMA: select_fma(selector, inst); break;
    case OP_FROUND: select_rounding(selector, inst); break;
    case OP_JUMP:
        select_phi_copies(selector, inst->block);
        emit(selector, JUMP);
        break;
    case OP_BR: emit(selector, make_branch(select_condition(selector, arg(inst, 0)))); break;
    case OP_SWITCH: select_table_jump(selector, inst); break;
    case OP_INDIRECT: emit(selector, make_reader(selector, M_JMP_TO, 8, arg(inst, 0))); break;
    case OP_RET: select_return(selector, inst); break;
    case OP_TRAP: emit(selector, (MInst){.op = M_UD2}); break;
    case OP_UNREACHABLE: emit(selector, (MInst){.op = inst->block->id ? M_NOP : M_UD2}); break; // no function is empty
    default:
        if (select_contracted(selector, inst)) break;
        if (is_compare(inst->op))
            select_boolean(selector, result_register(selector, inst), inst);
        else if (is_vector_op(inst->op))
            select_vector(selector, inst);
        else if (op_info[inst->op].shape == SHAPE_SPECIAL)
            select_memory(selector, inst);
        else if (ir_is_integer(inst->type) && ir_is_integer(arg(inst, 0)->type))
            select_integer(selector, inst);
        else
            select_float(selector, inst);
    }
}

// Each instruction's code is emitted forwards, but the instructions come backwards. `starts` undoes that.
static void select_block(Selector *selector, const Block *block, IndexVec *starts) {
    Arena *arena = selector->mf->arena;
    selector->code.count = starts->count = 0;
    bool ends_in_tail_call = block->last->prev && is_tail_call(selector, block->last->prev);
    for_each_inst_reverse(inst, block) {
        bool is_needed = state_of(selector, inst)->reg || state_of(selector, inst)->frame_object ||
                         op_has(inst->op, HAS_EFFECT) || inst->flags & INST_VOLATILE;
        if (!is_needed || (inst == block->last && ends_in_tail_call)) continue;
        selector->root = inst;
        vec_push(arena, starts, selector->code.count);
        if (inst == block->last)
            for_each(hoist, selector->hoists[block->id]) emit(selector, *hoist);
        select_inst(selector, inst);
    }
    if (block == entry_block(selector->fn)) {
        vec_push(arena, starts, selector->code.count);
        select_entry(selector);
    }

    MInstVec *insts = &selector->blocks[block->id]->insts;
    vec_reserve(arena, insts, selector->code.count);
    for (uint32_t end = selector->code.count; starts->count;) {
        uint32_t start = vec_pop(starts);
        memcpy(insts->items + insts->count, selector->code.items + start, (end - start) * sizeof(MInst));
        insts->count += end - start;
        end = start;
    }
}

// Block order, but with the blocks of each loop together.
static void add_blocks(Selector *selector, BlockVec blocks, const Loop *loop) {
    for_each_pointer(block, blocks) {
        if (block->loop == loop) {
            selector->blocks[block->id] = new_machine_block(selector->mf, block->frequency, loop);
            selector->blocks[block->id]->label = block->label;
        } else if (is_loop_header(block) && block->loop->parent == loop) {
            add_blocks(selector, block->loop->blocks, block->loop);
        }
    }
}

static void survey_function(Selector *selector) {
    MFunction *mf = selector->mf;
    uint32_t epoch = 0;
    bool has_stack_memory = uses_slots(selector->fn);
    for_each_block(block, selector->fn) {
        epoch++;
        for_each_inst(inst, block) {
            state_of(selector, inst)->epoch = epoch;
            for (uint32_t i = 0; inst->op == OP_PHI && may_repeat(selector->fn, block) && i < inst->arg_count; i++)
                state_of(selector, arg(inst, i))->feeds_phi |=
                    arg(inst, i)->block && may_repeat(selector->fn, arg(inst, i)->block);
            if (inst->op == OP_ZEXT || inst->op == OP_SEXT) note_extension(selector, inst);
            epoch += op_has(inst->op, WRITES_MEMORY) || inst->flags & INST_VOLATILE;
            mf->has_dynamic_stack |= inst->op == OP_ALLOCA || inst->op == OP_STACK_RESTORE;
            has_stack_memory |= inst->op == OP_VA_START;
            mf->has_frame_pointer |= inst->op == OP_FRAME_ADDRESS;
            mf->calls_setjmp |= calls_with(inst, SYMBOL_RETURNS_TWICE);
        }
    }
    mf->has_frame_pointer |= mf->has_dynamic_stack || mf->options->keep_frame_pointer || !mf->options->optimize;
    if (symbol_has(selector->fn->symbol, SYMBOL_NAKED)) mf->has_frame_pointer = false;
    if (needs_canary(mf)) mf->canary = new_frame_object(mf, sizeof(uint64_t), sizeof(uint64_t)).frame_object + 1;
    has_stack_memory |= mf->canary;
    selector->may_tail_call = mf->options->optimize && !mf->options->code.no_tail_calls && !has_stack_memory &&
                              !mf->calls_setjmp && !mf->has_dynamic_stack;
}

void select_instructions(MFunction *mf) {
    Function *fn = mf->source;
    if (mf->options->optimize) {
        require_frequencies(fn);
    } else {
        require_order(fn);
        for_each_block(block, fn) {
            block->loop = NULL;
            block->frequency = 1;
        }
    }
    Selector selector = {
        .mf = mf,
        .fn = fn,
        .values = arena_array(mf->arena, ValueState, fn->id_count),
        .blocks = arena_array(mf->arena, MBlock *, fn->blocks.count),
        .hoists = arena_array(mf->arena, MInstVec, fn->blocks.count),
        .incoming = lay_out_arguments(mf->arena, fn->signature),
    };
    new_register(mf, false, 8); // describes the physical registers too
    survey_function(&selector);
    find_zero_padded_values(&selector);
    add_blocks(&selector, fn->blocks, NULL);

    IndexVec starts = {0};
    for (uint32_t i = fn->blocks.count; i-- > 0;) {
        const Block *block = fn->blocks.items[i];
        select_block(&selector, block, &starts);
        vec_reserve(mf->arena, &selector.blocks[i]->succs, block->succs.count);
        for_each(edge, block->succs)
            vec_push(mf->arena, &selector.blocks[i]->succs,
                     (MEdge){selector.blocks[edge->block->id], edge->probability, surprise_of(block)});
    }
    // Unoptimized code has memory even for the variables that it never uses, since a debugger may ask for them.
    for_each(slot, fn->slots)
        if (!mf->options->optimize && (*slot)->name) frame_object_of(&selector, *slot, (*slot)->size, (*slot)->align);
    link_blocks(mf);
    if (has_feature(mf, CPU_AVX)) widen_clobbers(mf);
    notify(mf->options->observer, EVENT_SELECTION, .machine = mf, .selector = &selector);
}
