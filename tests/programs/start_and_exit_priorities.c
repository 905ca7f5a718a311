// A function that is both a constructor and a destructor has a priority as each.
#include <stdio.h>

static int started;

__attribute__((constructor(400), destructor(150))) static void late(void) { printf("late %d\n", started); }
__attribute__((constructor(150), destructor)) static void early(void) { printf("early %d\n", started); }
__attribute__((constructor, destructor(500))) static void last(void) { printf("last %d\n", started); }
__attribute__((constructor(300), destructor(300))) static void middle(void) { printf("middle %d\n", started); }

int main(void) { return !++started; }
