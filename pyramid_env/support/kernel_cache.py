"""Where compiled kernels are kept. No state of these files can do more harm than a new compilation."""

import hashlib
import os
import pickle
import re
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs
from numba.core import config
from numba.core.caching import FunctionCache
from numba.core.serialize import dumps

from pyramid_env.support.files import require_writable, write_atomic

_UNUSED_SECONDS = 14 * 86_400
_DIGEST = hashlib.sha256().digest_size


def cache_folder(name: str) -> Path | None:
    """The folder with this name of 16 hex digits, or None if it cannot be written. A new one clears out the unused."""
    folder = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("pyramid-env"), "kernels", name)
    try:
        if not folder.is_dir():
            folder.mkdir(parents=True, exist_ok=True)
            _prune(folder.parent)
        require_writable(folder)
    except OSError:
        return None
    with suppress(OSError):  # it may be another user's
        os.utime(folder)
    return folder


def _prune(root: Path) -> None:
    for folder in root.iterdir():
        with suppress(OSError):
            if re.fullmatch("[0-9a-f]{16}", folder.name) and time.time() - folder.stat().st_mtime > _UNUSED_SECONDS:
                shutil.rmtree(folder)


class KernelCache(FunctionCache):
    """Numba's cache of one function, in `folder`. A failed write only means compiling again next time."""

    def __init__(self, function: Any, folder: Path) -> None:
        settings: Any = config
        previous, settings.CACHE_DIR = settings.CACHE_DIR, str(folder)
        try:
            super().__init__(function)
        finally:
            settings.CACHE_DIR = previous
        self._cache_file: Any = _KernelFiles(folder, function.__name__)

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):
            super().save_overload(sig, data)


class _KernelFiles:
    """In place of Numba's index and data files, which trust what they read and which two writers can mix up.

    Each compiled form of a kernel is one file, with a checksum.
    """

    def __init__(self, folder: Path, kernel: str) -> None:
        self._folder, self._kernel = folder, kernel

    def load(self, key: Any) -> Any:
        try:
            content = self._path(key).read_bytes()
        except OSError:
            return None
        if hashlib.sha256(content[_DIGEST:]).digest() != content[:_DIGEST]:
            return None
        return pickle.loads(content[_DIGEST:])

    def save(self, key: Any, data: Any) -> None:
        content = dumps(data)
        write_atomic(self._path(key), hashlib.sha256(content).digest() + content)

    def flush(self) -> None:
        for path in self._folder.glob(f"{self._kernel}-*.nbc"):
            path.unlink(missing_ok=True)

    def _path(self, key: Any) -> Path:
        """The key has the argument types, the processor and the kernel's bytecode."""
        return self._folder / f"{self._kernel}-{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}.nbc"
