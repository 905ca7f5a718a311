// NanoVG: turns the panels, charts and wrapped text of a dashboard into triangles, for a renderer that only counts.

#include "nanovg.h"
#include "documents.h"

static long vertex_count;

static void mix_vertices(const NVGvertex *vertices, int count) {
    for (int i = 0; i < count; i += 5) mix_number((uint64_t)(int)(vertices[i].x + vertices[i].y));
    vertex_count += count;
}

static void stroke(void *user, NVGpaint *paint, NVGcompositeOperationState blend, NVGscissor *scissor, float fringe,
                   float width, const NVGpath *paths, int count) {
    for (int i = 0; i < count; i++) mix_vertices(paths[i].stroke, paths[i].nstroke);
}
static void fill(void *user, NVGpaint *paint, NVGcompositeOperationState blend, NVGscissor *scissor, float fringe,
                 const float *bounds, const NVGpath *paths, int count) {
    for (int i = 0; i < count; i++) mix_vertices(paths[i].fill, paths[i].nfill);
}
static void triangles(void *user, NVGpaint *paint, NVGcompositeOperationState blend, NVGscissor *scissor,
                      const NVGvertex *vertices, int count, float fringe) {
    mix_vertices(vertices, count);
}
static int create(void *user, void *other) { return 1; }
static int create_texture(void *user, int type, int width, int height, int flags, const unsigned char *data) {
    return 1;
}
static int update_texture(void *user, int image, int x, int y, int width, int height, const unsigned char *data) {
    return 1;
}
static void viewport(void *user, float width, float height, float ratio) {}

static void draw_shape(NVGcontext *canvas, unsigned kind, float size) {
    nvgBeginPath(canvas);
    if (kind == 0) nvgRect(canvas, 0, 0, 2 * size, size);
    if (kind == 1 || kind == 2) nvgRoundedRect(canvas, 0, 0, 3 * size, size, (float)random_below(9));
    if (kind == 2 || kind == 3) nvgCircle(canvas, size, size / 2, size / 3);
    if (kind == 2) nvgPathWinding(canvas, NVG_HOLE);
    if (kind == 4) nvgArc(canvas, 0, 0, size, 1, (float)random_real(0, 6), NVG_CW);
    if (kind > 4) nvgMoveTo(canvas, 0, 0);
    for (float x = 10; kind > 4 && x < 3 * size; x += 12) {
        float y = (float)random_real(0, size);
        if (kind == 5) nvgBezierTo(canvas, x - 8, y / 2, x - 4, y, x, y);
        if (kind == 6) nvgLineTo(canvas, x, y);
        if (kind == 7) nvgArcTo(canvas, x - 6, y, x, y / 2, 3);
    }
    nvgFillPaint(canvas, nvgLinearGradient(canvas, 0, 0, 0, size, nvgHSL(size / 90, 0.5f, 0.4f), nvgRGB(9, 9, 9)));
    if (kind < 6) nvgFill(canvas);
    nvgStrokeWidth(canvas, 0.5f + (float)random_skewed(6));
    nvgLineJoin(canvas, random_below(3) ? NVG_MITER : random_below(2) ? NVG_ROUND : NVG_BEVEL);
    nvgLineCap(canvas, random_below(3) ? NVG_BUTT : random_below(2) ? NVG_ROUND : NVG_SQUARE);
    if (kind > 2) nvgStroke(canvas);
}

int main(void) {
    Lines lines = document_lines();
    NVGparams renderer = {.edgeAntiAlias = 1,
                          .renderCreate = create,
                          .renderCreateTexture = create_texture,
                          .renderUpdateTexture = update_texture,
                          .renderViewport = viewport,
                          .renderFill = fill,
                          .renderStroke = stroke,
                          .renderTriangles = triangles};
    NVGcontext *canvas = nvgCreateInternal(&renderer, NULL);
    REQUIRE(canvas && nvgCreateFont(canvas, "sans", UNPACKED "nanovg/DejaVuSans.ttf") >= 0);
    for (unsigned i = 0; i < 44000; i++) {
        if (i % 100 == 0) nvgBeginFrame(canvas, 1000, 800, 1);
        nvgSave(canvas);
        nvgTranslate(canvas, (float)(i % 10 * 100), (float)(i % 8 * 100));
        float size = (float)random_real(8, 80);
        draw_shape(canvas, random_below(8), size);
        nvgFontSize(canvas, i % 5 ? 12 : 16);
        nvgTextAlign(canvas, i % 7 ? NVG_ALIGN_LEFT | NVG_ALIGN_TOP : NVG_ALIGN_CENTER | NVG_ALIGN_MIDDLE);
        if (i % 12 == 0) nvgTextBox(canvas, 0, 0, 60 + 3 * size, lines.items[random_below(lines.count)], NULL);
        nvgRestore(canvas);
    }
    report("vertices", vertex_count);
    return 0;
}
