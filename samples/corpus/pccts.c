// The support code of PCCTS: its backtracking matcher sorts words into kinds, and its bit sets answer queries on them.

#include "documents.h"

#include "set.h"

int rexpr(char *pattern, char *word);

static char *const kinds[] = {"[A-Z][a-z]+",      "[0-9]+{\\-[0-9]+}",     "~[aeiou]+",
                              "[a-z]+(ing|ed|s)", "(t|T)(he|o|ime)|a{nd}", "[a-zA-Z]+(_[a-zA-Z0-9]+)+"};

static long query(set first, set second, set third) {
    set either = set_or(first, second), both = set_and(either, third), rest = set_dif(either, both);
    set_orin(&rest, first);
    set_rm(set_int(first), rest);
    mix_number(set_equ(rest, either) + 2 * set_sub(both, third) + 4 * set_nil(both) + 8 * set_el(17, rest));
    mix_number(set_hash(rest, 1009));
    unsigned *members = set_pdq(both);
    for (unsigned *member = members; member && *member != nil; member++) mix_number(*member);
    long size = set_deg(rest);
    free(members);
    set_free(either);
    set_free(both);
    set_free(rest);
    return size;
}

int main(void) {
    enum { PAGE = 300 };
    Lines words = document_words();
    long total = 0;
    for (unsigned start = 0; start + PAGE < words.count; start += 40 * PAGE) {
        set found[LENGTH(kinds)];
        for (size_t kind = 0; kind < LENGTH(kinds); kind++) {
            found[kind] = set_of(0);
            for (unsigned i = 1; i < PAGE; i++)
                if (rexpr(kinds[kind], words.items[start + i]) == 1) set_orel(i, &found[kind]);
        }
        for (int i = 0; i < 32000; i++) {
            set first = PICK(found), second = PICK(found);
            total += query(first, second, PICK(found));
        }
        for (size_t kind = 0; kind < LENGTH(kinds); kind++) set_free(found[kind]);
    }
    report("members", total);
    return 0;
}
