// Pinning, for size: a constant or an address that many instructions spell out is put in a register once.
//
//     store @count, 0                     %p = pin @count          mov dword [rel count], 0   10 bytes
//     ...                          =>     store %p, 0              mov dword [rbx], 0          6 bytes
//
// No pass looks through `pin`, so the value stays there. That pays only while registers are to spare, and a wrong
// guess costs more in spills than it saved. Between two calls some nearly always are, so `pins` takes every such
// chance. `pin` spends one register for the whole function, on whatever saves most; an order that runs it three
// times spends three.
#include "passes/passes.h"

// In bytes. A displacement from -128 to 127 takes one, and any other four.
enum { SHORT_REACH = 256, SAVE_AND_RESTORE = 3, LEAST_SAVING = 2 };

// One operand that could be written as `base + displacement`, where a register holds `base + bias`.
typedef struct {
    Use use;
    int64_t displacement;
    uint32_t next; // the group's previous mention, plus one
} Mention;

typedef struct {
    Inst *base;
    int64_t bias;
    int32_t saving;
    uint32_t last_mention; // plus one
    Block *dominator;      // of all the mentions
} Group;

typedef struct {
    Function *fn;
    Arena *arena;
    Map by_value; // an index into `groups`, plus one
    Vec(Group) groups;
    Vec(Mention) mentions;
    uint32_t first_open; // the groups before this one take no more mentions
} Survey;

// ---- What a register would save

static bool is_short(int64_t value) { return value == (int8_t)value; }

static int32_t cost_of_pinning(const Inst *base) {
    if (base->op != OP_CONST) return 7;
    return !base->integer ? 2 : base->integer == (uint32_t)base->integer ? 5 : base->integer < 0 ? 7 : 10;
}

static void add_mention(Survey *survey, Use use, Inst *base, int64_t displacement, int32_t saving) {
    int64_t window = (displacement + SHORT_REACH / 2) & -SHORT_REACH;
    uint64_t *place = map_place(survey->arena, &survey->by_value, pair_key(base->id, (uint32_t)(window / SHORT_REACH)));
    if (*place <= survey->first_open) {
        vec_push(survey->arena, &survey->groups, (Group){base, window, -cost_of_pinning(base), 0, use.user->block});
        *place = survey->groups.count;
    }
    Group *group = &survey->groups.items[*place - 1];
    vec_push(survey->arena, &survey->mentions, (Mention){use, displacement - window, group->last_mention});
    group->last_mention = survey->mentions.count;
    group->saving += saving;
    group->dominator = common_dominator(group->dominator, use.user->block);
}

// The bytes that an integer constant takes in this place, beyond those of a register.
static int32_t bytes_of_immediate(Use use, const Inst *constant) {
    Op op = use.user->op;
    if (!fits_int32(constant->integer)) return op == OP_CALL ? 7 : op == OP_OFFSET ? 0 : 10;
    if (op == OP_STORE) return use.index ? (int32_t)MIN(ir_size(constant->type), 4) : 0;
    if (op == OP_CALL) return use.index && constant->integer ? 2 : 0;
    if (op == OP_SELECT || op_has(op, IS_DIVISION)) return constant->integer ? 5 : 2;
    bool takes_immediate = is_int_compare(op) || op_has(op, IS_MODULAR);
    return takes_immediate && !is_short(constant->integer) ? 3 : 0;
}

// A call of a function that calls nothing leaves most registers alone, but only if it names that function. Likewise
// a library's call of another's function is bound when it is first made, and its address at once.
static bool may_be_called_by_register(const Module *module, const Symbol *callee) {
    return !symbol_has(callee, SYMBOL_RETURNS_TWICE) &&
           (callee->function && is_defined(callee) ? callee->makes_calls : !module->is_shared);
}

static void survey_address(Survey *survey, Use use, Inst *base, int64_t displacement) {
    bool is_access = (use.user->op == OP_LOAD || use.user->op == OP_STORE) && use.index == 0;
    if (base->op != OP_GLOBAL) {
        if (is_access && !is_short(displacement) && base->op != OP_CONST)
            add_mention(survey, use, base, displacement, 3);
        return;
    }
    bool is_callee = use.user->op == OP_CALL && use.index == 0;
    if (base->symbol->kind == SYMBOL_LABEL ||
        (is_callee && !may_be_called_by_register(survey->fn->module, base->symbol)))
        return;
    int32_t saving = is_callee ? 2 : use.user->op == OP_OFFSET ? 7 : displacement ? 3 : 4;
    add_mention(survey, use, global_address(survey->fn, base->symbol, 0), displacement, saving);
}

