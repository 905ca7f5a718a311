// libwebp: decodes the pictures of its Go binding's tests, and encodes parts of them again with and without loss.

#include "documents.h"
#include "src/webp/decode.h"
#include "src/webp/encode.h"

#define PICTURES UNPACKED "webp/golden/"

static void encode(const uint8_t *pixels, int stride, int side, int lossless, int method) {
    WebPConfig config;
    WebPPicture picture;
    WebPMemoryWriter writer;
    REQUIRE(WebPConfigPreset(&config, WEBP_PRESET_PHOTO, 70) && WebPPictureInit(&picture));
    WebPMemoryWriterInit(&writer);
    config.lossless = picture.use_argb = lossless;
    config.method = method;
    picture.width = picture.height = side;
    picture.writer = WebPMemoryWrite;
    picture.custom_ptr = &writer;
    REQUIRE(WebPPictureImportRGBA(&picture, pixels, stride) && WebPEncode(&config, &picture));
    mix(writer.mem, writer.size);
    uint8_t *again = WebPDecodeRGB(writer.mem, writer.size, &side, &side);
    REQUIRE(again);
    mix(again, (size_t)side * side * 3);
    report(lossless ? "lossless" : "lossy", (long)writer.size);
    WebPFree(again);
    WebPMemoryWriterClear(&writer);
    WebPPictureFree(&picture);
}

int main(void) {
    static const char *const paths[] = {PICTURES "sunset-lossy.webp", PICTURES "source-lossless.webp",
                                        PICTURES "fuzzy-cirlcle-transparent-32.webp", PICTURES "bw-gopher-bw.webp"};
    for (int i = 0; i < (int)LENGTH(paths); i++) {
        Text file = read_file(paths[i]);
        int width, height;
        uint8_t *pixels = WebPDecodeRGBA((uint8_t *)file.data, file.size, &width, &height);
        REQUIRE(pixels);
        mix(pixels, (size_t)width * height * 4);
        report("pixels", (long)width * height);
        int side = width < height ? width : height;
        if (side > 200) side = 200;
        const uint8_t *middle = pixels + 4 * ((height - side) / 2 * width + (width - side) / 2);
        encode(middle, 4 * width, side, 0, 5 - i);
        encode(middle, 4 * width, side, 1, 4 - i);
        WebPFree(pixels);
        free(file.data);
    }
    return 0;
}
