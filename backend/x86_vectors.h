// The rows of the instruction table (x86.h) for vectors. One row serves every encoding of its instruction:
//
//     X(PADDD, "paddd", UPDATES, PACKED, PACKED, ...)      paddd xmm0, xmm2             overwrites `left`
//                                                          vpaddd xmm0, xmm1, xmm2      with AVX
//                                                          vpaddd ymm0, ymm1, [rdi]     and a size of WIDE_VECTOR
//
// To add a row, copy its line of the Intel SDM. "66 0F 38 40 /r" is the prefix 0x66 and the opcode 0x3840, since 0F is
// understood; "ib" is THIRD_BYTE, and "W1" is VEX_W. The role is UPDATES if the VEX form has two sources, `left` and
// then `right`, and WRITES if it has only `right`. An instruction that has no older form takes VEX(...), and its
// mnemonic has the `v`. The encoder's unit test gives every row to NASM in each form and width.
#pragma once

// On integer lanes, AVX has only the narrow form. On floating lanes it has both, and the row says SSE(...).
#define INTEGERS(needs_, opcode, more) SSE(0x66, opcode, more), .needs = (needs_), .wide_needs = CPU_AVX2
#define VECTOR_SHIFT(opcode, digit_)                                                                     \
    .prefix = 0x66, .mi = AFTER_0F(opcode), .digit = (digit_), .flags = BYTE_IMMEDIATE | REGISTERS_ONLY, \
    .wide_needs = CPU_AVX2
// Its first operand is the one that may be in memory.
#define VEX_STORE(needs_, opcode, more) \
    .needs = (needs_), .prefix = 0x66, .mr = AFTER_0F(opcode), .flags = VEX_ONLY | (more)

