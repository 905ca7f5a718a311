// Berkeley DB's hash tables on disk, as Newlib has them: a concordance is built, searched and thinned out.

#include "documents.h"

#include "db_local.h"

#include <fcntl.h>

DB *__hash_open(const char *path, int flags, int mode, int table_flags, const HASHINFO *shape);

static void add_place(DB *table, char *word, unsigned place) {
    unsigned places[400];
    DBT key = {word, strlen(word)}, value = {NULL, 0};
    if (table->get(table, &key, &value, 0) != 0 || value.size == sizeof places) value.size = 0;
    if (value.size) memcpy(places, value.data, value.size);
    places[value.size / sizeof place] = place;
    REQUIRE(table->put(table, &key, &(DBT){places, value.size + sizeof place}, 0) == 0);
}

int main(void) {
    Lines words = document_words();
    enter_scratch_folder();
    for (unsigned round = 0; round < 4; round++) {
        HASHINFO shape = {.bsize = 4096, .ffactor = 40, .nelem = 1, .cachesize = 4 << 20};
        DB *table = __hash_open("words", O_RDWR | O_CREAT, 0600, 0, &shape);
        REQUIRE(table);
        for (unsigned i = 0; i < words.count; i++) {
            add_place(table, words.items[i], i);
            char *other = words.items[random_below(words.count)];
            if (i % 5 == round) mix_number((uint64_t)table->del(table, &(DBT){other, strlen(other)}, 0));
        }
        long count = 0;
        for (DBT key, value; table->seq(table, &key, &value, count ? R_NEXT : R_FIRST) == 0; count++)
            mix(value.data, value.size);
        REQUIRE(table->close(table) == 0);
        report("words", count);
    }
    return 0;
}
