/* The grammar of C23 with GNU extensions. Each action makes one call into the checker.
 *
 * C is not context-free: `T * x;` is a declaration if T names a type. The adapter asks the checker, and sends NAME or
 * TYPE_NAME. A TYPE_NAME can still be declared again, which is why specifiers are split into those that have a type
 * already and those that do not. The one token of lookahead may have been classified inside a scope that then turns
 * out to be over, after an `if` without `else`; `statement` classifies it again.
 *
 * The operators are one rule, ordered by the precedence table, which spares each operand a dozen reductions.
 * The same table settles every other choice, so the grammar has no conflicts.
 *
 * Lookahead correction (LAC) is off: it would run most reductions twice, and after the default reductions the tokens
 * that are still expected, such as `;` or `)`, are just the ones that a message should name.
 */
%require "3.6"
%expect 0
%define api.pure full
%define api.token.prefix {TOKEN_}
%define api.value.type {struct Value}
%define parse.error custom
%param {Parser *parser}

%code requires {
typedef struct Parser Parser;
}

%code {
#include "frontend/check/extensions.h"
#include "frontend/parse/parser.h"

#define checker (parser->checker)
#define yyerror(parser, message) report_fatal(checker->diagnostics, (parser)->current.at, "%s", message)
#define yyoverflow(message, states, state_bytes, values, value_bytes, capacity)                         \
    do {                                                                                                \
        *(capacity) *= 2;                                                                               \
        *(states) = grow_stack(parser, *(states), state_bytes, *(capacity), sizeof **(states));         \
        *(values) = grow_stack(parser, *(values), value_bytes, *(capacity), sizeof **(values));         \
    } while (0)

#define RECOVER(scope, brace_depth)                        \
    do {                                                   \
        if (!recover(parser, scope, brace_depth)) YYABORT; \
        yyclearin;                                         \
        yyerrok;                                           \
    } while (0)

// A declarator that is followed by anything unexpected is taken for the head of a function, and found out here.
#define BEGIN_FUNCTION(specifiers, declarator)                            \
    if (!begin_function(checker, specifiers, declarator, IS_NEXT('{'))) { \
        report_missing_semicolon(parser);                                 \
        YYERROR;                                                          \
    }

// Whether the next token is of this kind, whether or not Bison has asked for it yet.
#define IS_NEXT(kind) (yychar == TOKEN_YYEMPTY ? is_next(parser, kind) : yychar == (kind))
#define END_EXTENSION(outer) (checker->diagnostics->is_in_extension = (outer))
#define END_BODY() check_indentation(parser, yychar != TOKEN_YYEMPTY)
#define HAS_STORAGE(specifiers) ((specifiers)->seen & ((1U << SPECIFIER_INLINE) - 1))
// An operand that a constant condition rules out draws no warning about its values.
#define IS_KNOWN(condition, truth) ((condition)->kind == EXPR_INTEGER && ((condition)->integer != 0) == (truth))
#define SKIP_IF(condition, truth) (checker->skipped += IS_KNOWN(condition, truth))
#define RESUME_IF(condition, truth) (checker->skipped -= IS_KNOWN(condition, truth))
#define BINARY(left, token, right) make_binary(checker, (token).kind, left, right, (token).at)
#define DERIVATION(...) new_derivation(checker, (Derivation){__VA_ARGS__})
}

%token END 0
%token <token> NAME TYPE_NAME COMPLEX_PART FUNCTION_NAME
%token <expr> NUMBER CHARACTER STRING
%token <attributes> ATTRIBUTE NAME_ATTRIBUTE
%token <token> TYPE_KEYWORD QUALIFIER STORAGE ATOMIC_TYPE STRUCT UNION ENUM TYPEOF ALIGNAS STATIC_ASSERT
%token <token> IF ELSE WHILE DO FOR SWITCH CASE DEFAULT GOTO BREAK CONTINUE RETURN ASM LOCAL_LABEL
%token <token> SIZEOF ALIGNOF GENERIC VA_ARG OFFSETOF TYPES_COMPATIBLE EXTENSION BIT_INT PART_OF CONVERT_LANES BASE_COLON
%token <token> ARROW INCREMENT DECREMENT SHIFT_LEFT SHIFT_RIGHT LESS_EQUAL GREATER_EQUAL EQUAL NOT_EQUAL AND OR
%token <token> UPDATE ELLIPSIS '(' '[' '.' '&' '*' '+' '-' '~' '!' '/' '%' '<' '>' '^' '|' '?' ':' '=' ',' ';'
%token <brace> '{' '}'
/* These never reach the grammar, except the last, which starts a run for the arguments of an attribute. */
%token ATTRIBUTE_KEYWORD CONSTANT_KEYWORD REFUSED_KEYWORD ARGUMENTS

