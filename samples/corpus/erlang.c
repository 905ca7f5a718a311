// Erlang's C interface: messages are encoded as external terms, then skipped, taken apart and printed.

#include "documents.h"
#include "ei.h"

static Lines words;

static void encode_term(ei_x_buff *message, unsigned depth) {
    char *word = words.items[random_below(words.count)];
    unsigned kind = random_below(depth ? 13 : 8), count = random_skewed(7);
    if (kind < 2) ei_x_encode_atom_as(message, word, ERLANG_UTF8, kind ? ERLANG_UTF8 : ERLANG_LATIN1 | ERLANG_UTF8);
    if (kind == 2) ei_x_encode_long(message, (long)random_skewed(600) - 20);
    if (kind == 3) ei_x_encode_longlong(message, (long long)random_below(~0u) << 4 * count);
    if (kind == 4) ei_x_encode_string(message, word);
    if (kind == 5) ei_x_encode_binary(message, word, (int)strlen(word));
    if (kind == 6) count ? ei_x_encode_boolean(message, count & 1) : ei_x_encode_double(message, random_real(0, 99));
    if (kind == 7) ei_x_format_wo_ver(message, "{reply, ~i, [{name, ~s}, 'In Use', -12, \"ok\"]}", (int)count, word);
    if (kind < 8) return;
    if (kind < 10) ei_x_encode_tuple_header(message, count);
    if (kind == 10) ei_x_encode_map_header(message, count), count *= 2;
    if (kind > 10) ei_x_encode_list_header(message, count);
    for (unsigned i = 0; i < count; i++) encode_term(message, depth - 1);
    if (kind > 10 && count) ei_x_encode_empty_list(message);
}

static void decode_terms(const ei_x_buff *message) {
    for (int at = 0, type, size; at < message->index;) {
        char text[1024];
        long long number;
        long length;
        ei_term term;
        REQUIRE(ei_get_type(message->buff, &at, &type, &size) == 0);
        mix_number((uint64_t)type << 32 | (unsigned)size);
        if (ei_decode_longlong(message->buff, &at, &number) == 0)
            mix_number((uint64_t)number);
        else if (ei_decode_atom_as(message->buff, &at, text, sizeof text, ERLANG_UTF8, NULL, NULL) == 0 ||
                 (type == ERL_STRING_EXT && ei_decode_string(message->buff, &at, text) == 0))
            mix_string(text);
        else if (ei_decode_binary(message->buff, &at, text, &length) == 0)
            mix(text, (size_t)length);
        else
            REQUIRE(ei_decode_ei_term(message->buff, &at, &term) == 1);
    }
}

int main(void) {
    words = document_words();
    long bytes = 0;
    for (int i = 0; i < 180000; i++) {
        ei_x_buff message;
        ei_x_new(&message);
        encode_term(&message, 3);
        int end = 0, start = 0;
        REQUIRE(ei_skip_term(message.buff, &end) == 0 && end == message.index);
        decode_terms(&message);
        char *printed = NULL;
        if (i % 8 == 0 && ei_s_print_term(&printed, message.buff, &start) > 0) mix_string(printed);
        free(printed);
        bytes += end;
        ei_x_free(&message);
    }
    report("bytes", bytes);
    return 0;
}
