// flags: -Wunused-result
// A cast to void excuses `nodiscard`, and not `warn_unused_result`.
__attribute__((warn_unused_result)) int checked(void);
[[nodiscard]] int wanted(void);
int plain(void);

int warns(void) {
    checked();       // warning: 'checked'
    (void)checked(); // warning: warn_unused_result
    wanted();        // warning: nodiscard
    for (;; checked()) // warning: 'checked'
        return 0;
}

#pragma GCC diagnostic error "-Wunused-result"
int silent(void) {
    int n = checked();
    (void)wanted();
    (void)!checked();
    plain();
    if (checked()) n++;
    n += ({ checked(); });
    n += ({ char variable[n]; (void)variable; checked(); });
    n += ({ plain(), checked(); });
    n += (plain(), checked());
    n += sizeof(checked(), 1);
    (void)sizeof checked();
    __typeof__(({ checked(); 1; })) other = n;
    return other;
}