%precedence SHORTER
%precedence TYPE_NAME ELSE
%precedence PARAMETERS
%precedence ATTRIBUTE
%precedence NAME
%right '=' UPDATE
%right '?' ':'
%left OR
%left AND
%left '|'
%left '^'
%left '&'
%left EQUAL NOT_EQUAL
%left '<' '>' LESS_EQUAL GREATER_EQUAL
%left SHIFT_LEFT SHIFT_RIGHT
%left '+' '-'
%left '*' '/' '%'
%precedence PREFIX
%precedence '(' '[' '.' ARROW INCREMENT DECREMENT
%precedence SIZE_OF_TYPE
%precedence '{'

%type <token> name tag_keyword measure typeof generic enum
%type <expr> expr expression optional_expression optional_size offsetof_member test if_test loop_test switch_head for_test
%type <exprs> arguments optional_arguments
%type <selection> associations
%type <type> type_name type_operand
%type <attributes> attributes
%type <specifiers> specifiers untyped typed tag declaring declared qualifiers no_specifiers enum_base typeof_type
%type <declarator> declarator direct_declarator full_declarator abstract direct_abstract parameter_declarator
%type <derivation> suffix
%type <parameters> open_parameters parameters parameter_names
%type <body> record_head members member_list enum_head fixed_enum enumerators
%type <flattener> items next_item designation designators
%type <scope> block_items function_items statement_items
%type <stmt> statement substatement label scoped_statement
%type <at> declaration static_assertion local_declaration
%type <was_in_extension> extension
%type <assembly> assembly assembly_operands

%%

start:
    unit
  | ARGUMENTS optional_arguments { parser->arguments = $2; }

unit:
    %empty
  | unit external { if (yychar == TOKEN_YYEMPTY) parser->take_definitions(parser->context); }
  | unit error    { RECOVER(checker->file_scope, 0); }

external:
    declaration {}
  | extension external { END_EXTENSION($1); }
  | ';'
  | no_specifiers full_declarator ';' { declare(checker, $1, $2, false); finish_declarator(checker, $1, NULL); }
  | function_items '}'     { end_function(checker, $2.at); }
  | ASM '(' STRING ')' ';' { vec_push(checker->arena, &checker->free_assembly, (Token){.name = begin_assembly(checker, $3)->text->bytes, .at = $1.at}); }

extension: EXTENSION { $$ = checker->diagnostics->is_in_extension; checker->diagnostics->is_in_extension = true; }

/* ---- Functions */

function_items:
    function_head old_style_declarations '{' { $$ = begin_body(checker, $3.depth); }
  | function_items block_item                { $$ = $1; }
  | function_items error                     { RECOVER($1, $1->brace_depth); $$ = $1; }

function_head:
    specifiers full_declarator %prec SHORTER
      { BEGIN_FUNCTION($1, $2); }
  | no_specifiers full_declarator %prec SHORTER
      { BEGIN_FUNCTION($1, $2); }

no_specifiers:
    %empty %prec SHORTER { $$ = no_specifiers(checker, parser->current.at); }

old_style_declarations:
    %empty
  | old_style_declarations declaration

/* ---- Declarations */

declaration:
    specifiers ';' { declare_nothing(checker, $1); $$ = $1->at; }
  | declaring ';'  { $$ = $1->at; }
  | fixed_enum ';' { $1->type->record->is_being_defined = false; $$ = $1->at; }
  | static_assertion

local_declaration:
    declaration
  | extension local_declaration { END_EXTENSION($1); $$ = $2; }

static_assertion:
    STATIC_ASSERT '(' expr ',' STRING ')' ';' { check_static_assertion(checker, $1.at, $3, $5); $$ = $1.at; }
  | STATIC_ASSERT '(' expr ')' ';'            { check_static_assertion(checker, $1.at, $3, NULL); $$ = $1.at; }

