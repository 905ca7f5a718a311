// LMDB: keeps the lines of documents and an index of their words, through commits, aborts, scans and deletions.

#include "lmdb.h"
#include "documents.h"

static MDB_dbi texts, places;

static void add_line(MDB_txn *transaction, size_t number, char *line) {
    MDB_val key = {sizeof number, &number}, value = {strlen(line), line};
    REQUIRE(mdb_put(transaction, texts, &key, &value, 0) == 0);
    while (*(line += strspn(line, " \t"))) {
        MDB_val word = {strcspn(line, " \t"), line}, place = {sizeof number, &number};
        line += word.mv_size;
        mix_number((uint64_t)mdb_put(transaction, places, &word, &place, MDB_NODUPDATA));
    }
}

// Walks the index from `from`, looks up each line, and may delete what it passes.
static long scan(MDB_txn *transaction, char *from, int deletes) {
    MDB_cursor *cursor;
    char passed[512];
    MDB_val word = {strnlen(from, 4), from}, place, line;
    REQUIRE(mdb_cursor_open(transaction, places, &cursor) == 0);
    MDB_cursor_op step = MDB_SET_RANGE, next = random_below(3) ? MDB_NEXT : MDB_PREV_NODUP;
    long found = 0;
    for (unsigned n = random_skewed(80); n > 0 && mdb_cursor_get(cursor, &word, &place, step) == 0; n--) {
        step = next;
        size_t number;
        memcpy(&number, place.mv_data, sizeof number);
        MDB_val key = {sizeof number, &number};
        if (mdb_get(transaction, texts, &key, &line) == 0) mix(line.mv_data, line.mv_size), found++;
        if (deletes && random_below(10) == 0) mdb_del(transaction, texts, &key, NULL);
        if (!deletes) continue;
        word.mv_data = memcpy(passed, word.mv_data, word.mv_size);
        REQUIRE(mdb_cursor_del(cursor, 0) == 0);
        step = MDB_SET_RANGE;
    }
    mdb_cursor_close(cursor);
    return found;
}

int main(void) {
    Lines lines = document_lines();
    enter_scratch_folder();
    MDB_env *store;
    REQUIRE(mdb_env_create(&store) == 0 && mdb_env_set_maxdbs(store, 2) == 0);
    REQUIRE(mdb_env_set_mapsize(store, 64 << 20) == 0 && mdb_env_open(store, ".", MDB_NOSYNC | MDB_NOLOCK, 0600) == 0);
    long found = 0;
    for (unsigned round = 0, next = 0; next + 600 < lines.count; round++) {
        MDB_txn *transaction;
        REQUIRE(mdb_txn_begin(store, NULL, 0, &transaction) == 0);
        REQUIRE(mdb_dbi_open(transaction, "texts", MDB_CREATE | MDB_INTEGERKEY, &texts) == 0);
        REQUIRE(mdb_dbi_open(transaction, "places", MDB_CREATE | MDB_DUPSORT | MDB_DUPFIXED, &places) == 0);
        for (unsigned n = random_below(600); n > 0; n--, next++) add_line(transaction, next, lines.items[next]);
        for (int i = 0; i < 450; i++) found += scan(transaction, lines.items[random_below(lines.count)], i % 8 == 0);
        if (round % 9 == 8)
            mdb_txn_abort(transaction);
        else
            REQUIRE(mdb_txn_commit(transaction) == 0);
    }
    mdb_env_close(store);
    report("lines found", found);
    return 0;
}
