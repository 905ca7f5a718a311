// Version 1 of the text had one vector type, and put the width of a lane in the name of the operation:
//
//     vadd32 v128 %a, %b      =>      vadd i32x4 %a, %b
//
// A file without a version's line may be of any age, so the old spellings are known in every file. Those that are
// not listed here, such as `vand v128`, mean today what they meant then.
#include "ir/text.h"
#include "ir/text/reader.h"

// clang-format off
#define UP_TO_32(stem, op) {stem "8", op, IR_I8X16}, {stem "16", op, IR_I16X8}, {stem "32", op, IR_I32X4}
#define INTEGERS(stem, op) UP_TO_32(stem, op), {stem "64", op, IR_I64X2}
#define FLOATS(stem, op) {stem "32", op, IR_F32X4}, {stem "64", op, IR_F64X2}
const Version1Name version1_names[] = {
    INTEGERS("vadd", OP_VADD), INTEGERS("vsub", OP_VSUB), INTEGERS("vzip", OP_VZIP),
    UP_TO_32("veq", OP_VEQ),   UP_TO_32("vgt", OP_VGT),   FLOATS("vitof", OP_VITOF),
    FLOATS("vfadd", OP_VFADD), FLOATS("vfsub", OP_VFSUB), FLOATS("vfmul", OP_VFMUL), FLOATS("vfdiv", OP_VFDIV),
    FLOATS("vfeq", OP_VFEQ),   FLOATS("vflt", OP_VFLT),   FLOATS("vfle", OP_VFLE),
    {"vshl32", OP_VSHL, IR_I32X4},   {"vshl64", OP_VSHL, IR_I64X2},    {"vsar32", OP_VSAR, IR_I32X4},
    {"vshr32", OP_VSHR, IR_I32X4},   {"vshr64", OP_VSHR, IR_I64X2},    {"vslide", OP_VSLIDE, IR_I8X16},
    {"vmin16", OP_VMIN, IR_I16X8},   {"vminu8", OP_VMINU, IR_I8X16},   {"vmul16", OP_VMUL, IR_I16X8},
    {"vmax16", OP_VMAX, IR_I16X8},   {"vmaxu8", OP_VMAXU, IR_I8X16},   {"vumul32", OP_VUMUL, IR_I64X2},
    {"vpack32", OP_VPACK, IR_I16X8}, {"vpack16", OP_VPACKU, IR_I8X16}, {"vmadd16", OP_VMADD, IR_I32X4},
    {"vftoi32", OP_VFTOI, IR_I32X4}, {"vftoi64", OP_VDTOI, IR_I32X4},  {"vsad8", OP_VSAD, IR_I64X2},
    {"vfwiden", OP_VFCONVERT, IR_F64X2}, {"vfnarrow", OP_VFCONVERT, IR_F32X4}, {0},
};
// clang-format on

bool take_version1_operation(Reader *reader, Op *op, IrType *type) {
    for (const Version1Name *old = version1_names; old->name; old++) {
        if (!at_word(reader, old->name)) continue;
        Reader ahead = *reader;
        if (!take_word(&ahead, old->name) || !take_word(&ahead, "v128")) return false;
        *reader = ahead, *op = old->op, *type = old->type;
        return true;
    }
    return false;
}
