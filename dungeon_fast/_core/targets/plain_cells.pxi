# Reads a cell in the forms that hot loops pass: Python's checks would take longer than the search.
# NumPy's types are known by name, so that it need not be imported. Their subclasses do not count,
# since they may have a hidden meaning, such as a mask.

from cpython.buffer cimport PyBUF_RECORDS_RO
from cpython.object cimport Py_TYPE
from libc.string cimport memcpy, strchr, strcmp, strncmp


cdef bint is_plain_integer(object number) noexcept:
    cdef const char* name = Py_TYPE(number).tp_name
    return (
        type(number) is int
        or strncmp(name, "numpy.int", 9) == 0
        or strncmp(name, "numpy.uint", 10) == 0
    )


cdef bint read_position(object given, Py_ssize_t axes, Triple* position) except -1:
    """Read a tuple, list or array of `axes` integers. False if it may be anything else."""
    cdef Py_ssize_t[3] numbers = [0, 0, 0]
    cdef bint is_plain = False
    if isinstance(given, tuple) or type(given) is list:
        is_plain = read_sequence(given, axes, &numbers[3 - axes])
    elif strcmp(Py_TYPE(given).tp_name, "numpy.ndarray") == 0:
        is_plain = read_array(given, axes, &numbers[3 - axes])
    position[0] = Triple(numbers[0], numbers[1], numbers[2])
    return is_plain


cdef bint read_sequence(object given, Py_ssize_t axes, Py_ssize_t* numbers) except -1:
    cdef Py_ssize_t axis
    if len(given) != axes:
        return False
    for axis in range(axes):
        number = given[axis]
        if not is_plain_integer(number):
            return False
        try:
            numbers[axis] = number
        except OverflowError:
            return False
    return True


cdef bint read_array(object given, Py_ssize_t axes, Py_ssize_t* numbers) except -1:
    """Copy an array to the zeroed `numbers`. False unless it has native integers, all >= 0."""
    cdef HeldBuffer held
    try:
        held = hold(given, PyBUF_RECORDS_RO)
    except (BufferError, TypeError, ValueError):
        return False
    cdef const Py_buffer* view = &held.view
    cdef Py_ssize_t axis
    if view.ndim != 1 or view.shape[0] != axes or strchr("bBhHiIlLqQ", view.format[0]) == NULL:
        return False
    for axis in range(axes):
        memcpy(&numbers[axis], <char*>view.buf + axis * view.strides[0], view.itemsize)
        if numbers[axis] >> (8 * view.itemsize - 1):  # the sign bit
            return False
    return True
