"""Finds the address of a compiled evaluation, and checks its signature wherever it states one."""

import ctypes
import re
from typing import Any

from inarow.errors import OptionError

SIGNATURE = "int32 (const uint8* cells, int32 width, int32 height, int32 turn)"
Prototype = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_int32, ctypes.c_int32, ctypes.c_int32)

# The spellings of C, ctypes, SciPy and Cython, which puts the module's name before a typedef's.
_INT32 = r"(?:int|\w*(?<!u)int32(?:_t)?" + "|long" * (ctypes.sizeof(ctypes.c_long) == 4) + ")"
_BYTES = r"(?:const )?(?:void|u?byte|(?:unsigned |signed )?char|\w*int8(?:_t)?)(?: const)? ?\*"
_SPELLINGS = re.compile(rf"{_INT32} ?\({_BYTES} ?\w*(?:, ?{_INT32}(?: \w+)?){{3}}\)")

_capsule_name = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(("PyCapsule_GetName", ctypes.pythonapi))
_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def evaluation_address(code: Any) -> int | None:
    """Where a Numba cfunc, a ctypes function, a capsule or a LowLevelCallable starts. None for the rest."""
    if isinstance(code, tuple) and hasattr(code, "user_data"):  # SciPy's LowLevelCallable
        if code.user_data is not None:
            raise OptionError("evaluate has user_data, which its signature has no place for")
        code = tuple.__getitem__(code, 0)
    elif type(code).__module__.startswith("numba.") and hasattr(code, "address"):
        try:
            code = code.ctypes
        except TypeError as error:
            raise OptionError(f"a compiled evaluation must be {SIGNATURE}: {error}") from None
    if type(code).__name__ == "PyCapsule":
        address, signature = read_capsule(code)
    elif isinstance(code, Prototype.__bases__):
        address, signature = _read_ctypes(code)
    else:
        return None
    if signature is not None and not _SPELLINGS.fullmatch(signature):
        raise OptionError(f"a compiled evaluation must be {SIGNATURE}, not {signature}")
    return address


def read_capsule(capsule: object) -> tuple[int, str | None]:
    """A function's address, and the capsule's name, which by custom is its signature."""
    name = _capsule_name(capsule)
    return _capsule_pointer(capsule, name), None if name is None else name.decode(errors="replace")


def _read_ctypes(function: Any) -> tuple[int, str | None]:
    address = ctypes.cast(function, ctypes.c_void_p).value
    if not address:
        raise OptionError("evaluate is a null pointer")
    if function._flags_ & ctypes.pythonapi._func_flags_ & ~Prototype._flags_:
        raise OptionError("a compiled evaluation runs without the GIL: use CDLL or CFUNCTYPE, not PyDLL")
    if function.argtypes is None:  # A library's function states only what its caller has declared.
        return address, f"{_c_name(function.restype)} (void *, int, int, int)"
    return address, f"{_c_name(function.restype)} ({', '.join(map(_c_name, function.argtypes))})"


def _c_name(kind: type | None) -> str:
    name = "void" if kind is None else kind.__name__
    return re.sub(r"LP_(.*)|(.*)_p$", r"\1\2 *", name).removeprefix("c_")
