/* What this CPU and its operating system can run. The features match setup.py's flags.
   The compiler's own __builtin_cpu_supports needs a runtime library that Windows builds lack.
   A development build has no vector backends, so it must not find those of an earlier build. */
#if defined(__x86_64__) && !defined(DUNGEON_FAST_DEVELOP)
#include <cpuid.h>

static inline int has_features(unsigned extended, unsigned saved_registers) {
    const unsigned basic = bit_OSXSAVE | bit_AVX | bit_POPCNT;
    unsigned a, b, c, d;
    if (!__get_cpuid(1, &a, &b, &c, &d) || (c & basic) != basic) return 0;
    if (!__get_cpuid_count(7, 0, &a, &b, &c, &d) || (b & extended) != extended) return 0;
    /* Without OSXSAVE this instruction is illegal. volatile keeps it behind that check. */
    __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    return (a & saved_registers) == saved_registers;
}

#define AVX2_FEATURES (bit_AVX2 | bit_BMI | bit_BMI2)
#define runs_avx2() has_features(AVX2_FEATURES, 0x06)
#define runs_avx512() has_features(AVX2_FEATURES | bit_AVX512F | bit_AVX512BW, 0xE6)
#else
#define runs_avx2() 0
#define runs_avx512() 0
#endif
