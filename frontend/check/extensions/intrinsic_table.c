// The intrinsics that are one instruction or one action. Names and meanings are those of Intel's "Intrinsics Guide".
// The few that take several are written in C, in the headers.
#include "frontend/check/extensions/intrinsics.h"

#include "support/base.h"

// clang-format off
#define NEEDS(narrow, wide) {.needs = {narrow, wide}}
#define ROW(name, signature, recipe) {name, signature, recipe, {0}}
#define TWO(name, recipe) ROW(name, "VVV", recipe)
#define HALF(name, recipe) ROW(name, "mmm", recipe)
#define PACKED(name, recipe, operands) ROW(name "_ps", "FFF", recipe "PS" operands), ROW(name "_pd", "DDD", recipe "PD" operands)
#define SCALAR(name, recipe, operands) ROW(name "_ss", "fff", recipe "SS" operands), ROW(name "_sd", "ddd", recipe "SD" operands)
#define BITS(name, integers, floats) ROW(name "_si*", "VVV", integers), ROW(name "_ps", "FFF", floats), ROW(name "_pd", "DDD", floats)
#define COMPARE(name, predicate) PACKED("cmp" name, "CMP", " a b " #predicate), SCALAR("cmp" name, "CMP", " a b " #predicate)
#define SHIFT(name, lanes, recipe) ROW(name "_ep" lanes, "VVv", recipe), ROW(name "i_ep" lanes, "VVi", recipe)
#define HALF_SHIFT(name, lanes, recipe) ROW(name lanes, "mmm", recipe), ROW(name "i" lanes, "mmi", recipe)
#define MEMORY(load, store) \
    ROW(load "_si*", "Vp", "load"), ROW(load "_ps", "Fp", "load"), ROW(load "_pd", "Dp", "load"), \
    ROW(store "_si*", "0pV", "store"), ROW(store "_ps", "0pF", "store"), ROW(store "_pd", "0pD", "store")
#define ZERO(name) ROW(name "_si*", "V", "setr"), ROW(name "_ps", "F", "setr"), ROW(name "_pd", "D", "setr")
#define SET(lanes, signature) ROW("set_" lanes, signature "+", "set"), ROW("setr_" lanes, signature "+", "setr"), ROW("set1_" lanes, signature, "splat")
#define WIDEN(from, to, letters) ROW("cvtepi" from "_epi" to, "Vv", "PMOVSX" letters), ROW("cvtepu" from "_epi" to, "Vv", "PMOVZX" letters)
#define TEST(lanes, signature, recipe) \
    ROW("testz_" lanes, signature, recipe " a b 4"), ROW("testc_" lanes, signature, recipe " a b 2"), ROW("testnzc_" lanes, signature, recipe " a b 7")
