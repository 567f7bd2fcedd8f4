"""Numba compilation, with a cache that cannot go stale and need not be writable.

Numba notices edits only in a function's own file, so a cached solver could keep old rules. Here the cache folder of a
module is named after the text of that module and of every project module that it imports, directly or not.
"""

import functools
import hashlib
import inspect
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.extending import register_jitable

from pyramid_env.support.kernel_cache import KernelCache, cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])
COMPILING = "Compiling for this machine. It takes some seconds, and is kept for next time."
_IMPORT = re.compile(rb"^from (pyramid_[\w.]+) import", re.MULTILINE)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    compiled: Any = numba.njit(function, nogil=True, error_model="numpy")
    if folder := _cache_folder(inspect.getfile(function)):
        with suppress(RuntimeError):  # Numba found the folder unusable after all
            compiled._cache = KernelCache(function, folder)
    return cast(Function, compiled)


def inner(function: Function) -> Function:
    """Compile a function into the compiled code that calls it. It must allocate nothing.

    Without Python wrappers it compiles faster, and without reference counts it passes arrays for free. Called from
    Python, it runs as plain Python, which suits only a function of plain arithmetic.
    """
    return cast(Function, register_jitable(error_model="numpy", forceinline=True, _nrt=False)(function))


def announce_compilation() -> None:
    """From now on, say once on stderr that a pause is the compiler's."""
    event.register("numba:compile", _Announcer())


class _Announcer(event.Listener):
    said = False

    def on_start(self, event: event.Event) -> None:
        if not self.said:
            self.said = True
            print(COMPILING, file=sys.stderr)

    def on_end(self, event: event.Event) -> None:
        pass


@functools.cache
def _cache_folder(file: str) -> Path | None:
    config: Any = numba.config
    digest = hashlib.sha256(repr((sys.version, numba.__version__, np.__version__, config.BOUNDSCHECK)).encode())
    for source in sorted(_sources(Path(file), set())):
        digest.update(source.read_bytes())
    return cache_folder(digest.hexdigest()[:16])


def _sources(file: Path, found: set[Path]) -> set[Path]:
    if file not in found:
        found.add(file)
        for name in _IMPORT.findall(file.read_bytes()):
            _sources(Path(inspect.getfile(sys.modules[name.decode()])), found)
    return found
