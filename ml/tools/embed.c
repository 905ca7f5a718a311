// Turns model files into C tables, so that the compiler parses nothing when it starts.
//
//     embed FILE.model... > models.c
//
// A model is one initializer: outside a function, a compound literal is as constant and as lasting as a named array.
#include "ml/model.h"

#include <stdlib.h>

static void print_string(const char *text) {
    putchar('"');
    for (; *text; text++) {
        unsigned char letter = (unsigned char)*text;
        if (letter < ' ' || letter > '~' || strchr("\"\\?", letter))
            printf("\\%03o", letter);
        else
            putchar(letter);
    }
    printf("\", ");
}

// Every array ends with a spare element, because C has no empty ones.
static void print_words(Words words) {
    printf("{(const char *const[]){");
    for (uint32_t i = 0; i < words.count; i++) print_string(words.items[i]);
    printf("0}, %u},\n", words.count);
}

static void print_scorer(const Scorer *scorer) {
    printf("{%d, %u, %u, %u, %aF, (const Split[]){\n", scorer->form, scorer->input_count, scorer->count, scorer->depth,
           (double)scorer->bias);
    for (size_t i = 0; i < split_count(scorer); i++)
        printf("{%aF, %u},\n", (double)scorer->splits[i].threshold, scorer->splits[i].input);
    puts("{0, 0}}, (const float[]){");
    for (size_t i = 0; i < number_count(scorer); i++) printf("%aF,\n", (double)scorer->numbers[i]);
    printf("0}, %s", scorer->next ? "&(const Scorer)" : "0");
    if (scorer->next) print_scorer(scorer->next);
    puts("},");
}

static void print_model(const Model *model) {
    printf("&(const Model){");
    print_string(model->kind);
    print_string(model->learner);
    printf("%d, %d, %aF,\n", model->goal, model->output, (double)model->margin);
    print_words(model->codebases);
    print_words(model->inputs);
    print_words(model->choices);
    puts("(const Scorer[]){");
    for (uint32_t i = 0; i < scorer_count(model); i++) print_scorer(&model->scorers[i]);
    puts("}, (const InputRange[]){");
    for (uint32_t i = 0; i < model->range_count; i++)
        printf("{%u, %aF, %aF},\n", model->ranges[i].input, (double)model->ranges[i].low,
               (double)model->ranges[i].high);
    printf("{0, 0, 0}}, %u},\n", model->range_count);
}

int main(int argc, char **argv) {
    Arena arena = {0};
    puts("// Written by ml/tools/embed.c.\n#include \"ml/model.h\"\nconst Model *const embedded_models[] = {");
    for (int i = 1; i < argc; i++) print_model(read_model(&arena, argv[i]));
    puts("0};");
    arena_release(&arena);
    return fflush(stdout) || ferror(stdout) ? EXIT_FAILURE : EXIT_SUCCESS;
}