declaring:
    declared                 { $$ = finish_declarator(checker, $1, NULL); }
  | declared '=' expr        { $$ = finish_declarator(checker, $1, plain_initializer(checker, $1, $3)); }
  | declared '=' '{'         { $<flattener>$ = open_list(begin_initializer(checker, $1->entity, $3.at), $3.at); }
    rest_of_list             { $$ = finish_declarator(checker, $1, $<flattener>4); }

declared:
    specifiers full_declarator %prec SHORTER               { $$ = declare(checker, $1, $2, IS_NEXT('=')); }
  | declaring ',' attributes full_declarator { $$ = declare(checker, $1, attach_attributes(checker, $4, $3), IS_NEXT('=')); }

attributes:
    %empty %prec SHORTER { $$ = NULL; }
  | ATTRIBUTE

specifiers:
    untyped %prec SHORTER
  | typed %prec SHORTER

untyped:
    STORAGE                               { $$ = add_keyword(checker, NULL, &$1); }
  | QUALIFIER                             { $$ = add_keyword(checker, NULL, &$1); }
  | ATTRIBUTE                             { $$ = add_attributes(checker, NULL, $1); }
  | alignment                             { $$ = add_alignment(checker, NULL, $<expr>1); }
  | untyped STORAGE                       { $$ = add_keyword(checker, $1, &$2); }
  | untyped QUALIFIER                     { $$ = add_keyword(checker, $1, &$2); }
  | untyped ATTRIBUTE                     { $$ = add_attributes(checker, $1, $2); }
  | untyped alignment                     { $$ = add_alignment(checker, $1, $<expr>2); }

typed:
    TYPE_KEYWORD                          { $$ = add_keyword(checker, NULL, &$1); }
  | TYPE_NAME                             { $$ = add_typedef_name(checker, NULL, &$1); }
  | tag
  | BIT_INT '(' expr ')'                  { $$ = add_bit_int(checker, NULL, &$1, $3); }
  | untyped BIT_INT '(' expr ')'          { $$ = add_bit_int(checker, $1, &$2, $4); }
  | typed BIT_INT '(' expr ')'            { $$ = add_bit_int(checker, $1, &$2, $4); }
  | untyped TYPE_KEYWORD                  { $$ = add_keyword(checker, $1, &$2); }
  | untyped TYPE_NAME                     { $$ = add_typedef_name(checker, $1, &$2); }
  | untyped tag                           { $$ = add_tag(checker, $1, $2); }
  | typed TYPE_KEYWORD                    { $$ = add_keyword(checker, $1, &$2); }
  | typed tag                             { $$ = add_tag(checker, $1, $2); }
  | typed STORAGE                         { $$ = add_keyword(checker, $1, &$2); }
  | typed QUALIFIER                       { $$ = add_keyword(checker, $1, &$2); }
  | typed ATTRIBUTE                       { $$ = add_attributes(checker, $1, $2); }
  | typed alignment                       { $$ = add_alignment(checker, $1, $<expr>2); }

alignment:
    ALIGNAS '(' expr ')'      { $<expr>$ = $3; }
  | ALIGNAS '(' type_name ')' { checker->unevaluated++; $<expr>$ = measure_type(checker, &$1, $3); }

tag:
    tag_keyword attributes name                { $$ = refer_to_tag(checker, &$1, &$3, IS_NEXT(';')); }
  | enum attributes name                       { parser->is_in_enum_head = false; $$ = refer_to_tag(checker, &$1, &$3, IS_NEXT(';')); }
  | members '}' attributes                     { $$ = end_record(checker, $1, $2.packing, $3); }
  | enumerators optional_comma '}' attributes  { $$ = end_enum(checker, $1, $4); }
  | typeof_type
  | COMPLEX_PART                               { $$ = add_typedef_name(checker, NULL, &$1); }
  | ATOMIC_TYPE '(' type_name ')'              { $$ = add_type(checker, NULL, (TypeName){atomic_specifier(checker, $3.type, $1.at), NULL}, $1.at); }

typeof: TYPEOF { checker->unevaluated++; }
typeof_type: typeof '(' type_operand ')' { $$ = end_typeof(checker, &$1, $3); }

type_operand:
    type_name
  | expression { $$ = type_of_expression(checker, $1); }

name: NAME | TYPE_NAME
tag_keyword: STRUCT | UNION
optional_comma: %empty | ','

