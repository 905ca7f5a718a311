// Statements become blocks and edges, in their textbook shapes: a while loop tests at the top, and the passes rotate
// it if they wish. A statement that cannot be reached is skipped, unless it holds a label.
//
//     while (c) body    =>    top: branch c, body, after;    body: ...; jump top;    after:
#include "frontend/lower/lowerer.h"
#include "ir/analysis.h"

static void lower_list(Lowerer *lowerer, const Stmt *stmt);

static Block *block_of(Lowerer *lowerer, Label *label) {
    return label->block ? label->block : (label->block = add_block(lowerer));
}

// Falls into a block that later code may jump back to.
static void fall_into(Lowerer *lowerer, Block *block) {
    jump(lowerer, block);
    lowerer->builder.block = block;
}

// Falls into the target of break or continue, all of whose jumps are known by now.
static void join_label(Lowerer *lowerer, const Label *label) {
    if (!label->block) return;
    jump(lowerer, label->block);
    enter_block(lowerer, label->block);
    note_label(lowerer, label);
}

void unwind(Lowerer *lowerer, const Guard *from, const Guard *to) {
    for (; from != to && is_reachable(lowerer); from = from->outer) {
        if (from->cleanup) lower_effect(lowerer, from->cleanup);
        // Freeing an array frees those after it too.
        if (!from->saved_stack || (from->outer != to && from->outer->saved_stack)) continue;
        Inst *saved = build_load(&lowerer->builder, IR_I64, from->saved_stack, (AliasTag){0});
        build_inst(&lowerer->builder, OP_STACK_RESTORE, IR_VOID, 1, &saved);
    }
}

static void allocate_array(Lowerer *lowerer, Entity *array, Guard *guard) {
    Builder *builder = &lowerer->builder;
    uint32_t alignment = MAX(array->alignment, alignment_of(array->type));
    bool is_over_aligned = alignment > LARGEST_ALIGNMENT;
    guard->saved_stack = new_slot(builder->fn, POINTER_SIZE, POINTER_SIZE, NULL);
    build_store(builder, guard->saved_stack, build_inst(builder, OP_STACK_SAVE, IR_I64, 0, NULL), (AliasTag){0});
    Inst *size = build_load(builder, IR_I64, variable_address(lowerer, array->type->size_variable), (AliasTag){0});
    Inst *memory =
        build_unary(builder, OP_ALLOCA, is_over_aligned ? build_immediate(builder, OP_ADD, size, alignment) : size);
    if (is_over_aligned) memory = build_aligned(builder, memory, alignment);
    build_store(builder, variable_address(lowerer, array), memory, (AliasTag){0});
    if (array->initializer)
        build_inst(builder, OP_MEMSET, IR_VOID, 3, (Inst *[]){memory, int_constant(builder->fn, IR_I32, 0), size});
}

static void lower_declaration(Lowerer *lowerer, const Stmt *stmt) {
    Entity *variable = stmt->entity;
    if (variable->kind == ENTITY_STATIC) {
        symbol_of(lowerer, variable);
    } else if (has_variable_size(variable->type)) {
        allocate_array(lowerer, variable, stmt->guard);
    } else {
        begin_life(lowerer, variable);
        if (variable->initializer) initialize_variable(lowerer, variable);
    }
}

static void lower_if(Lowerer *lowerer, const Stmt *stmt) {
    Block *then = add_block(lowerer), *after = add_block(lowerer),
          *otherwise = stmt->otherwise ? add_block(lowerer) : after;
    lower_condition(lowerer, stmt->expr, then, otherwise,
                    (BranchSource){.construct = stmt->otherwise ? CONSTRUCT_IF_ELSE : CONSTRUCT_IF});
    enter_block(lowerer, then);
    lower_list(lowerer, stmt->body);
    jump(lowerer, after);
    if (stmt->otherwise) {
        enter_block(lowerer, otherwise);
        lower_list(lowerer, stmt->otherwise);
        jump(lowerer, after);
    }
    enter_block(lowerer, after);
}

