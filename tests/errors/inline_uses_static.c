// An inline definition with external linkage must not name what is private to its unit (C17 6.7.4).
static int private;
inline int shared(void) { return private; } // warning: 'private' is static