record_head:
    tag_keyword attributes name '{' { $$ = begin_tag(checker, &$1, $2, &$3, $4.depth); }
  | tag_keyword attributes '{'      { $$ = begin_tag(checker, &$1, $2, NULL, $3.depth); }

members:
    record_head
  | members ';'
  | members extension
  | members static_assertion { END_EXTENSION($1->is_in_extension); $$ = $1; }
  | members specifiers ';'   { $$ = add_member(checker, $1, $2, NULL, NULL, NULL); END_EXTENSION($1->is_in_extension); }
  | member_list ';'          { END_EXTENSION($1->is_in_extension); $$ = $1; }
  | members error          { $1->type->record->is_broken = true; RECOVER($1->scope, $1->brace_depth); $$ = $1; }

member_list:
    members specifiers declarator attributes                  { $$ = add_member(checker, $1, $2, $3, NULL, $4); }
  | members specifiers declarator ':' expr attributes         { $$ = add_member(checker, $1, $2, $3, $5, $6); }
  | members specifiers ':' expr attributes                    { $$ = add_member(checker, $1, $2, NULL, $4, $5); }
  | member_list ',' declarator attributes                     { $$ = add_member(checker, $1, NULL, $3, NULL, $4); }
  | member_list ',' declarator ':' expr attributes            { $$ = add_member(checker, $1, NULL, $3, $5, $6); }
  | member_list ',' ':' expr attributes                       { $$ = add_member(checker, $1, NULL, NULL, $4, $5); }

enum: ENUM { parser->is_in_enum_head = true; }

enum_head:
    enum attributes name '{' { parser->is_in_enum_head = false; $$ = begin_tag(checker, &$1, $2, &$3, $4.depth); }
  | enum attributes '{'      { parser->is_in_enum_head = false; $$ = begin_tag(checker, &$1, $2, NULL, $3.depth); }
  | fixed_enum '{'

fixed_enum:
    enum attributes name enum_base { $$ = fix_enum_type(checker, begin_tag(checker, &$1, $2, &$3, 0), $4); }
  | enum attributes enum_base      { $$ = fix_enum_type(checker, begin_tag(checker, &$1, $2, NULL, 0), $3); }

enum_base:
    BASE_COLON             { parser->is_in_enum_head = false; $$ = no_specifiers(checker, $1.at); }
  | enum_base TYPE_KEYWORD { $$ = add_keyword(checker, $1, &$2); }
  | enum_base QUALIFIER    { $$ = add_keyword(checker, $1, &$2); }
  | enum_base TYPE_NAME    { $$ = add_typedef_name(checker, $1, &$2); }
  | enum_base typeof_type  { $$ = add_tag(checker, $1, $2); }

enumerators:
    enum_head name attributes                { $$ = add_enumerator(checker, $1, &$2, $3, NULL); }
  | enum_head name attributes '=' expr       { $$ = add_enumerator(checker, $1, &$2, $3, $5); }
  | enumerators ',' name attributes          { $$ = add_enumerator(checker, $1, &$3, $4, NULL); }
  | enumerators ',' name attributes '=' expr { $$ = add_enumerator(checker, $1, &$3, $4, $6); }

/* ---- Declarators */

full_declarator:
    declarator
  | full_declarator ATTRIBUTE          { $$ = attach_attributes(checker, $1, $2); }
  | full_declarator ASM '(' STRING ')' { $$ = attach_attributes(checker, $1, make_assembly_name(checker, $4)); }

declarator:
    direct_declarator
  | '*' qualifiers declarator { $$ = derive(checker, $3, DERIVATION(.kind = C_POINTER, .at = $1.at, .qualifiers = $2)); }

direct_declarator:
    name                         { $$ = named_declarator(checker, &$1); }
  | NAME NAME_ATTRIBUTE          { $$ = attach_attributes(checker, named_declarator(checker, &$1), $2); }
  | '(' declarator ')'           { $$ = $2; }
  | '(' ATTRIBUTE declarator ')' { $$ = attach_attributes(checker, $3, $2); }
  | direct_declarator suffix     { $$ = derive(checker, $1, $2); }
  | direct_declarator '(' parameter_names ')' { $$ = derive(checker, $1, end_parameters(checker, $3, $2.at, false)); }

