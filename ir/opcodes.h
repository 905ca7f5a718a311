// The types and operations of the IR, each described once.
//
// Integers have no sign: operations do. A pointer is an i64. A comparison gives an i32 that is 0 or 1, and
// `br` and `select` test any integer against zero. Vectors are explained in vectors.h.
#pragma once

#include "support/base.h"

typedef enum { IR_KIND_VOID, IR_KIND_INTEGER, IR_KIND_FLOAT, IR_KIND_VECTOR } IrTypeKind;

// X(name, text, kind, bytes in memory, type of a lane)
#define IR_TYPES(X)                                                      \
    X(VOID, "void", VOID, 0, VOID)                                       \
    X(I8, "i8", INTEGER, 1, VOID)                                        \
    X(I16, "i16", INTEGER, 2, VOID)                                      \
    X(I32, "i32", INTEGER, 4, VOID)                                      \
    X(I64, "i64", INTEGER, 8, VOID)                                      \
    X(F32, "f32", FLOAT, 4, VOID)                                        \
    X(F64, "f64", FLOAT, 8, VOID)                                        \
    X(F80, "f80", FLOAT, 16, VOID)                                       \
    X(V128, "v128", VECTOR, 16, I32) /* where the lanes do not matter */ \
    X(I8X16, "i8x16", VECTOR, 16, I8)                                    \
    X(I16X8, "i16x8", VECTOR, 16, I16)                                   \
    X(I32X4, "i32x4", VECTOR, 16, I32)                                   \
    X(I64X2, "i64x2", VECTOR, 16, I64)                                   \
    X(F32X4, "f32x4", VECTOR, 16, F32)                                   \
    X(F64X2, "f64x2", VECTOR, 16, F64)                                   \
    X(V256, "v256", VECTOR, 32, I32)                                     \
    X(I8X32, "i8x32", VECTOR, 32, I8)                                    \
    X(I16X16, "i16x16", VECTOR, 32, I16)                                 \
    X(I32X8, "i32x8", VECTOR, 32, I32)                                   \
    X(I64X4, "i64x4", VECTOR, 32, I64)                                   \
    X(F32X8, "f32x8", VECTOR, 32, F32)                                   \
    X(F64X4, "f64x4", VECTOR, 32, F64)

// Void is the first row, so that zeroed memory has no type. The order of the others means nothing.
typedef enum __attribute__((packed)) {
#define X(name, ...) IR_##name,
    IR_TYPES(X)
#undef X
        IR_TYPE_COUNT
} IrType;

typedef struct {
    const char *name;
    uint8_t kind; // an IrTypeKind
    uint8_t size;
    IrType lane;
} IrTypeInfo;

extern const IrTypeInfo ir_types[IR_TYPE_COUNT];

static inline unsigned ir_size(IrType type) { return ir_types[type].size; }
static inline unsigned ir_bits(IrType type) { return 8 * ir_size(type); }
static inline bool ir_is_integer(IrType type) { return ir_types[type].kind == IR_KIND_INTEGER; }
static inline bool ir_is_float(IrType type) { return ir_types[type].kind == IR_KIND_FLOAT; }
static inline bool ir_is_vector(IrType type) { return ir_types[type].kind == IR_KIND_VECTOR; }
// Whether a value of one type can stand where the other is wanted: any vector will do for another of its size.
static inline bool ir_stands_for(IrType type, IrType wanted) {
    return type == wanted || (ir_is_vector(type) && ir_is_vector(wanted) && ir_size(type) == ir_size(wanted));
}
// Whether it is an integer that C would promote.
static inline bool ir_is_narrow(IrType type) { return type == IR_I8 || type == IR_I16; }
// Of two integer types, or of two floating ones: whether the first has more bits, and the one that has no fewer.
static inline bool ir_is_wider(IrType type, IrType other) { return ir_size(type) > ir_size(other); }
static inline IrType ir_at_least(IrType type, IrType least) { return ir_is_wider(least, type) ? least : type; }
// The integer type of 1, 2, 4 or 8 bytes. Any other size is rounded down.
static inline IrType ir_integer_type(uint64_t size) {
    return size >= 8 ? IR_I64 : size >= 4 ? IR_I32 : size >= 2 ? IR_I16 : IR_I8;
}
// The integer type of twice the size.
static inline IrType ir_wider(IrType type) { return ir_integer_type(2 * ir_size(type)); }

