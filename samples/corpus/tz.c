// The time zone code: zic compiles the rules of four continents, and the library converts and formats times in them.

#include "documents.h"

#include <time.h>

int zic_main(int argc, char **argv);

int main(void) {
    Text rules = read_file(UNPACKED "tz/zones");
    enter_scratch_folder();
    write_file("zones", rules);
    REQUIRE(zic_main(6, (char *[]){"zic", "-b", "fat", "-d", ".", "zones", NULL}) == 0);
    Lines lines = split(rules, "\n");
    long same = 0;
    for (unsigned i = 0; i < lines.count; i++) {
        char zone[64], text[200];
        if (sscanf(lines.items[i], "Zone %63s", zone) != 1) continue;
        mix_file(zone);
        snprintf(text, sizeof text, "%s/%s", workload_folder, zone);
        setenv("TZ", text, 1);
        tzset();
        for (int n = 0; n < 450; n++) {
            time_t moment = 2000000000 - (time_t)random_skewed(4000000000u);
            struct tm local = *localtime(&moment);
            mix(text, strftime(text, sizeof text, n % 4 ? "%F %T %Z" : "%a, %e %B %Y %I:%M %p %z, week %V", &local));
            if (n % 16) continue;
            local.tm_mday += random_below(2) ? 0 : random_between(-40, 40);
            same += mktime(&local) == moment;
            mix_number((uint64_t)local.tm_yday);
        }
    }
    report("round trips", same);
    return 0;
}
