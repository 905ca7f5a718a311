// C23's #embed (6.10.4), which gives the bytes of a file as numbers:
//
//     #embed "hello.txt" limit(3) suffix(, 0)      =>      104,101,108, 0
#include "frontend/preprocess/preprocessor.h"
#include "support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { PREFIX, SUFFIX, IF_EMPTY, LIMIT, UNKNOWN };
enum { NOT_FOUND, FOUND, EMPTY }; // the values of __has_embed

typedef struct {
    TokenVec clauses[UNKNOWN + 1];
    uint64_t limit;
    Token unknown; // the name of a parameter that is not known; else its kind is 0
} Parameters;

static bool is_at_end(const Token *token) { return token->kind == TOKEN_END_OF_LIST || token->kind == TOKEN_END; }

// From an opening parenthesis to the token after its partner.
static void read_clause(Preprocessor *pp, Token *token, TokenVec *clause) {
    uint32_t depth = 1;
    for (next_token(pp, token); !is_at_end(token); next_token(pp, token)) {
        if (!(depth += (uint32_t)((token->kind == '(') - (token->kind == ')')))) {
            next_token(pp, token);
            return;
        }
        vec_push(pp->arena, clause, *token);
    }
    report_error(pp->diagnostics, token->at, "expected ')' after a parameter of #embed");
}

static Parameters read_parameters(Preprocessor *pp, Token *token) {
    static const char *const spellings[] = {" prefix __prefix__ ", " suffix __suffix__ ", " if_empty __if_empty__ ",
                                            " limit __limit__ "};
    Parameters parameters = {.limit = UINT64_MAX};
    while (token->kind == TOKEN_NAME || token->kind == ':') {
        Token name = *token;
        size_t kind = 0;
        while (kind < UNKNOWN && !lists_word(spellings[kind], token_spelling(&name))) kind++;
        next_token(pp, token);
        if ((kind == UNKNOWN || token->kind != '(') && !parameters.unknown.kind) parameters.unknown = name;
        if (token->kind == '(' && kind != LIMIT) {
            read_clause(pp, token, &parameters.clauses[kind]);
        } else if (token->kind == '(' &&
                   (int64_t)(parameters.limit = (uint64_t)evaluate_in_parentheses(pp, token)) < 0) {
            report_error(pp->diagnostics, name.at, "the limit of #embed cannot be negative");
        }
    }
    return parameters;
}

// A device may have no end, so no more is read than is wanted.
static ByteVec read_resource(Preprocessor *pp, const char *path, uint64_t limit, Location at) {
    enum { CHUNK = 1 << 16 };
    ByteVec bytes = {0};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t count = descriptor < 0 ? -1 : 1;
    while (count > 0 && bytes.count < limit && bytes.count <= MAX_EMBEDDED_BYTES) {
        vec_reserve(pp->arena, &bytes, CHUNK);
        if ((count = read(descriptor, bytes.items + bytes.count, MIN(CHUNK, limit - bytes.count))) > 0)
            bytes.count += (uint32_t)count;
    }
    int error = errno;
    if (descriptor >= 0) close(descriptor);
    if (count < 0) report_fatal(pp->diagnostics, at, "cannot read '%s': %s", path, strerror(error));
    if (bytes.count > MAX_EMBEDDED_BYTES)
        report_limit(pp->diagnostics, at, "the size of an embedded file in bytes", MAX_EMBEDDED_BYTES);
    if (pp->options->note_file) pp->options->note_file(path, false, pp->options->note_context);
    return bytes;
}

static void push_clause(Preprocessor *pp, TokenVec clause) {
    while (clause.count) vec_push(pp->arena, &pp->pending, vec_pop(&clause));
}

void embed_resource(Preprocessor *pp, HeaderName name, Token *token, Location at) {
    Parameters parameters = read_parameters(pp, token);
    const Token *wrong = parameters.unknown.kind ? &parameters.unknown : is_at_end(token) ? NULL : token;
    if (wrong)
        report_fatal(pp->diagnostics, wrong->at, "the parameter '%s' of #embed is not supported", token_text(wrong));
    const char *path = find_resource(pp, name);
    if (!path) report_fatal(pp->diagnostics, at, "cannot find the file '%s'", name.text);
    ByteVec bytes = read_resource(pp, path, parameters.limit, at);
    const Name *numbers[UINT8_MAX + 1];
    for (unsigned i = 0; i <= UINT8_MAX; i++) numbers[i] = intern_string(arena_format(pp->arena, "%u", i));
    push_clause(pp, parameters.clauses[bytes.count ? SUFFIX : IF_EMPTY]);
    vec_reserve(pp->arena, &pp->pending, 2 * bytes.count);
    for (uint32_t i = bytes.count; i-- > 0;) {
        vec_push(pp->arena, &pp->pending, (Token){numbers[bytes.items[i]], at, TOKEN_NUMBER, i ? 0 : AFTER_SPACE});
        if (i) vec_push(pp->arena, &pp->pending, (Token){NULL, at, ',', 0});
    }
    if (bytes.count) push_clause(pp, parameters.clauses[PREFIX]);
}

uint32_t test_resource(Preprocessor *pp, HeaderName name, Token *token) {
    Parameters parameters = read_parameters(pp, token);
    const char *path = parameters.unknown.kind ? NULL : find_resource(pp, name);
    return !path ? NOT_FOUND : read_resource(pp, path, MIN(parameters.limit, 1), token->at).count ? FOUND : EMPTY;
}
