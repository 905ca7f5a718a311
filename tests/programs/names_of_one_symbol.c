// What one name of a symbol promises, or offers as its body, does not hold for the symbol's other names.
int printf(const char *, ...);

int total = 1;
extern const int total_view __asm__("total");
extern const int total_alias __attribute__((alias("total")));

int next(void) { return total++; }
extern int pure_next(void) __asm__("next") __attribute__((const));
extern void last_next(void) __asm__("next") __attribute__((noreturn));
void (*volatile kept[])(void) = {(void (*)(void))pure_next, last_next};

extern int real_putchar(int) __asm__("putchar");
extern inline __attribute__((gnu_inline, always_inline)) int putchar(int letter) { return real_putchar(letter + 1); }

static int absent(void) __attribute__((weakref("no_such_function")));
static int present(void) __attribute__((weakref, alias("next")));

int main(void) {
    const int *volatile view = &total_view;
    next();
    next();
    int first = total_alias;
    present();
    printf("%d %d %d %d\n", first, total_alias, *view, absent == 0);
    putchar('a');
    real_putchar('\n');
}
