// flags: -Wswitch
// A switch on an enum needs a case for each value, or a default.
enum Color { RED, GREEN, BLUE, LAST = BLUE };
enum Signed { BELOW = -1, ABOVE = 1 };
struct Holder { enum Color color : 2; };

void warns(enum Color color, enum Signed sign) {
    switch (color) { case RED: case BLUE: break; } // warning: no case for 'GREEN'
    switch (sign) { case ABOVE: break; }           // warning: no case for 'BELOW'
}

#pragma GCC diagnostic error "-Wswitch"
void silent(enum Color color, enum Signed sign, struct Holder holder) {
    switch (color) { case RED: case GREEN: case BLUE: break; }
    switch (color) { case RED ... BLUE: break; }
    switch (color) { case RED: default: break; }
    switch ((int)color) { case RED: break; }
    switch (+color) { case RED: break; }
    switch (color & 1) { case RED: break; }
    switch (RED) { case RED: break; }
    switch ((enum Color)1) { case GREEN: break; }
    switch (sign) { case -1: case 1: break; }
    switch (holder.color) { case 0: case 1: case 2: break; }
}
