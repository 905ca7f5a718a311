// flags: -Wimplicit-fallthrough
// Falling into a case warns, unless the author says so or nothing comes of it.
void work(void);
_Noreturn void stop(void);
#define STOP() do { stop(); } while (0)
#define LEAVE(n) do { if (n) return; else goto out; } while (0)
#define FALL_THROUGH __attribute__((fallthrough))

void warns(int n) {
    switch (n) {
    case 0: work();
    case 1: if (n) break; // warning: is a 'break' missing?
    default: work();      // warning: is a 'break' missing?
    }
}

#pragma GCC diagnostic error "-Wimplicit-fallthrough"
void silent(int n) {
    switch (n) {
    case 0:
    case 1: work(); FALL_THROUGH;
    case 2: work(); // falls through
    case 3: { work(); __attribute__((fallthrough)); }
    case 4: if (n) { work(); FALL_THROUGH; } else break;
    case 5: stop();
    case 6: STOP();
    case 7: LEAVE(n);
    case 8: for (;;) work();
    case 9: while (1) work();
    case 10: if (n) return; else break;
    case 11: __builtin_unreachable();
    case 12: switch (n) { case 0: return; default: stop(); }
    case 13: n ? stop() : stop();
    case 14: work(), stop();
    case 15: (void)stop();
    case 16: if (1) break;
    case 17: ({ stop(); });
    case 18: {}
    case 19:;
    case 20: work(); break; work();
    case 21: ((void)sizeof n, ({ if (0) ; else stop(); }));
    case 22: 0 ? (void)0 : stop();
    case 23: work();
    case 24: break;
    case 25: work();
    default:;
    }
out:
    work();
}
