"""The data folder.

    options.json        record.json: initials, finished games, solved deals        games/ID.json: a game in progress

Every file has a backup, NAME.bak, to replace it if it is damaged. Each change reads, merges and writes under one lock,
so windows can share the folder, and a window holds games/ID.lock for as long as it has that game.
"""

import os
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import BaseFileLock, FileLock, Timeout
from platformdirs import user_data_path

from pyramid_env.game import Deal
from pyramid_env.play.record import saved
from pyramid_env.play.record.saved import EMPTY_RECORD, DamagedFile, Mode, Options, Record, SavedGame, Stored
from pyramid_env.support.errors import InputError, reporting_os_errors
from pyramid_env.support.files import write_atomic

LOCK_SECONDS = 20


def export_record(path: str | Path) -> int:
    """Write the player's initials and all their games, finished or not, as JSON to `path`. Returns the games' number.

    Raises `InputError` if the data folder cannot be read, or the file cannot be written.
    """
    return Store().export_to(Path(path))


def import_record(path: str | Path) -> int:
    """Merge the export at `path` into the player's record, which is safe to repeat. Returns the number of new games.

    If the file is invalid, or a game's moves do not give its score, it raises `InputError` and changes nothing.
    """
    return Store().import_from(Path(path))


def _backup(path: Path) -> Path:
    return path.with_suffix(".bak")


def _merged(games: Iterable[SavedGame]) -> tuple[SavedGame, ...]:
    """Oldest first. Of two endings of one game, one that counts stands; then a win; then the later one."""
    ranked = sorted(games, key=lambda game: (not game.practice, game.result == "won", game.updated))
    return tuple(sorted({game.id: game for game in ranked}.values(), key=lambda game: game.updated))


def _with_solver_use(game: SavedGame, record: Record) -> SavedGame:
    """Another window may have asked the solver about the deal while this game was played."""
    solved = saved.fingerprint(game.start) in record.solved
    return game.model_copy(update={"used_solver": True}) if solved else game


