// The text form of the IR: what is printed reads back, and what is wrong is refused with its line.
#include "ir/build.h"
#include "support/file.h"
#include "tests/unit/helpers.h"

#include <criterion/criterion.h>

static Arena arena;

// Version 1 of the format, with everything that it can say. Every later release must read this.
static const char *everything(void) { return read_file(&arena, "tests/unit/version1.ir").text; }

// It is printed with today's version.
static const char *reprinted(void) { return arena_format(&arena, "minicc-ir 2%s", strchr(everything(), '\n')); }

Test(ir_text, everything_reads_back) { cr_expect_str_eq(text_of(module_from(everything())), reprinted()); }

Test(ir_text, line_ends_and_byte_order_mark_do_not_matter) {
    char *saved = arena_alloc(&arena, 2 * strlen(everything())), *next = stpcpy(saved, "\xef\xbb\xbf");
    for (const char *c = everything(); c[1]; *next++ = *c++)
        if (*c == '\n') *next++ = '\r';
    cr_expect_str_eq(text_of(module_from(saved)), reprinted());
    char *only_returns = arena_format(&arena, "; a comment\r%s", everything());
    for (char *c = only_returns; (c = strchr(c, '\n'));) *c = '\r';
    cr_expect_str_eq(text_of(module_from(only_returns)), reprinted());
}

Test(ir_text, names_written_by_hand_become_numbers) {
    Module *module = module_from("; a comment\nfunction @f(i32 %n) -> i32 {\n"
                                 "entry:\n br %n, loop 0.75, done\n\n"
                                 "loop:\n %i = phi i32 [loop: %next], [entry: 0xffffffff] ; any order\n"
                                 " %next = add i32 %i, 1\n jump loop\n"
                                 "done:\n ret 0\n}");
    cr_expect_str_eq(text_of(module), "minicc-ir 2\nmodule \"test.ir\"\n\nfunction @f(i32 %n) -> i32 {\n"
                                      "b0:\n    br %n, b1 0.75, b2 0.25\n"
                                      "b1:\n    %0 = phi i32 [b0: -1], [b1: %1]\n    %1 = add i32 %0, 1\n    jump b1\n"
                                      "b2:\n    ret 0\n}\n");
}

Test(ir_text, random_graphs_read_back) {
    for (uint64_t seed = 0; seed < 100; seed++) {
        Random random = {seed};
        const char *text = text_of(random_graph(&random, 2 + random_below(&random, 30))->module);
        cr_assert_str_eq(text_of(module_from(text)), text);
    }
}

Test(ir_text, constants_keep_every_bit) {
    Random random = {7};
    Function *fn = function_from("function @f() {\nentry:\nret\n}");
    Builder builder = builder_before(fn, entry_block(fn)->last);
    for (int i = 0; i < 3000; i++) {
        uint64_t low = random_bits(&random) >> (i % 5 ? 0 : random_below(&random, 64));
        uint64_t high = i % 3 ? random_bits(&random) : 0;
        IrType type = (IrType)(1 + random_below(&random, IR_TYPE_COUNT - 1)); // any but void
        Inst *constant = bits_constant(fn, type, low, high);
        build_store(&builder, int_constant(fn, IR_I64, 0), constant, (AliasTag){0});
    }
    const Inst *copy = entry_block(function_from(text_of(fn->module)))->first;
    for (const Inst *store = entry_block(fn)->first; store->op == OP_STORE; store = store->next, copy = copy->next) {
        const Inst *a = arg(store, 1), *b = arg(copy, 1);
        cr_assert(a->type == b->type && a->integer == b->integer && a->high_bits == b->high_bits);
    }
}

// What the parser reports for a text that it must refuse.
static const char *complaint(const char *text) {
    const char *path = temporary_file("");
    cr_assert_not_null(freopen(path, "w", stderr));
    cr_expect_null(parse_module("t", text, strlen(text)), "accepted:\n%s", text);
    fflush(stderr);
    const char *message = read_file(&arena, path).text;
    remove_temporary(path);
    return message;
}

#define BODY(lines) "function @f(i32 %x, i64 %p) {\nentry:\n" lines "\n}"

