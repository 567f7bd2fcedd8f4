"""Where a data set goes in Minari's folder. It is written in a hidden draft, and appears whole or not at all."""

import os
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from minari.namespace import NAMESPACE_METADATA_FILENAME
from minari.storage import get_dataset_path

from pyramid_env import InputError
from pyramid_env.support.errors import reporting_os_errors
from pyramid_env.support.files import move_into_place, require_new_name, write_atomic
from pyramid_experiments.runs.run_folder import locked

_ID = re.compile(r"(?:(?:[-\w]{2,}|[-\w]+(?:/[-\w]+)+)/)?[-\w]+-v(?P<version>\d+)")
_MAX_ID_BYTES = 255  # the most that one folder's name can have
_DATA = "data"  # Minari takes any folder that holds this name for a data set, and looks no further into it
_DRAFT_PREFIX, _LOCKED_SET = ".draft-", "locked-set"


def new_set_path(dataset_id: str) -> Path:
    """The folder for this id. What would stop the set from being written or listed is refused now, before any work."""
    _check_id(dataset_id)
    try:
        path = get_dataset_path(dataset_id)
    except OSError as error:
        remedy = "set MINARI_DATASETS_PATH to a folder that you can write to"
        raise InputError(f"cannot make Minari's folder {error.filename!r} ({error.strerror}): {remedy}") from None
    if os.path.lexists(path):
        raise InputError(f"the data set {dataset_id} is there already, in {path}: choose another id")
    for folder in (path, *_namespaces(path, dataset_id)):
        require_new_name(folder.name, (beside.name for beside in folder.parent.glob("*")))
    existing = [folder for folder in _namespaces(path, dataset_id) if os.path.lexists(folder)]
    for folder in existing:
        if os.path.exists(folder / _DATA):
            raise InputError(f"Minari would not list {dataset_id}: it takes {folder} for a data set. Choose another id")
    if existing and not (os.path.isdir(existing[0]) and os.access(existing[0], os.W_OK | os.X_OK)):
        raise InputError(f"cannot write {path}: {existing[0]} is not a folder that you can write to")
    return path


def _check_id(dataset_id: str) -> None:
    if (size := len(dataset_id.encode(errors="replace"))) > _MAX_ID_BYTES:
        raise InputError(f"a data set's id has at most {_MAX_ID_BYTES} bytes, and this one has {size:,}")
    if not (parts := _ID.fullmatch(dataset_id)):
        raise InputError(f"a data set's id looks like pyramid/mine-v0, not {dataset_id!r}")
    if parts["version"] != (plain := str(int(parts["version"]))):
        raise InputError(f"Minari would list {dataset_id} under another id: end it in -v{plain}")
    if _DATA in dataset_id.lower().split("/"):  # macOS and Windows ignore the case of a folder's name
        raise InputError(f"a folder named {_DATA} breaks Minari's list of data sets: rename that part of {dataset_id}")


def _namespaces(path: Path, dataset_id: str) -> list[Path]:
    """The folders between a set and Minari's own, the nearest first."""
    return list(path.parents)[: dataset_id.count("/")]


@contextmanager
def drafting(path: Path, dataset_id: str) -> Iterator[Path]:
    """Yields the `data` folder of a draft, which becomes the set at `path` if the block ends well."""
    with ExitStack() as stack:
        with reporting_os_errors(f"write {path}"):
            root = get_dataset_path()
            _remove_abandoned_drafts(root)
            (draft := root / f"{_DRAFT_PREFIX}{uuid.uuid4().hex[:8]}").mkdir()  # `tempfile` can hang on Windows
            stack.callback(shutil.rmtree, draft, ignore_errors=True)
            stack.enter_context(locked(draft))
            (data := draft / _LOCKED_SET / _DATA).mkdir(parents=True)
        yield data
        with reporting_os_errors(f"write {path}"):
            for file in data.iterdir():
                with file.open("ab") as opened:
                    os.fsync(opened.fileno())
            for folder in _namespaces(path, dataset_id):
                if not (folder / NAMESPACE_METADATA_FILENAME).exists():
                    write_atomic(folder / NAMESPACE_METADATA_FILENAME, "{}")
            move_into_place(data.parent, path)


def _remove_abandoned_drafts(root: Path) -> None:
    """Those of killed runs. A run makes `_LOCKED_SET` once it holds its draft's lock, so a free lock says it died."""
    for abandoned in root.glob(f"{_DRAFT_PREFIX}*/{_LOCKED_SET}"):
        with suppress(OSError, InputError):  # it is another user's, or in use
            with locked(abandoned.parent):
                pass
            shutil.rmtree(abandoned.parent)
