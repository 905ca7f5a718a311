// libvterm: a terminal shows documents as a shell, a pager and an editor would, is typed at, resized and read back.

#include "vterm.h"
#include "documents.h"

// Each takes one small number.
static const char *const controls[] = {"\033[%uA",
                                       "\033[%uB",
                                       "\033[%uC",
                                       "\033[%u;1H\033[K",
                                       "\033[3;%uH",
                                       "\033[%uL",
                                       "\033[%uM",
                                       "\033[%uP",
                                       "\033[%u@",
                                       "\033[%uX",
                                       "\033[%uG\033[1K",
                                       "\033[2;2%ur",
                                       "\033[r\033[%ud",
                                       "\033]0;page %u\a",
                                       "\0337\033[%uS\0338",
                                       "\033[%uE\033M\b",
                                       "\033[?25l\033[%uF\033[?25h",
                                       "\033(0lqq%uqk\033(B",
                                       "\033[6n\033[%uD",
                                       "\033[?1049h\033[2J\033[%uH",
                                       "\033[?1049l\033[%uB\033[J"};
static const char *const colours[] = {"\033[3%um", "\033[1;3%um", "\033[4;4%um", "\033[38;5;1%um", "\033[7;9%um"};

static void append_line(Text *output, const char *line) {
    if (random_below(4) == 0) {
        const char *control = PICK(controls);
        append_format(output, control, 1 + random_below(9));
    }
    size_t first = strcspn(line, " \t");
    const char *colour = PICK(colours);
    if (random_below(2)) append_format(output, colour, random_below(8));
    append_bytes(output, line, first);
    append(output, "\033[m");
    append(output, line + first);
    append(output, "\r\n");
}

static long read_screen(VTermScreen *screen, int rows, int columns) {
    static char text[1 << 15];
    size_t size = vterm_screen_get_text(screen, text, sizeof text, (VTermRect){0, rows, 0, columns});
    mix(text, size);
    for (VTermPos at = {0, 0}; at.row < rows; at.row++) {
        VTermScreenCell cell;
        vterm_screen_get_cell(screen, at, &cell);
        mix_number(cell.attrs.bold + 2u * cell.attrs.underline + 8u * (unsigned)vterm_screen_is_eol(screen, at));
    }
    return (long)size;
}

int main(void) {
    Lines lines = document_lines();
    int rows = 30, columns = 80;
    VTerm *terminal = vterm_new(rows, columns);
    vterm_set_utf8(terminal, 1);
    VTermScreen *screen = vterm_obtain_screen(terminal);
    vterm_screen_enable_altscreen(screen, 1);
    vterm_screen_set_damage_merge(screen, VTERM_DAMAGE_SCROLL);
    vterm_screen_reset(screen, 1);
    Text output = {0};
    long shown = 0;
    for (unsigned i = 0; i < 3 * lines.count; i++) {
        append_line(&output, lines.items[i % lines.count]);
        if (random_below(12)) continue;
        vterm_input_write(terminal, output.data, output.size);
        output.size = 0;
        vterm_screen_flush_damage(screen);
        shown += read_screen(screen, rows, columns);
        VTermModifier held = (VTermModifier)random_skewed(8);
        vterm_keyboard_key(terminal, (VTermKey)random_between(VTERM_KEY_ENTER, VTERM_KEY_PAGEDOWN), held);
        vterm_keyboard_unichar(terminal, 'a' + random_below(26), held);
        char reply[4096];
        mix(reply, vterm_output_read(terminal, reply, sizeof reply));
        if (random_below(50) == 0) vterm_set_size(terminal, rows, columns = random_between(70, 120));
    }
    vterm_free(terminal);
    report("bytes shown", shown);
    return 0;
}
