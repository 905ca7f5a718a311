// flags: -Wmaybe-uninitialized
// A read warns only if one branch leads straight to it without a value.
int next(void);
void fill(int *);
_Noreturn void stop(void);
enum Side { LEFT, RIGHT };

int one_arm(int n) { int x; if (n) x = next(); return x; } // warning: 'x' may be used uninitialized

#pragma GCC diagnostic error "-Wmaybe-uninitialized"
int both_arms(int n) { int x; if (n) x = 1; else x = 2; return x; }
int same_test(int n) { int x; if (n) x = next(); next(); if (n) return x; return 0; }
int by_address(int n) { int x; if (n) fill(&x); else stop(); return x; }
int all_cases(enum Side side) { int x; switch (side) { case LEFT: x = 1; break; case RIGHT: x = 2; } return x; }
int counted(void) { int x; for (int i = 0; i < 3; i++) x = next(); return x; }
int flagged(void) { int x, is_done = 0; while (!is_done) x = next(), is_done = x > 0; return x; }
int guarded(int n) { int x; if (n <= 0) return 0; for (int i = 0; i < n; i++) x = next(); return x; }
int opposite(int n) { int x; if (n) x = next(); if (!n) x = 2; return x; }
int in_test(int n) { int x; if (n && (x = next())) return x; return 0; }
int once(int n) { int x; do { x = next(); } while (n--); return x; }
void discarded(int n) { int x; if (n) x = next(); (void)x; }