#define STRINGS(letter, condition) \
    ROW("cmpistr" letter, "ivv#", "PCMPISTRI a b c " #condition), ROW("cmpestr" letter, "ivivi#", "PCMPESTRI a c b d e " #condition)
#define ROUND(name, mode) ROW(name "_ps", "FF", "ROUNDPS a " #mode), ROW(name "_pd", "DD", "ROUNDPD a " #mode)
#define FUSED(name, signs) ROW(name "_ps", "FFFF", "FMAPS a b c " #signs), ROW(name "_pd", "DDDD", "FMAPD a b c " #signs)
#define HALVES(full, half, name) \
    ROW("extractf128_" name, half full "#", "VEXTRACTI128"), ROW("insertf128_" name, full full half "#", "VINSERTI128"), \
    ROW("permute2f128_" name, full full full "#", "VPERM2I128")
#define WORDS(name, recipe) ROW(name "_u32", "uu", recipe), ROW(name "_u64", "zz", recipe)

const Intrinsic intrinsics[] = {
    NEEDS(0, CPU_AVX),
    MEMORY("load", "store"), MEMORY("loadu", "storeu"), MEMORY("stream_load", "stream"), ROW("lddqu_si*", "Vp", "load"),
    ZERO("setzero"), ZERO("undefined"),
    SET("epi8", "Vb"), SET("epi16", "Vh"), SET("epi32", "Vi"), SET("epi64x", "Vl"),
    SET("ps", "Fs"), SET("pd", "Dr"),
    ROW("castps_si*", "VF", "cast"), ROW("castpd_si*", "VD", "cast"), ROW("castps_pd", "DF", "cast"), ROW("castpd_ps", "FD", "cast"),
    PACKED("add", "ADD", ""), PACKED("sub", "SUB", ""), PACKED("mul", "MUL", ""), PACKED("div", "DIV", ""),
    PACKED("min", "MIN", ""), PACKED("max", "MAX", ""), PACKED("unpacklo", "UNPCKL", ""), PACKED("unpackhi", "UNPCKH", ""),
    BITS("and", "PAND", "ANDPS"), BITS("or", "POR", "ORPS"), BITS("xor", "PXOR", "XORPS"), BITS("andnot", "PANDN", "ANDNPS"),
    ROW("sqrt_ps", "FF", "SQRTPS"), ROW("sqrt_pd", "DD", "SQRTPD"), ROW("rcp_ps", "FF", "RCPPS"), ROW("rsqrt_ps", "FF", "RSQRTPS"),
    ROW("shuffle_ps", "FFF#", "SHUFPS"), ROW("shuffle_pd", "DDD#", "SHUFPD"),
    ROW("movemask_ps", "iF", "MOVMSKPS"), ROW("movemask_pd", "iD", "MOVMSKPD"),
    ROW("cvtepi32_ps", "FV", "CVTDQ2PS"), ROW("cvtps_epi32", "VF", "CVTPS2DQ"), ROW("cvttps_epi32", "VF", "CVTTPS2DQ"),
    ROW("cvtepi32_pd", "Dv", "CVTDQ2PD"), ROW("cvtpd_epi32", "vD", "CVTPD2DQ"), ROW("cvttpd_epi32", "vD", "CVTTPD2DQ"),
    ROW("cvtps_pd", "Df", "CVTPS2PD"), ROW("cvtpd_ps", "fD", "CVTPD2PS"),
    ROW("cvtss_f32", "sF", "lane a 0 4"), ROW("cvtsd_f64", "rD", "lane a 0 8"),
    ROW("extract_epi8", "iV#", "lane a b 1"), ROW("extract_epi16", "iV#", "lane a b 2"),
    ROW("extract_epi32", "iV#", "lane a b 4"), ROW("extract_epi64", "lV#", "lane a b 8"),

    NEEDS(0, CPU_AVX2),
    TWO("add_epi8", "PADDB"), TWO("add_epi16", "PADDW"), TWO("add_epi32", "PADDD"), TWO("add_epi64", "PADDQ"),
    TWO("sub_epi8", "PSUBB"), TWO("sub_epi16", "PSUBW"), TWO("sub_epi32", "PSUBD"), TWO("sub_epi64", "PSUBQ"),
    TWO("adds_epi8", "PADDSB"), TWO("adds_epi16", "PADDSW"), TWO("adds_epu8", "PADDUSB"), TWO("adds_epu16", "PADDUSW"),
    TWO("subs_epi8", "PSUBSB"), TWO("subs_epi16", "PSUBSW"), TWO("subs_epu8", "PSUBUSB"), TWO("subs_epu16", "PSUBUSW"),
    TWO("mullo_epi16", "PMULLW"), TWO("mulhi_epi16", "PMULHW"), TWO("mulhi_epu16", "PMULHUW"), TWO("mul_epu32", "PMULUDQ"),
    TWO("madd_epi16", "PMADDWD"), TWO("sad_epu8", "PSADBW"), TWO("avg_epu8", "PAVGB"), TWO("avg_epu16", "PAVGW"),
    TWO("min_epu8", "PMINUB"), TWO("max_epu8", "PMAXUB"), TWO("min_epi16", "PMINSW"), TWO("max_epi16", "PMAXSW"),
    TWO("cmpeq_epi8", "PCMPEQB"), TWO("cmpeq_epi16", "PCMPEQW"), TWO("cmpeq_epi32", "PCMPEQD"),
    TWO("cmpgt_epi8", "PCMPGTB"), TWO("cmpgt_epi16", "PCMPGTW"), TWO("cmpgt_epi32", "PCMPGTD"),
    TWO("packs_epi16", "PACKSSWB"), TWO("packs_epi32", "PACKSSDW"), TWO("packus_epi16", "PACKUSWB"),
    TWO("unpacklo_epi8", "PUNPCKLBW"), TWO("unpacklo_epi16", "PUNPCKLWD"), TWO("unpacklo_epi32", "PUNPCKLDQ"), TWO("unpacklo_epi64", "PUNPCKLQDQ"),
    TWO("unpackhi_epi8", "PUNPCKHBW"), TWO("unpackhi_epi16", "PUNPCKHWD"), TWO("unpackhi_epi32", "PUNPCKHDQ"), TWO("unpackhi_epi64", "PUNPCKHQDQ"),
    SHIFT("sll", "i16", "PSLLW"), SHIFT("sll", "i32", "PSLLD"), SHIFT("sll", "i64", "PSLLQ"), SHIFT("sra", "i16", "PSRAW"),
    SHIFT("srl", "i16", "PSRLW"), SHIFT("srl", "i32", "PSRLD"), SHIFT("srl", "i64", "PSRLQ"), SHIFT("sra", "i32", "PSRAD"),
    ROW("slli_si*", "VV#", "PSLLDQ"), ROW("srli_si*", "VV#", "PSRLDQ"), ROW("movemask_epi8", "iV", "PMOVMSKB"),
    ROW("shuffle_epi32", "VV#", "PSHUFD"), ROW("shufflelo_epi16", "VV#", "PSHUFLW"), ROW("shufflehi_epi16", "VV#", "PSHUFHW"),

    NEEDS(0, NO_SUCH_WIDTH),
    SCALAR("add", "ADD", "_LOW"), SCALAR("sub", "SUB", ""), SCALAR("mul", "MUL", "_LOW"), SCALAR("div", "DIV", ""),
    SCALAR("min", "MIN", ""), SCALAR("max", "MAX", ""), SCALAR("move", "MOV", "_LOW"),
    ROW("sqrt_ss", "ff", "SQRTSS_LOW a a"), ROW("sqrt_sd", "ddd", "SQRTSD_LOW"), ROW("rcp_ss", "ff", "RCPSS a a"), ROW("rsqrt_ss", "ff", "RSQRTSS a a"),
    COMPARE("eq", 0), COMPARE("lt", 1), COMPARE("le", 2), COMPARE("unord", 3), COMPARE("neq", 4), COMPARE("nlt", 5), COMPARE("nle", 6), COMPARE("ord", 7),
    PACKED("cmpgt", "CMP", " b a 1"), PACKED("cmpge", "CMP", " b a 2"), PACKED("cmpngt", "CMP", " b a 5"), PACKED("cmpnge", "CMP", " b a 6"),
    TWO("cmplt_epi8", "PCMPGTB b a"), TWO("cmplt_epi16", "PCMPGTW b a"), TWO("cmplt_epi32", "PCMPGTD b a"),
    ROW("movelh_ps", "fff", "UNPCKLPD"), ROW("movehl_ps", "fff", "UNPCKHPD b a"), ROW("insert_epi16", "vvi#", "PINSRW"),
    ROW("bslli_si128", "vv#", "PSLLDQ"), ROW("bsrli_si128", "vv#", "PSRLDQ"),
    ROW("set_ss", "fs", "setr"), ROW("set_sd", "dr", "setr"), ROW("set_ps1", "fs", "splat"), ROW("set_pd1", "dr", "splat"),
    ROW("castsi128_ps", "fv", "cast"), ROW("castsi128_pd", "dv", "cast"),
    ROW("cvtsi32_si128", "vi", "MOVD_IN"), ROW("cvtsi64_si128", "vl", "MOVQ_IN"), ROW("cvtsi64x_si128", "vl", "MOVQ_IN"),
    ROW("cvtsi128_si32", "iv", "lane a 0 4"), ROW("cvtsi128_si64", "lv", "lane a 0 8"), ROW("cvtsi128_si64x", "lv", "lane a 0 8"),
    ROW("cvtsi32_ss", "ffi", "CVTSI2SS_LOW"), ROW("cvt_si2ss", "ffi", "CVTSI2SS_LOW"), ROW("cvtsi64_ss", "ffl", "CVTSI2SS_LOW"),
    ROW("cvtsi32_sd", "ddi", "CVTSI2SD_LOW"), ROW("cvtsi64_sd", "ddl", "CVTSI2SD_LOW"), ROW("cvtsi64x_sd", "ddl", "CVTSI2SD_LOW"),
    ROW("cvtss_si32", "if", "CVTSS2SI"), ROW("cvt_ss2si", "if", "CVTSS2SI"), ROW("cvtss_si64", "lf", "CVTSS2SI"),
    ROW("cvttss_si32", "if", "CVTTSS2SI"), ROW("cvtt_ss2si", "if", "CVTTSS2SI"), ROW("cvttss_si64", "lf", "CVTTSS2SI"),
    ROW("cvtsd_si32", "id", "CVTSD2SI"), ROW("cvtsd_si64", "ld", "CVTSD2SI"), ROW("cvtsd_si64x", "ld", "CVTSD2SI"),
    ROW("cvttsd_si32", "id", "CVTTSD2SI"), ROW("cvttsd_si64", "ld", "CVTTSD2SI"), ROW("cvttsd_si64x", "ld", "CVTTSD2SI"),
    ROW("cvtss_sd", "ddf", "CVTSS2SD_LOW"), ROW("cvtsd_ss", "ffd", "CVTSD2SS_LOW"),

    // MMX, and what SSE and SSE2 added to it.
    ROW("setzero_si64", "m", "setr"), SET("pi8", "mb"), SET("pi16", "mh"), SET("pi32", "mi"),
    ROW("cvtsi32_si64", "mi", "MOVD_IN"), ROW("cvtsi64_m64", "ml", "MOVQ_IN"), ROW("cvtsi64_si32", "im", "lane a 0 4"), ROW("cvtm64_si64", "lm", "lane a 0 8"),
    ROW("_m_from_int", "mi", "MOVD_IN"), ROW("_m_from_int64", "ml", "MOVQ_IN"), ROW("_m_to_int", "im", "lane a 0 4"), ROW("_m_to_int64", "lm", "lane a 0 8"),
    ROW("movepi64_pi64", "mv", "cast"), ROW("movpi64_epi64", "vm", "cast"),
    ROW("set_epi64", "vmm", "PUNPCKLQDQ b a"), ROW("setr_epi64", "vmm", "PUNPCKLQDQ"), ROW("set1_epi64", "vm", "PUNPCKLQDQ a a"),
    HALF("add_pi8", "PADDB"), HALF("add_pi16", "PADDW"), HALF("add_pi32", "PADDD"), HALF("add_si64", "PADDQ"),
    HALF("sub_pi8", "PSUBB"), HALF("sub_pi16", "PSUBW"), HALF("sub_pi32", "PSUBD"), HALF("sub_si64", "PSUBQ"),
    HALF("adds_pi8", "PADDSB"), HALF("adds_pi16", "PADDSW"), HALF("adds_pu8", "PADDUSB"), HALF("adds_pu16", "PADDUSW"),
    HALF("subs_pi8", "PSUBSB"), HALF("subs_pi16", "PSUBSW"), HALF("subs_pu8", "PSUBUSB"), HALF("subs_pu16", "PSUBUSW"),
    HALF("mullo_pi16", "PMULLW"), HALF("mulhi_pi16", "PMULHW"), HALF("mulhi_pu16", "PMULHUW"), HALF("mul_su32", "PMULUDQ"),
    HALF("madd_pi16", "PMADDWD"), HALF("sad_pu8", "PSADBW"), HALF("avg_pu8", "PAVGB"), HALF("avg_pu16", "PAVGW"),
    HALF("min_pu8", "PMINUB"), HALF("max_pu8", "PMAXUB"), HALF("min_pi16", "PMINSW"), HALF("max_pi16", "PMAXSW"),
    HALF("cmpeq_pi8", "PCMPEQB"), HALF("cmpeq_pi16", "PCMPEQW"), HALF("cmpeq_pi32", "PCMPEQD"),
    HALF("cmpgt_pi8", "PCMPGTB"), HALF("cmpgt_pi16", "PCMPGTW"), HALF("cmpgt_pi32", "PCMPGTD"),
    HALF("and_si64", "PAND"), HALF("or_si64", "POR"), HALF("xor_si64", "PXOR"), HALF("andnot_si64", "PANDN"),
    HALF("unpacklo_pi8", "PUNPCKLBW"), HALF("unpacklo_pi16", "PUNPCKLWD"), HALF("unpacklo_pi32", "PUNPCKLDQ"),
    HALF_SHIFT("sll", "_pi16", "PSLLW"), HALF_SHIFT("sll", "_pi32", "PSLLD"), HALF_SHIFT("sll", "_si64", "PSLLQ"), HALF_SHIFT("sra", "_pi16", "PSRAW"),
    HALF_SHIFT("srl", "_pi16", "PSRLW"), HALF_SHIFT("srl", "_pi32", "PSRLD"), HALF_SHIFT("srl", "_si64", "PSRLQ"), HALF_SHIFT("sra", "_pi32", "PSRAD"),
    ROW("shuffle_pi16", "mm#", "PSHUFLW"), ROW("movemask_pi8", "im", "PMOVMSKB"), ROW("cvtpi32_pd", "dm", "CVTDQ2PD"),
    ROW("cvtps_pi32", "mf", "CVTPS2DQ"), ROW("cvttps_pi32", "mf", "CVTTPS2DQ"), ROW("cvtpd_pi32", "md", "CVTPD2DQ"), ROW("cvttpd_pi32", "md", "CVTTPD2DQ"),

    NEEDS(CPU_SSE3, CPU_AVX),
    PACKED("addsub", "ADDSUB", ""), PACKED("hadd", "HADD", ""), PACKED("hsub", "HSUB", ""),
    ROW("movehdup_ps", "FF", "MOVSHDUP"), ROW("moveldup_ps", "FF", "MOVSLDUP"), ROW("movedup_pd", "DD", "UNPCKLPD a a"),

    NEEDS(CPU_SSSE3, CPU_AVX2),
    ROW("abs_epi8", "VV", "PABSB"), ROW("abs_epi16", "VV", "PABSW"), ROW("abs_epi32", "VV", "PABSD"),
    TWO("hadd_epi16", "PHADDW"), TWO("hadd_epi32", "PHADDD"), TWO("hadds_epi16", "PHADDSW"),
    TWO("hsub_epi16", "PHSUBW"), TWO("hsub_epi32", "PHSUBD"), TWO("hsubs_epi16", "PHSUBSW"),
    TWO("sign_epi8", "PSIGNB"), TWO("sign_epi16", "PSIGNW"), TWO("sign_epi32", "PSIGND"),
    TWO("maddubs_epi16", "PMADDUBSW"), TWO("mulhrs_epi16", "PMULHRSW"), TWO("shuffle_epi8", "PSHUFB"), ROW("alignr_epi8", "VVV#", "PALIGNR"),

    NEEDS(CPU_SSSE3, NO_SUCH_WIDTH),
    ROW("abs_pi8", "mm", "PABSB"), ROW("abs_pi16", "mm", "PABSW"), ROW("abs_pi32", "mm", "PABSD"),
    HALF("sign_pi8", "PSIGNB"), HALF("sign_pi16", "PSIGNW"), HALF("sign_pi32", "PSIGND"),
    HALF("maddubs_pi16", "PMADDUBSW"), HALF("mulhrs_pi16", "PMULHRSW"),

    NEEDS(CPU_SSE4_1, CPU_AVX),
    ROW("round_ps", "FF#", "ROUNDPS"), ROW("round_pd", "DD#", "ROUNDPD"), ROUND("floor", 1), ROUND("ceil", 2),
    ROW("blend_ps", "FFF#", "BLENDPS"), ROW("blend_pd", "DDD#", "BLENDPD"), ROW("dp_ps", "FFF#", "DPPS"),
    ROW("blendv_ps", "FFFF", "OLD_BLENDVPS"), ROW("blendv_pd", "DDDD", "OLD_BLENDVPD"), TEST("si*", "iVV", "PTEST"),

    NEEDS(CPU_SSE4_1, CPU_AVX2),
    TWO("min_epi8", "PMINSB"), TWO("min_epu16", "PMINUW"), TWO("min_epi32", "PMINSD"), TWO("min_epu32", "PMINUD"),
    TWO("max_epi8", "PMAXSB"), TWO("max_epu16", "PMAXUW"), TWO("max_epi32", "PMAXSD"), TWO("max_epu32", "PMAXUD"),
    TWO("mullo_epi32", "PMULLD"), TWO("mul_epi32", "PMULDQ"), TWO("cmpeq_epi64", "PCMPEQQ"), TWO("packus_epi32", "PACKUSDW"),
    ROW("blend_epi16", "VVV#", "PBLENDW"), ROW("blendv_epi8", "VVVV", "PBLENDVB"), ROW("mpsadbw_epu8", "VVV#", "MPSADBW"),
    WIDEN("8", "16", "BW"), WIDEN("8", "32", "BD"), WIDEN("8", "64", "BQ"), WIDEN("16", "32", "WD"), WIDEN("16", "64", "WQ"), WIDEN("32", "64", "DQ"),

    NEEDS(CPU_SSE4_1, NO_SUCH_WIDTH),
    ROW("insert_epi8", "vvi#", "PINSRB"), ROW("insert_epi32", "vvi#", "PINSRD"), ROW("insert_epi64", "vvl#", "PINSRQ"),
    ROW("insert_ps", "fff#", "INSERTPS"), ROW("extract_ps", "if#", "lane a b 4"), ROW("dp_pd", "ddd#", "DPPD"), ROW("minpos_epu16", "vv", "PHMINPOSUW"),
    ROW("round_ss", "fff#", "ROUNDSS_LOW"), ROW("round_sd", "ddd#", "ROUNDSD_LOW"), SCALAR("floor", "ROUND", "_LOW a b 1"), SCALAR("ceil", "ROUND", "_LOW a b 2"),
    ROW("test_all_zeros", "ivv", "PTEST a b 4"), ROW("test_mix_ones_zeros", "ivv", "PTEST a b 7"),

    NEEDS(CPU_SSE4_2, CPU_AVX2),
    TWO("cmpgt_epi64", "PCMPGTQ"),

    NEEDS(CPU_SSE4_2, NO_SUCH_WIDTH),
    ROW("cmpistri", "ivv#", "PCMPISTRI"), ROW("cmpistrm", "vvv#", "PCMPISTRM"),
    ROW("cmpestri", "ivivi#", "PCMPESTRI a c b d e"), ROW("cmpestrm", "vvivi#", "PCMPESTRM a c b d e"),
    STRINGS("a", 7), STRINGS("c", 2), STRINGS("o", 0), STRINGS("s", 8), STRINGS("z", 4),
    ROW("crc32_u8", "uuy", "CRC32_BYTE"), ROW("crc32_u32", "uuu", "CRC32"), ROW("crc32_u64", "zzz", "CRC32"),

    NEEDS(CPU_AES, NO_SUCH_WIDTH),
    TWO("aesenc_si128", "AESENC"), TWO("aesenclast_si128", "AESENCLAST"), TWO("aesdec_si128", "AESDEC"), TWO("aesdeclast_si128", "AESDECLAST"),
    ROW("aesimc_si128", "vv", "AESIMC"), ROW("aeskeygenassist_si128", "vv#", "AESKEYGENASSIST"),

    NEEDS(CPU_PCLMUL, NO_SUCH_WIDTH),
    ROW("clmulepi64_si128", "vvv#", "PCLMULQDQ"),

    NEEDS(CPU_SHA, NO_SUCH_WIDTH),
    TWO("sha1msg1_epu32", "SHA1MSG1"), TWO("sha1msg2_epu32", "SHA1MSG2"), TWO("sha1nexte_epu32", "SHA1NEXTE"), ROW("sha1rnds4_epu32", "vvv#", "SHA1RNDS4"),
    TWO("sha256msg1_epu32", "SHA256MSG1"), TWO("sha256msg2_epu32", "SHA256MSG2"), ROW("sha256rnds2_epu32", "vvvv", "SHA256RNDS2"),

    NEEDS(CPU_AVX, CPU_AVX),
    ROW("cmp_ps", "FFF#", "CMPPS"), ROW("cmp_pd", "DDD#", "CMPPD"), TEST("ps", "iFF", "VTESTPS"), TEST("pd", "iDD", "VTESTPD"),
    ROW("permute_ps", "FF#", "SHUFPS a a b"), ROW("permute_pd", "DD#", "SHUFPD a a b"),
    ROW("permutevar_ps", "FFV", "VPERMILPS"), ROW("permutevar_pd", "DDV", "VPERMILPD"),

    NEEDS(CPU_AVX, NO_SUCH_WIDTH),
    ROW("cmp_ss", "fff#", "CMPSS"), ROW("cmp_sd", "ddd#", "CMPSD"),

    NEEDS(NO_SUCH_WIDTH, CPU_AVX),
    HALVES("V", "v", "si256"), HALVES("F", "f", "ps"), HALVES("D", "d", "pd"),
    ROW("castsi256_si128", "vV", "COPY"), ROW("castps256_ps128", "fF", "COPY"), ROW("castpd256_pd128", "dD", "COPY"),
    ROW("castsi128_si256", "Vv", "COPY"), ROW("castps128_ps256", "Ff", "COPY"), ROW("castpd128_pd256", "Dd", "COPY"),
    ROW("castsi256_ps", "FV", "cast"), ROW("castsi256_pd", "DV", "cast"), ROW("cvtsi256_si32", "iV", "lane a 0 4"),
    ROW("set_m128i", "Vvv", "VINSERTI128 b a 1"), ROW("set_m128", "Fff", "VINSERTI128 b a 1"), ROW("set_m128d", "Ddd", "VINSERTI128 b a 1"),
    ROW("setr_m128i", "Vvv", "VINSERTI128 a b 1"), ROW("setr_m128", "Fff", "VINSERTI128 a b 1"), ROW("setr_m128d", "Ddd", "VINSERTI128 a b 1"),

    NEEDS(CPU_AVX2, CPU_AVX2),
    TWO("sllv_epi32", "VPSLLVD"), TWO("sllv_epi64", "VPSLLVQ"), TWO("srlv_epi32", "VPSRLVD"), TWO("srlv_epi64", "VPSRLVQ"), TWO("srav_epi32", "VPSRAVD"),
    ROW("broadcastb_epi8", "Vv", "VPBROADCASTB"), ROW("broadcastw_epi16", "Vv", "VPBROADCASTW"), ROW("broadcastd_epi32", "Vv", "VPBROADCASTD"),
    ROW("broadcastq_epi64", "Vv", "VPBROADCASTQ"), ROW("broadcastss_ps", "Ff", "VPBROADCASTD"), ROW("broadcastsd_pd", "Dd", "VPBROADCASTQ"),
    ROW("blend_epi32", "VVV#", "VPBLENDD"),

    NEEDS(NO_SUCH_WIDTH, CPU_AVX2),
    ROW("extracti128_si256", "vV#", "VEXTRACTI128"), ROW("inserti128_si256", "VVv#", "VINSERTI128"), ROW("broadcastsi128_si256", "Vv", "VINSERTI128 a a 1"),
    ROW("permute2x128_si256", "VVV#", "VPERM2I128"), ROW("permute4x64_epi64", "VV#", "VPERMQ"), ROW("permute4x64_pd", "DD#", "VPERMQ"),
    TWO("permutevar8x32_epi32", "VPERMD b a"), ROW("permutevar8x32_ps", "FFV", "VPERMD b a"),
    ROW("bslli_epi128", "VV#", "PSLLDQ"), ROW("bsrli_epi128", "VV#", "PSRLDQ"),

    NEEDS(CPU_FMA, CPU_FMA),
    FUSED("fmadd", 0), FUSED("fmsub", 2), FUSED("fnmadd", 4), FUSED("fnmsub", 6),

    NEEDS(CPU_F16C, CPU_F16C),
    ROW("cvtph_ps", "Fv", "VCVTPH2PS"), ROW("cvtps_ph", "vF#", "VCVTPS2PH"),

    NEEDS(CPU_POPCNT, NO_SUCH_WIDTH),
    ROW("popcnt_u32", "iu", "POPCNT"), ROW("popcnt_u64", "lz", "POPCNT"),

    NEEDS(CPU_LZCNT, NO_SUCH_WIDTH),
    WORDS("_lzcnt", "LZCNT"),

    NEEDS(CPU_BMI, NO_SUCH_WIDTH),
    WORDS("_tzcnt", "TZCNT"), WORDS("_blsi", "BLSI"), WORDS("_blsr", "BLSR"), WORDS("_blsmsk", "BLSMSK"),
    WORDS("__tzcnt", "TZCNT"), WORDS("__blsi", "BLSI"), WORDS("__blsr", "BLSR"), WORDS("__blsmsk", "BLSMSK"),
    ROW("_andn_u32", "uuu", "ANDN"), ROW("_andn_u64", "zzz", "ANDN"), ROW("__bextr_u32", "uuu", "BEXTR b a"), ROW("__bextr_u64", "zzz", "BEXTR b a"),

    NEEDS(CPU_BMI2, NO_SUCH_WIDTH),
    ROW("_bzhi_u32", "uuu", "BZHI b a"), ROW("_pdep_u32", "uuu", "PDEP"), ROW("_pext_u32", "uuu", "PEXT"),
    ROW("_bzhi_u64", "zzz", "BZHI b a"), ROW("_pdep_u64", "zzz", "PDEP"), ROW("_pext_u64", "zzz", "PEXT"),
};
// clang-format on
const uint32_t intrinsic_count = COUNT_OF(intrinsics);
