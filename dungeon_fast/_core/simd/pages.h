/* Hints about memory, to the operating system and to AddressSanitizer. */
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

/* Make any access to a block an error, unless it is to the part in use. */
#ifdef DUNGEON_FAST_SANITIZE
#include <sanitizer/asan_interface.h>
#define fence(block, size, part, used) \
    (__asan_poison_memory_region(block, size), __asan_unpoison_memory_region(part, used))
#else
#define fence(block, size, part, used) ((void)0)
#endif
