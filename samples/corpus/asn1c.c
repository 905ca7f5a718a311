// The runtime of asn1c: orders are read from XML, checked, and sent through the basic and the packed encodings.

#include "Order.h"
#include "workload.h"

static void append_named(Text *text, const char *tag) {
    append_format(text, "<%s>", tag);
    append_word(text);
    append_format(text, "</%s>\n", tag);
}

static void append_order(Text *text) {
    static const char *const countries[] = {"north", "east", "south", "west"};
    static const char *const payments[] = {"<cash/>", "<card>0A 1B 2C 3D</card>", "<account>70215</account>"};
    append_format(text, "<Order>\n  <number>%d</number>\n  <customer>", (int)random_skewed(9000000) - 1000);
    append_named(text, "name");
    if (random_below(2)) append_format(text, "<phone>0%u</phone>", 1000 + random_below(900000));
    append_format(text, "<country><%s/></country></customer>\n", PICK(countries));
    if (random_below(3)) append_format(text, "<placed>203101%u120000Z</placed>", 10 + random_below(20));
    if (random_below(5) == 0) append(text, "<urgent><true/></urgent> <!-- by tomorrow -->");
    append(text, "<lines>");
    for (unsigned n = 1 + random_skewed(12); n > 0; n--) {
        append(text, "<Line>");
        append_named(text, "article");
        append_format(text, "<count>%u</count>", 1 + random_skewed(200));
        if (random_below(4) == 0) append_format(text, "<discount>%d</discount>", random_between(-5, 40));
        append(text, random_below(6) ? "</Line>" : "<options>1011001011</options></Line>");
    }
    append(text, "</lines><labels>");
    for (unsigned n = random_skewed(6); n > 0; n--) append_named(text, "IA5String");
    append_format(text, "</labels><payment>%s</payment>", PICK(payments));
    append(text, random_below(4) ? "</Order>" : "<remark>caf\303\251 &amp; bar &lt;3</remark></Order>");
}

static int collect(const void *data, size_t size, void *text) {
    append_bytes(text, data, size);
    return 0;
}

// Drops the old order, mixes the text and empties it.
static void *replace(void *old, void *order, asn_dec_rval_t result, Text *text) {
    REQUIRE(result.code == RC_OK);
    ASN_STRUCT_FREE(asn_DEF_Order, old);
    mix(text->data, text->size);
    text->size = 0;
    return order;
}

int main(void) {
    asn_TYPE_descriptor_t *type = &asn_DEF_Order;
    Text text = {0};
    long bytes = 0;
    for (int i = 0; i < 5000; i++) {
        void *order = NULL, *from_xml = NULL, *from_basic = NULL, *from_packed = NULL;
        append_order(&text);
        asn_dec_rval_t result = xer_decode(NULL, type, &from_xml, text.data, text.size);
        order = replace(order, from_xml, result, &text);
        REQUIRE(asn_check_constraints(type, order, NULL, NULL) == 0);
        bytes += der_encode(type, order, collect, &text).encoded;
        result = ber_decode(NULL, type, &from_basic, text.data, text.size);
        order = replace(order, from_basic, result, &text);
        REQUIRE(uper_encode(type, order, collect, &text).encoded > 0);
        result = uper_decode_complete(NULL, type, &from_packed, text.data, text.size);
        order = replace(order, from_packed, result, &text);
        REQUIRE(xer_encode(type, order, XER_F_BASIC, collect, &text).encoded > 0);
        replace(order, NULL, result, &text);
    }
    report("bytes", bytes);
    return 0;
}
