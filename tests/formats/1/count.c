// The program that the files in this folder were made from. Their sites name its lines and columns.
#include <stdio.h>
#include <string.h>

int weigh(const char *text);
int count_long_words(const char *text, unsigned least);

static int weight(int letter) {
    switch (letter) {
    case 'a': return 3;
    case 'e': return 5;
    case ' ': return 0;
    }
    return letter & 7;
}

int weigh(const char *text) {
    int total = 0;
    for (; *text; text++) total += weight(*text);
    return total;
}

int count_long_words(const char *text, unsigned least) {
    int count = 0;
    while (*text) {
        char word[16];
        unsigned length = (unsigned)strcspn(text, " ");
        if (length >= sizeof word) break;
        snprintf(word, sizeof word, "%.*s", (int)length, text);
        text += length + (text[length] != 0);
        if (strlen(word) < least) continue;
        count++;
    }
    return count;
}

int main(int argc, char **argv) {
    const char *text = argc > 1 ? argv[1] : "a stored file means today what it meant when it was written";
    int total = 0;
    for (unsigned least = 0; least < 10; least++) total += count_long_words(text, least);
    printf("%d %d\n", weigh(text), total);
    return 0;
}
