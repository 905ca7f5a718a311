// One option priced in three ways: by the formula of Black and Scholes, by a binomial tree, and by simulation.

#include <math.h>
#include <stdint.h>
#include <stdio.h>

enum { STRIKES = 2000, LEVELS = 3000, PATHS = 4096, DAYS = 1000 };
static const double PRICE = 100, RATE = 0.03, VOLATILITY = 0.25, PI = 3.14159265358979323846;

// The normal distribution, to four digits or so.
static double normal_below(double x) {
    double t = 1 / (1 + 0.33267 * fabs(x));
    double tail = exp(-x * x / 2) / sqrt(2 * PI) * t * (0.4361836 + t * (-0.1201676 + t * 0.9372980));
    return x < 0 ? tail : 1 - tail;
}

static void price_puts(double *values, const double *strikes, int count, double years) {
    for (int i = 0; i < count; i++) {
        double spread = VOLATILITY * sqrt(years);
        double d = (log(PRICE / strikes[i]) + RATE * years) / spread + spread / 2;
        values[i] = strikes[i] * exp(-RATE * years) * normal_below(spread - d) - PRICE * normal_below(-d);
    }
}

// It may be exercised early.
static double price_by_tree(double strike) {
    static double values[LEVELS + 1], prices[LEVELS + 1];
    double up = exp(VOLATILITY / sqrt(LEVELS)), growth = exp(RATE / LEVELS), chance = (growth - 1 / up) / (up - 1 / up);
    for (int i = 0; i <= LEVELS; i++) {
        prices[i] = PRICE * pow(up, 2 * i - LEVELS);
        values[i] = fmax(strike - prices[i], 1e-9);
    }
    for (int level = LEVELS; level > 0; level--) {
        for (int i = 0; i < level; i++) {
            double held = (chance * values[i + 1] + (1 - chance) * values[i]) / growth;
            prices[i] *= up;
            values[i] = held > strike - prices[i] ? held : strike - prices[i];
        }
    }
    return values[0];
}

static double price_by_simulation(float strike) {
    static uint32_t states[PATHS];
    static float prices[PATHS];
    float drift = (float)(1 + RATE / DAYS), step = (float)(VOLATILITY * sqrt(12.0 / DAYS));
    for (unsigned i = 0; i < PATHS; i++) states[i] = (i + 1) * 2654435761U, prices[i] = (float)PRICE;
    for (int day = 0; day < DAYS; day++) {
        for (unsigned i = 0; i < PATHS; i++) {
            uint32_t state = states[i];
            state ^= state << 13, state ^= state >> 17, state ^= state << 5;
            states[i] = state;
            prices[i] *= drift + step * ((float)state / 4294967296.0F - 0.5F);
        }
    }
    double sum = 0;
    for (unsigned i = 0; i < PATHS; i++)
        if (prices[i] < strike) sum += strike - prices[i];
    return sum / PATHS * exp(-RATE);
}

int main(void) {
    static double strikes[STRIKES], values[STRIKES];
    double formula = 0, tree = 0, simulation = 0;
    for (int i = 0; i < STRIKES; i++) strikes[i] = 50 + i / 20.0;
    for (int day = 1; day <= 3000; day++) {
        price_puts(values, strikes, STRIKES, day / 1500.0);
        for (int i = 0; i < STRIKES; i++) formula += values[i];
    }
    for (int strike = 80; strike < 120; strike++)
        tree += price_by_tree(strike), simulation += price_by_simulation((float)strike);
    printf("mean values: formula %.3f, tree %.3f, simulation %.1f\n", formula / 3000 / STRIKES, tree / 40,
           simulation / 40);
}
