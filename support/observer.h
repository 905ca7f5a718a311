// The one way to look inside a run of the compiler. --print-after, --remarks, the page of `explain` and the labellers
// are all observers. An observer only reads, so watching never changes the code.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Each is a bit, so that an observer can name a set. The comments say which members of Event are filled in.
typedef enum {
    EVENT_BEFORE_STEP = 1 << 0, // step, function; in the back end also machine
    EVENT_AFTER_STEP = 1 << 1,  // the same
    EVENT_DECISION = 1 << 2,    // verdict: a decision is final
    EVENT_COSTS = 1 << 3,       // costs: a pass knows what each choice costs, from a profile or by trying them all
    EVENT_REGION = 1 << 4,      // machine, region: the scheduler has chosen an order, and is about to apply it
    EVENT_ASSIGNMENT = 1 << 5,  // machine, allocation: registers are chosen, and the code still names virtual ones
    EVENT_PLACED = 1 << 6,      // machine: it has its place and its size in the object; so does code that -Os shares
    EVENT_REFUSAL = 1 << 7,     // function, refusal: a call will not be inlined, and no decision is taken about it
    EVENT_SELECTION = 1 << 8,   // machine, selector: instructions are selected, and each value has its virtual register
} EventType;

// Nothing in it outlives the call.
typedef struct {
    EventType type;
    const char *step; // a pass, a stage of the back end, or another step of the pipeline
    const struct Function *function;
    const struct MFunction *machine;
    union {
        const struct Verdict *verdict;
        const struct KnownCosts *costs;
        const struct ScheduledRegion *region;
        const struct Allocation *allocation;
        const struct Refusal *refusal;
        const struct Selector *selector;
    };
} Event;

// A zeroed one wants nothing.
typedef struct {
    uint32_t wants; // a set of EventType; the compiler does not work out the events that nobody wants
    void (*see)(const Event *event, void *context);
    void *context;
} Observer;

// The observer may be null.
static inline bool is_wanted(const Observer *observer, EventType type) { return observer && observer->wants & type; }

// Takes the members of an Event, which is built only if it is wanted.
#define notify(observer, type, ...) \
    (is_wanted(observer, type) ? (observer)->see(&(Event){type, __VA_ARGS__}, (observer)->context) : (void)0)

// For an observer that stands before another.
static inline void pass_on(const Observer *next, const Event *event) {
    if (is_wanted(next, event->type)) next->see(event, next->context);
}
