/* What Cython cannot say to the operating system, to other threads and to AddressSanitizer. */
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

/* Huge pages save page faults and TLB misses. */
static inline void prefer_huge_pages(void *memory, size_t size) {
#ifdef MADV_HUGEPAGE
    const uintptr_t page = 2 << 20;
    const uintptr_t first = ((uintptr_t)memory + page - 1) & -page;
    const uintptr_t last = ((uintptr_t)memory + size) & -page;
    if (first < last) madvise((void *)first, last - first, MADV_HUGEPAGE);
#endif
}

/* An exception lives in its thread's Python state. A thread that Python did not start would lose
   that state, and the exception, each time that it let go of the GIL. So it keeps one for good. */
static inline void keep_thread_state(void) {
    if (PyGILState_GetThisThreadState() == NULL) {
        PyGILState_Ensure();
        PyEval_SaveThread();
    }
}

#define load_shared(at) __atomic_load_n(at, __ATOMIC_ACQUIRE)
#define store_shared(at, value) __atomic_store_n(at, value, __ATOMIC_RELEASE)
#define add_shared(at, amount) __atomic_fetch_add(at, amount, __ATOMIC_RELAXED)
#define replace_shared(at, expected, value) __sync_bool_compare_and_swap(at, expected, value)

#ifdef DUNGEON_FAST_SANITIZE
#include <sanitizer/asan_interface.h>
/* Make any access to a block an error, unless it is to the part in use. */
#define fence(block, size, part, used) \
    (__asan_poison_memory_region(block, size), __asan_unpoison_memory_region(part, used))
#define invariant(holds, claim) ((holds) ? (void)0 : Py_FatalError(claim))
#else
#define fence(block, size, part, used) ((void)0)
#define invariant(holds, claim) ((void)(holds), (void)(claim))
#endif