// How an operation's operands and result are typed.
typedef enum {
    SHAPE_PLACELESS,     // no operands, and in no block: such a value is available everywhere
    SHAPE_INT_UNARY,     // integer operands of the result's type
    SHAPE_INT_BINARY,    //
    SHAPE_FLOAT_UNARY,   // floating-point operands of the result's type
    SHAPE_FLOAT_BINARY,  //
    SHAPE_INT_COMPARE,   // two operands of one type; an i32 result
    SHAPE_FLOAT_COMPARE, //
    SHAPE_CONVERT,       // one operand of another type
    SHAPE_VECTOR,        // vectors; the result's type says how they are cut into lanes
    SHAPE_VECTOR_BY,     // vectors, and last an i32 constant from 0 to 255
    SHAPE_SPECIAL,       // as the table's comment says
} OpShape;

// The properties of an operation.
enum {
    IS_PURE = 1 << 0,        // the result depends on the operands alone
    IS_COMMUTATIVE = 1 << 1, //
    MAY_TRAP = 1 << 2,       // must not run unless the program would have run it
    READS_MEMORY = 1 << 3,   //
    WRITES_MEMORY = 1 << 4,  //
    HAS_EFFECT = 1 << 5,     // stays even when nothing uses its result
    IS_TERMINATOR = 1 << 6,  // ends a block
    HAS_PAYLOAD = 1 << 7,    // uses the union in Inst
    IS_WIDE_ONLY = 1 << 8,   // its integer operands and result are i32 or i64
    MAY_RAISE = 1 << 9,      // a floating exception
    IS_DIVISION = 1 << 10,   // of integers, or its remainder
    IS_LOGIC = 1 << 11,      // and, or, xor
    IS_SHIFT = 1 << 12,      //
    IS_MODULAR = 1 << 13,    // the low bits of its result need only the low bits of its two operands
    IS_VECTOR = 1 << 14,     // it reads or makes the lanes of a vector
    IS_ATOMIC = 1 << 15,     // it changes an integer in memory at one stroke, and gives what was there
};

enum { ANY_COUNT = UINT8_MAX, MOST_MACHINE_OPERANDS = 7 };

#define PURE_COMMUTATIVE (IS_PURE | IS_COMMUTATIVE)
#define PURE_WIDE (IS_PURE | IS_WIDE_ONLY)
#define PURE_TRAPPING (IS_PURE | IS_WIDE_ONLY | MAY_TRAP)
#define PURE_RAISING (IS_PURE | MAY_RAISE)
#define PURE_VECTOR (IS_PURE | IS_VECTOR)
#define ANY_EFFECT (READS_MEMORY | WRITES_MEMORY | HAS_EFFECT | MAY_TRAP)
#define ENDS_BLOCK (IS_TERMINATOR | HAS_EFFECT)

