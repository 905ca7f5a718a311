// A mean of a linear model and boosted trees. The two err differently: a sum trusts a rare feature wherever it
// shows, and trees see how features combine. On unseen code their mean tends to beat both.
#include "ml/learners/learner.h"

// For a probability p the trees give log-odds, and those are about 4 (p - 1/2). So least squares can be the linear
// part, which predicts directions better than logistic regression. That line is too flat at its ends, so the two
// shares, which were chosen on held-out branches, add up to more than one.
static const float LINE_SHARE = 0.5F * 4, LOG_ODDS_SHARE = 0.625F;

// It suits the two forms whose numbers all scale the result.
static Scorer scale(Scorer scorer, float factor, Arena *arena) {
    float *numbers = arena_array(arena, float, number_count(&scorer));
    for (size_t i = 0; i < number_count(&scorer); i++) numbers[i] = scorer.numbers[i] * factor;
    scorer.numbers = numbers;
    scorer.bias *= factor;
    return scorer;
}

static Scorer fit_blend(const Examples *examples, const LearnerSettings *settings, Arena *arena) {
    Scorer sum = least_squares_learner.fit(examples, settings, arena);
    if (examples->are_probabilities) sum.bias -= 0.5F;
    sum = scale(sum, examples->are_probabilities ? LINE_SHARE : 0.5F, arena);
    Scorer trees = scale(boosted_trees_learner.fit(examples, settings, arena),
                         examples->are_probabilities ? LOG_ODDS_SHARE : 0.5F, arena);
    sum.next = arena_copy(arena, &trees, sizeof trees);
    return sum;
}

const Learner blend_learner = {"blend", "a mean of linear and boosted", FITS_EITHER, fit_blend};
