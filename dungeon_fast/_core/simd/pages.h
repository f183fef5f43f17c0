/* Hints to the operating system. */
#include <stddef.h>
#include <stdint.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

/* Huge pages save page faults and TLB misses. */
static inline void prefer_huge_pages(void *memory, size_t size) {
#ifdef MADV_HUGEPAGE
    const uintptr_t page = 2 << 20, first = ((uintptr_t)memory + page - 1) & -page;
    const uintptr_t last = ((uintptr_t)memory + size) & -page;
    if (first < last) madvise((void *)first, last - first, MADV_HUGEPAGE);
#endif
}