Test(ir_text, each_broken_rule_is_reported_on_its_line) {
    static const char *const cases[][2] = {
        {"minicc-ir 3", "t:1: error: this is IR version 3"},
        {BODY("vmul i64x2 undef, undef\nret"), "t:3: error: 'vmul' does not work on these types"},
        {BODY("vadd f32x4 undef, undef\nret"), "t:3: error: 'vadd' does not work on these types"},
        {BODY("vadd i32 undef, undef\nret"), "t:3: error: 'vadd' does not work on these types"},
        {BODY("vadd i32x4 %x, undef\nret"), "t:3: error: operand 1 is i32, and must be v128"},
        {BODY("vadd32 i8x16 undef, undef\nret"), "t:3: error: unknown instruction 'vadd32'"},
        {"\xff\xfe", "t:1: error: unexpected byte 0xff"},
        {"data @a\ndata @a", "t:2: error: @a is declared twice"},
        {"data @a { \"x }", "t:1: error: this string has no closing quote"},
        {"data @a size 1 { \"xy\" }", "t:1: error: the data has more bytes"},
        {"data @a { 0: @a 4: @a }", "t:1: error: the addresses overlap"},
        {"data @a align 3", "t:1: error: the alignment"},
        {"data @a = @b\ndata @b = @a", "t:1: error: an alias"},
        {"function @f(i32 1) {", "t:1: error: expected a parameter's name"},
        {"function @f() {\nentry:\nret", "t:3: error: expected '}'"},
        {"function @f() {\nret\n}", "t:2: error: expected a block"},
        {BODY("%y = addd i32 %x, 1"), "t:3: error: unknown instruction 'addd'; did you mean 'add'?"},
        {BODY("%x = add i32 %x, 1"), "t:3: error: %x is defined twice"},
        {BODY("%y = add i32 %z, 1\nret"), "t:3: error: %z is not defined"},
        {BODY("%y = add i8 1, 256"), "t:3: error: expected a whole number from -128 to 255"},
        {BODY("%y = lt i32 %p, %p\nret"), "t:3: error: operand 1 is i64, and must be i32"},
        {BODY("%y = fadd i32 %x, %x\nret"), "t:3: error: 'fadd' does not work on these types"},
        {BODY("%y = shl i8 1, 1\nret"), "t:3: error: 'shl' does not work"},
        {BODY("%y = zext i32 %p\nret"), "t:3: error: 'zext' does not work"},
        {BODY("%y = xor i32 %x, 1 nowrap\nret"), "t:3: error: 'xor' cannot have the flag 'nowrap'"},
        {BODY("%y = second i32 %x\nret"), "t:3: error: 'second' comes right after a call"},
        {BODY("%y = store i32 %p, 1"), "t:3: error: this instruction gives no value"},
        {BODY("call void @g()"), "t:3: error: no 'function', 'data' or 'label' line declares @g"},
        {BODY("va_start %p\nret"), "t:3: error: the function is not variadic"},
        {BODY("ret at 1:1 file 1"), "t:3: error: expected a whole number from 0 to 0"},
        {BODY("barrier"), "t:2: error: the block does not end with a terminator"},
        {BODY("ret\nret"), "t:4: error: the block has ended"},
        {BODY("jump entry"), "t:2: error: the entry block has a predecessor"},
        {BODY("br %x, a\na:\nret"), "t:3: error: 'br' needs 2 successors"},
        {BODY("br %x, a 1.5, a\na:\nret"), "t:2: error: successor 0 has the probability 1.5"},
        {BODY("switch %x, a, a [1 to 5], a [5]\na:\nret"), "t:3: error: the cases overlap"},
        {BODY("switch %x, a, a [4294967295]\na:\nret"), "t:3: error: a case does not fit"},
        {BODY("indirect %p, a\na:\nret"), "t:2: error: a successor of 'indirect' has no label"},
        {BODY("br %x, a, a\na:\n%y = phi i32 [entry: 1]\nret"), "t:5: error: a phi needs one operand for each edge"},
        {BODY("jump a\na:\nbarrier\n%y = phi i32 [entry: 1]\nret"), "t:6: error: phis come first"},
        {BODY("%y = neg i32 %y\nret"), "t:3: error: the definition of operand 1 does not dominate"},
        {BODY("br %x, a, b\na:\n%y = neg i32 %x\njump b\nb:\n%z = neg i32 %y\nret"), "t:8: error: the definition"},
        {BODY("jump b\na:\n%y = neg i32 %x\njump b\nb:\n%z = neg i32 %y\nret"), "t:8: error: the definition"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *message = complaint(cases[i][0]);
        cr_expect(strncmp(message, cases[i][1], strlen(cases[i][1])) == 0, "%s\nis not\n%s", message, cases[i][1]);
    }
}

Test(ir_text, damaged_text_is_refused_or_reads_back) {
    cr_assert_not_null(freopen("/dev/null", "w", stderr));
    Random random = {3};
    const char *whole = everything();
    size_t length = strlen(whole);
    for (int i = 0; i < 5000; i++) {
        char *text = arena_copy(&arena, whole, length);
        size_t to = random_below(&random, length), from = random_below(&random, length);
        memcpy(text + to, whole + from, MIN(length - MAX(from, to), 1 + (size_t)i % 4));
        Module *module = parse_module("t", text, i % 10 ? length : to);
        if (!module) continue;
        Module *copy = module_from(text_of(module));
        cr_assert_str_eq(text_of(copy), text_of(module));
        module_free(copy);
        module_free(module);
    }
}

static Function *diamond(void) {
    return function_from("function @f(i32 %x) -> i32 {\nentry:\n%y = neg i32 %x\nbr %y, left, right\n"
                         "join:\n%z = phi i32 [left: %y], [right: 1]\nret %z\n"
                         "left:\njump join\nright:\njump join\nunused:\njump left\n}");
}

static void expect_fault(Function *fn, const char *words) {
    const char *message = verify_function(fn, &fn->arena);
    cr_expect(message && strstr(message, words), "'%s' is not in: %s", words, message ? message : "no fault");
}

Test(verify, finds_what_text_cannot_express) {
    Function *fn = diamond();
    entry_block(fn)->first->use_count++;
    expect_fault(fn, "in @f, block b0, `%0 = neg i32 %x`: the use count is 3, and there are 2 uses");
    fn = diamond();
    remove_inst(entry_block(fn)->first);
    expect_fault(fn, "has been removed");
    fn = diamond();
    SWAP(fn->blocks.items[1]->preds.items[0], fn->blocks.items[1]->preds.items[1]);
    expect_fault(fn, "disagree");
    fn = diamond();
    redirect_edge(fn, entry_block(fn), 0, fn->blocks.items[1]);
    expect_fault(fn, "operand 3 is null");
    fn = diamond();
    set_arg(entry_block(fn)->first, 0, diamond()->params[0]);
    expect_fault(fn, "another function");
}

Test(verify, leaves_the_function_as_it_is) {
    Function *fn = diamond();
    const char *before = text_of(fn->module);
    cr_expect_null(verify_function(fn, &fn->arena));
    cr_expect_eq(fn->valid_analyses, 0);
    cr_expect_str_eq(text_of(fn->module), before);
}