abstract:
    direct_abstract
  | '*' qualifiers %prec SHORTER { $$ = derive(checker, NULL, DERIVATION(.kind = C_POINTER, .at = $1.at, .qualifiers = $2)); }
  | '*' qualifiers abstract      { $$ = derive(checker, $3, DERIVATION(.kind = C_POINTER, .at = $1.at, .qualifiers = $2)); }

direct_abstract:
    suffix                     { $$ = derive(checker, NULL, $1); }
  | '(' abstract ')'           { $$ = $2; }
  | '(' ATTRIBUTE abstract ')' { $$ = attach_attributes(checker, $3, $2); }
  | direct_abstract suffix     { $$ = derive(checker, $1, $2); }

qualifiers:
    %empty               { $$ = NULL; }
  | qualifiers QUALIFIER { $$ = add_keyword(checker, $1, &$2); }
  | qualifiers ATTRIBUTE { $$ = add_attributes(checker, $1, $2); }

suffix:
    '[' qualifiers optional_size ']'           { $$ = DERIVATION(.kind = C_ARRAY, .at = $1.at, .qualifiers = $2, .length = $3); }
  | '[' qualifiers '*' ']'                     { $$ = DERIVATION(.kind = C_ARRAY, .at = $1.at, .qualifiers = $2, .is_star = true); }
  | '[' qualifiers STORAGE qualifiers expr ']' { $$ = DERIVATION(.kind = C_ARRAY, .at = $1.at, .qualifiers = add_keyword(checker, $2 ? $2 : $4, &$3), .length = $5); }
  | '(' open_parameters ')'                    { $$ = end_parameters(checker, $2, $1.at, false); }
  | '(' open_parameters ELLIPSIS ')'           { $$ = end_parameters(checker, $2, $1.at, true); }
  | '(' parameters ')'                         { $$ = end_parameters(checker, $2, $1.at, false); }
  | '(' parameters ',' ELLIPSIS ')'            { $$ = end_parameters(checker, $2, $1.at, true); }

optional_size: %empty { $$ = NULL; } | expr

/* In `int f(int (T))`, T is the type of a parameter, and not a parameter in parentheses (C17 6.7.6.3p11). */
open_parameters: %empty %prec PARAMETERS { $$ = begin_parameters(checker); }

parameters:
    open_parameters specifiers parameter_declarator { $$ = add_parameter(checker, $1, $2, $3); }
  | parameters ',' specifiers parameter_declarator  { $$ = add_parameter(checker, $1, $3, $4); }

parameter_declarator:
    %empty                { $$ = NULL; }
  | declarator attributes { $$ = attach_attributes(checker, $1, $2); }
  | abstract attributes   { $$ = attach_attributes(checker, $1, $2); }

parameter_names:
    open_parameters NAME     { $$ = add_parameter_name(checker, $1, &$2); }
  | parameter_names ',' NAME { $$ = add_parameter_name(checker, $1, &$3); }

type_name:
    specifiers          { $$ = make_type_name(checker, $1, NULL, HAS_STORAGE($1) && is_next(parser, '{')); }
  | specifiers abstract { $$ = make_type_name(checker, $1, $2, HAS_STORAGE($1) && is_next(parser, '{')); }

/* ---- Initializers. Each piece goes to the checker as it is read. $0, the symbol before a rule, holds the flattener. */

rest_of_list:
    next_item '}' { close_list($1); }
  | items '}'     { close_list($1); }

next_item:
    %empty { $$ = $<flattener>0; }
  | items ','

items:
    next_item initializer
  | designation initializer

initializer:
    expr { add_item($<flattener>0, $1); }
  | '{'  { $<flattener>$ = open_list($<flattener>0, $1.at); } rest_of_list

/* The last two are GNU's older spellings. */
designation:
    designators '='
  | next_item name ':' { designate($1, (Designator){.member = $2}); $$ = $1; }
  | next_item index

designators:
    next_item designator
  | designators designator

designator:
    index
  | '.' name { designate($<flattener>0, (Designator){.member = $2}); }

index:
    '[' expr ']'               { designate($<flattener>0, (Designator){.low = $2}); }
  | '[' expr ELLIPSIS expr ']' { designate($<flattener>0, (Designator){.low = $2, .high = $4}); }

/* ---- Statements. As in C23, a label in a block is an item of its own, so a run of labels is not nesting. */

