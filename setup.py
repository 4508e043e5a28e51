"""Builds the Cython modules: each .pyx once, and each kernel.pxi once for every variant."""

import os
import platform
import runpy
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

NATIVE = Path("src/inarow/native")
GENERATED = Path("build/cython")
FLAGS = ["-std=c++17", "-O3", "-g0", "-fno-wrapv", "-fvisibility=hidden", "-DNDEBUG"]
ON_X86 = platform.machine().lower() in ("x86_64", "amd64")
FLAGS += ["-mcx16"] * ON_X86  # for atomic table entries of two words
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
        extra_link_args=CALLERS_FLAGS,
    )


def plain_modules() -> list[Extension]:
    sources = sorted(NATIVE.rglob("*.pyx"))
    return [extension(".".join(source.with_suffix("").parts[1:]), source, []) for source in sources]


def kernels() -> list[Extension]:
    variants, modules = runpy.run_path(str(NATIVE / "core/variants.py")), []
    for kernel in (*variants["GRAVITY"], *variants["FREE"], *variants["PLAY"], *variants["GOMOKU"]):
        if kernel.instructions != "portable" and not ON_X86:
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
    setup(ext_modules=modules(), options={"build_ext": {"parallel": os.cpu_count()}})
