// flags: -pthread -latomic
// No update of an atomic object is lost, no read is torn, and a release publishes what came before it.
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>

enum { THREADS = 4, ROUNDS = 20000 };

typedef struct { int up, down; } Pair;
typedef struct { unsigned char bytes[3]; } Three;
typedef struct { long first, second, third; } Large;
typedef struct Node { struct Node *next; } Node;

static _Atomic long counter;
static _Atomic unsigned short wrapping;
static _Atomic unsigned product = 1, toggled;
static _Atomic float single;
static _Atomic double real;
static _Atomic __int128 wide;
static _Atomic Pair pair;
static _Atomic Large large;
static struct { _Atomic Three three; _Atomic unsigned char neighbour; } packed;
static atomic_int fetched, torn, started;
static Node nodes[THREADS][ROUNDS], *_Atomic stack;
static atomic_flag lock = ATOMIC_FLAG_INIT;
static long guarded, message;
static atomic_bool is_sent;

static void update_records(void) {
    Pair old = pair;
    while (!atomic_compare_exchange_weak(&pair, &old, ((Pair){old.up + 1, old.down - 1}))) torn += old.up != -old.down;
    Large seen = large;
    while (!atomic_compare_exchange_weak(&large, &seen, ((Large){seen.first + 1, 0, seen.third + 1}))) torn += seen.first != seen.third;
    Three three = packed.three;
    while (!atomic_compare_exchange_weak(&packed.three, &three, ((Three){{three.bytes[0] + 1, 0, three.bytes[2] + 3}}))) continue;
    packed.neighbour++;
}

static void *work(void *own) {
    for (started++; started < THREADS;) sched_yield();
    for (Node *node = own; node < (Node *)own + ROUNDS; node++) {
        counter += 3, counter--, wrapping++, product *= 3, toggled ^= 5, single += 1, real -= 0.5, wide += -1UL;
        atomic_fetch_add_explicit(&fetched, 2, memory_order_relaxed);
        update_records();
        node->next = atomic_load_explicit(&stack, memory_order_relaxed);
        while (!atomic_compare_exchange_weak(&stack, &node->next, node)) continue;
        while (atomic_flag_test_and_set_explicit(&lock, memory_order_acquire)) sched_yield();
        guarded++;
        atomic_flag_clear_explicit(&lock, memory_order_release);
    }
    return NULL;
}

static void *receive(void *result) {
    while (!atomic_load_explicit(&is_sent, memory_order_acquire)) continue;
    *(long *)result = message;
    return NULL;
}

int main(void) {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, work, nodes[i]);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    long pushed = 0, received = 0;
    for (Node *node = stack; node; node = node->next) pushed++;
    printf("%ld %d %u %u %g %g %ld\n", counter, wrapping, product, toggled, single, real, (long)(wide >> 64));
    Pair last = pair;
    Three three = packed.three;
    printf("%d %ld %d %d %d\n", last.up, atomic_load(&large).third, three.bytes[0], three.bytes[2], packed.neighbour);
    printf("%d %d %ld %ld\n", fetched, torn, pushed, guarded);
    pthread_create(threads, NULL, receive, &received);
    message = 42;
    atomic_store_explicit(&is_sent, 1, memory_order_release);
    pthread_join(threads[0], NULL);
    printf("%ld\n", received);
}
