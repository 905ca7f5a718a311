// The intrinsics of x86, such as _mm_add_epi32. Each is a row of intrinsic_table.c, and is found there when a program
// first uses its name. So the headers hold little more than the types, and cost next to nothing to include.
//
//     {"cmplt_epi8", "VVV", "PCMPGTB b a"}      _mm_cmplt_epi8(x, y)  =>  the instruction PCMPGTB on y and x
#include "frontend/check/extensions/intrinsics.h"

#include "frontend/check/extensions.h"

#include <ctype.h>
#include <stdlib.h>

enum { HALF_VECTOR = 8, NARROW = 16, WIDE = 32 };

// ---- Finding a row

static CType *type_of_letter(Checker *checker, char letter, uint64_t width) {
    static const CKind kinds[] = {
        ['v'] = C_LLONG,  ['f'] = C_FLOAT, ['d'] = C_DOUBLE, ['m'] = C_INT,   ['0'] = C_VOID,  ['p'] = C_VOID,
        ['b'] = C_CHAR,   ['h'] = C_SHORT, ['i'] = C_INT,    ['#'] = C_INT,   ['l'] = C_LLONG, ['y'] = C_UCHAR,
        ['w'] = C_USHORT, ['u'] = C_UINT,  ['z'] = C_ULLONG, ['s'] = C_FLOAT, ['r'] = C_DOUBLE};
    CType *type = checker->basic[kinds[tolower(letter)]];
    if (letter == 'p') return pointer_to(checker->arena, add_qualifiers(checker->arena, type, QUALIFIER_CONST));
    return strchr("VFDvfdm", letter) ? vector_of(checker->arena, type,
                                                 letter == 'm'     ? HALF_VECTOR
                                                 : isupper(letter) ? width
                                                                   : NARROW)
                                     : type;
}

static uint64_t width_of(const Name *name) { return strncmp(name->text, "_mm256_", strlen("_mm256_")) ? NARROW : WIDE; }

static bool is_called(const Intrinsic *row, const Name *name) {
    bool is_wide = width_of(name) == WIDE;
    if (*row->name == '_') return !strcmp(row->name, name->text);
    const char *stem = name->text + strlen(is_wide ? "_mm256_" : "_mm_");
    size_t length = strcspn(row->name, "*");
    return !strncmp(name->text, "_mm_", strlen("_mm_")) != is_wide && !strncmp(stem, row->name, length) &&
           !strcmp(stem + length, !row->name[length] ? ""
                                  : is_wide          ? "256"
                                                     : "128");
}

// What a processor needs for the row at that width, by the heading above it.
static uint32_t needs_of(const Intrinsic *row, uint64_t width) {
    while (row->name) row--;
    return row->needs[width == WIDE];
}

Entity *find_intrinsic(Checker *checker, const Name *name) {
    if (name->text[0] != '_' || !find_binding(checker, SPACE_ORDINARY, intern_string("__m128"))) return NULL;
    for (const Intrinsic *row = intrinsics; row < intrinsics + intrinsic_count; row++) {
        if (!row->name || !is_called(row, name) || needs_of(row, width_of(name)) == NO_SUCH_WIDTH) continue;
        return bind_builtin(checker, name, checker->basic[C_VOID], -1 - (row - intrinsics));
    }
    return NULL;
}

// ---- Calls

typedef struct {
    Checker *checker;
    const char *signature;
    CType *result;
    uint64_t width;
    ExprVec operands;
    Location at;
} Call;

// The program may read and write a vector anywhere, whatever the type of the object that is there.
static Expr *load(const Call *call) { return view_as(call->checker, call->operands.items[0], call->result, call->at); }

static Expr *store(const Call *call) {
    Expr *value = call->operands.items[1];
    return make_assignment(call->checker,
                           view_as(call->checker, call->operands.items[0], value->type->unqualified, call->at), value,
                           call->at);
}

static Expr *cast(const Call *call) { return call->operands.items[0]; }

// Lanes that are not given are zero.
static Expr *set_from_lowest(const Call *call) {
    Checker *checker = call->checker;
    CType *lane = call->operands.count ? call->operands.items[0]->type->unqualified : call->result->base;
    CType *type = vector_of(checker->arena, lane, MAX(call->result->size, NARROW));
    ExprVec lanes = call->operands;
    while (lanes.count < type->length)
        vec_push(&checker->scratch, &lanes, convert(checker, make_int(checker, 0, call->at), lane));
    return new_list_expr(checker, EXPR_PARTS, type, call->at, NULL, lanes);
}

static Expr *set_from_highest(const Call *call) {
    for (uint32_t i = 0, last = call->operands.count - 1; i < last - i; i++)
        SWAP(call->operands.items[i], call->operands.items[last - i]);
    return set_from_lowest(call);
}

static Expr *splat(const Call *call) {
    Expr *value = call->operands.items[0];
    return make_splat(call->checker, vector_of(call->checker->arena, value->type->unqualified, call->width), value);
}

