"""The folder in which fitting works, and the Cython modules that it builds there on demand."""

import shutil
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

from Cython.Build import cythonize
from setuptools import Distribution, Extension

ROOT = Path(__file__).parents[1]
WORK = ROOT / "build/fitting"


def working_copy(shipped: str) -> Path:
    """Of a file under native/. It is made only once, so that later runs carry on from it."""
    copy = WORK / Path(shipped).name
    if not copy.exists():
        WORK.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / "src/inarow/native" / shipped, copy)
    return copy


def compiled(source: str, *flags: str) -> Any:
    name = Path(source).stem
    extension = Extension(
        name,
        [str(ROOT / "fitting" / source)],
        language="c++",
        include_dirs=[str(ROOT / "src/inarow/native"), str(ROOT / "fitting")],
        depends=[str(header) for header in ROOT.glob("fitting/*/*.h")],
        extra_compile_args=["-std=c++17", "-O3", "-march=native", "-w", *flags],
    )
    directives = {"cdivision": True, "boundscheck": False, "wraparound": False, "auto_pickle": False}
    modules = cythonize(
        extension, build_dir=str(WORK), include_path=[str(ROOT / "src")], compiler_directives=directives
    )
    arguments = ["-q", "build_ext", "--build-lib", str(WORK), "--build-temp", str(WORK)]
    distribution = Distribution({"ext_modules": modules, "script_args": arguments})
    distribution.parse_command_line()
    distribution.run_commands()
    sys.path.append(str(WORK))
    return import_module(name)
