// Agents: programs outside minicc that take its decisions, under --policy KIND=ask:COMMAND (docs/agents.md).
// A command is started once, however many kinds, deciders and forked jobs ask it.
#pragma once

#include "ml/decider.h"

enum { DEFAULT_AGENT_SECONDS = 10 };

// For the agents that start from now on: how long an answer may take; 0 for no limit.
void set_agent_time_limit(uint32_t seconds);
// The first question would do so too. An early start lets an interpreter load while minicc parses, and must come before
// any `fork`.
void start_agent(const char *command);

// Returns a legal answer, whose text lasts. `hand` is the hand rule's, and is what repeating its choice gives.
// An agent that dies, hangs or answers illegally is fatal.
Answer ask_agent(const char *command, const Question *question, const char *site, bool is_in_trial, Answer hand);

// Ends their input, and waits until they have finished. Call it once the outputs are in place, for them to read.
// Agents that are left when the process ends are killed, so that none learns from a failed build.
void finish_agents(void);
