// Image processing on bytes: colour to grey, a blur, edges, a cross-fade, and a search for the motion between frames.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 500, HEIGHT = 300, FRAMES = 400, BLOCK = 16, SEARCH = 3 };

typedef struct {
    uint8_t red, green, blue;
} Colour;

typedef struct {
    int width, height;
    uint8_t *pixels;
} Image;

static Image new_image(void) {
    Image image = {WIDTH, HEIGHT, calloc(WIDTH, HEIGHT)};
    if (!image.pixels) abort();
    return image;
}

static uint8_t saturate(int value) { return (uint8_t)(value < 0 ? 0 : value > 255 ? 255 : value); }

static void paint(Colour *colours, int frame) {
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            colours[y * WIDTH + x] =
                (Colour){(uint8_t)((x + frame) ^ y), (uint8_t)(x * y >> 5), (uint8_t)(3 * y - frame)};
}

static void to_grey(Image *grey, const Colour *colours) {
    for (int i = 0; i < grey->width * grey->height; i++)
        grey->pixels[i] = (uint8_t)((77 * colours[i].red + 150 * colours[i].green + 29 * colours[i].blue) >> 8);
}

static void blur(uint8_t *to, const uint8_t *from, int width, int height) {
    for (int y = 1; y < height - 1; y++) {
        for (int x = 1; x < width - 1; x++) {
            int sum = 0;
            for (int down = -1; down <= 1; down++)
                for (int right = -1; right <= 1; right++) sum += from[(y + down) * width + x + right];
            to[y * width + x] = (uint8_t)(sum / 9);
        }
    }
}

static void find_edges(uint8_t *to, const uint8_t *from, int width, int height) {
    for (int i = width + 1; i < (height - 1) * width - 1; i++) {
        const uint8_t *above = from + i - width, *here = from + i, *below = from + i + width;
        int across = above[1] + 2 * here[1] + below[1] - above[-1] - 2 * here[-1] - below[-1];
        int down = below[-1] + 2 * below[0] + below[1] - above[-1] - 2 * above[0] - above[1];
        to[i] = saturate(abs(across) + abs(down) - 16);
    }
}

static void fade(uint8_t *to, const uint8_t *from, int count, uint8_t share) {
    for (int i = 0; i < count; i++) to[i] = (uint8_t)((from[i] * share + to[i] * (255 - share)) / 255);
}

static int best_shift(const uint8_t *now, const uint8_t *before) {
    int best = 0, least = INT32_MAX;
    for (int shift = -SEARCH; shift <= SEARCH; shift++) {
        int distance = 0;
        for (int y = 0; y < BLOCK; y++)
            for (int x = 0; x < BLOCK; x++) distance += abs(now[y * WIDTH + x] - before[y * WIDTH + x + shift]);
        if (distance < least) least = distance, best = shift;
    }
    return best;
}

int main(void) {
    Colour *colours = malloc(sizeof(Colour) * WIDTH * HEIGHT);
    Image grey = new_image(), soft = new_image(), edges = new_image(), trail = new_image();
    if (!colours) abort();
    long motion = 0, bright = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        paint(colours, frame);
        to_grey(&grey, colours);
        blur(soft.pixels, grey.pixels, WIDTH, HEIGHT);
        find_edges(edges.pixels, soft.pixels, WIDTH, HEIGHT);
        for (int y = 0; y + BLOCK <= HEIGHT; y += BLOCK)
            for (int x = BLOCK; x + 2 * BLOCK <= WIDTH; x += BLOCK)
                motion += best_shift(&edges.pixels[y * WIDTH + x], &trail.pixels[y * WIDTH + x]);
        fade(trail.pixels, edges.pixels, WIDTH * HEIGHT, (uint8_t)(100 + frame % 100));
        for (int i = 0; i < WIDTH * HEIGHT; i++) bright += trail.pixels[i] > 90;
    }
    printf("motion %ld, bright pixels %ld\n", motion, bright);
    free(colours), free(grey.pixels), free(soft.pixels), free(edges.pixels), free(trail.pixels);
}
