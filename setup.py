"""Builds the Cython modules. Each .pyx is one module, and each kernel.pxi is one for every variant."""

import os
import runpy
import shutil
import sys
import sysconfig
from pathlib import Path
from typing import Any

from Cython.Build import cythonize
from setuptools import Extension, setup

NATIVE = Path("src/inarow/native")
GENERATED = Path("build/cython")
# Cython's support code for memoryviews and functions is compiled once, into this module.
SUPPORT = "inarow.native._cython_support"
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
AVX512 = [*AVX2, "-mavx512bw", "-mavx512vl", "-mprefer-vector-width=512"]
AVX512 += ["-Wno-uninitialized", "-Wno-maybe-uninitialized"]  # GCC 12 warns of its own intrinsics.
INSTRUCTIONS = {"portable": [], "avx2": AVX2, "avx512": AVX512}
DIRECTIVES = {
    "language_level": 3,
    "auto_pickle": False,
    "autotestdict": False,
    "boundscheck": False,
    "cdivision": True,
    "initializedcheck": False,
    "wraparound": False,
}


def extension(name: str, source: Path, flags: list[str], depends: list[str]) -> Extension:
    return Extension(
        name,
        [str(source)],
        # Cython fails if its support module names a language. That one goes by the suffix of its source.
        language=None if name == SUPPORT else "c++",
        include_dirs=[str(NATIVE)],
        depends=depends,
        extra_compile_args=[*FLAGS, *flags, *CALLERS_FLAGS],
        extra_link_args=[*LINK_FLAGS, *CALLERS_FLAGS],
    )


def generate(path: Path, text: str) -> Path:
    """Leaves a file that has the text alone, so that nothing is rebuilt."""
    if not path.exists() or path.read_text("utf-8") != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    return path


def translate(sources: dict[str, Path]) -> dict[str, Extension]:
    """Runs Cython on the source of each named module."""
    # Cython finds the headers that a module names, but not those of core/ that they include.
    headers = sorted(str(header) for header in NATIVE.glob("core/*.h"))
    translated = cythonize(
        [extension(name, source, [], headers) for name, source in sources.items()],
        nthreads=os.cpu_count() or 0,
        build_dir=str(GENERATED),
        include_path=["src"],
        compiler_directives=DIRECTIVES,
        shared_utility_qualified_name=SUPPORT,
    )
    return {module.name: module for module in translated}


def variants() -> list[Any]:
    """Those for this target, with the slowest to compile first, so that no core idles at the end."""
    lists = runpy.run_path(str(NATIVE / "core/variants.py"))
    every = [*lists["GOMOKU"], *lists["GRAVITY"], *lists["PLAY"], *lists["FREE"]]
    return [variant for variant in every if FOR_X86 or variant.instructions == "portable"]


def kernel_source(package: str) -> Path:
    folder = package.replace(".", "/")
    return generate(GENERATED / folder / "kernel.pyx", f'include "inarow/native/{folder}/kernel.pxi"\n')


def kernel(variant: Any, translated: Extension) -> Extension:
    """A kernel's variants are the same C++, with other constants and another name for the entry point."""
    source = Path(translated.sources[0])
    constants = "words", "k", "width", "height", "packed"
    macros: dict[str, object] = {f"INAROW_{key.upper()}": int(getattr(variant, key)) for key in constants}
    macros["PyInit_kernel"] = f"PyInit__{variant.name}"
    defines = "".join(f"#define {name} {value}\n" for name, value in macros.items())
    stub = generate(source.with_name(f"_{variant.name}.cpp"), f'{defines}#include "{source.name}"\n')
    # GCC finds two-word vector code too long to inline, and the calls cost a tenth of the speed.
    inlining = ["--param=max-inline-insns-single=3000"] * (variant.words == 2 and variant.k > 0)
    flags = INSTRUCTIONS[variant.instructions] + inlining
    return extension(variant.module, stub, flags, [str(source), *translated.depends])


def forget_other_settings() -> None:
    """Neither Cython nor setuptools notices new directives or flags, so any change here rebuilds all."""
    settings, copy = Path(__file__).read_text("utf-8"), GENERATED / "settings.txt"
    if not copy.exists() or copy.read_text("utf-8") != settings:
        shutil.rmtree(GENERATED, ignore_errors=True)
        generate(copy, settings)


def compiler() -> str | None:
    """The core uses GCC's vector types and 128-bit integers, which MSVC and 32-bit targets lack."""
    if sys.maxsize < 2**32 or (FOR_WINDOWS and not FOR_X86):
        sys.exit(f"inarow needs a 64-bit Python, and on Windows one for x86-64. This one is for {TARGET}.")
    if os.name != "nt":
        return None
    if not shutil.which("g++"):
        sys.exit(
            "inarow builds on Windows with MinGW-w64's GCC 12 or later, and not with MSVC. There is no g++ "
            "on the PATH: install it, as with `conda install -c conda-forge gxx`, and run pip again."
        )
    return "mingw32"


def modules() -> list[Extension]:
    # ci/dev builds in place, in a folder that persists, and only registers the package with pip.
    if os.environ.get("INAROW_SKIP_BUILD"):
        return []
    forget_other_settings()
    names = {variant: f"inarow.native.{variant.package}.kernel" for variant in variants()}
    kernels = {name: kernel_source(variant.package) for variant, name in names.items()}
    plain = {".".join(path.with_suffix("").parts[1:]): path for path in sorted(NATIVE.parent.rglob("*.pyx"))}
    plain["inarow.checker"] = NATIVE.parent / "checker.py"  # checker.pxd has its C types.
    plain[SUPPORT] = Path("_cython_support.cpp")  # Cython writes it, in its own folder.
    translated = translate(kernels | plain)
    built = [kernel(variant, translated[name]) for variant, name in names.items()]
    return built + [translated[name] for name in plain]


if __name__ == "__main__":
    options = {"build_ext": {"compiler": compiler(), "parallel": os.cpu_count()}}
    setup(ext_modules=modules(), options=options)
