"""What is kept between runs, as validated JSON."""

import hashlib
import json
from dataclasses import replace
from functools import reduce
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter, ValidationError

from pyramid_env.game import Deal, Game
from pyramid_env.game.deals import MAX_DEAL
from pyramid_env.game.reader import Reading
from pyramid_env.game.stored_rules import StoredRules
from pyramid_env.play.agents import MAX_NAME
from pyramid_env.play.analysis.draft import Draft
from pyramid_env.play.analysis.partial_game import PartialGame
from pyramid_env.support.errors import InputError
from pyramid_env.support.files import as_text

VERSION = 3  # each format has only added fields and values, so the defaults are what an older file means
MAX_BYTES = 64 * 2**20
MAX_SECONDS = 10**8
MAX_INITIALS = 3

Mode = Literal["solo", "versus", "advice"]
Result = Literal["won", "lost", "drawn"]
Practice = Literal["joined", "handed"]  # begun in mid-game, or handed to an agent
Scoring = Literal["timed", "standard", "microsoft"]
Initials = Annotated[str, Field(max_length=MAX_INITIALS, pattern=r"^\w*$")]
Name = Annotated[str, Field(max_length=MAX_NAME)]  # of an agent. It is only ever compared and shown
Entered = Annotated[Draft, BeforeValidator(TypeAdapter(Draft).validate_python)]  # from JSON's lists
Side = Annotated[int, Field(gt=0)]


class _Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, allow_inf_nan=False)


class Options(_Strict, StoredRules):
    version: Literal[1, 2, 3] = 3
    scoring: Scoring = "timed"
    winnable_only: bool = False
    sound: bool = True
    table: Literal["felt", "wood", "marble", "midnight", "contrast"] = "felt"
    opponent: Name = ""
    window: Annotated[tuple[Side, Side], Field(strict=False)] | None = None
    introduced: bool = False  # the lines on how to play have been shown

    def changed(self, **changes: object) -> "Options":
        return Options.model_validate(self.model_dump() | changes)


class SavedGame(_Strict, StoredRules):
    id: Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]
    mode: Mode
    deal: Annotated[int, Field(ge=0, le=MAX_DEAL)] | Annotated[str, Field(max_length=500)]
    scoring: Scoring
    moves: Annotated[str, Field(max_length=2000)]  # "6d 7c, draw, Kh". Under advice, also each card that was named
    seconds: Annotated[float, Field(ge=0, le=MAX_SECONDS)]
    score: int
    cleared: bool  # by the player, not by the solver's demonstration
    used_solver: bool
    result: Result | None  # None while unfinished
    initials: Initials
    updated: float  # Unix time
    opponent: Name = ""  # format 1 did not keep it
    hints: Annotated[int, Field(ge=0)] = 0
    practice: Practice | None = None  # such a game is in no figure of the record
    suited: bool = True  # or else the suits in `deal` and `moves` are made up
    draft: Entered | None = None  # an advised game, as it was entered. Until it is begun, `deal` is ""

    @property
    def start(self) -> Deal:
        reading = Reading(rules=self.rules, unknown=self.mode == "advice", notify=lambda _: None)
        return replace(Deal.of(0 if self.draft and not self.deal else self.deal, reading), suited=self.suited)

    @property
    def move_list(self) -> list[str]:
        return self.moves.split(", ") if self.moves else []

    def replay(self) -> Game:
        """The game, which must bear out the score and the result."""
        if self.draft and not (self.mode == "advice" and self.draft.if_possible()):
            raise DamagedFile(f"the cards of game {self.id} cannot have been entered")
        try:
            if self.mode == "advice":
                game = reduce(PartialGame.answered, self.move_list, PartialGame.of(self.start, self.rules)).game
            else:
                game = Game(self.start, self.rules, self.move_list)
        except InputError as error:
            raise DamagedFile(f"game {self.id} does not replay: {error}") from error
        results = {"solo": ("won",) if self.cleared else ("lost", None), "advice": (None,)}
        false_result = self.mode in results and self.result not in results[self.mode]
        shown = game.won and not self.cleared and self.scoring == "timed"  # earlier releases gave it the time bonus
        scores = game.score(self.scoring, self.seconds), game.score("standard") if shown else None
        if false_result or (self.cleared and not game.won) or self.score not in scores:
            raise DamagedFile(f"the moves of game {self.id} do not lead to its score and result")
        return game


class Record(_Strict):
    """The record, one game in progress, or an export of both."""

    version: Literal[1, 2, 3] = 3
    initials: Initials
    games: tuple[SavedGame, ...]
    solved: tuple[Annotated[str, Field(pattern=r"^[0-9a-f]{16}$")], ...] = ()  # the `fingerprint`s of deals looked into


EMPTY_RECORD = Record(initials="", games=())
Stored = TypeVar("Stored", Options, Record)


class DamagedFile(InputError):
    """The file can be read, but is not what it should be."""


def cards_text(deal: Deal) -> str:
    """Without its rules, which are stored beside it."""
    return str(replace(deal, rules=None))


def fingerprint(deal: Deal) -> str:
    """The same whether the deal is given by number or by its cards, and under any rules."""
    return hashlib.sha256(cards_text(deal).encode()).hexdigest()[:16]


def load(path: Path, kind: type[Stored]) -> Stored:
    with path.open("rb") as file, as_text(file) as text:
        content = text.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_BYTES >> 20} MB")
    try:
        stored = kind.model_validate_json(content)
    except ValidationError as error:
        if (version := _version(content)) > VERSION:
            newer = f"{path} has format {version}, from a newer pyramid-env; this one reads {VERSION}"
            raise InputError(newer) from None
        first = error.errors()[0]
        cause = ": ".join(filter(None, [".".join(map(str, first["loc"]))[:80], first["msg"]]))
        raise DamagedFile(f"{path} is not a valid {'record' if kind is Record else 'options'} file ({cause})") from None
    if "version" not in stored.model_fields_set:
        raise DamagedFile(f"{path} has no format version")
    return stored


def _version(content: str) -> int:
    try:
        return int(json.loads(content)["version"])
    except (ValueError, TypeError, KeyError, RecursionError, OverflowError):
        return 0


def dump(stored: Options | Record) -> bytes:
    content = stored.model_copy(update={"version": VERSION}).model_dump_json(indent=1).encode() + b"\n"
    if len(content) > MAX_BYTES:
        raise InputError(f"the record has reached its limit of {MAX_BYTES >> 20} MB")
    return content