static void lower_loop(Lowerer *lowerer, const Stmt *stmt) {
    Block *top = add_block(lowerer);
    fall_into(lowerer, top);
    if (stmt->expr) {
        Block *body = add_block(lowerer);
        lower_condition(lowerer, stmt->expr, body, block_of(lowerer, stmt->label),
                        (BranchSource){.construct = stmt->kind == STMT_FOR ? CONSTRUCT_FOR : CONSTRUCT_WHILE,
                                       .unroll = stmt->unroll});
        enter_block(lowerer, body);
    }
    lower_list(lowerer, stmt->body);
    join_label(lowerer, stmt->continue_label);
    set_position(lowerer, stmt->step ? stmt->step->at : stmt->at);
    if (stmt->step) lower_effect(lowerer, stmt->step);
    jump(lowerer, top);
    join_label(lowerer, stmt->label);
}

// `do ... while (0)`, the usual wrapper of a macro, needs no block of its own.
static void lower_do(Lowerer *lowerer, const Stmt *stmt) {
    Block *top = is_number(stmt->expr) && !is_true(stmt->expr) ? NULL : add_block(lowerer);
    if (top) fall_into(lowerer, top);
    lower_list(lowerer, stmt->body);
    join_label(lowerer, stmt->continue_label);
    if (top)
        lower_condition(lowerer, stmt->expr, top, block_of(lowerer, stmt->label),
                        (BranchSource){.construct = CONSTRUCT_DO, .unroll = stmt->unroll});
    join_label(lowerer, stmt->label);
}

// For `switch (__builtin_expect(value, likely))`: a branch to the likely case, which leaves the builder on its other
// edge. Returns null for any other switch.
static Inst *branch_to_likely_case(Lowerer *lowerer, const Expr *expr, Inst *value, Block *const *targets,
                                   const SwitchCase *cases, uint32_t case_count) {
    while (expr->kind == EXPR_CONVERT) expr = expr->left;
    if (expr->kind != EXPR_EXPECT || expr->right->kind != EXPR_INTEGER) return NULL;
    Inst *likely = int_constant(lowerer->builder.fn, value->type, (int64_t)expr->right->integer);
    Block *target = targets[0], *rest = add_block(lowerer);
    for (uint32_t i = 0; i < case_count; i++)
        if (cases[i].low <= likely->integer && likely->integer <= cases[i].high) target = targets[cases[i].successor];
    Inst *branch = build_branch(&lowerer->builder, build_binary(&lowerer->builder, OP_EQ, value, likely), target, rest);
    branch->source = (BranchSource){.construct = CONSTRUCT_IF, .expected = 1};
    enter_block(lowerer, rest);
    return branch;
}

static void build_cases(Lowerer *lowerer, const Stmt *stmt, Inst *value) {
    const CaseList *list = stmt->cases;
    unsigned bits = ir_bits(value->type);
    Block **targets = arena_array(&lowerer->scratch, Block *, list->cases.count + 1);
    SwitchCase *cases = arena_array(&lowerer->scratch, SwitchCase, list->cases.count + 1);
    uint32_t target_count = 1, case_count = 0;
    targets[0] = block_of(lowerer, list->default_label ? list->default_label : stmt->label);
    for_each(entry, list->cases) {
        Label *label = entry->label;
        if (label == list->default_label) continue;
        if (!label->successor) targets[label->successor = target_count++] = block_of(lowerer, label);
        int64_t low = sign_extend((uint64_t)entry->low->integer, bits),
                high = sign_extend((uint64_t)entry->high->integer, bits);
        // The IR's cases are signed, so an unsigned range may wrap around in the middle.
        int64_t largest = (int64_t)low_mask(bits - 1);
        if (low > high) cases[case_count++] = (SwitchCase){low, largest, label->successor};
        cases[case_count++] = (SwitchCase){low > high ? ~largest : low, high, label->successor};
    }
    Inst *shortcut = branch_to_likely_case(lowerer, stmt->expr, value, targets, cases, case_count);
    Inst *dispatch = build_switch(&lowerer->builder, value, targets, target_count, cases, case_count);
    if (shortcut) dispatch = shortcut;
    for_each(entry, list->cases) note_case(lowerer, entry->label, dispatch);
    if (list->default_label) note_case(lowerer, list->default_label, dispatch);
}