// clang-format off
#define X86_VECTOR_INSTRUCTIONS(X) \
    X(PADDB,       "paddb",       UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0xfc, COMMUTES)) \
    X(PADDW,       "paddw",       UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0xfd, COMMUTES)) \
    X(PADDD,       "paddd",       UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0xfe, COMMUTES)) \
    X(PADDQ,       "paddq",       UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0xd4, COMMUTES)) \
    X(PAVGB,       "pavgb",       UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0xe0, COMMUTES)) \
    X(PAVGW,       "pavgw",       UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0xe3, COMMUTES)) \
    X(PSUBB,       "psubb",       UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0xf8, 0)) \
    X(PSUBW,       "psubw",       UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0xf9, 0)) \
    X(PSUBD,       "psubd",       UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0xfa, 0)) \
    X(PSUBQ,       "psubq",       UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0xfb, 0)) \
    X(PABSB,       "pabsb",       WRITES,  PACKED, PACKED, 1, VECTOR, INTEGERS(CPU_SSSE3, 0x381c, 0)) \
    X(PABSW,       "pabsw",       WRITES,  PACKED, PACKED, 1, VECTOR, INTEGERS(CPU_SSSE3, 0x381d, 0)) \
    X(PABSD,       "pabsd",       WRITES,  PACKED, PACKED, 1, VECTOR, INTEGERS(CPU_SSSE3, 0x381e, 0)) \
    X(PMULLW,      "pmullw",      UPDATES, PACKED, PACKED, 4, FMUL, INTEGERS(0, 0xd5, COMMUTES)) \
    X(PMULHW,      "pmulhw",      UPDATES, PACKED, PACKED, 4, FMUL, INTEGERS(0, 0xe5, COMMUTES)) \
    X(PMULHUW,     "pmulhuw",     UPDATES, PACKED, PACKED, 4, FMUL, INTEGERS(0, 0xe4, COMMUTES)) \
    X(PMULUDQ,     "pmuludq",     UPDATES, PACKED, PACKED, 4, FMUL, INTEGERS(0, 0xf4, COMMUTES)) \
    X(PMADDWD,     "pmaddwd",     UPDATES, PACKED, PACKED, 4, FMUL, INTEGERS(0, 0xf5, COMMUTES)) \
    X(PSADBW,      "psadbw",      UPDATES, PACKED, PACKED, 3, FMUL, INTEGERS(0, 0xf6, COMMUTES)) \
    X(PMULDQ,      "pmuldq",      UPDATES, PACKED, PACKED, 4, FMUL, INTEGERS(CPU_SSE4_1, 0x3828, COMMUTES)) \
    X(PMULLD,      "pmulld",      UPDATES, PACKED, PACKED, 4, FMUL, INTEGERS(CPU_SSE4_1, 0x3840, COMMUTES)) \
    X(PMINUB,      "pminub",      UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0xda, COMMUTES)) \
    X(PMAXUB,      "pmaxub",      UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0xde, COMMUTES)) \
    X(PMINSW,      "pminsw",      UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0xea, COMMUTES)) \
    X(PMAXSW,      "pmaxsw",      UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0xee, COMMUTES)) \
    X(PMINSB,      "pminsb",      UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(CPU_SSE4_1, 0x3838, COMMUTES)) \
    X(PMAXSB,      "pmaxsb",      UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(CPU_SSE4_1, 0x383c, COMMUTES)) \
    X(PMINUW,      "pminuw",      UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(CPU_SSE4_1, 0x383a, COMMUTES)) \
    X(PMAXUW,      "pmaxuw",      UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(CPU_SSE4_1, 0x383e, COMMUTES)) \
    X(PMINSD,      "pminsd",      UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(CPU_SSE4_1, 0x3839, COMMUTES)) \
    X(PMAXSD,      "pmaxsd",      UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(CPU_SSE4_1, 0x383d, COMMUTES)) \
    X(PMINUD,      "pminud",      UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(CPU_SSE4_1, 0x383b, COMMUTES)) \
    X(PMAXUD,      "pmaxud",      UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(CPU_SSE4_1, 0x383f, COMMUTES)) \
    X(PAND,        "pand",        UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0xdb, COMMUTES), .without_avx2 = M_ANDPS) \
    X(POR,         "por",         UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0xeb, COMMUTES), .without_avx2 = M_ORPS) \
    X(PXOR,        "pxor",        UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0xef, COMMUTES), .without_avx2 = M_XORPS) \
    X(PANDN,       "pandn",       UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0xdf, 0), .without_avx2 = M_ANDNPS) \
    X(PCMPEQB,     "pcmpeqb",     UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0x74, COMMUTES)) \
    X(PCMPEQW,     "pcmpeqw",     UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0x75, COMMUTES)) \
    X(PCMPEQD,     "pcmpeqd",     UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0x76, COMMUTES)) \
    X(PCMPEQQ,     "pcmpeqq",     UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(CPU_SSE4_1, 0x3829, COMMUTES)) \
    X(PCMPGTB,     "pcmpgtb",     UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0x64, 0)) \
    X(PCMPGTW,     "pcmpgtw",     UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0x65, 0)) \
    X(PCMPGTD,     "pcmpgtd",     UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0x66, 0)) \
    X(PCMPGTQ,     "pcmpgtq",     UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(CPU_SSE4_2, 0x3837, 0)) \
    X(PSLLW,       "psllw",       UPDATES, PACKED, XMM128, 1, VECTOR, VECTOR_SHIFT(0x71, 6), .rm = 0x0ff1) \
    X(PSLLD,       "pslld",       UPDATES, PACKED, XMM128, 1, VECTOR, VECTOR_SHIFT(0x72, 6), .rm = 0x0ff2) \
    X(PSLLQ,       "psllq",       UPDATES, PACKED, XMM128, 1, VECTOR, VECTOR_SHIFT(0x73, 6), .rm = 0x0ff3) \
    X(PSRLW,       "psrlw",       UPDATES, PACKED, XMM128, 1, VECTOR, VECTOR_SHIFT(0x71, 2), .rm = 0x0fd1) \
    X(PSRLD,       "psrld",       UPDATES, PACKED, XMM128, 1, VECTOR, VECTOR_SHIFT(0x72, 2), .rm = 0x0fd2) \
    X(PSRLQ,       "psrlq",       UPDATES, PACKED, XMM128, 1, VECTOR, VECTOR_SHIFT(0x73, 2), .rm = 0x0fd3) \
    X(PSRAW,       "psraw",       UPDATES, PACKED, XMM128, 1, VECTOR, VECTOR_SHIFT(0x71, 4), .rm = 0x0fe1) \
    X(PSRAD,       "psrad",       UPDATES, PACKED, XMM128, 1, VECTOR, VECTOR_SHIFT(0x72, 4), .rm = 0x0fe2) \
    X(PSRLDQ,      "psrldq",      UPDATES, PACKED, PACKED, 1, VECTOR, VECTOR_SHIFT(0x73, 3)) \
    X(VPSLLVD,     "vpsllvd",     UPDATES, PACKED, PACKED, 1, VECTOR, VEX(CPU_AVX2, 0x66, 0x3847, 0)) \
    X(VPSLLVQ,     "vpsllvq",     UPDATES, PACKED, PACKED, 1, VECTOR, VEX(CPU_AVX2, 0x66, 0x3847, VEX_W)) \
    X(VPSRLVD,     "vpsrlvd",     UPDATES, PACKED, PACKED, 1, VECTOR, VEX(CPU_AVX2, 0x66, 0x3845, 0)) \
    X(VPSRLVQ,     "vpsrlvq",     UPDATES, PACKED, PACKED, 1, VECTOR, VEX(CPU_AVX2, 0x66, 0x3845, VEX_W)) \
    X(VPSRAVD,     "vpsravd",     UPDATES, PACKED, PACKED, 1, VECTOR, VEX(CPU_AVX2, 0x66, 0x3846, 0)) \
    X(PUNPCKLBW,   "punpcklbw",   UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0x60, 0)) \
    X(PUNPCKLWD,   "punpcklwd",   UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0x61, 0)) \
    X(PUNPCKLDQ,   "punpckldq",   UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0x62, 0)) \
    X(PUNPCKLQDQ,  "punpcklqdq",  UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0x6c, 0)) \
    X(PUNPCKHBW,   "punpckhbw",   UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0x68, 0)) \
    X(PUNPCKHWD,   "punpckhwd",   UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0x69, 0)) \
    X(PUNPCKHDQ,   "punpckhdq",   UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0x6a, 0)) \
    X(PUNPCKHQDQ,  "punpckhqdq",  UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0x6d, 0)) \
    X(PACKSSWB,    "packsswb",    UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0x63, 0)) \
    X(PACKSSDW,    "packssdw",    UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0x6b, 0)) \
    X(PACKUSWB,    "packuswb",    UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0x67, 0)) \
    X(PACKUSDW,    "packusdw",    UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(CPU_SSE4_1, 0x382b, 0)) \
    X(PMOVSXBW,    "pmovsxbw",    WRITES,  PACKED, HALF, 2, VECTOR, INTEGERS(CPU_SSE4_1, 0x3820, 0)) \
    X(PMOVSXBD,    "pmovsxbd",    WRITES,  PACKED, QUARTER, 2, VECTOR, INTEGERS(CPU_SSE4_1, 0x3821, 0)) \
    X(PMOVSXBQ,    "pmovsxbq",    WRITES,  PACKED, EIGHTH, 2, VECTOR, INTEGERS(CPU_SSE4_1, 0x3822, 0)) \
    X(PMOVSXWD,    "pmovsxwd",    WRITES,  PACKED, HALF, 2, VECTOR, INTEGERS(CPU_SSE4_1, 0x3823, 0)) \
    X(PMOVSXWQ,    "pmovsxwq",    WRITES,  PACKED, QUARTER, 2, VECTOR, INTEGERS(CPU_SSE4_1, 0x3824, 0)) \
    X(PMOVSXDQ,    "pmovsxdq",    WRITES,  PACKED, HALF, 2, VECTOR, INTEGERS(CPU_SSE4_1, 0x3825, 0)) \
    X(PMOVZXBW,    "pmovzxbw",    WRITES,  PACKED, HALF, 2, VECTOR, INTEGERS(CPU_SSE4_1, 0x3830, 0)) \
    X(PMOVZXBD,    "pmovzxbd",    WRITES,  PACKED, QUARTER, 2, VECTOR, INTEGERS(CPU_SSE4_1, 0x3831, 0)) \
    X(PMOVZXBQ,    "pmovzxbq",    WRITES,  PACKED, EIGHTH, 2, VECTOR, INTEGERS(CPU_SSE4_1, 0x3832, 0)) \
    X(PMOVZXWD,    "pmovzxwd",    WRITES,  PACKED, HALF, 2, VECTOR, INTEGERS(CPU_SSE4_1, 0x3833, 0)) \
    X(PMOVZXWQ,    "pmovzxwq",    WRITES,  PACKED, QUARTER, 2, VECTOR, INTEGERS(CPU_SSE4_1, 0x3834, 0)) \
    X(PMOVZXDQ,    "pmovzxdq",    WRITES,  PACKED, HALF, 2, VECTOR, INTEGERS(CPU_SSE4_1, 0x3835, 0)) \
    X(PSHUFD,      "pshufd",      WRITES,  PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0x70, THIRD_BYTE)) \
    X(PSHUFB,      "pshufb",      UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(CPU_SSSE3, 0x3800, 0)) \
    X(VPBLENDVB,   "vpblendvb",   UPDATES, PACKED, PACKED, 2, FMUL, VEX(CPU_AVX, 0x66, 0x3a4c, MASK_LAST), .wide_needs = CPU_AVX2) \
    X(PMOVMSKB,    "pmovmskb",    WRITES,  GPR32, PACKED, 3, VECTOR, INTEGERS(0, 0xd7, REGISTERS_ONLY)) \
    X(ADDPS,       "addps",       UPDATES, PACKED, PACKED, 3, FADD, SSE(0, 0x58, COMMUTES)) \
    X(ADDPD,       "addpd",       UPDATES, PACKED, PACKED, 3, FADD, SSE(0x66, 0x58, COMMUTES)) \
    X(SUBPS,       "subps",       UPDATES, PACKED, PACKED, 3, FADD, SSE(0, 0x5c, 0)) \
    X(SUBPD,       "subpd",       UPDATES, PACKED, PACKED, 3, FADD, SSE(0x66, 0x5c, 0)) \
    X(MULPS,       "mulps",       UPDATES, PACKED, PACKED, 4, FMUL, SSE(0, 0x59, COMMUTES)) \
    X(MULPD,       "mulpd",       UPDATES, PACKED, PACKED, 4, FMUL, SSE(0x66, 0x59, COMMUTES)) \
    X(DIVPS,       "divps",       UPDATES, PACKED, PACKED, 13, FDIV, SSE(0, 0x5e, 0)) \
    X(DIVPD,       "divpd",       UPDATES, PACKED, PACKED, 13, FDIV, SSE(0x66, 0x5e, 0)) \
    X(SQRTPS,      "sqrtps",      WRITES,  PACKED, PACKED, 19, FDIV, SSE(0, 0x51, 0)) \
    X(SQRTPD,      "sqrtpd",      WRITES,  PACKED, PACKED, 19, FDIV, SSE(0x66, 0x51, 0)) \
    X(MINPS,       "minps",       UPDATES, PACKED, PACKED, 2, FADD, SSE(0, 0x5d, 0)) \
    X(MINPD,       "minpd",       UPDATES, PACKED, PACKED, 2, FADD, SSE(0x66, 0x5d, 0)) \
    X(MAXPS,       "maxps",       UPDATES, PACKED, PACKED, 2, FADD, SSE(0, 0x5f, 0)) \
    X(MAXPD,       "maxpd",       UPDATES, PACKED, PACKED, 2, FADD, SSE(0x66, 0x5f, 0)) \
    X(CMPPS,       "cmpps",       UPDATES, PACKED, PACKED, 2, FADD, SSE(0, 0xc2, THIRD_BYTE)) \
    X(CMPPD,       "cmppd",       UPDATES, PACKED, PACKED, 2, FADD, SSE(0x66, 0xc2, THIRD_BYTE)) \
    X(SHUFPS,      "shufps",      UPDATES, PACKED, PACKED, 1, VECTOR, SSE(0, 0xc6, THIRD_BYTE)) \
    X(ROUNDPS,     "roundps",     WRITES,  PACKED, PACKED, 4, FADD, SSE(0x66, 0x3a08, THIRD_BYTE), .needs = CPU_SSE4_1) \
    X(ROUNDPD,     "roundpd",     WRITES,  PACKED, PACKED, 4, FADD, SSE(0x66, 0x3a09, THIRD_BYTE), .needs = CPU_SSE4_1) \
    X(CVTDQ2PS,    "cvtdq2ps",    WRITES,  PACKED, PACKED, 4, FADD, SSE(0, 0x5b, 0)) \
    X(CVTDQ2PD,    "cvtdq2pd",    WRITES,  PACKED, HALF, 4, FADD, SSE(0xf3, 0xe6, 0)) \
    X(CVTTPS2DQ,   "cvttps2dq",   WRITES,  PACKED, PACKED, 4, FADD, SSE(0xf3, 0x5b, 0)) \
    X(CVTTPD2DQ,   "cvttpd2dq",   WRITES,  HALF, PACKED, 4, FADD, SSE(0x66, 0xe6, 0)) \
    X(CVTPS2PD,    "cvtps2pd",    WRITES,  PACKED, HALF, 4, FADD, SSE(0, 0x5a, 0)) \
    X(CVTPD2PS,    "cvtpd2ps",    WRITES,  HALF, PACKED, 4, FADD, SSE(0x66, 0x5a, 0)) \
    X(VPBROADCASTB, "vpbroadcastb", WRITES,  PACKED, XMM8, 2, VECTOR, VEX(CPU_AVX2, 0x66, 0x3878, 0)) \
    X(VPBROADCASTW, "vpbroadcastw", WRITES,  PACKED, XMM16, 2, VECTOR, VEX(CPU_AVX2, 0x66, 0x3879, 0)) \
    X(VPBROADCASTD, "vpbroadcastd", WRITES,  PACKED, XMM32, 2, VECTOR, VEX(CPU_AVX2, 0x66, 0x3858, 0)) \
    X(VPBROADCASTQ, "vpbroadcastq", WRITES,  PACKED, XMM64, 2, VECTOR, VEX(CPU_AVX2, 0x66, 0x3859, 0)) \
    X(VPERMQ,      "vpermq",      WRITES,  PACKED, PACKED, 5, VECTOR, VEX(CPU_AVX2, 0x66, 0x3a00, WIDE_ONLY | VEX_W | THIRD_BYTE)) \
    X(VPERM2I128,  "vperm2i128",  UPDATES, PACKED, PACKED, 3, VECTOR, VEX(CPU_AVX2, 0x66, 0x3a46, WIDE_ONLY | THIRD_BYTE), .without_avx2 = M_VPERM2F128) \
    X(VINSERTI128, "vinserti128", UPDATES, PACKED, XMM128, 2, VECTOR, VEX(CPU_AVX2, 0x66, 0x3a38, WIDE_ONLY | THIRD_BYTE), .without_avx2 = M_VINSERTF128) \
    X(VEXTRACTI128, "vextracti128", WRITES,  XMM128, PACKED, 3, VECTOR, VEX_STORE(CPU_AVX2, 0x3a39, WIDE_ONLY | THIRD_BYTE), .without_avx2 = M_VEXTRACTF128) \
    X(MASKLOADD,   "vpmaskmovd",  UPDATES, PACKED, PACKED, 2, VECTOR, VEX(CPU_AVX2, 0x66, 0x388c, MEMORY_ONLY)) \
    X(MASKSTORED,  "vpmaskmovd",  WRITES,  PACKED, PACKED, 4, VECTOR, VEX_STORE(CPU_AVX2, 0x388e, MEMORY_ONLY | MASKED_STORE)) \
    X(MASKSTOREQ,  "vpmaskmovq",  WRITES,  PACKED, PACKED, 4, VECTOR, VEX_STORE(CPU_AVX2, 0x388e, MEMORY_ONLY | MASKED_STORE | VEX_W))
// clang-format on
