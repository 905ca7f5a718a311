// The rows of the instruction table (x86.h) that only intrinsics reach. They are written as x86_vectors.h says.
//
// A row whose name ends in _LOW works on the lowest lane and keeps the others, as the machine does. Its namesake in
// x86.h is for a scalar, where the other lanes hold nothing and so the operands may change places.
#pragma once

// clang-format off
#define X86_INTRINSIC_INSTRUCTIONS(X) \
    X(PADDSB,      "paddsb",      UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0xec, COMMUTES)) \
    X(PADDSW,      "paddsw",      UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0xed, COMMUTES)) \
    X(PADDUSB,     "paddusb",     UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0xdc, COMMUTES)) \
    X(PADDUSW,     "paddusw",     UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0xdd, COMMUTES)) \
    X(PSUBSB,      "psubsb",      UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0xe8, 0)) \
    X(PSUBSW,      "psubsw",      UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0xe9, 0)) \
    X(PSUBUSB,     "psubusb",     UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0xd8, 0)) \
    X(PSUBUSW,     "psubusw",     UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(0, 0xd9, 0)) \
    X(PHADDW,      "phaddw",      UPDATES, PACKED, PACKED, 3, VECTOR, INTEGERS(CPU_SSSE3, 0x3801, 0)) \
    X(PHADDD,      "phaddd",      UPDATES, PACKED, PACKED, 3, VECTOR, INTEGERS(CPU_SSSE3, 0x3802, 0)) \
    X(PHADDSW,     "phaddsw",     UPDATES, PACKED, PACKED, 3, VECTOR, INTEGERS(CPU_SSSE3, 0x3803, 0)) \
    X(PHSUBW,      "phsubw",      UPDATES, PACKED, PACKED, 3, VECTOR, INTEGERS(CPU_SSSE3, 0x3805, 0)) \
    X(PHSUBD,      "phsubd",      UPDATES, PACKED, PACKED, 3, VECTOR, INTEGERS(CPU_SSSE3, 0x3806, 0)) \
    X(PHSUBSW,     "phsubsw",     UPDATES, PACKED, PACKED, 3, VECTOR, INTEGERS(CPU_SSSE3, 0x3807, 0)) \
    X(PSIGNB,      "psignb",      UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(CPU_SSSE3, 0x3808, 0)) \
    X(PSIGNW,      "psignw",      UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(CPU_SSSE3, 0x3809, 0)) \
    X(PSIGND,      "psignd",      UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(CPU_SSSE3, 0x380a, 0)) \
    X(PMADDUBSW,   "pmaddubsw",   UPDATES, PACKED, PACKED, 4, FMUL, INTEGERS(CPU_SSSE3, 0x3804, 0)) \
    X(PMULHRSW,    "pmulhrsw",    UPDATES, PACKED, PACKED, 4, FMUL, INTEGERS(CPU_SSSE3, 0x380b, COMMUTES)) \
    X(PALIGNR,     "palignr",     UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(CPU_SSSE3, 0x3a0f, THIRD_BYTE)) \
    X(PBLENDW,     "pblendw",     UPDATES, PACKED, PACKED, 1, VECTOR, INTEGERS(CPU_SSE4_1, 0x3a0e, THIRD_BYTE)) \
    X(MPSADBW,     "mpsadbw",     UPDATES, PACKED, PACKED, 4, VECTOR, INTEGERS(CPU_SSE4_1, 0x3a42, THIRD_BYTE)) \
    X(PSLLDQ,      "pslldq",      UPDATES, PACKED, PACKED, 1, VECTOR, VECTOR_SHIFT(0x73, 7)) \
    X(PSHUFLW,     "pshuflw",     WRITES,  PACKED, PACKED, 1, VECTOR, SSE(0xf2, 0x70, THIRD_BYTE), .wide_needs = CPU_AVX2) \
    X(PSHUFHW,     "pshufhw",     WRITES,  PACKED, PACKED, 1, VECTOR, SSE(0xf3, 0x70, THIRD_BYTE), .wide_needs = CPU_AVX2) \
    X(PHMINPOSUW,  "phminposuw",  WRITES,  XMM128, XMM128, 4, VECTOR, SSE(0x66, 0x3841, 0), .needs = CPU_SSE4_1) \
    X(PTEST,       "ptest",       READS,   PACKED, PACKED, 3, VECTOR, SSE(0x66, 0x3817, SETS_FLAGS), .needs = CPU_SSE4_1) \
    X(VTESTPS,     "vtestps",     READS,   PACKED, PACKED, 3, VECTOR, VEX(CPU_AVX, 0x66, 0x380e, SETS_FLAGS)) \
    X(VTESTPD,     "vtestpd",     READS,   PACKED, PACKED, 3, VECTOR, VEX(CPU_AVX, 0x66, 0x380f, SETS_FLAGS)) \
    X(PINSRW,      "pinsrw",      UPDATES, XMM128, GPR32, 3, VECTOR, SSE(0x66, 0xc4, THIRD_BYTE | REGISTERS_ONLY)) \
    X(PINSRB,      "pinsrb",      UPDATES, XMM128, GPR32, 3, VECTOR, SSE(0x66, 0x3a20, THIRD_BYTE | REGISTERS_ONLY), .needs = CPU_SSE4_1) \
    X(PINSRD,      "pinsrd",      UPDATES, XMM128, GPR, 3, VECTOR, SSE(0x66, 0x3a22, THIRD_BYTE), .needs = CPU_SSE4_1, .sizes = 4) \
    X(PINSRQ,      "pinsrq",      UPDATES, XMM128, GPR, 3, VECTOR, SSE(0x66, 0x3a22, THIRD_BYTE), .needs = CPU_SSE4_1, .sizes = 8) \
    X(INSERTPS,    "insertps",    UPDATES, XMM128, XMM128, 1, VECTOR, SSE(0x66, 0x3a21, THIRD_BYTE | REGISTERS_ONLY), .needs = CPU_SSE4_1) \
    X(PBLENDVB,    "pblendvb",    UPDATES, XMM128, XMM128, 2, VECTOR, SSE(0x66, 0x3810, NEVER_VEX), .needs = CPU_SSE4_1, .fixed_reads = REG_BIT(XMM0), .with_avx = M_VPBLENDVB) \
    X(OLD_BLENDVPS, "blendvps",    UPDATES, XMM128, XMM128, 2, VECTOR, SSE(0x66, 0x3814, NEVER_VEX), .needs = CPU_SSE4_1, .fixed_reads = REG_BIT(XMM0), .with_avx = M_BLENDVPS) \
    X(OLD_BLENDVPD, "blendvpd",    UPDATES, XMM128, XMM128, 2, VECTOR, SSE(0x66, 0x3815, NEVER_VEX), .needs = CPU_SSE4_1, .fixed_reads = REG_BIT(XMM0), .with_avx = M_BLENDVPD) \
    X(UNPCKLPS,    "unpcklps",    UPDATES, PACKED, PACKED, 1, VECTOR, SSE(0, 0x14, 0)) \
    X(UNPCKHPS,    "unpckhps",    UPDATES, PACKED, PACKED, 1, VECTOR, SSE(0, 0x15, 0)) \
    X(MOVMSKPS,    "movmskps",    WRITES,  GPR32, PACKED, 3, VECTOR, SSE(0, 0x50, REGISTERS_ONLY)) \
    X(UNPCKLPD,    "unpcklpd",    UPDATES, PACKED, PACKED, 1, VECTOR, SSE(0x66, 0x14, 0)) \
    X(UNPCKHPD,    "unpckhpd",    UPDATES, PACKED, PACKED, 1, VECTOR, SSE(0x66, 0x15, 0)) \
    X(MOVMSKPD,    "movmskpd",    WRITES,  GPR32, PACKED, 3, VECTOR, SSE(0x66, 0x50, REGISTERS_ONLY)) \
    X(ADDSUBPS,    "addsubps",    UPDATES, PACKED, PACKED, 3, FADD, SSE(0xf2, 0xd0, 0), .needs = CPU_SSE3) \
    X(HADDPS,      "haddps",      UPDATES, PACKED, PACKED, 6, FADD, SSE(0xf2, 0x7c, 0), .needs = CPU_SSE3) \
    X(HSUBPS,      "hsubps",      UPDATES, PACKED, PACKED, 6, FADD, SSE(0xf2, 0x7d, 0), .needs = CPU_SSE3) \
    X(ADDSUBPD,    "addsubpd",    UPDATES, PACKED, PACKED, 3, FADD, SSE(0x66, 0xd0, 0), .needs = CPU_SSE3) \
    X(HADDPD,      "haddpd",      UPDATES, PACKED, PACKED, 6, FADD, SSE(0x66, 0x7c, 0), .needs = CPU_SSE3) \
    X(HSUBPD,      "hsubpd",      UPDATES, PACKED, PACKED, 6, FADD, SSE(0x66, 0x7d, 0), .needs = CPU_SSE3) \
    X(SHUFPD,      "shufpd",      UPDATES, PACKED, PACKED, 1, VECTOR, SSE(0x66, 0xc6, THIRD_BYTE)) \
    X(BLENDPS,     "blendps",     UPDATES, PACKED, PACKED, 1, VECTOR, SSE(0x66, 0x3a0c, THIRD_BYTE), .needs = CPU_SSE4_1) \
    X(BLENDPD,     "blendpd",     UPDATES, PACKED, PACKED, 1, VECTOR, SSE(0x66, 0x3a0d, THIRD_BYTE), .needs = CPU_SSE4_1) \
    X(DPPS,        "dpps",        UPDATES, PACKED, PACKED, 13, FMUL, SSE(0x66, 0x3a40, THIRD_BYTE), .needs = CPU_SSE4_1) \
    X(DPPD,        "dppd",        UPDATES, XMM128, XMM128, 9, FMUL, SSE(0x66, 0x3a41, THIRD_BYTE), .needs = CPU_SSE4_1) \
    X(MOVSHDUP,    "movshdup",    WRITES,  PACKED, PACKED, 1, VECTOR, SSE(0xf3, 0x16, 0), .needs = CPU_SSE3) \
    X(MOVSLDUP,    "movsldup",    WRITES,  PACKED, PACKED, 1, VECTOR, SSE(0xf3, 0x12, 0), .needs = CPU_SSE3) \
    X(RCPPS,       "rcpps",       WRITES,  PACKED, PACKED, 4, FMUL, SSE(0, 0x53, 0)) \
    X(RSQRTPS,     "rsqrtps",     WRITES,  PACKED, PACKED, 4, FMUL, SSE(0, 0x52, 0)) \
    X(CVTPS2DQ,    "cvtps2dq",    WRITES,  PACKED, PACKED, 4, FADD, SSE(0x66, 0x5b, 0)) \
    X(CVTPD2DQ,    "cvtpd2dq",    WRITES,  HALF, PACKED, 4, FADD, SSE(0xf2, 0xe6, 0)) \
    X(MOVSS_LOW,   "movss",       UPDATES, XMM128, XMM128, 1, VECTOR, SSE(0xf3, 0x10, REGISTERS_ONLY)) \
    X(ADDSS_LOW,   "addss",       UPDATES, XMM32, XMM32, 3, FADD, SSE(0xf3, 0x58, 0)) \
    X(MULSS_LOW,   "mulss",       UPDATES, XMM32, XMM32, 4, FMUL, SSE(0xf3, 0x59, 0)) \
    X(SQRTSS_LOW,  "sqrtss",      UPDATES, XMM32, XMM32, 14, FDIV, SSE(0xf3, 0x51, 0)) \
    X(ROUNDSS_LOW, "roundss",     UPDATES, XMM32, XMM32, 4, FADD, SSE(0x66, 0x3a0a, THIRD_BYTE), .needs = CPU_SSE4_1) \
    X(CVTSI2SS_LOW, "cvtsi2ss",    UPDATES, XMM32, GPR, 5, FADD, SSE(0xf3, 0x2a, 0), .sizes = 4 | 8) \
    X(CVTSS2SI,    "cvtss2si",    WRITES,  GPR, XMM32, 6, FADD, SSE(0xf3, 0x2d, 0), .sizes = 4 | 8) \
    X(MOVSD_LOW,   "movsd",       UPDATES, XMM128, XMM128, 1, VECTOR, SSE(0xf2, 0x10, REGISTERS_ONLY)) \
    X(ADDSD_LOW,   "addsd",       UPDATES, XMM64, XMM64, 3, FADD, SSE(0xf2, 0x58, 0)) \
    X(MULSD_LOW,   "mulsd",       UPDATES, XMM64, XMM64, 4, FMUL, SSE(0xf2, 0x59, 0)) \
    X(SQRTSD_LOW,  "sqrtsd",      UPDATES, XMM64, XMM64, 14, FDIV, SSE(0xf2, 0x51, 0)) \
    X(ROUNDSD_LOW, "roundsd",     UPDATES, XMM64, XMM64, 4, FADD, SSE(0x66, 0x3a0b, THIRD_BYTE), .needs = CPU_SSE4_1) \
    X(CVTSI2SD_LOW, "cvtsi2sd",    UPDATES, XMM64, GPR, 5, FADD, SSE(0xf2, 0x2a, 0), .sizes = 4 | 8) \
    X(CVTSD2SI,    "cvtsd2si",    WRITES,  GPR, XMM64, 6, FADD, SSE(0xf2, 0x2d, 0), .sizes = 4 | 8) \
    X(CVTSS2SD_LOW, "cvtss2sd",    UPDATES, XMM64, XMM32, 4, FADD, SSE(0xf3, 0x5a, 0)) \
    X(CVTSD2SS_LOW, "cvtsd2ss",    UPDATES, XMM32, XMM64, 4, FADD, SSE(0xf2, 0x5a, 0)) \
    X(RCPSS,       "rcpss",       UPDATES, XMM32, XMM32, 4, FMUL, SSE(0xf3, 0x53, 0)) \
    X(RSQRTSS,     "rsqrtss",     UPDATES, XMM32, XMM32, 4, FMUL, SSE(0xf3, 0x52, 0)) \
    X(PCMPESTRM,   "pcmpestrm",   READS,   XMM128, XMM128, 10, VECTOR, SSE(0x66, 0x3a60, THIRD_BYTE | SETS_FLAGS), .needs = CPU_SSE4_2, .fixed_reads = REG_BIT(RAX) | REG_BIT(RDX), .fixed_writes = REG_BIT(XMM0)) \
    X(PCMPESTRI,   "pcmpestri",   READS,   XMM128, XMM128, 10, VECTOR, SSE(0x66, 0x3a61, THIRD_BYTE | SETS_FLAGS), .needs = CPU_SSE4_2, .fixed_reads = REG_BIT(RAX) | REG_BIT(RDX), .fixed_writes = REG_BIT(RCX)) \
    X(PCMPISTRM,   "pcmpistrm",   READS,   XMM128, XMM128, 10, VECTOR, SSE(0x66, 0x3a62, THIRD_BYTE | SETS_FLAGS), .needs = CPU_SSE4_2, .fixed_writes = REG_BIT(XMM0)) \
    X(PCMPISTRI,   "pcmpistri",   READS,   XMM128, XMM128, 10, VECTOR, SSE(0x66, 0x3a63, THIRD_BYTE | SETS_FLAGS), .needs = CPU_SSE4_2, .fixed_writes = REG_BIT(RCX)) \
    X(CRC32_BYTE,  "crc32",       UPDATES, GPR32, GPR8, 3, MUL, SSE(0xf2, 0x38f0, 0), .needs = CPU_SSE4_2) \
    X(CRC32,       "crc32",       UPDATES, GPR, GPR, 3, MUL, SSE(0xf2, 0x38f1, 0), .needs = CPU_SSE4_2, .sizes = 4 | 8) \
    X(AESENC,      "aesenc",      UPDATES, XMM128, XMM128, 4, FMUL, SSE(0x66, 0x38dc, 0), .needs = CPU_AES) \
    X(AESENCLAST,  "aesenclast",  UPDATES, XMM128, XMM128, 4, FMUL, SSE(0x66, 0x38dd, 0), .needs = CPU_AES) \
    X(AESDEC,      "aesdec",      UPDATES, XMM128, XMM128, 4, FMUL, SSE(0x66, 0x38de, 0), .needs = CPU_AES) \
    X(AESDECLAST,  "aesdeclast",  UPDATES, XMM128, XMM128, 4, FMUL, SSE(0x66, 0x38df, 0), .needs = CPU_AES) \
    X(AESIMC,      "aesimc",      WRITES,  XMM128, XMM128, 8, FMUL, SSE(0x66, 0x38db, 0), .needs = CPU_AES) \
    X(AESKEYGENASSIST, "aeskeygenassist", WRITES,  XMM128, XMM128, 8, FMUL, SSE(0x66, 0x3adf, THIRD_BYTE), .needs = CPU_AES) \
    X(PCLMULQDQ,   "pclmulqdq",   UPDATES, XMM128, XMM128, 5, FMUL, SSE(0x66, 0x3a44, THIRD_BYTE), .needs = CPU_PCLMUL) \
    X(SHA1RNDS4,   "sha1rnds4",   UPDATES, XMM128, XMM128, 6, VECTOR, SSE(0, 0x3acc, THIRD_BYTE | NEVER_VEX), .needs = CPU_SHA) \
    X(SHA1NEXTE,   "sha1nexte",   UPDATES, XMM128, XMM128, 4, VECTOR, SSE(0, 0x38c8, NEVER_VEX), .needs = CPU_SHA) \
    X(SHA1MSG1,    "sha1msg1",    UPDATES, XMM128, XMM128, 4, VECTOR, SSE(0, 0x38c9, NEVER_VEX), .needs = CPU_SHA) \
    X(SHA1MSG2,    "sha1msg2",    UPDATES, XMM128, XMM128, 4, VECTOR, SSE(0, 0x38ca, NEVER_VEX), .needs = CPU_SHA) \
    X(SHA256RNDS2, "sha256rnds2", UPDATES, XMM128, XMM128, 4, VECTOR, SSE(0, 0x38cb, NEVER_VEX), .needs = CPU_SHA, .fixed_reads = REG_BIT(XMM0)) \
    X(SHA256MSG1,  "sha256msg1",  UPDATES, XMM128, XMM128, 4, VECTOR, SSE(0, 0x38cc, NEVER_VEX), .needs = CPU_SHA) \
    X(SHA256MSG2,  "sha256msg2",  UPDATES, XMM128, XMM128, 4, VECTOR, SSE(0, 0x38cd, NEVER_VEX), .needs = CPU_SHA) \
    X(VPERMILPS,   "vpermilps",   UPDATES, PACKED, PACKED, 1, VECTOR, VEX(CPU_AVX, 0x66, 0x380c, 0)) \
    X(VPERMILPD,   "vpermilpd",   UPDATES, PACKED, PACKED, 1, VECTOR, VEX(CPU_AVX, 0x66, 0x380d, 0)) \
    X(VPERMD,      "vpermd",      UPDATES, PACKED, PACKED, 5, VECTOR, VEX(CPU_AVX2, 0x66, 0x3836, WIDE_ONLY)) \
    X(VPBLENDD,    "vpblendd",    UPDATES, PACKED, PACKED, 1, VECTOR, VEX(CPU_AVX2, 0x66, 0x3a02, THIRD_BYTE)) \
    X(VPERM2F128,  "vperm2f128",  UPDATES, PACKED, PACKED, 3, VECTOR, VEX(CPU_AVX, 0x66, 0x3a06, WIDE_ONLY | THIRD_BYTE)) \
    X(VINSERTF128, "vinsertf128", UPDATES, PACKED, XMM128, 2, VECTOR, VEX(CPU_AVX, 0x66, 0x3a18, WIDE_ONLY | THIRD_BYTE)) \
    X(VEXTRACTF128, "vextractf128", WRITES,  XMM128, PACKED, 3, VECTOR, VEX_STORE(CPU_AVX, 0x3a19, WIDE_ONLY | THIRD_BYTE)) \
    X(VCVTPH2PS,   "vcvtph2ps",   WRITES,  PACKED, HALF, 5, FADD, VEX(CPU_F16C, 0x66, 0x3813, 0)) \
    X(VCVTPS2PH,   "vcvtps2ph",   WRITES,  HALF, PACKED, 5, FADD, VEX_STORE(CPU_F16C, 0x3a1d, THIRD_BYTE | REGISTERS_ONLY)) \
    X(BEXTR,       "bextr",       UPDATES, GPR, GPR, 2, ALU, BMI(CPU_BMI, 0, 0x38f7, SETS_FLAGS | LEFT_LAST)) \
    X(PDEP,        "pdep",        UPDATES, GPR, GPR, 3, MUL, BMI(CPU_BMI2, 0xf2, 0x38f5, 0)) \
    X(PEXT,        "pext",        UPDATES, GPR, GPR, 3, MUL, BMI(CPU_BMI2, 0xf3, 0x38f5, 0))
// clang-format on
