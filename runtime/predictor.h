// A branch predictor like a processor's, after Seznec and Michaud's TAGE ("A case for (partially) tagged geometric
// history length branch prediction", 2006). A program that counts its branches runs it too, and so learns which of
// them are hard to predict, on any machine and without hardware counters.
//
// A branch that goes left and right by turns has no bias, and is never missed; one that follows random data is missed
// half of the time. What tells them apart is history. Each table is indexed by the branch and by a longer stretch of
// the outcomes before it, and the longest that has an opinion gives the prediction. A miss makes an entry in a longer
// table, so a branch takes only as much history as it needs. An entry holds the number of a way, so a jump through a
// table is predicted like any other branch.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { PREDICTOR_TABLES = 5, PREDICTOR_INDEX_BITS = 12, MOST_CONFIDENCE = 3, MOST_USEFULNESS = 3 };

typedef struct {
    uint16_t tag, way;
    uint8_t confidence;
    uint8_t usefulness; // how often it was right where the next shorter history was wrong
} PredictorEntry;

// A zeroed one has seen nothing.
typedef struct {
    uint64_t histories[PREDICTOR_TABLES];
    PredictorEntry tables[PREDICTOR_TABLES][1 << PREDICTOR_INDEX_BITS];
} Predictor;

static inline uint64_t scramble(uint64_t bits) {
    bits *= 0x9e3779b97f4a7c15;
    return (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
}

// An outcome that is shifted by 16 bits at each branch is gone after 4. So the tables see 0, 4, 11, 32 and 64 branches.
static inline void remember_outcome(Predictor *predictor, uint32_t branch, uint16_t way) {
    static const uint8_t shifts[PREDICTOR_TABLES] = {0, 16, 6, 2, 1};
    uint64_t outcome = (scramble(branch) >> 48) + way;
    for (int table = 1; table < PREDICTOR_TABLES; table++)
        predictor->histories[table] = predictor->histories[table] << shifts[table] ^ outcome;
}

static inline void train_entry(PredictorEntry *entry, uint16_t way) {
    if (entry->way == way)
        entry->confidence += entry->confidence < MOST_CONFIDENCE;
    else if (entry->confidence)
        entry->confidence--;
    else
        entry->way = way;
}

// Says whether the predictor foresaw that this branch would go this way, and teaches it.
static inline bool predict_and_learn(Predictor *predictor, uint32_t branch, uint16_t way) {
    PredictorEntry *entries[PREDICTOR_TABLES];
    uint16_t tags[PREDICTOR_TABLES];
    int longest = 0, sure = 0, shorter = 0; // the tables that match: the longest, the longest that is sure, the next
    for (int table = 0; table < PREDICTOR_TABLES; table++) {
        uint64_t key = scramble(predictor->histories[table] ^ (uint64_t)branch << 24);
        entries[table] = &predictor->tables[table][key >> (64 - PREDICTOR_INDEX_BITS)];
        tags[table] = (uint16_t)(key >> 32);
        if (entries[table]->tag != tags[table]) continue;
        longest = table;
        if (entries[table]->confidence) shorter = sure, sure = table;
    }
    bool is_right = entries[sure]->way == way;
    if (is_right && entries[shorter]->way != way && entries[sure]->usefulness < MOST_USEFULNESS)
        entries[sure]->usefulness++;
    for (int table = longest + 1; table < PREDICTOR_TABLES && !is_right; table++) {
        PredictorEntry *entry = entries[table];
        if (entry->usefulness) {
            entry->usefulness--;
            continue;
        }
        entry->tag = tags[table], entry->way = way, entry->confidence = 0;
        break;
    }
    train_entry(entries[sure], way);
    if (longest != sure) train_entry(entries[longest], way);
    remember_outcome(predictor, branch, way);
    return is_right;
}
