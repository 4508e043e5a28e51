"""Builds the Cython modules: each .pyx once, and each kernel.pxi once for every variant."""

import os
import runpy
import shutil
import sys
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

NATIVE = Path("src/inarow/native")
GENERATED = Path("build/cython")
FLAGS = ["-std=c++17", "-O3", "-g0", "-fno-wrapv", "-fvisibility=hidden", "-DNDEBUG"]
TARGET = sysconfig.get_platform()  # A cross-build names it in _PYTHON_HOST_PLATFORM.
FOR_X86, FOR_WINDOWS = TARGET.endswith(("x86_64", "amd64")), TARGET.startswith("win")
FLAGS += ["-mcx16"] * FOR_X86  # for atomic table entries of two words
# On Windows, GCC aligns the stack to only 16 bytes, yet spills AVX registers as if to 32 (its bug 54412).
FLAGS += ["-DMS_WIN64", "-Wa,-muse-unaligned-vector-move"] * FOR_WINDOWS
LINK_FLAGS = ["-static"] * FOR_WINDOWS  # Users have no DLLs of MinGW's.
LINK_FLAGS += os.environ.get("INAROW_LDFLAGS", "").split()  # Unlike LDFLAGS, these follow the object files.
# A sanitizer's, say. Later flags win, so these come last.
CALLERS_FLAGS = os.environ.get("INAROW_CXXFLAGS", "").split()
# With its generic tuning GCC parks integers in vector registers, which costs up to a tenth on AMD too.
AVX2 = ["-mavx2", "-mbmi", "-mbmi2", "-mlzcnt", "-mpopcnt", "-mtune=icelake-server"]
INSTRUCTIONS = {"portable": [], "avx2": AVX2}
DIRECTIVES = {
    "language_level": 3,
    "auto_pickle": False,
    "autotestdict": False,
    "boundscheck": False,
    "cdivision": True,
    "initializedcheck": False,
    "wraparound": False,
}


def extension(name: str, source: Path, flags: list[str]) -> Extension:
    return Extension(
        name,
        [str(source)],
        language="c++",
        include_dirs=[str(NATIVE)],
        depends=[str(header) for header in NATIVE.rglob("*.h")],
        extra_compile_args=[*FLAGS, *flags, *CALLERS_FLAGS],
        extra_link_args=[*LINK_FLAGS, *CALLERS_FLAGS],
    )


def plain_modules() -> list[Extension]:
    sources = sorted(NATIVE.rglob("*.pyx"))
    return [extension(".".join(source.with_suffix("").parts[1:]), source, []) for source in sources]


def kernels() -> list[Extension]:
    variants, modules = runpy.run_path(str(NATIVE / "core/variants.py")), []
    for kernel in (*variants["GRAVITY"], *variants["FREE"], *variants["PLAY"], *variants["GOMOKU"]):
        if kernel.instructions != "portable" and not FOR_X86:
            continue
        folder = kernel.package.replace(".", "/")
        stub = GENERATED / folder / f"_{kernel.name}.pyx"
        if not stub.exists():
            stub.parent.mkdir(parents=True, exist_ok=True)
            stub.write_text(f'include "inarow/native/{folder}/kernel.pxi"\n')
        defines = [
            f"-DINAROW_{key.upper()}={getattr(kernel, key)}" for key in ("words", "k", "width", "height")
        ]
        # GCC finds two-word vector code too long to inline, and the calls cost a tenth of the speed.
        inlining = ["--param=max-inline-insns-single=3000"] * (kernel.words == 2 and kernel.k > 0)
        modules.append(extension(kernel.module, stub, INSTRUCTIONS[kernel.instructions] + defines + inlining))
    return modules


def compiler() -> str | None:
    """The core uses GCC's vector types and 128-bit integers, which MSVC and 32-bit targets lack."""
    if sys.maxsize < 2**32 or (FOR_WINDOWS and not FOR_X86):
        sys.exit(f"inarow needs a 64-bit Python, and on Windows one for x86-64. This one is for {TARGET}.")
    if os.name != "nt":
        return None
    if not shutil.which("g++"):
        sys.exit(
            "inarow builds on Windows with MinGW-w64's GCC 12 or later, and not with MSVC. There is no g++ "
            "on the PATH: install it, for one by `conda install -c conda-forge gxx`, and run pip again."
        )
    return "mingw32"


def modules() -> list[Extension]:
    # ci/dev builds in place, in a folder that persists, and only registers the package with pip.
    if os.environ.get("INAROW_SKIP_BUILD"):
        return []
    built: list[Extension] = cythonize(
        plain_modules() + kernels(),
        nthreads=os.cpu_count() or 0,
        build_dir=str(GENERATED),
        include_path=["src"],
        compiler_directives=DIRECTIVES,
    )
    return built


if __name__ == "__main__":
    options = {"build_ext": {"compiler": compiler(), "parallel": os.cpu_count()}}
    setup(ext_modules=modules(), options=options)