// X(name, text, operands, shape, properties, further members of OpInfo)
// clang-format off
#define IR_OPCODES(X) \
    X(REPLACED,  "replaced", 0, PLACELESS, HAS_PAYLOAD) /* a tombstone that points to its replacement */ \
    X(CONST,     "const",    0, PLACELESS, HAS_PAYLOAD) \
    X(UNDEF,     "undef",    0, PLACELESS, HAS_PAYLOAD) /* any value at all */ \
    X(GLOBAL,    "global",   0, PLACELESS, HAS_PAYLOAD) /* the address of a symbol, plus an offset */ \
    X(SLOT,      "slot",     0, PLACELESS, HAS_PAYLOAD) /* the address of stack memory */ \
    X(PARAM,     "param",    0, PLACELESS, HAS_PAYLOAD) \
    X(ADD,       "add",      2, INT_BINARY, PURE_COMMUTATIVE | IS_MODULAR, .flags = INST_NO_WRAP) \
    X(SUB,       "sub",      2, INT_BINARY, IS_PURE | IS_MODULAR, .flags = INST_NO_WRAP) \
    X(MUL,       "mul",      2, INT_BINARY, PURE_COMMUTATIVE | IS_MODULAR, .flags = INST_NO_WRAP) \
    X(MULHI,     "mulhi",    2, INT_BINARY, PURE_COMMUTATIVE | IS_WIDE_ONLY) /* the product's upper half */ \
    X(UMULHI,    "umulhi",   2, INT_BINARY, PURE_COMMUTATIVE | IS_WIDE_ONLY) \
    X(DIV,       "div",      2, INT_BINARY, PURE_TRAPPING | IS_DIVISION, .flags = INST_EXACT) \
    X(UDIV,      "udiv",     2, INT_BINARY, PURE_TRAPPING | IS_DIVISION, .flags = INST_EXACT) \
    X(REM,       "rem",      2, INT_BINARY, PURE_TRAPPING | IS_DIVISION) \
    X(UREM,      "urem",     2, INT_BINARY, PURE_TRAPPING | IS_DIVISION) \
    X(AND,       "and",      2, INT_BINARY, PURE_COMMUTATIVE | IS_LOGIC | IS_MODULAR) \
    X(OR,        "or",       2, INT_BINARY, PURE_COMMUTATIVE | IS_LOGIC | IS_MODULAR) \
    X(XOR,       "xor",      2, INT_BINARY, PURE_COMMUTATIVE | IS_LOGIC | IS_MODULAR) \
    X(SHL,       "shl",      2, INT_BINARY, PURE_WIDE | IS_SHIFT, .flags = INST_NO_WRAP) /* shift counts are taken modulo the width */ \
    X(SHR,       "shr",      2, INT_BINARY, PURE_WIDE | IS_SHIFT, .flags = INST_EXACT) \
    X(SAR,       "sar",      2, INT_BINARY, PURE_WIDE | IS_SHIFT, .flags = INST_EXACT) \
    X(ROTL,      "rotl",     2, INT_BINARY, PURE_WIDE) \
    X(OFFSET,    "offset",   2, INT_BINARY, IS_PURE) /* pointer + bytes, i64: the result points into the same object */ \
    X(NEG,       "neg",      1, INT_UNARY, IS_PURE, .flags = INST_NO_WRAP) \
    X(NOT,       "not",      1, INT_UNARY, IS_PURE) \
    X(CLZ,       "clz",      1, INT_UNARY, PURE_WIDE) /* of zero: any value */ \
    X(CTZ,       "ctz",      1, INT_UNARY, PURE_WIDE) /* of zero: any value */ \
    X(POPCOUNT,  "popcount", 1, INT_UNARY, PURE_WIDE) \
    X(BSWAP,     "bswap",    1, INT_UNARY, PURE_WIDE) \
    X(PIN,       "pin",      1, INT_UNARY, IS_WIDE_ONLY) /* the operand, held in a register: no pass looks through it */ \
    X(FADD,      "fadd",     2, FLOAT_BINARY, PURE_COMMUTATIVE | MAY_RAISE) \
    X(FSUB,      "fsub",     2, FLOAT_BINARY, PURE_RAISING) \
    X(FMUL,      "fmul",     2, FLOAT_BINARY, PURE_COMMUTATIVE | MAY_RAISE) \
    X(FDIV,      "fdiv",     2, FLOAT_BINARY, PURE_RAISING) \
    X(FNEG,      "fneg",     1, FLOAT_UNARY, IS_PURE) \
    X(FABS,      "fabs",     1, FLOAT_UNARY, IS_PURE) \
    X(FSQRT,     "fsqrt",    1, FLOAT_UNARY, PURE_RAISING) /* does not set errno */ \
    X(FROUND,    "fround",   2, SPECIAL, PURE_RAISING) /* an f32 or f64, and an i32 constant: a Rounding */ \
    X(FMA,       "fma",      3, SPECIAL, PURE_RAISING) /* first * second + third, rounded once; f32 or f64 */ \
    X(EQ,        "eq",       2, INT_COMPARE, PURE_COMMUTATIVE) \
    X(NE,        "ne",       2, INT_COMPARE, PURE_COMMUTATIVE) \
    X(LT,        "lt",       2, INT_COMPARE, IS_PURE) \
    X(GE,        "ge",       2, INT_COMPARE, IS_PURE) \
    X(GT,        "gt",       2, INT_COMPARE, IS_PURE) \
    X(LE,        "le",       2, INT_COMPARE, IS_PURE) \
    X(ULT,       "ult",      2, INT_COMPARE, IS_PURE) \
    X(UGE,       "uge",      2, INT_COMPARE, IS_PURE) \
    X(UGT,       "ugt",      2, INT_COMPARE, IS_PURE) \
    X(ULE,       "ule",      2, INT_COMPARE, IS_PURE) \
    X(FEQ,       "feq",      2, FLOAT_COMPARE, PURE_COMMUTATIVE) \
    X(FNE,       "fne",      2, FLOAT_COMPARE, PURE_COMMUTATIVE) /* the only one that is true of a NaN */ \
    X(FLT,       "flt",      2, FLOAT_COMPARE, PURE_RAISING, .flags = INST_QUIET) \
    X(FGE,       "fge",      2, FLOAT_COMPARE, PURE_RAISING, .flags = INST_QUIET) \
    X(FGT,       "fgt",      2, FLOAT_COMPARE, PURE_RAISING, .flags = INST_QUIET) \
    X(FLE,       "fle",      2, FLOAT_COMPARE, PURE_RAISING, .flags = INST_QUIET) \
    X(ZEXT,      "zext",     1, CONVERT, IS_PURE, .flags = INST_NO_WRAP) /* to a wider integer */ \
    X(SEXT,      "sext",     1, CONVERT, IS_PURE) \
    X(TRUNC,     "trunc",    1, CONVERT, IS_PURE) /* to a narrower integer */ \
    X(ITOF,      "itof",     1, CONVERT, PURE_WIDE | MAY_RAISE) \
    X(UTOF,      "utof",     1, CONVERT, PURE_WIDE | MAY_RAISE) \
    X(FTOI,      "ftoi",     1, CONVERT, PURE_WIDE | MAY_RAISE) \
    X(FTOU,      "ftou",     1, CONVERT, PURE_WIDE | MAY_RAISE) \
    X(FCONVERT,  "fconvert", 1, CONVERT, PURE_RAISING) /* between floating types */ \
    X(BITCAST,   "bitcast",  1, CONVERT, PURE_WIDE) /* between i32 and f32, or i64 and f64 */ \
    X(VECTOR,    "vector",   1, CONVERT, PURE_WIDE | IS_VECTOR) /* a scalar in the lowest lane, and anything above */ \
    X(SCALAR,    "scalar",   1, CONVERT, PURE_WIDE | IS_VECTOR) /* the lowest lane */ \
    X(VADD,      "vadd",     2, VECTOR, PURE_VECTOR | IS_COMMUTATIVE) \
    X(VSUB,      "vsub",     2, VECTOR, PURE_VECTOR) \
    X(VMUL,      "vmul",     2, VECTOR, PURE_VECTOR | IS_COMMUTATIVE) \
    X(VAND,      "vand",     2, VECTOR, PURE_VECTOR | IS_COMMUTATIVE) \
    X(VOR,       "vor",      2, VECTOR, PURE_VECTOR | IS_COMMUTATIVE) \
    X(VXOR,      "vxor",     2, VECTOR, PURE_VECTOR | IS_COMMUTATIVE) \
    X(VANDN,     "vandn",    2, VECTOR, PURE_VECTOR) /* ~first & second */ \
    X(VSHL,      "vshl",     2, VECTOR_BY, PURE_VECTOR) /* a count beyond the width shifts every bit out */ \
    X(VSHR,      "vshr",     2, VECTOR_BY, PURE_VECTOR) \
    X(VSAR,      "vsar",     2, VECTOR_BY, PURE_VECTOR) \
    X(VMIN,      "vmin",     2, VECTOR, PURE_VECTOR | IS_COMMUTATIVE) \
    X(VMAX,      "vmax",     2, VECTOR, PURE_VECTOR | IS_COMMUTATIVE) \
    X(VMINU,     "vminu",    2, VECTOR, PURE_VECTOR | IS_COMMUTATIVE) \
    X(VMAXU,     "vmaxu",    2, VECTOR, PURE_VECTOR | IS_COMMUTATIVE) \
    X(VFADD,     "vfadd",    2, VECTOR, PURE_VECTOR | IS_COMMUTATIVE | MAY_RAISE) \
    X(VFSUB,     "vfsub",    2, VECTOR, PURE_VECTOR | MAY_RAISE) \
    X(VFMUL,     "vfmul",    2, VECTOR, PURE_VECTOR | IS_COMMUTATIVE | MAY_RAISE) \
    X(VFDIV,     "vfdiv",    2, VECTOR, PURE_VECTOR | MAY_RAISE) \
    X(VEQ,       "veq",      2, VECTOR, PURE_VECTOR | IS_COMMUTATIVE) /* comparisons fill a lane with ones or zeros */ \
    X(VGT,       "vgt",      2, VECTOR, PURE_VECTOR) \
    X(VFEQ,      "vfeq",     2, VECTOR, PURE_VECTOR) \
    X(VFLT,      "vflt",     2, VECTOR, PURE_VECTOR | MAY_RAISE) \
    X(VFLE,      "vfle",     2, VECTOR, PURE_VECTOR | MAY_RAISE) \
    X(VITOF,     "vitof",    1, VECTOR, PURE_VECTOR | MAY_RAISE) /* conversions that widen use the low lanes, and those that narrow fill them */ \
    X(VFTOI,     "vftoi",    1, VECTOR, PURE_VECTOR | MAY_RAISE) /* from f32 */ \
    X(VDTOI,     "vdtoi",    1, VECTOR, PURE_VECTOR | MAY_RAISE) /* from f64 */ \
    X(VFCONVERT, "vfconvert", 1, VECTOR, PURE_VECTOR | MAY_RAISE) \
    X(VZIP,      "vzip",     2, VECTOR, PURE_VECTOR) /* the low lanes of the two, by turns */ \
    X(VSLIDE,    "vslide",   2, VECTOR_BY, PURE_VECTOR) /* every lane, down by so many places */ \
    X(VSHUFFLE,  "vshuffle", 2, VECTOR_BY, PURE_VECTOR) /* each two bits of the constant pick a lane */ \
    X(VPACK,     "vpack",    2, VECTOR, PURE_VECTOR) /* the lanes of both in half the width, saturating */ \
    X(VPACKU,    "vpacku",   2, VECTOR, PURE_VECTOR) /* likewise, from signed lanes to unsigned ones */ \
    X(VUMUL,     "vumul",    2, VECTOR, PURE_VECTOR | IS_COMMUTATIVE) /* the product of the lanes' unsigned low halves */ \
    X(VMADD,     "vmadd",    2, VECTOR, PURE_VECTOR | IS_COMMUTATIVE) /* the sum of the products of their signed halves */ \
    X(VSAD,      "vsad",     2, VECTOR, PURE_VECTOR | IS_COMMUTATIVE) /* the sum of the distances between their bytes */ \
    X(VSMUL,     "vsmul",    2, VECTOR, PURE_VECTOR | IS_COMMUTATIVE) /* like vumul, of signed halves */ \
    X(VMULHI,    "vmulhi",   2, VECTOR, PURE_VECTOR | IS_COMMUTATIVE) \
    X(VUMULHI,   "vumulhi",  2, VECTOR, PURE_VECTOR | IS_COMMUTATIVE) \
    X(VAVERAGE,  "vaverage", 2, VECTOR, PURE_VECTOR | IS_COMMUTATIVE) /* of unsigned lanes, rounded up */ \
    X(VABS,      "vabs",     1, VECTOR, PURE_VECTOR) \
    X(VSHL_EACH, "vshl_each", 2, VECTOR, PURE_VECTOR) /* each lane by its own count, which does not wrap round either */ \
    X(VSHR_EACH, "vshr_each", 2, VECTOR, PURE_VECTOR) \
    X(VSAR_EACH, "vsar_each", 2, VECTOR, PURE_VECTOR) \
    X(VFMIN,     "vfmin",    2, VECTOR, PURE_VECTOR | MAY_RAISE) /* the first if it is less, and else the second */ \
    X(VFMAX,     "vfmax",    2, VECTOR, PURE_VECTOR | MAY_RAISE) \
    X(VFSQRT,    "vfsqrt",   1, VECTOR, PURE_VECTOR | MAY_RAISE) \
    X(VFROUND,   "vfround",  2, VECTOR_BY, PURE_VECTOR | MAY_RAISE) \
    X(VFCONVERT4, "vfconvert4", 1, VECTOR, PURE_VECTOR | MAY_RAISE) /* from four f64 */ \
    X(VDTOI4,    "vdtoi4",   1, VECTOR, PURE_VECTOR | MAY_RAISE) /* likewise */ \
    X(VZEXT,     "vzext",    2, VECTOR_BY, PURE_VECTOR) /* from the low lanes of so many bytes */ \
    X(VSEXT,     "vsext",    2, VECTOR_BY, PURE_VECTOR) \
    X(VSPLAT,    "vsplat",   1, VECTOR, PURE_VECTOR) /* the lowest lane, in every lane */ \
    X(VZIP_HIGH, "vzip_high", 2, VECTOR, PURE_VECTOR) \
    X(VPICK,     "vpick",    3, VECTOR_BY, PURE_VECTOR) /* like vshuffle, but the upper two lanes come from the second */ \
    X(VLOOKUP,   "vlookup",  2, VECTOR, PURE_VECTOR) /* each byte of the second picks one of the first, or if negative zero */ \
    X(VBLEND,    "vblend",   3, VECTOR, PURE_VECTOR) /* the second's lane where the first's is negative, and else the third's */ \
    X(VJOIN,     "vjoin",    2, VECTOR, PURE_VECTOR) /* a low half and a high half */ \
    X(VHALF,     "vhalf",    2, VECTOR_BY, PURE_VECTOR) /* half 0 or 1 */ \
    X(VHALVES,   "vhalves",  3, VECTOR_BY, PURE_VECTOR) /* each four bits of the constant pick one of the four halves */ \
    X(VPERMUTE,  "vpermute", 2, VECTOR_BY, PURE_VECTOR) /* each two bits of the constant pick one of four i64 */ \
    X(VSIGNS,    "vsigns",   1, SPECIAL, PURE_VECTOR, .gives = IR_I32) /* bit i is the sign of byte i */ \
    X(LOAD_IF,   "load_if",  2, SPECIAL, READS_MEMORY | MAY_TRAP | IS_VECTOR, .takes = {IR_I64}) /* address, mask: the 4-byte words whose mask is negative, and zeros */ \
    X(STORE_IF,  "store_if", 3, SPECIAL, WRITES_MEMORY | HAS_EFFECT | MAY_TRAP | IS_VECTOR, .takes = {IR_I64}) /* address, mask, vector: writes only those words */ \
    X(SELECT,    "select",   3, SPECIAL, IS_PURE) /* condition, if true, if false */ \
    X(PHI,       "phi",      ANY_COUNT, SPECIAL, HAS_PAYLOAD) /* one operand for each predecessor, in order */ \
    X(LOAD,      "load",     1, SPECIAL, READS_MEMORY | MAY_TRAP, .takes = {IR_I64}, .flags = INST_VOLATILE) /* address, of any alignment */ \
    X(STORE,     "store",    2, SPECIAL, WRITES_MEMORY | HAS_EFFECT | MAY_TRAP, .takes = {IR_I64}, .flags = INST_VOLATILE) /* address, value */ \
    X(MEMCPY,    "memcpy",   3, SPECIAL, ANY_EFFECT, .takes = {IR_I64, IR_I64, IR_I64}, .flags = INST_VOLATILE) /* to, from, i64 size; the two are equal or do not overlap */ \
    X(MEMSET,    "memset",   3, SPECIAL, WRITES_MEMORY | HAS_EFFECT | MAY_TRAP, .takes = {IR_I64, IR_I32, IR_I64}, .flags = INST_VOLATILE) /* to, i32 byte, i64 size */ \
    X(CALL,      "call",     ANY_COUNT, SPECIAL, ANY_EFFECT | HAS_PAYLOAD, .flags = INST_FORWARDS) /* callee, arguments */ \
    X(SECOND,    "second",   1, SPECIAL, 0) /* the second result of the call just before it */ \
    X(ALLOCA,    "alloca",   1, SPECIAL, HAS_EFFECT | MAY_TRAP, .takes = {IR_I64}, .gives = IR_I64) /* i64 size; the memory is aligned to 16 */ \
    X(STACK_SAVE, "stack_save", 0, SPECIAL, HAS_EFFECT, .gives = IR_I64) \
    X(STACK_RESTORE, "stack_restore", 1, SPECIAL, ANY_EFFECT, .takes = {IR_I64}) /* frees what alloca took since that stack_save */ \
    X(VA_START,  "va_start", 1, SPECIAL, ANY_EFFECT, .takes = {IR_I64}) /* fills in the System V va_list at this address */ \
    X(SLOT_BEGIN, "slot_begin", 1, SPECIAL, WRITES_MEMORY | HAS_EFFECT, .takes = {IR_I64}) /* the slot needs memory of its own from here on */ \
    X(SLOT_END,  "slot_end", 1, SPECIAL, WRITES_MEMORY | HAS_EFFECT, .takes = {IR_I64}) /* and from here on its contents are dead */ \
    X(IS_CONSTANT, "is_constant", 1, SPECIAL, 0, .gives = IR_I32) /* an i32: 1 if the optimizer finds that its operand is a constant */ \
    X(OBJECT_SIZE, "object_size", 2, SPECIAL, 0, .takes = {IR_I64, IR_I32}) /* address, i32 kind: what the optimizer knows of the bytes from there on */ \
    X(ASM,       "asm",      ANY_COUNT, SPECIAL, ANY_EFFECT | HAS_PAYLOAD) /* its inputs; gives its first output */ \
    X(OUTPUT,    "output",   2, SPECIAL, 0, .takes = {IR_VOID, IR_I32}) /* asm, i32 constant: a further output of the asm just before it */ \
    X(BARRIER,   "barrier",  0, SPECIAL, ANY_EFFECT) /* no code, but no memory access moves across it */ \
    X(MACHINE,   "machine",  ANY_COUNT, SPECIAL, PURE_RAISING, .takes = {IR_I64}) /* a symbol that names an x86 instruction, and its operands */ \
    X(SWAP_IF,   "swap_if",  3, SPECIAL, ANY_EFFECT | IS_ATOMIC) /* address, expected, new */ \
    X(SWAP,      "swap",     2, SPECIAL, ANY_EFFECT | IS_ATOMIC) /* address, new */ \
    X(FETCH_ADD, "fetch_add", 2, SPECIAL, ANY_EFFECT | IS_ATOMIC) /* address, operand */ \
    X(FETCH_AND, "fetch_and", 2, SPECIAL, ANY_EFFECT | IS_ATOMIC) \
    X(FETCH_OR,  "fetch_or", 2, SPECIAL, ANY_EFFECT | IS_ATOMIC) \
    X(FETCH_XOR, "fetch_xor", 2, SPECIAL, ANY_EFFECT | IS_ATOMIC) \
    X(FRAME_ADDRESS, "frame_address", 0, SPECIAL, ANY_EFFECT, .gives = IR_I64) /* of the saved rbp, which the return address follows */ \
    X(JUMP,      "jump",     0, SPECIAL, ENDS_BLOCK) \
    X(BR,        "br",       1, SPECIAL, ENDS_BLOCK | HAS_PAYLOAD) /* to successor 0 if not zero, else to 1 */ \
    X(SWITCH,    "switch",   1, SPECIAL, ENDS_BLOCK | HAS_PAYLOAD | IS_WIDE_ONLY) /* successor 0 is the default */ \
    X(INDIRECT,  "indirect", 1, SPECIAL, ENDS_BLOCK, .takes = {IR_I64}) /* to the successor whose label has this address */ \
    X(RET,       "ret",      ANY_COUNT, SPECIAL, ENDS_BLOCK) /* the signature's results: none, one or two */ \
    X(TRAP,      "trap",     0, SPECIAL, ENDS_BLOCK) \
    X(UNREACHABLE, "unreachable", 0, SPECIAL, ENDS_BLOCK)