static void survey_operand(Survey *survey, Use use) {
    Inst *value = arg(use.user, use.index);
    if (is_int_constant(value)) {
        int32_t bytes = bytes_of_immediate(use, value);
        int64_t bits = value->type == IR_I64 ? value->integer : (int64_t)unsigned_value(value);
        if (bytes) add_mention(survey, use, int_constant(survey->fn, IR_I64, bits), 0, bytes);
        return;
    }
    bool is_displaced = value->op == OP_OFFSET && arg(value, 1)->op == OP_CONST;
    int64_t displacement = is_displaced ? arg(value, 1)->integer : value->op == OP_GLOBAL ? value->offset : 0;
    if (is_displaced && arg(value, 0)->op == OP_GLOBAL) return;
    if ((is_displaced || value->op == OP_GLOBAL) && fits_int32(displacement))
        survey_address(survey, use, is_displaced ? arg(value, 0) : value, displacement);
}

// With `between_calls`, a group ends at each call and at the end of each block.
static Survey survey_function(Function *fn, bool between_calls, Arena *arena) {
    require_dominators(fn);
    Survey survey = {.fn = fn, .arena = arena};
    for_each_inst_in(inst, fn) {
        if (inst->op == OP_PHI || inst->op == OP_PIN || inst->op == OP_MACHINE || inst->op == OP_ASM) continue;
        for (uint32_t i = 0; i < inst->arg_count; i++) survey_operand(&survey, (Use){inst, i});
        if (between_calls && (inst->op == OP_CALL || !inst->next)) survey.first_open = survey.groups.count;
    }
    return survey;
}

static int most_saving_first(const void *a, const void *b) {
    const Group *x = a, *y = b;
    if (x->saving != y->saving) return x->saving > y->saving ? -1 : 1;
    return x->last_mention < y->last_mention ? -1 : 1;
}

void find_pin_savings(Function *fn, float *savings, uint32_t count) {
    Arena arena = {0};
    Survey survey = survey_function(fn, false, &arena);
    vec_sort(survey.groups, most_saving_first);
    for (uint32_t i = 0; i < count; i++)
        savings[i] = i < survey.groups.count ? (float)MAX(survey.groups.items[i].saving, 0) : 0;
    arena_release(&arena);
}

// ---- Rewriting

// The pin goes before the first mention in the block that dominates them all, or else at that block's end.
static void pin_group(const Survey *survey, const Group *group) {
    Inst *place = group->dominator->last;
    for (uint32_t i = group->last_mention; i; i = survey->mentions.items[i - 1].next)
        if (survey->mentions.items[i - 1].use.user->block == group->dominator)
            place = survey->mentions.items[i - 1].use.user;
    Builder builder = builder_before(survey->fn, place);
    Inst *base = group->base;
    Inst *pin = build_unary(&builder, OP_PIN,
                            base->op == OP_GLOBAL ? global_address(survey->fn, base->symbol, group->bias)
                                                  : build_offset(&builder, base, group->bias));
    for (uint32_t i = group->last_mention; i; i = survey->mentions.items[i - 1].next) {
        const Mention *mention = &survey->mentions.items[i - 1];
        Inst *old = arg(mention->use.user, mention->use.index);
        builder = builder_before(survey->fn, mention->use.user);
        set_arg(mention->use.user, mention->use.index,
                build_resize(&builder, old->type, build_offset(&builder, pin, mention->displacement), false));
        delete_if_dead(old);
    }
}

bool pin_between_calls(Function *fn, PassContext *context) {
    Survey survey = survey_function(fn, true, &context->scratch);
    bool changed = false;
    for_each(group, survey.groups) {
        if (group->saving < LEAST_SAVING) continue;
        pin_group(&survey, group);
        changed = true;
    }
    return changed;
}

bool pin_best_value(Function *fn, PassContext *context) {
    Survey survey = survey_function(fn, false, &context->scratch);
    const Group *best = NULL;
    for_each(group, survey.groups)
        if (group->saving > (best ? best->saving : SAVE_AND_RESTORE)) best = group;
    if (best) pin_group(&survey, best);
    return best;
}
