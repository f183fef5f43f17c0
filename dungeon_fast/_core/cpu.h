/* What this CPU and its operating system can run. The features match setup.py's flags. */
#if defined(__x86_64__)
#define HAS(feature) (__builtin_cpu_supports(feature) != 0)
#else
#define HAS(feature) 0
#endif

static inline int runs_avx2(void) { return HAS("avx2") && HAS("bmi") && HAS("bmi2"); }

static inline int runs_avx512(void) { return runs_avx2() && HAS("avx512f") && HAS("avx512bw"); }
