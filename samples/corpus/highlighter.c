// WireGuard's highlighter: checks and colours configuration files, some of them with slips of the finger.

#include "highlighter.h"
#include "workload.h"

// Each takes a number below 250.
static const char *const own_lines[] = {"Address = 192.0.2.%u/24, 2001:db8::1/64",
                                        "ListenPort = 51%u",
                                        "DNS = 192.0.2.%u",
                                        "MTU = 1%03u",
                                        "Table = %u",
                                        "FwMark = 0x%x",
                                        "SaveConfig = true # since day %u",
                                        "PostUp = echo up %u",
                                        "Table = off"};
static const char *const peer_lines[] = {"AllowedIPs = 198.51.100.%u/32",
                                         "AllowedIPs=2001:db8:%x::/48,203.0.113.0/24",
                                         "Endpoint = gate%u.example.org:51820",
                                         "Endpoint = [2001:db8:0:1::%x]:443",
                                         "Endpoint = 203.0.113.%u:1194",
                                         "PersistentKeepalive = %u",
                                         "# laptop %u"};

static void append_section(Text *text, const char *head, const char *const *lines, unsigned line_count) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    append(text, head);
    for (int i = 0; i < 42; i++) append_bytes(text, &digits[random_below(64)], 1);
    append(text, "A=\n");
    for (unsigned n = 1 + random_below(4); n > 0; n--) {
        const char *line = lines[random_below(line_count)];
        append_format(text, line, random_below(250));
        append(text, n > 1 ? "\n" : "\n\n");
    }
}

int main(void) {
    long errors = 0;
    for (int file = 0; file < 1800; file++) {
        Text text = {0};
        append_section(&text, "[Interface]\nPrivateKey = ", own_lines, LENGTH(own_lines));
        for (unsigned n = 1 + random_skewed(8); n > 0; n--)
            append_section(&text, "[Peer]\nPublicKey = ", peer_lines, LENGTH(peer_lines));
        for (int key = 0; key < 25; key++) {
            struct highlight_span *spans = highlight_config(text.data);
            for (struct highlight_span *span = spans; span->type != HighlightEnd; span++) {
                mix_number(span->type + 32 * span->len);
                errors += span->type == HighlightError;
            }
            free(spans);
            char typed = "a1 .:/,=x"[random_below(9)];
            if (key % 8 == 7) text.data[random_below((unsigned)text.size)] = typed;
        }
        free(text.data);
    }
    report("errors", errors);
    return 0;
}
