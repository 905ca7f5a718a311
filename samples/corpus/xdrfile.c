// The trajectory files of GROMACS: writes a protein in water, compressed and in full, and reads it back.

#include "workload.h"
#include "xdrfile_trr.h"
#include "xdrfile_xtc.h"

enum { PROTEIN = 900, ATOMS = 4500, FRAMES = 220 };

static rvec positions[ATOMS], read_back[ATOMS];

// An atom lies beside the one before it, except the first of each water molecule.
static void place_atoms(void) {
    for (int i = 0; i < ATOMS; i++)
        for (int axis = 0; axis < 3; axis++)
            positions[i][axis] =
                (float)(i == 0 || (i >= PROTEIN && i % 3 == 0) ? random_real(0, 5)
                                                               : positions[i - 1][axis] + random_real(-0.09, 0.09));
}

int main(void) {
    enter_scratch_folder();
    matrix box = {{5, 0, 0}, {0, 5, 0}, {0, 0, 5}};
    XDRFILE *packed = xdrfile_open("packed", "w"), *full = xdrfile_open("full", "w");
    for (int step = 0; step < FRAMES; step++) {
        place_atoms();
        REQUIRE(write_xtc(packed, ATOMS, step, (float)step, box, positions, step % 8 ? 1000 : 100000) == exdrOK);
        if (step % 10 == 0)
            REQUIRE(write_trr(full, ATOMS, step, (float)step, 0, box, positions, positions, NULL) == exdrOK);
    }
    xdrfile_close(packed);
    xdrfile_close(full);
    report("compressed bytes", mix_file("packed"));
    packed = xdrfile_open("packed", "r"), full = xdrfile_open("full", "r");
    int step, parts = 0, frames = 0;
    float time, precision;
    for (; read_xtc(packed, ATOMS, &step, &time, box, read_back, &precision) == exdrOK; frames++)
        mix(read_back, sizeof read_back);
    for (; read_trr(full, ATOMS, &step, &time, &precision, box, read_back, positions, NULL, &parts) == exdrOK; frames++)
        mix(read_back, sizeof read_back);
    report("frames read", frames);
    return 0;
}
