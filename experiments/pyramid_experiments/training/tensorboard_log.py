"""TensorBoard logs, written in the caller's thread.

`SummaryWriter` writes in a thread of its own, which a full disk kills with a traceback. Only that last step is replaced
here, so what SB3's logger takes (text, tensors, images, figures, `exclude`) is written as SB3 writes it.
"""

import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from stable_baselines3.common.logger import TensorBoardOutputFormat
from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.summary.writer.record_writer import RecordWriter
from torch.utils.tensorboard import FileWriter, SummaryWriter


class TensorBoardLog(TensorBoardOutputFormat):
    """An output of SB3's logger. A callback that looks for TensorBoard's there finds it, with its `writer`."""

    def __init__(self, folder: Path, first_step: int) -> None:
        """TensorBoard drops what earlier starts logged from `first_step` on: a kill made that part void."""
        folder.mkdir(exist_ok=True)
        file = _EventFile(folder / f"events.out.tfevents.{time.time():.6f}")
        file.add_event(Event(file_version="brain.Event:2"))
        file.add_event(Event(session_log=SessionLog(status=SessionLog.START)), first_step)
        file.flush()
        self.writer, self._is_closed = _Writer(file), False
        self.step = first_step  # for a dump that names none: where the current rollout ends

    def write(self, key_values: dict[str, Any], key_excluded: dict[str, tuple[str, ...]], step: int = 0) -> None:
        recorded = {name: key_values[name] for name in key_excluded}  # reading a missing name adds it to the values
        super().write(recorded, key_excluded, step or self.step)

    def add_scalars(self, scalars: Mapping[str, float], step: int) -> None:
        self.write(dict(scalars), dict.fromkeys(scalars, ()), step)


class _EventFile(FileWriter):
    """It keeps the events until `flush`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._records: list[bytes] = []

    def add_event(self, event: Event, step: int | None = None, walltime: float | None = None) -> None:
        event.wall_time, event.step = walltime or time.time(), int(step or 0)
        self._records.append(event.SerializeToString())

    def flush(self) -> None:
        records, self._records = self._records, []
        with self.path.open("ab") as file:
            for record in records:
                RecordWriter(file).write(record)

    def close(self) -> None:
        self.flush()

    def get_logdir(self) -> str:
        return str(self.path.parent)


class _Writer(SummaryWriter):
    file_writer: Any
    all_writers: Any

    def __init__(self, file: _EventFile) -> None:
        self._file = file
        super().__init__(file.get_logdir())

    def _get_file_writer(self) -> FileWriter:
        if self.all_writers is None:  # at first, and after a `close`
            self.file_writer, self.all_writers = self._file, {self._file.get_logdir(): self._file}
        return self._file
