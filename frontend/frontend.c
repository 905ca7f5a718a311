// The stages of the front end, joined. They run together, one external declaration at a time:
//
//     lexer -> preprocessor -> adapter -> grammar -> checker -> lowering
//
// After each declaration its tree is lowered and freed, so memory does not grow with the amount of code.
#include "frontend/lower/lowerer.h"
#include "frontend/parse/parser.h"
#include "ir/vectors.h"

typedef struct {
    Arena arena;
    Vec(Arena) kept_trees;
    FILE *out;
    Sources sources;
    Diagnostics diagnostics;
    Preprocessor pp;
    Checker checker;
    Parser parser;
    Lowerer lowerer;
} Unit;

static void take_definitions(void *context) {
    Unit *unit = context;
    Checker *checker = &unit->checker;
    if (checker->defined.count && !unit->diagnostics.error_count) {
        if (unit->lowerer.module) {
            timer_enter(checker->options->timer, "lower");
            bool keeps_tree = lower_definitions(&unit->lowerer);
            timer_leave(checker->options->timer);
            if (keeps_tree) {
                vec_push(&unit->arena, &unit->kept_trees, checker->scratch);
                checker->scratch = (Arena){0};
            }
        } else {
            for_each(entity, checker->defined) print_definition(unit->out, *entity);
        }
    }
    checker->defined.count = 0;
    arena_release(&checker->scratch);
    arena_release(&checker->flattening);
}

// A function that uses intrinsics or wide vectors keeps the features that it was lowered for.
static void keep_lowered_features(const Lowerer *lowerer) {
    for_each_pointer(entity, lowerer->referenced) {
        Function *fn = entity->symbol->function;
        if (!fn || entity->kind != ENTITY_FUNCTION || !entity->is_defined) continue;
        for_each_inst_in(inst, fn)
            if (inst->op == OP_MACHINE || is_wide_vector(inst->type))
                fn->symbol->features |= function_target(lowerer->checker, entity).features;
    }
}

static void withdraw_from_target(const Lowerer *lowerer, Target withdrawn) {
    Module *module = lowerer->module;
    if (withdrawn.features & module->target.features) keep_lowered_features(lowerer);
    module->target = target_without(module->target, withdrawn);
}

static void compile(Unit *unit, FrontendStage stage) {
    const FrontendOptions *options = unit->pp.options;
    unit->checker = (Checker){
        .macros = &unit->pp.macros, .arena = &unit->arena, .diagnostics = &unit->diagnostics, .options = options};
    unit->parser =
        (Parser){.pp = &unit->pp, .checker = &unit->checker, .take_definitions = take_definitions, .context = unit};
    unit->lowerer.checker = &unit->checker;
    if (stage == FRONTEND_IR) {
        unit->lowerer.module = module_new(unit->pp.main_path->text);
        unit->lowerer.module->target = options->target;
        unit->lowerer.module->is_shared = options->is_shared;
        unit->lowerer.module->no_builtins = options->no_builtins;
        unit->lowerer.module->no_trapping_math = options->no_trapping_math;
        unit->lowerer.module->obeys_type_rules = !options->no_strict_aliasing;
        if (options->debug) add_description(unit->lowerer.module, NULL, DESCRIBES_UNIT, NULL);
    }
    start_checker(&unit->checker);
    parse_unit(&unit->parser);
    take_definitions(unit);
    finish_unit(&unit->checker);
    take_definitions(unit);
    if (!unit->lowerer.module || unit->diagnostics.error_count) return;
    finish_module(&unit->lowerer);
    withdraw_from_target(&unit->lowerer, unit->checker.withdrawn);
}

// A fatal error leaves by the jump, from any depth; everything that must be freed is in the unit.
static void run_stages(Unit *unit, const char *path, FrontendStage stage) {
    if (setjmp(unit->diagnostics.stop)) return;
    const FrontendOptions *options = unit->pp.options;
    set_warning_options(&unit->diagnostics, options->warning_options, !standard_named(options->standard).version);
    if (unit->diagnostics.error_count) return;
    start_preprocessor(&unit->pp, path);
    if (stage == FRONTEND_PREPROCESS)
        print_preprocessed(&unit->pp, unit->out);
    else if (stage == FRONTEND_MACROS)
        print_macros(&unit->pp, unit->out);
    else if (stage == FRONTEND_TOKENS)
        print_tokens(&unit->pp, unit->out);
    else
        compile(unit, stage);
}

bool translate_file(const char *path, const FrontendOptions *options, FrontendStage stage, FILE *out, Module **module) {
    Unit unit = {.out = out};
    unit.sources.arena = &unit.arena;
    unit.pp = (Preprocessor){
        .arena = &unit.arena, .sources = &unit.sources, .diagnostics = &unit.diagnostics, .options = options};
    start_diagnostics(&unit.diagnostics, &unit.sources);

    uint32_t timer_depth = options->timer ? options->timer->depth : 0;
    timer_enter(options->timer, "parse");
    run_stages(&unit, path, stage);
    while (options->timer && options->timer->depth > timer_depth) timer_leave(options->timer);

    bool succeeded = !unit.diagnostics.error_count;
    if (unit.lowerer.module && succeeded) *module = unit.lowerer.module;
    if (unit.lowerer.module && !succeeded) module_free(unit.lowerer.module);
    for_each(tree, unit.kept_trees) arena_release(tree);
    arena_release(&unit.lowerer.scratch);
    arena_release(&unit.checker.scratch);
    arena_release(&unit.checker.flattening);
    arena_release(&unit.arena);
    return succeeded;
}
