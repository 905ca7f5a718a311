// flags: -Wmisleading-indentation
// A statement warns if it lines up with the guarded one before it.
void work(void);
#define TWICE work(); work()
#define EACH(n) while (n--)

void warns(int n) {
    if (n)
        work();
        work(); // warning: as if line 8 guarded it
    while (n--)
        work();
        work(); // warning: are braces missing?
    if (n)
        work();
    else
        n++;
        work(); // warning: are braces missing?
}

#pragma GCC diagnostic error "-Wmisleading-indentation"
void silent(int n) {
    if (n)
        work();
    work();
    if (n)
    work();
    work();
    if (n) {
        work();
    }
        work();
    if (n)
        TWICE;
    for (; n; n--)
        if (n)
            work();
        else
            work();
    EACH(n)
        work();
    if (n)
        work();
#if 1
        work();
#endif
    do
        if (n)
            work();
            while (n);
}
