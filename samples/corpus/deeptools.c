// The interval trees of deepTools: indexes the transcripts of a genome, and matches regions to them in every way.

#include "gtf.h"
#include "workload.h"

enum { CHROMOSOME_SIZE = 8000000 };

static char *const chromosomes[] = {"chr1", "chr2", "chr3", "chr7", "chr11", "chr19", "chrX", "chrY", "chrM"};

static GTFtree *make_genome(void) {
    GTFtree *tree = initGTFtree();
    for (unsigned i = 0; i < 12000; i++) {
        char name[32], *chromosome = chromosomes[random_skewed(LENGTH(chromosomes) - 1)];
        snprintf(name, sizeof name, "transcript%u", i);
        uint32_t start = random_below(CHROMOSOME_SIZE), end = start + 200 + random_skewed(30000);
        REQUIRE(addGTFentry(tree, chromosome, start, end, (uint8_t)random_below(2), name, i % 3, 0) == 0);
    }
    sortGTF(tree);
    return tree;
}

int main(void) {
    for (int round = 0; round < 4; round++) {
        GTFtree *tree = make_genome();
        long overlaps = 0;
        for (int i = 0; i < 40000; i++) {
            char *chromosome = chromosomes[random_skewed(LENGTH(chromosomes))];
            uint32_t start = random_below(CHROMOSOME_SIZE), end = start + 100 + random_skewed(20000);
            int match = i % 4 ? GTF_MATCH_ANY : (int)random_below(6), strands = (int)random_skewed(4);
            overlapSet *found = findOverlaps(NULL, tree, chromosome, start, end, i & 1, match, strands, 0, NULL);
            for (int n = 0; n < found->l; n++) mix_number(found->overlaps[n]->start);
            if (found->l) mix_string(getAttribute(tree, found->overlaps[0], "transcript_id"));
            overlaps += found->l;
            os_destroy(found);
        }
        destroyGTFtree(tree);
        report("overlaps", overlaps);
    }
    return 0;
}
