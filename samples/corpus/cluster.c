// The C Clustering Library: groups gene profiles with gaps by k-means, medoids, trees and a map, and finds their axes.

#include "cluster.h"
#include "workload.h"

#include <math.h>

enum { GENES = 160, SAMPLES = 14, GROUPS = 6 };

static double values[GENES][SAMPLES], *data[GENES], weights[GENES], triangle[GENES][GENES], *distances[GENES];
static int present[GENES][SAMPLES], *mask[GENES], groups[GENES];

static void make_profiles(void) {
    for (int gene = 0; gene < GENES; gene++) {
        data[gene] = values[gene], mask[gene] = present[gene], distances[gene] = triangle[gene], weights[gene] = 1;
        unsigned family = 1 + random_skewed(GROUPS);
        for (unsigned i = 0; i < SAMPLES; i++) {
            values[gene][i] = round(100 * (family * (i + family) % 7 + random_real(-2, 2))) / 100;
            present[gene][i] = random_below(25) != 0;
        }
    }
}

static void cluster_by(char metric, char linkage) {
    double error;
    int found;
    kcluster(GROUPS, GENES, SAMPLES, data, mask, weights, 0, 3, metric == 'b' ? 'm' : 'a', metric, groups, &error,
             &found);
    mix(groups, sizeof groups);
    distancematrix(GENES, SAMPLES, data, mask, weights, metric, 0, distances);
    kmedoids(GROUPS, GENES, distances, 10, groups, &error, &found);
    mix(groups, sizeof groups);
    for (int transposed = 0; transposed < 2; transposed++) {
        Node *tree = treecluster(GENES, SAMPLES, data, mask, weights, transposed, metric, linkage, NULL);
        int count = transposed ? SAMPLES : GENES;
        REQUIRE(tree && cuttree(count, tree, GROUPS, groups));
        mix(groups, sizeof groups);
        REQUIRE(sorttree(count - 1, tree, NULL, groups));
        mix(groups, sizeof groups);
        free(tree);
    }
    report("clusters", lround(100 * error));
}

int main(void) {
    for (int i = 0; i < 12; i++) {
        make_profiles();
        cluster_by("ebcauxsk"[i % 8], "cams"[i % 4]);
        int cells[GENES][2];
        somcluster(GENES, SAMPLES, data, mask, weights, 0, 3, 3, 0.02, 1500, 'e', NULL, cells);
        mix(cells, sizeof cells);
        double strengths[SAMPLES];
        REQUIRE(pca(GENES, SAMPLES, data, distances, strengths) == 0);
        report("first axis", lround(100 * strengths[0]));
    }
    return 0;
}
