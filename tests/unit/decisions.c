// The seam, the model format and the CSV reader, with a small kind of decision of the test's own.
#include "ml/decider.h"
#include "ml/policy.h"
#include "support/csv.h"
#include "support/file.h"

#include <criterion/criterion.h>
#include <stdlib.h>

static Arena arena;

static const char *const sizes[] = {"small", "medium", "large"};
static const Feature size_features[] = {{"thirst", ""}, {"money", ""}};

static Answer smallest(const float *features, ChoiceSet legal) {
    (void)features;
    return (Answer){.choice = (uint32_t)__builtin_ctz(legal)};
}

static const DecisionKind cup = {"cup",
                                 "",
                                 PHASE_PASSES,
                                 .choices = sizes,
                                 .choice_count = 3,
                                 .features = size_features,
                                 .feature_count = 2,
                                 .hand_rule = smallest};
static const DecisionKind *const kinds[] = {&cup};

// It prefers large to medium to small if there is money, and else the other way round. Its names are out of order.
#define CUP_MODEL(margin)                                                                                 \
    "minicc-model 1\nkind cup\ngoal any\nlearner tree\noutput costs\nmargin " margin "\ncodebase cafe\n"  \
    "input money\nchoice large\nchoice medium\nchoice small\n"                                            \
    "scorer trees 1 2 0\ntree\n split money 2.5\n  leaf 1\n  leaf -1\nscorer linear 1 0 0.1\nrow 0 0 0\n" \
    "scorer trees 1 1 0.25\ntree\n split money 2.5\n  leaf -1\n  leaf 1\nend\n"

static const char *file_with(const char *text) {
    const char *path = temporary_file(".txt");
    Output output = output_open(path);
    fputs(text, output.stream);
    output_commit(&output);
    return path;
}

static Decider *decider_with(const char *policy, const char *replay, FILE *log) {
    const char *setting = arena_format(&arena, "cup=%s", policy);
    return decider_new(&(DeciderOptions){kinds, 1, {&setting, 1, 1}, .seed = 1, .log = log, .replay_path = replay});
}

static Site site_on(uint32_t line) {
    return (Site){"src/a.c", intern_string("f"), {.line = line, .column = 2}, NULL, NULL};
}

static const char *ask(Decider *decider, uint32_t line, float money, ChoiceSet legal) {
    Site site = site_on(line);
    return decide(decider, &cup, &site, (float[]){100, money}, legal).text;
}

Test(decisions, a_model_binds_features_and_choices_by_name) {
    const char *path = file_with(CUP_MODEL("0"));
    Decider *decider = decider_with(path, NULL, NULL);
    cr_assert_str_eq(ask(decider, 1, 3, ALL_CHOICES), "large");
    cr_assert_str_eq(ask(decider, 1, 2, ALL_CHOICES), "small");
    cr_assert_str_eq(ask(decider, 1, 3, 3), "medium");
    cr_assert_str_eq(ask(decider_with(arena_format(&arena, "inverted:%s", path), NULL, NULL), 1, 3, ALL_CHOICES),
                     "small");
}

Test(decisions, a_margin_protects_the_hand_rule) {
    cr_assert_str_eq(ask(decider_with(file_with(CUP_MODEL("2")), NULL, NULL), 1, 3, ALL_CHOICES), "large");
    cr_assert_str_eq(ask(decider_with(file_with(CUP_MODEL("2.5")), NULL, NULL), 1, 3, ALL_CHOICES), "small");
}

Test(decisions, a_model_is_written_as_it_was_read) {
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    write_model(read_model(&arena, file_with(CUP_MODEL("0.1"))), out);
    fclose(out);
    cr_assert_str_eq(text, CUP_MODEL("0.1"));
    free(text);
}

Test(decisions, the_log_says_who_really_decided) {
    char *text;
    size_t size;
    FILE *log = open_memstream(&text, &size);
    Decider *decider = decider_with("large", file_with("Choice;Site;Kind\r\nmedium;a.c:f:1:2#2;cup\r\n"), log);
    ask(decider, 1, 0, ALL_CHOICES);
    ask(decider, 1, 0, ALL_CHOICES);
    ask(decider, 2, 0, 3);
    fclose(log);
    cr_assert_str_eq(text, "kind,site,policy,choice,probability\ncup,a.c:f:1:2,fixed,large,\n"
                           "cup,a.c:f:1:2#2,replay,medium,\ncup,a.c:f:2:2,hand,small,\n");
    free(text);
}

