// --reward: what the code of each function costs, for an agent to learn from.
#pragma once

#include "support/arena.h"
#include "support/observer.h"

#include <stdio.h>

typedef struct Reward Reward;

// It lives in the arena.
Reward *reward_new(Arena *arena);
// Notes each function that the back end makes.
Observer reward_observer(Reward *reward);
// As CSV, with a row for each.
void write_reward(const Reward *reward, FILE *out);