// clang-format on

typedef enum __attribute__((packed)) {
#define X(name, ...) OP_##name,
    IR_OPCODES(X)
#undef X
        OP_COUNT
} Op;

typedef struct {
    const char *name;
    uint8_t operand_count; // or ANY_COUNT
    uint8_t shape;         // an OpShape
    uint16_t properties;
    uint16_t flags;         // those of an Inst that it may have
    IrType takes[3], gives; // of a special shape: the types that are always the same, and IR_VOID for the others
} OpInfo;

extern const OpInfo op_info[OP_COUNT];

// Whether it has any of these properties.
static inline bool op_has(Op op, unsigned properties) { return op_info[op].properties & properties; }
static inline bool is_int_compare(Op op) { return op_info[op].shape == SHAPE_INT_COMPARE; }
static inline bool is_float_compare(Op op) { return op_info[op].shape == SHAPE_FLOAT_COMPARE; }
static inline bool is_compare(Op op) { return is_int_compare(op) || is_float_compare(op); }
static inline bool is_equality(Op op) { return op == OP_EQ || op == OP_NE; }
static inline bool is_float_arithmetic(Op op) {
    return op_info[op].shape == SHAPE_FLOAT_UNARY || op_info[op].shape == SHAPE_FLOAT_BINARY;
}
static inline bool is_vector_op(Op op) { return op_has(op, IS_VECTOR); }