// The IR's switch takes one word. So a wide value is compared with each case, to find the number of the one that it is.
static void build_wide_cases(Lowerer *lowerer, const Stmt *stmt) {
    Builder *builder = &lowerer->builder;
    WordPair value = lower_pair(lowerer, stmt->expr);
    CaseList numbered = *stmt->cases;
    numbered.cases.items = arena_copy(&lowerer->scratch, numbered.cases.items, numbered.cases.count * sizeof(Case));
    Inst *found = int_constant(builder->fn, IR_I32, -1);
    for_each(entry, numbered.cases) {
        bool is_signed = numbered.type->is_signed;
        Inst *is_not_below = compare_pairs(lowerer, is_signed ? OP_GE : OP_UGE, value, lower_pair(lowerer, entry->low));
        Inst *is_not_above =
            compare_pairs(lowerer, is_signed ? OP_LE : OP_ULE, value, lower_pair(lowerer, entry->high));
        entry->low = entry->high =
            arena_copy(&lowerer->scratch, &(Expr){.integer = entry - numbered.cases.items}, sizeof(Expr));
        found = build_select(builder, build_binary(builder, OP_AND, is_not_below, is_not_above),
                             int_constant(builder->fn, IR_I32, entry->low->integer), found);
    }
    if (is_reachable(lowerer))
        build_cases(lowerer, &(Stmt){.expr = &(Expr){0}, .label = stmt->label, .cases = &numbered}, found);
}

static void lower_switch(Lowerer *lowerer, const Stmt *stmt) {
    if (is_wide(stmt->expr->type)) {
        build_wide_cases(lowerer, stmt);
    } else {
        Inst *value = lower_value(lowerer, stmt->expr);
        if (is_reachable(lowerer))
            build_cases(
                lowerer, stmt,
                build_resize(&lowerer->builder, ir_at_least(value->type, IR_I32), value, stmt->expr->type->is_signed));
    }
    lowerer->builder.block = lowerer->nowhere;
    lower_list(lowerer, stmt->body);
    join_label(lowerer, stmt->label);
}

static void lower_computed_goto(Lowerer *lowerer, const Stmt *stmt) {
    if (!lowerer->dispatch) {
        lowerer->dispatch = add_block(lowerer);
        lowerer->dispatch_slot = new_slot(lowerer->builder.fn, POINTER_SIZE, POINTER_SIZE, NULL);
    }
    build_store(&lowerer->builder, lowerer->dispatch_slot, lower_value(lowerer, stmt->expr), (AliasTag){0});
    note_jump(lowerer, NULL);
    jump(lowerer, lowerer->dispatch);
}

// Each label whose address is taken gets a block that only `indirect` leads to, and that jumps on to the label.
static void build_dispatch(Lowerer *lowerer, const Definition *definition) {
    Function *fn = lowerer->builder.fn;
    for_each(label, definition->labels) {
        if (!(*label)->symbol) continue;
        lowerer->builder.block = add_block(lowerer);
        lowerer->builder.block->label = (*label)->symbol;
        add_edge(fn, lowerer->dispatch, lowerer->builder.block, 1 / (float)fn->labels.count);
        note_arrival(lowerer, *label);
        jump(lowerer, block_of(lowerer, *label));
    }
    lowerer->builder.block = lowerer->dispatch;
    end_left_lives(lowerer, NULL);
    Inst *target = build_load(&lowerer->builder, IR_I64, lowerer->dispatch_slot, (AliasTag){0});
    if (fn->labels.count)
        build_inst(&lowerer->builder, OP_INDIRECT, IR_VOID, 1, &target);
    else
        terminate(lowerer, OP_TRAP);
}

