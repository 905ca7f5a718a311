// The combat simulator of Battle for Wesnoth: units with all kinds of abilities attack a defender in turn.

#include "workload.h"

int attack_main(int argc, char **argv);

static int fight(void) {
    static char *const abilities[] = {"maxhp=60",    "maxhp=60",       "drain,maxhp=60", "slow",
                                      "firststrike", "swarm,maxhp=60", "berserk",        "slow,firststrike"};
    char numbers[4][4][8], *arguments[22] = {"attack"};
    int count = 1;
    for (int unit = 0, units = random_between(2, 4); unit < units; unit++) {
        static const int lowest[] = {3, 1, 20, 30}, highest[] = {12, 5, 58, 80}; // damage, blows, health, chance to hit
        for (int i = 0; i < 4; i++)
            sprintf(arguments[count++] = numbers[unit][i], "%d", random_between(lowest[i], highest[i]));
        arguments[count++] = PICK(abilities);
    }
    return attack_main(count, arguments);
}

static int campaign(void) {
    int status = 0;
    for (int i = 0; i < 65; i++) status |= fight();
    return status;
}

int main(void) {
    enter_scratch_folder();
    run_filter("battles", campaign, (Text){"", 0, 0});
    return 0;
}
