# Reads cells in the forms that hot loops pass: Python's checks would take longer than the search.
# NumPy's types are known by name, so that it need not be imported. Their subclasses do not count,
# since they may have a hidden meaning, such as a mask.

from cpython.buffer cimport PyBUF_RECORDS_RO
from cpython.object cimport Py_TYPE
from libc.string cimport memcpy, strchr, strcmp, strncmp

from ..grid.cells cimport Triple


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
    cdef HeldBuffer held
    cdef bint is_plain
    if isinstance(given, tuple) or type(given) is list:
        is_plain = read_sequence(given, axes, &numbers[3 - axes])
    else:
        held = hold_integers(given, 1, axes)
        is_plain = held is not None and read_row(&held.view, 0, &numbers[3 - axes])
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


cdef HeldBuffer hold_integers(object given, int ndim, Py_ssize_t axes):
    """Hold an array of native integers with `ndim` axes, the last of length `axes`; or None."""
    cdef HeldBuffer held
    if strcmp(Py_TYPE(given).tp_name, "numpy.ndarray") != 0:
        return None
    try:
        held = hold(given, PyBUF_RECORDS_RO)
    except (BufferError, TypeError, ValueError):
        return None
    if held.view.ndim != ndim or held.view.shape[ndim - 1] != axes:
        return None
    return None if strchr("bBhHiIlLqQ", held.view.format[0]) == NULL else held


cdef bint read_row(const Py_buffer* view, Py_ssize_t row, Py_ssize_t* numbers) noexcept:
    """Copy one row of such an array to the zeroed `numbers`. False if any may be negative."""
    cdef const char* at = <const char*>view.buf + row * view.strides[0]
    cdef Py_ssize_t axis, last = view.ndim - 1
    for axis in range(view.shape[last]):
        if view.itemsize == 8:  # the usual size, which then needs no call
            memcpy(&numbers[axis], at, 8)
        else:
            memcpy(&numbers[axis], at, view.itemsize)
        if numbers[axis] >> (8 * view.itemsize - 1):  # the sign bit
            return False
        at += view.strides[last]
    return True
