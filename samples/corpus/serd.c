// Serd and Sord: read the LV2 vocabularies from Turtle into an indexed store, query it, and write it out again.

#include "documents.h"
#include "sord/sord.h"

#define BASE ((const uint8_t *)"http://example.org/lv2/")

static size_t collect(const void *data, size_t size, void *text) {
    append_bytes(text, data, size);
    return size;
}

static long follow_links(SordModel *model) {
    long links = 0;
    SordIter *all = sord_begin(model);
    for (SordQuad quad; !sord_iter_end(all); sord_iter_next(all)) {
        sord_iter_get(all, quad);
        links += sord_ask(model, quad[SORD_OBJECT], NULL, NULL, NULL);
        mix_number(sord_count(model, quad[SORD_SUBJECT], quad[SORD_PREDICATE], NULL, NULL));
    }
    sord_iter_free(all);
    return links;
}

// Returns the same statements in another syntax.
static Text convert(Text input, SerdSyntax from, SerdSyntax to) {
    SerdURI base;
    SerdNode base_node = serd_node_new_uri_from_string(BASE, NULL, &base);
    SerdEnv *prefixes = serd_env_new(&base_node);
    SordWorld *world = sord_world_new();
    SordModel *model = sord_new(world, SORD_SPO | SORD_OPS, false);
    SerdReader *reader = sord_new_reader(model, prefixes, from, NULL);
    REQUIRE(serd_reader_read_string(reader, (uint8_t *)input.data) <= SERD_FAILURE);
    mix_number((uint64_t)follow_links(model));
    Text output = {0};
    SerdStyle style =
        to == SERD_TURTLE ? SERD_STYLE_ABBREVIATED | SERD_STYLE_CURIED | SERD_STYLE_RESOLVED : SERD_STYLE_ASCII;
    SerdWriter *writer = serd_writer_new(to, style, prefixes, &base, collect, &output);
    if (to == SERD_TURTLE) serd_env_foreach(prefixes, (SerdPrefixSink)serd_writer_set_prefix, writer);
    sord_write(model, writer, NULL);
    serd_writer_free(writer);
    mix(output.data, output.size);
    report("statements", (long)sord_num_quads(model));
    serd_reader_free(reader);
    sord_free(model);
    sord_world_free(world);
    serd_env_free(prefixes);
    serd_node_free(&base_node);
    return output;
}

int main(void) {
    Text vocabularies = read_file(UNPACKED "serd/lv2.ttl");
    for (int round = 0; round < 4; round++) {
        Text turtle = convert(vocabularies, SERD_TURTLE, SERD_TURTLE),
             triples = convert(turtle, SERD_TURTLE, SERD_NTRIPLES);
        free(convert(triples, SERD_NTRIPLES, SERD_TURTLE).data);
        free(turtle.data);
        free(triples.data);
    }
    return 0;
}
