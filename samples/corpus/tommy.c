// TommyDS: counts the words of documents in a hash table that grows and shrinks, and sorts them in a list.

#include "documents.h"
#include "tommyhashdyn.h"
#include "tommylist.h"

typedef struct {
    const char *word;
    unsigned count;
    tommy_node in_table, in_list;
} Entry;

static int differs(const void *word, const void *entry) { return strcmp(word, ((const Entry *)entry)->word); }
static int by_word(const void *left, const void *right) { return differs(((const Entry *)left)->word, right); }
static int by_count(const void *left, const void *right) {
    return (int)((const Entry *)right)->count - (int)((const Entry *)left)->count;
}

static tommy_hash_t hash(const char *word) {
    size_t size = strlen(word);
    return size < 8 ? tommy_hash_u32(0, word, size) : (tommy_hash_t)tommy_hash_u64(0, word, size);
}

// Forgets the words that were seen less than `least` times.
static void rank(tommy_hashdyn *table, tommy_list *list, unsigned least) {
    tommy_list_sort(list, by_word);
    tommy_list_sort(list, by_count);
    for (tommy_node *node = tommy_list_head(list), *next; node; node = next) {
        Entry *entry = node->data;
        next = node->next;
        mix_string(entry->word);
        if (entry->count >= least) continue;
        tommy_list_remove_existing(list, node);
        free(tommy_hashdyn_remove(table, differs, entry->word, hash(entry->word)));
    }
}

int main(void) {
    Lines words = document_words();
    tommy_hashdyn table;
    tommy_list list;
    tommy_hashdyn_init(&table);
    tommy_list_init(&list);
    for (unsigned i = 1; i <= 1000000; i++) {
        const char *word = words.items[i % words.count];
        tommy_hash_t code = hash(word);
        Entry *entry = tommy_hashdyn_search(&table, differs, word, code);
        if (!entry) {
            REQUIRE(entry = calloc(1, sizeof *entry));
            entry->word = word;
            tommy_hashdyn_insert(&table, &entry->in_table, entry, code);
            tommy_list_insert_tail(&list, &entry->in_list, entry);
        }
        entry->count++;
        if (i % 20000 == 0) rank(&table, &list, 2 + random_skewed(100));
    }
    report("words kept", (long)tommy_hashdyn_count(&table));
    return 0;
}