block_items:
    '{'                    { $$ = begin_block(checker, $1.at, $1.depth); }
  | block_items block_item { $$ = $1; }
  | block_items error      { RECOVER($1, $1->brace_depth); $$ = $1; }

block_item:
    local_declaration { check_declaration_order(checker, $1); }
  | statement         { append_stmt(checker, $1); checker->scope->is_after_statement = true; }
  | label             { append_stmt(checker, $1); checker->scope->is_after_statement = false; }
  | LOCAL_LABEL local_labels ';'
  | declaring '{' { report_stray_body(parser, $1); YYERROR; }

local_labels:
    name                  { declare_local_label(checker, &$1); }
  | local_labels ',' name { declare_local_label(checker, &$3); }

label:
    NAME ':' attributes         { $$ = define_label(checker, &$1, $3); }
  | ATTRIBUTE NAME ':'          { $$ = define_label(checker, &$2, $1); }
  | TYPE_NAME ':' attributes    { $$ = define_label(checker, &$1, $3); }
  | CASE expr ':'               { $$ = make_case(checker, $2, NULL, $1.at); }
  | CASE expr ELLIPSIS expr ':' { $$ = make_case(checker, $2, $4, $1.at); }
  | DEFAULT ':'                 { $$ = make_case(checker, NULL, NULL, $1.at); }

substatement:
    statement
  | label substatement { $$ = label_statement(checker, $1, $2); }

statement:
    ';'                                { $$ = NULL; }
  | expression ';'                     { $$ = expression_stmt(checker, $1); }
  | block_items '}'                    { $$ = end_scope_of(checker, NULL); }
  | scoped_statement                   { yychar = reclassify(parser, yychar); }
  | GOTO name ';'                      { $$ = make_goto(checker, &$2, $1.at); }
  | GOTO '*' expression ';'            { $$ = make_computed_goto(checker, $3, $1.at); }
  | BREAK ';'                          { $$ = make_loop_exit(checker, &$1); }
  | CONTINUE ';'                       { $$ = make_loop_exit(checker, &$1); }
  | RETURN optional_expression ';'     { $$ = make_return(checker, $2, $1.at); }
  | ASM assembly_qualifiers '(' assembly_operands ')' ';' { $$ = end_assembly(checker, $4, $1.at); }

scoped_statement:
    if if_test substatement %prec SHORTER            { END_BODY(); $$ = end_if(checker, $2, $3, NULL); }
  | if if_test substatement else substatement        { END_BODY(); $$ = end_if(checker, $2, $3, $5); }
  | while loop_test substatement                     { END_BODY(); $$ = end_loop(checker, STMT_WHILE, $2, NULL, $3); }
  | do substatement WHILE test ';'                   { $$ = end_loop(checker, STMT_DO, $4, NULL, $2); }
  | for for_clause for_test optional_expression ')'  { begin_loop(checker, parser->current.at); note_body(parser, checker->scope->at); }
    substatement                                     { END_BODY(); $$ = end_loop(checker, STMT_FOR, $3, $4, $7); }
  | switch_head substatement                         { $$ = end_switch(checker, $1, $2); }

if:     IF      { open_scope(checker, $1.at); }
else:   ELSE    { note_body(parser, $1.at); }
while:  WHILE   { open_scope(checker, $1.at); take_loop_pragma(checker); }
do:     DO      { open_scope(checker, $1.at); take_loop_pragma(checker); begin_loop(checker, parser->current.at); }
for:    FOR '(' { begin_for(checker, $1.at); take_loop_pragma(checker); }
switch: SWITCH  { open_scope(checker, $1.at); }

test:        '(' expression ')'        { $$ = check_test(checker, $2); }
if_test:     test                      { warn_of_empty_body(parser); note_body(parser, checker->scope->at); $$ = $1; }
loop_test:   test                      { begin_loop(checker, parser->current.at); note_body(parser, checker->scope->at); $$ = $1; }
switch_head: switch '(' expression ')' { $$ = begin_switch(checker, $3); }

for_clause:
    local_declaration {}
  | ';'
  | expression ';' { append_stmt(checker, expression_stmt(checker, $1)); }

for_test:
    optional_expression ';' { $$ = begin_for_step(checker, $1); }

assembly_qualifiers: %empty | assembly_qualifiers QUALIFIER | assembly_qualifiers STORAGE | assembly_qualifiers GOTO