class Store:
    """Its methods raise `InputError` when the folder cannot be used. `notices` tells of files that were set aside."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or Path(os.environ.get("PYRAMID_DATA_DIR") or user_data_path("pyramid-env", False))
        self.notices: list[str] = []
        self._options, self._record = self.folder / "options.json", self.folder / "record.json"
        self._games = self.folder / "games"
        self._claims: dict[str, BaseFileLock] = {}

    def options(self) -> Options:
        with self._locked():
            return self._read(self._options, Options) or Options()

    def change_options(self, **changes: Any) -> None:
        with self._locked():
            options = self._read(self._options, Options) or Options()
            self._write(self._options, options.changed(**changes))

    def record(self) -> Record:
        """The finished games, with any whose save was cut short."""
        with self._locked():
            return self._move_to_record([game for game in self._game_files() if game.result])

    def set_initials(self, initials: str, game_id: str | None = None) -> Record:
        """Remember the initials, and put them to the finished game whose id is `game_id`."""
        with self._locked():
            signed = {"initials": initials, "updated": time.time()}
            record = self._read_record()
            games = tuple(game.model_copy(update=signed) if game.id == game_id else game for game in record.games)
            return self._change_record(record, initials=initials, games=games)

    def note_solved(self, deal: Deal) -> None:
        with self._locked():
            record = self._read_record()
            self._change_record(record, solved=tuple(dict.fromkeys([*record.solved, saved.fingerprint(deal)])))

    def save(self, game: SavedGame) -> Record | None:
        """Keep a game. A finished one goes on into the record, which is returned."""
        with self._locked():
            self._claim(game.id)
            self._write_game(game)
            return self._move_to_record([game]) if game.result else None

    def resume(self, mode: Mode, fits: Callable[[SavedGame], bool] = lambda _: True) -> SavedGame | None:
        """Take the latest unfinished game that fits, and that no other window has."""
        with self._locked():
            for game in sorted(self._game_files(), key=lambda game: -game.updated):
                if not game.result and game.mode == mode and fits(game) and self._claim(game.id):
                    return game
        return None

    def discard(self, game_id: str) -> None:
        """Forget an unfinished game."""
        with self._locked():
            self._delete(game_id)

    def release(self) -> None:
        """Let other windows have the games that this one held."""
        if self._claims:
            with suppress(InputError), self._locked():
                for name in list(self._claims):
                    self._release(name)

    def export_to(self, path: Path) -> int:
        if path.resolve().is_relative_to(self.folder.resolve()) and path.exists():
            raise InputError(f"{path} is part of the record itself: export to another place")
        record = self.record()
        with self._locked():
            games = (*record.games, *(game for game in self._game_files() if not game.result))
        with reporting_os_errors(f"write {path}"):
            if path.is_file():
                with suppress(DamagedFile):
                    saved.load(path, Record)  # refuses to overwrite a newer format
            write_atomic(path, saved.dump(record.model_copy(update={"games": games})))
        return len({game.id for game in games})

    def import_from(self, path: Path) -> int:
        with reporting_os_errors(f"read {path}"):
            incoming = saved.load(path, Record)
        known = {game.id: game for game in self.record().games}
        for game in incoming.games:
            if game != known.get(game.id):
                game.replay()
        with self._locked():
            before, unfiled = self._read_record(), self._game_files()
            finished = _merged([*before.games, *(game for game in incoming.games if game.result)])
            solved = tuple(dict.fromkeys([*before.solved, *incoming.solved]))
            self._change_record(before, initials=incoming.initials or before.initials, games=finished, solved=solved)
            latest = {game.id: game for game in _merged([*finished, *unfiled])}
            for game in incoming.games:
                ours = latest.get(game.id)
                if not game.result and (ours is None or (ours.result != "won" and ours.updated < game.updated)):
                    self._write_game(game)
        return len({game.id for game in incoming.games} - {game.id for game in (*before.games, *unfiled)})

    @contextmanager
    def _locked(self) -> Iterator[None]:
        with reporting_os_errors(f"use the data folder {self.folder}"):
            self._games.mkdir(parents=True, exist_ok=True)
            try:
                with FileLock(self.folder / "lock", LOCK_SECONDS):
                    yield
            except Timeout as error:
                raise OSError(f"another window has held it for {LOCK_SECONDS} seconds") from error

    def _claim(self, name: str) -> bool:
        if name not in self._claims:
            lock = FileLock(self._games / f"{name}.lock", thread_local=False)
            try:
                lock.acquire(blocking=False)
            except Timeout:
                return False
            self._claims[name] = lock
        return True

    def _release(self, name: str) -> None:
        self._claims.pop(name).release()
        (self._games / f"{name}.lock").unlink(missing_ok=True)

    def _read_record(self) -> Record:
        return self._read(self._record, Record) or EMPTY_RECORD

    def _change_record(self, record: Record, **changes: Any) -> Record:
        record = Record.model_validate(dict(record) | changes)
        self._write(self._record, record)
        return record

    def _game_files(self) -> list[SavedGame]:
        games: list[SavedGame] = []
        for name in sorted({path.stem for path in self._games.iterdir() if path.suffix in (".json", ".bak")}):
            try:
                games += (self._read(self._games / f"{name}.json", Record) or EMPTY_RECORD).games
            except InputError as error:
                self.notices.append(str(error))
        return games

    def _write_game(self, game: SavedGame) -> None:
        self._write(self._games / f"{game.id}.json", Record(initials=game.initials, games=(game,)))

    def _move_to_record(self, games: list[SavedGame]) -> Record:
        """Move finished games from their own files into the record. Until that is done, their files stay."""
        record = self._read_record()
        if games:
            games = [_with_solver_use(game, record) for game in games]
            record = self._change_record(record, games=_merged([*record.games, *games]))
        for game in games:
            self._delete(game.id)
        return record

    def _delete(self, name: str) -> None:
        path = self._games / f"{name}.json"
        _backup(path).unlink(missing_ok=True)
        path.unlink(missing_ok=True)
        if self._claim(name):
            self._release(name)

    def _read(self, path: Path, kind: type[Stored]) -> Stored | None:
        """The file, or else its backup. A damaged one is set aside under another name, never deleted."""
        for source in (path, _backup(path)):
            try:
                stored = saved.load(source, kind)
                if isinstance(stored, Record) and path != self._record:
                    for game in stored.games:
                        game.replay()
            except FileNotFoundError:
                continue
            except DamagedFile:
                aside = source.rename(source.with_name(f"{source.name}.damaged-{uuid.uuid4().hex[:6]}"))
                self.notices.append(f"{source.name} was damaged and is kept as {aside.name}.")
                continue
            if source != path:
                write_atomic(path, saved.dump(stored))
                self.notices.append(f"{path.name} was restored from its backup.")
            return stored
        return None

    def _write(self, path: Path, stored: Options | Record) -> None:
        content = saved.dump(stored)
        write_atomic(path, content)
        write_atomic(_backup(path), content)
