// Klib: parses and evaluates formulas, and ranks the words of documents with its hash table, B-tree and sorts.

#include "documents.h"
#include "kbtree.h"
#include "kexpr-c.h"
#include "khash.h"
#include "ksort.h"

typedef const char *Word;
KHASH_MAP_INIT_STR(counts, unsigned)
KBTREE_INIT(window, Word, strcmp)
KSORT_INIT_GENERIC(unsigned)

static void append_formula(Text *text, unsigned depth) {
    static const char *const leaves[] = {"x",    "depth",  "rate",  "2",      "17",         "0.5",
                                         "1e-2", "abs(x)", "-rate", "!depth", "('a'<\"b\")"};
    static const char *const operators[] = {" + ", "-", "*", " < ", ">=", " == ", "!=", " && ", "||", "+"};
    if (depth == 0) {
        append(text, PICK(leaves));
        return;
    }
    append(text, "(");
    for (unsigned n = 2 + random_skewed(3); n > 0; append(text, --n ? PICK(operators) : ")"))
        append_formula(text, random_below(depth));
}

static void evaluate_formulas(void) {
    long nonzero = 0;
    for (int i = 0, error; i < 12000; i++) {
        Text text = {0};
        append_formula(&text, 3);
        kexpr_t *formula = ke_parse(text.data, &error);
        REQUIRE(formula);
        ke_set_default_func(formula);
        for (int x = -3; x < 4; x++) {
            ke_set_int(formula, "x", x);
            ke_set_int(formula, "depth", i % 3);
            ke_set_real(formula, "rate", x / 4.0);
            double value = ke_eval_real(formula, &error) + 0.0;
            mix(&value, sizeof value);
            nonzero += value != 0;
        }
        ke_destroy(formula);
        free(text.data);
    }
    report("formulas", nonzero);
}

static void rank_words(Lines words, unsigned width) {
    khash_t(counts) *counts = kh_init(counts);
    kbtree_t(window) *window = kb_init(window, KB_DEFAULT_SIZE);
    unsigned *ranks = malloc(words.count * sizeof *ranks), third = words.count / 3;
    for (unsigned i = 0; i < words.count; i++) {
        int is_new;
        khint_t slot = kh_put(counts, counts, words.items[i], &is_new);
        if (is_new) kh_value(counts, slot) = 0, kb_put(window, window, words.items[i]);
        ranks[i] = ++kh_value(counts, slot) * 64 + (unsigned)kb_size(window) % 64;
        if (i < width) continue;
        slot = kh_get(counts, counts, words.items[i - width]);
        if (--kh_value(counts, slot) > 0) continue;
        kh_del(counts, counts, slot);
        mix_string(kb_del(window, window, words.items[i - width]));
    }
    mix_number(ks_ksmall(unsigned, words.count, ranks, words.count / 10));
    ks_introsort(unsigned, third, ranks);
    ks_mergesort(unsigned, third, ranks + third, NULL);
    ks_heapmake(unsigned, third, ranks + 2 * third);
    ks_heapsort(unsigned, third, ranks + 2 * third);
    mix(ranks, words.count * sizeof *ranks);
    report("words in the window", kb_size(window));
    free(ranks);
    kh_destroy(counts, counts);
}

int main(void) {
    evaluate_formulas();
    Lines words = document_words();
    for (unsigned width = 200; width < 50000; width *= 10) rank_words(words, width);
    return 0;
}