// The operands are a vector, the index, and the size of a lane.
static Expr *take_lane(const Call *call) {
    Checker *checker = call->checker;
    Expr *vector = call->operands.items[0];
    CType *lane = is_real(call->result) ? call->result
                                        : integer_of_size(checker, (uint64_t)call->operands.items[2]->integer, false);
    vector = as_rvalue(checker, vector, vector_of(checker->arena, lane, vector->type->size));
    return make_part(checker, vector, call->operands.items[1]->integer & (vector->type->length - 1));
}

static Expr *instruction(Checker *checker, const char *name, CType *type, ExprVec operands, Location at) {
    if (is_vector(type) && type->size < NARROW) type = vector_of(checker->arena, type->base, NARROW);
    return new_list_expr(checker, EXPR_MACHINE, type, at,
                         string_expr(checker, intern_string(name), checker->basic[C_CHAR], at), operands);
}

static Expr *perform(const Call *call, const char *action) {
    static const struct {
        const char *name;
        Expr *(*perform)(const Call *call);
    } actions[] = {
        {"load", load},   {"store", store},   {"cast", cast}, {"setr", set_from_lowest}, {"set", set_from_highest},
        {"splat", splat}, {"lane", take_lane}};
    for (size_t i = 0; i < COUNT_OF(actions); i++)
        if (!strcmp(action, actions[i].name)) return actions[i].perform(call);
    return instruction(call->checker, action, call->result, call->operands, call->at);
}

// An __m64 is worked on in the low half of an xmm register.
static Expr *take_argument(const Call *call, Expr *argument, char letter) {
    Checker *checker = call->checker;
    if (letter == '#') argument = constant_integer(checker, argument, "this argument of an intrinsic");
    argument = convert_as_assignment(checker, argument, type_of_letter(checker, letter, call->width), "in an argument");
    if (letter != 'm' || has_failed(argument)) return argument;
    return instruction(checker, "MOVQ_IN", argument->type,
                       EXPR_LIST(checker, reinterpret(checker, argument, checker->basic[C_LONG])), call->at);
}

static Expr *give_result(const Call *call, Expr *value) {
    Checker *checker = call->checker;
    if (call->signature[0] != 'm') return as_rvalue(checker, value, call->result);
    return reinterpret(checker, make_part(checker, as_rvalue(checker, value, type_of_letter(checker, 'v', NARROW)), 0),
                       call->result);
}

// After the action come the operands: letters for the arguments, and numbers. Without any, they are the arguments.
static const char *read_recipe(Call *call, const char *recipe, ExprVec arguments, Expr **setup) {
    Checker *checker = call->checker;
    const char *rest = strchrnul(recipe, ' ');
    for (uint32_t i = 0; *rest && i < arguments.count; i++)
        if (strchr(rest, 'a' + (int)i) != strrchr(rest, 'a' + (int)i))
            arguments.items[i] = share_value(checker, arguments.items[i], setup);
    call->operands = *rest ? (ExprVec){0} : arguments;
    for (const char *word = rest; *word++; word = strchrnul(word, ' '))
        vec_push(&checker->scratch, &call->operands,
                 isdigit((unsigned char)*word) ? make_int(checker, strtol(word, NULL, 10), call->at)
                                               : arguments.items[*word - 'a']);
    return arena_string(&checker->scratch, recipe, (size_t)(rest - recipe));
}

Expr *call_intrinsic(Checker *checker, const Entity *entity, ExprVec arguments, Location at) {
    const Intrinsic *row = &intrinsics[-1 - entity->integer];
    Call call = {checker, row->signature, .width = width_of(entity->name), .at = at};
    call.result = type_of_letter(checker, row->signature[0], call.width);
    CpuFeatures lacking = (CpuFeatures)(needs_of(row, call.width) & ~current_target(checker).features);
    if (lacking && checker->function.entity) {
        const char *feature = feature_names[floor_log2(lacking)];
        refuse_feature(checker,
                       arena_format(checker->arena, "'%s' without -m%s or the attribute target(\"%s\")",
                                    entity->name->text, feature, feature),
                       at);
        return failed_expr(checker, at);
    }
    // A `+` repeats the letter before it for each lane.
    bool takes_lanes = strchr(row->signature, '+');
    uint32_t count = (uint32_t)(takes_lanes ? call.result->size / type_of_letter(checker, row->signature[1], 0)->size
                                            : strlen(row->signature) - 1);
    if (!check_argument_count(checker, &(CType){.has_prototype = true, .parameter_count = count}, entity,
                              arguments.count, at))
        return failed_expr(checker, at);
    for (uint32_t i = 0; i < count; i++)
        if (has_failed(arguments.items[i] =
                           take_argument(&call, arguments.items[i], row->signature[takes_lanes ? 1 : 1 + i])))
            return failed_expr(checker, at);
    Expr *setup = NULL;
    const char *action = read_recipe(&call, row->recipe, arguments, &setup);
    return parenthesize(make_comma(checker, setup, give_result(&call, perform(&call, action)), at));
}