Test(decisions, random_answers_are_legal_varied_and_blind_to_the_log) {
    FILE *log = tmpfile();
    Decider *quiet = decider_with("random", NULL, NULL), *logged = decider_with("random", NULL, log);
    int large = 0;
    for (uint32_t line = 0; line < 200; line++) {
        const char *answer = ask(quiet, line, 0, 5);
        cr_assert_str_eq(ask(logged, line, 0, 5), answer);
        cr_assert_str_neq(answer, "medium");
        large += !strcmp(answer, "large");
    }
    cr_assert(large > 70 && large < 130);
    fclose(log);
}

static ForcedAnswer cup_at(const char *site, const char *choice) {
    ForcedAnswer row;
    cr_assert_null(parse_forced_answer(kinds, 1, "cup", site, choice, &row, &arena));
    return row;
}

Test(decisions, the_highest_layer_of_forced_answers_wins) {
    Decider *decider =
        decider_with("small", file_with("kind,site,choice\ncup,a.c:f:1:2,large\ncup,a.c:f:3:2,large"), NULL);
    AnswerTable *lower = new_layer(NULL, &arena), *upper = new_layer(lower, &arena);
    force_answer(lower, cup_at("a.c:f:1:2", "medium"), &arena);
    force_answer(lower, cup_at("a.c:f:2:2", "medium"), &arena);
    force_answer(upper, cup_at("a.c:f:2:2", "large"), &arena);
    decider_force(decider, upper);
    cr_assert_str_eq(ask(decider, 1, 0, ALL_CHOICES), "medium");
    cr_assert_str_eq(ask(decider, 2, 0, ALL_CHOICES), "large");
    cr_assert_str_eq(ask(decider, 3, 0, ALL_CHOICES), "large");
    cr_assert_str_eq(ask(decider, 2, 0, ALL_CHOICES), "small", "a second visit is another site");
    decider_restart(decider);
    cr_assert_str_eq(ask(decider, 2, 0, 3), "small", "an illegal answer is not forced");

    upper->policy = &(Policy){&cup, .type = POLICY_HAND};
    decider_restart(decider);
    cr_assert_str_eq(ask(decider, 1, 0, ALL_CHOICES), "small");
}

Test(decisions, random_answers_do_not_depend_on_other_functions) {
    Decider *alone = decider_with("random", NULL, NULL), *interrupted = decider_with("random", NULL, NULL);
    Site elsewhere = {"src/a.c", .function = intern_string("g")};
    for (uint32_t line = 0; line < 50; line++) {
        decide(interrupted, &cup, &elsewhere, (float[]){0, 0}, ALL_CHOICES);
        cr_assert_str_eq(ask(interrupted, line, 0, ALL_CHOICES), ask(alone, line, 0, ALL_CHOICES));
    }
}

static double prefer_long_names(const Answer *answer, void *context) {
    ++*(int *)context;
    return -(double)strlen(answer->text);
}

Test(decisions, a_trial_keeps_the_cheapest_of_the_best_few) {
    int tried = 0;
    Site site = site_on(1);
    Decider *decider = decider_with(file_with(CUP_MODEL("0")), NULL, NULL);
    Answer answer =
        decide_by_trial(decider, &cup, &site, (float[]){0, 3}, ALL_CHOICES, &(Trial){2, prefer_long_names, &tried});
    cr_assert_str_eq(answer.text, "medium");
    cr_assert_eq(tried, 2);
}

Test(csv, a_spreadsheets_file_reads_like_a_clean_one) {
    CsvTable table = csv_read(
        &arena, file_with("\xef\xbb\xbfMy data\r\n\r\nName; VALUE ;\r\n\"a;\"\"b\"\"\";1,5;\r\n;;\r\nc; 2"), "name");
    cr_assert_eq(table.rows.count, 2);
    cr_assert_str_eq(table.rows.items[0].cells[0], "a;\"b\"");
    cr_assert_eq(csv_number(&table, &table.rows.items[0], csv_column(&table, "value")), 1.5);
    cr_assert_eq(table.rows.items[1].line, 6);
}

Test(csv, any_text_stays_text_and_comes_back) {
    const char *texts[] = {"=1+1", "'=x", "'plain", "-3", "a,b", "say \"hi\"", "two\nlines", " blank"};
    const char *path = temporary_file(".csv");
    Output output = output_open(path);
    CsvWriter writer = {.out = output.stream};
    fputs("text\n", writer.out);
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        csv_put_text(&writer, texts[i]);
        csv_end_row(&writer);
    }
    output_commit(&output);
    cr_assert_not_null(strstr(read_file(&arena, path).text, "\n'=1+1\n"));
    CsvTable table = csv_read(&arena, path, "text");
    for (size_t i = 0; i < COUNT_OF(texts); i++) cr_assert_str_eq(table.rows.items[i].cells[0], texts[i]);
}
