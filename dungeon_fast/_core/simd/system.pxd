"""The declarations of system.h."""


cdef extern from "simd/system.h" nogil:
    # C's own INFINITY is a float, which would round a large int beside it in a conditional.
    const double INFINITY "HUGE_VAL"

    void prefer_huge_pages(void* memory, size_t size)
    void keep_thread_state()

    # Atomic operations, on numbers and on pointers that threads share.
    Py_ssize_t load_shared(const Py_ssize_t* at)
    void store_shared(Py_ssize_t* at, Py_ssize_t value)
    void add_shared(Py_ssize_t* at, Py_ssize_t amount)
    bint replace_shared(Py_ssize_t* at, Py_ssize_t expected, Py_ssize_t value)
    void* load_shared_pointer "load_shared"(void* const* at)
    bint replace_shared_pointer "replace_shared"(void** at, void* expected, void* value)

    # These do nothing, except in the builds of `make sanitize` and `make fuzz`.
    void fence(void* block, size_t size, void* part, size_t used)
    void invariant(bint holds, const char* claim)  # aborts, and prints the claim, unless it holds