assembly: STRING { $$ = begin_assembly(checker, $1); }

/* Outputs, inputs, clobbers and labels. The checker sees to it that each stands after the right number of colons. */
assembly_operands:
    assembly
  | assembly_operands ':'                       { $$ = $1; $$->colons++; }
  | assembly_operands ','
  | assembly_operands '[' name ']'              { $$ = $1; $$->next_name = $3.name; }
  | assembly_operands name                      { $$ = add_assembly_label(checker, $1, &$2); }
  | assembly_operands STRING                    { $$ = add_assembly_clobber(checker, $1, $2); }
  | assembly_operands STRING '(' expression ')' { $$ = add_assembly_operand(checker, $1, $2, $4); }

/* ---- Expressions */

optional_expression: %empty { $$ = NULL; } | expression

expression:
    expr
  | expression ',' expr { $$ = make_comma(checker, $1, $3, $2.at); }

expr:
    NAME                                { $$ = make_name(checker, &$1, IS_NEXT('(')); }
  | NUMBER
  | CHARACTER
  | STRING
  | FUNCTION_NAME                       { $$ = make_function_name(checker, $1.at); }
  | '(' expression ')'                  { $$ = parenthesize($2); }
  | statement_items '}' ')'             { $$ = end_statement_expression(checker); }
  | '(' type_name ')' '{'               { $<flattener>$ = begin_compound_literal(checker, $2.type, $4.at); }
    rest_of_list                        { $$ = end_compound_literal(checker, $<flattener>5, $2.sizes); }
  | associations ')'                    { $$ = end_selection(checker, $1, $1->control->at); }
  | VA_ARG '(' expr ',' type_name ')'   { $$ = make_va_arg(checker, $3, $5, $1.at); }
  | CONVERT_LANES '(' expr ',' type_name ')' { $$ = convert_lanes(checker, $3, $5, $1.at); }
  | offsetof_member ')'                 { $$ = make_offsetof(checker, $1, $1->at); }
  | TYPES_COMPATIBLE '(' type_name ',' type_name ')' { $$ = make_integer(checker, checker->basic[C_INT], are_compatible_unqualified($3.type, $5.type), $1.at); }

  | expr '[' expression ']'             { $$ = make_subscript(checker, $1, $3, $2.at); }
  | expr '(' optional_arguments ')'     { $$ = make_call(checker, $1, $3, $2.at); }
  | expr '.' name                       { $$ = make_member(checker, $1, &$3, false); }
  | expr ARROW name                     { $$ = make_member(checker, $1, &$3, true); }
  | expr INCREMENT                      { $$ = make_increment(checker, &$2, $1, true); }
  | expr DECREMENT                      { $$ = make_increment(checker, &$2, $1, true); }

  | INCREMENT expr %prec PREFIX         { $$ = make_increment(checker, &$1, $2, false); }
  | DECREMENT expr %prec PREFIX         { $$ = make_increment(checker, &$1, $2, false); }
  | '&' expr %prec PREFIX               { $$ = make_address(checker, $2, $1.at); }
  | '*' expr %prec PREFIX               { $$ = make_dereference(checker, $2, $1.at); }
  | '+' expr %prec PREFIX               { $$ = make_unary(checker, '+', $2, $1.at); }
  | '-' expr %prec PREFIX               { $$ = make_unary(checker, '-', $2, $1.at); }
  | '~' expr %prec PREFIX               { $$ = make_unary(checker, '~', $2, $1.at); }
  | '!' expr %prec PREFIX               { $$ = make_unary(checker, '!', $2, $1.at); }
  | PART_OF expr %prec PREFIX           { $$ = complex_part(checker, strstr($1.name->text, "imag"), $2, $1.at); }
  | extension expr %prec PREFIX         { END_EXTENSION($1); $$ = $2; }
  | AND name                            { $$ = make_label_address(checker, &$2); }
  | measure expr %prec PREFIX           { $$ = measure_expression(checker, &$1, $2); }
  | measure '(' type_name ')' %prec SIZE_OF_TYPE { $$ = measure_type(checker, &$1, $3); }
  | '(' type_name ')' expr %prec PREFIX { $$ = make_cast(checker, $2, $4, $1.at); }

  | expr '*' expr                       { $$ = BINARY($1, $2, $3); }
  | expr '/' expr                       { $$ = BINARY($1, $2, $3); }
  | expr '%' expr                       { $$ = BINARY($1, $2, $3); }
  | expr '+' expr                       { $$ = BINARY($1, $2, $3); }
  | expr '-' expr                       { $$ = BINARY($1, $2, $3); }
  | expr SHIFT_LEFT expr                { $$ = BINARY($1, $2, $3); }
  | expr SHIFT_RIGHT expr               { $$ = BINARY($1, $2, $3); }
  | expr '<' expr                       { $$ = BINARY($1, $2, $3); }
  | expr '>' expr                       { $$ = BINARY($1, $2, $3); }
  | expr LESS_EQUAL expr                { $$ = BINARY($1, $2, $3); }
  | expr GREATER_EQUAL expr             { $$ = BINARY($1, $2, $3); }
  | expr EQUAL expr                     { $$ = BINARY($1, $2, $3); }
  | expr NOT_EQUAL expr                 { $$ = BINARY($1, $2, $3); }
  | expr '&' expr                       { $$ = BINARY($1, $2, $3); }
  | expr '^' expr                       { $$ = BINARY($1, $2, $3); }
  | expr '|' expr                       { $$ = BINARY($1, $2, $3); }
  | expr AND { SKIP_IF($1, false); } expr { RESUME_IF($1, false); $$ = make_logical(checker, EXPR_AND, $1, $4, $2.at); }
  | expr OR { SKIP_IF($1, true); } expr { RESUME_IF($1, true); $$ = make_logical(checker, EXPR_OR, $1, $4, $2.at); }
  | expr '?' { SKIP_IF($1, false); } optional_expression ':' { RESUME_IF($1, false); SKIP_IF($1, true); } expr
                                        { RESUME_IF($1, true); $$ = make_conditional(checker, $1, $4, $7, $2.at); }
  | expr '=' expr                       { $$ = make_assignment(checker, $1, $3, $2.at); }
  | expr UPDATE expr                    { $$ = make_update(checker, &$2, $1, $3); }