Inst *lower_block(Lowerer *lowerer, const Stmt *block, const Expr *expr) {
    // A compound value is its address, so the block's variables must then last as long as those outside.
    bool gives_address = expr && is_compound(expr->type);
    bool is_region = !gives_address && block != lowerer->function->definition->body;
    enter_scope(lowerer, block);
    if (is_region) open_region(lowerer);
    lower_list(lowerer, block->body);
    Inst *value = expr && expr->left ? lower_value(lowerer, expr->left) : NULL;
    if (gives_address && block->guard->variable) { // unwinding may spoil or free the original
        Object copy = object_at(lowerer, temporary_slot(lowerer, expr->type), expr->type);
        value = store(lowerer, &copy, value);
    }
    unwind(lowerer, block->guard, block->outer_guard);
    if (is_region) close_region(lowerer);
    leave_scope(lowerer, block);
    return value;
}

static void lower_stmt(Lowerer *lowerer, const Stmt *stmt) {
    uint32_t older_temporaries = lowerer->lives.temporaries.count;
    if (stmt->kind != STMT_BLOCK) set_position(lowerer, stmt->at);
    switch (stmt->kind) {
    case STMT_EXPRESSION:
        if (stmt->expr) lower_effect(lowerer, stmt->expr);
        break;
    case STMT_DECLARE: lower_declaration(lowerer, stmt); break;
    case STMT_BLOCK: lower_block(lowerer, stmt, NULL); break;
    case STMT_IF: lower_if(lowerer, stmt); break;
    case STMT_WHILE:
    case STMT_FOR: lower_loop(lowerer, stmt); break;
    case STMT_DO: lower_do(lowerer, stmt); break;
    case STMT_SWITCH: lower_switch(lowerer, stmt); break;
    case STMT_LABEL:
        fall_into(lowerer, block_of(lowerer, stmt->label));
        note_label(lowerer, stmt->label);
        break;
    case STMT_GOTO:
        unwind(lowerer, stmt->guard, stmt->label->guard);
        note_jump(lowerer, stmt->label);
        jump(lowerer, block_of(lowerer, stmt->label));
        break;
    case STMT_COMPUTED_GOTO: lower_computed_goto(lowerer, stmt); break;
    case STMT_RETURN: lower_return(lowerer, stmt->expr ? lower_value(lowerer, stmt->expr) : NULL, stmt->guard); break;
    }
    end_temporaries(lowerer, older_temporaries);
}

static void lower_list(Lowerer *lowerer, const Stmt *stmt) {
    for (; stmt; stmt = stmt->next)
        if (is_reachable(lowerer) || stmt->has_label) lower_stmt(lowerer, stmt);
}

void lower_function(Lowerer *lowerer, Entity *function) {
    const Definition *definition = function->definition;
    lowerer->function = function;
    lowerer->frame_size = 0;
    lowerer->dispatch = NULL;
    if (lowerer->checker->options->debug) begin_function_description(lowerer, function);
    set_position(lowerer, function->at);
    Function *fn = lower_prologue(lowerer, function);
    Inst *arrival = entry_block(fn)->last;
    lower_list(lowerer, definition->body);
    if (function->symbol_flags & SYMBOL_NAKED) {
        strip_naked_function(lowerer, arrival);
    } else if (is_reachable(lowerer)) {
        bool is_main = function->type->base->kind == C_INT && !strcmp(function->name->text, "main");
        set_position(lowerer, definition->end);
        lower_return(lowerer, is_main ? int_constant(fn, IR_I32, 0) : NULL, NULL);
    }
    if (lowerer->dispatch) build_dispatch(lowerer, definition);
    finish_lives(lowerer);
    if (lowerer->scope) end_function_description(lowerer, function);
    require_order(fn);
    if (lowerer->doubtful_reads.count) warn_of_unset_variables(lowerer);
    lowerer->doubtful_reads.count = lowerer->doubtful_reads.capacity = 0;
    arena_release(&lowerer->scratch);
}