// What a fetch_ operation does to the integer.
static inline Op fetching_operation(Op op) {
    return op == OP_FETCH_ADD ? OP_ADD : op == OP_FETCH_AND ? OP_AND : op == OP_FETCH_OR ? OP_OR : OP_XOR;
}

// How `fround` makes a whole number. Only the last raises "inexact". The numbers are those of x86's roundsd.
typedef enum { ROUND_DOWN = 9, ROUND_UP = 10, ROUND_TO_ZERO = 11, ROUND_NEARBY = 12, ROUND_BY_MODE = 4 } Rounding;

// A comparison's relatives.
typedef struct {
    Op negated;                // a floating ordering has none, since both it and its opposite are false of a NaN
    Op swapped;                // gives the same answer with the operands exchanged
    Op as_signed, as_unsigned; // the same relation between integers
    bool holds[3];             // whether it is true when the left operand is less, equal, and greater
} Comparison;

extern const Comparison comparisons[OP_COUNT];

static inline Op negated_compare(Op op) { return comparisons[op].negated; }
static inline bool has_negation(Op op) { return is_compare(op) && negated_compare(op) != OP_COUNT; }
static inline Op swapped_compare(Op op) { return comparisons[op].swapped; }
static inline bool is_unsigned_compare(Op op) { return is_int_compare(op) && comparisons[op].as_signed != op; }