measure:
    SIZEOF  { checker->unevaluated++; }
  | ALIGNOF { checker->unevaluated++; }

statement_items:
    '(' '{'                    { $$ = begin_statement_expression(checker, $2.at, $2.depth); }
  | statement_items block_item { $$ = $1; }
  | statement_items error      { RECOVER($1, $1->brace_depth); $$ = $1; }

generic: GENERIC { checker->unevaluated++; }

selection: generic '(' expr { $<selection>$ = begin_selection(checker, $3); }

associations:
    selection ',' type_name ':' expr    { $$ = add_association(checker, $<selection>1, $3.type, $4.at, $5); }
  | selection ',' DEFAULT ':' expr      { $$ = add_association(checker, $<selection>1, NULL, $3.at, $5); }
  | associations ',' type_name ':' expr { $$ = add_association(checker, $1, $3.type, $4.at, $5); }
  | associations ',' DEFAULT ':' expr   { $$ = add_association(checker, $1, NULL, $3.at, $5); }

offsetof_member:
    OFFSETOF '(' type_name ',' name     { $$ = make_member(checker, object_at_zero(checker, $3, $1.at), &$5, false); }
  | offsetof_member '.' name            { $$ = make_member(checker, $1, &$3, false); }
  | offsetof_member ARROW name          { $$ = make_member(checker, $1, &$3, true); }
  | offsetof_member '[' expression ']'  { $$ = make_subscript(checker, $1, $3, $2.at); }

optional_arguments: %empty { $$ = (ExprVec){0}; } | arguments

arguments:
    expr               { $$ = add_argument(checker, (ExprVec){0}, $1); }
  | arguments ',' expr { $$ = add_argument(checker, $1, $3); }

%%

static int yyreport_syntax_error(const yypcontext_t *context, Parser *parser) {
    yysymbol_kind_t symbols[YYNTOKENS];
    int count = yypcontext_expected_tokens(context, symbols, YYNTOKENS);
    bool is_expected[YYMAXUTOK + 1] = {0};
    for (int kind = 1; kind <= YYMAXUTOK; kind++)
        for (int i = 0; i < count; i++) is_expected[kind] |= YYTRANSLATE(kind) == symbols[i];
    report_syntax_error(parser, is_expected);
    return 0;
}
