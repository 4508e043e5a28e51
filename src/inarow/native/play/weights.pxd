cdef class Weights:
    cdef void* memory
    cdef size_t size, mapped

    # The weights, if they are those of a network of so many bytes.
    cdef const void* network(self, size_t size) except NULL
