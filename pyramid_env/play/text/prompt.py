"""The one loop of `play`, `versus`, `watch` and `advise`: show a position, ask, and act on the answer."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from itertools import permutations
from operator import contains
from typing import NamedTuple

from pyramid_env.game import DRAW, Game, rank_of
from pyramid_env.game.reader import cards_named
from pyramid_env.play.text.console import Console
from pyramid_env.render.text import move_labels
from pyramid_env.support.errors import InputError

QUIT = ("quit", "exit", "q")
_HELP = ("help", "?")
_LONGEST = 100  # characters of an answer
Unchanged = bool | None  # true of an answer that changed nothing, so that the position need not be shown again


class Command(NamedTuple):
    words: tuple[str, ...]  # its name, then short forms
    about: str
    run: Callable[..., Unchanged]
    argument: str = ""  # the name of one that it may be given


class Question(NamedTuple):
    """`answer` gets whatever is not a command. It and the commands raise `InputError` to ask the question again."""

    text: str
    answer: Callable[[str], Unchanged]
    commands: Sequence[Command]
    help: Sequence[str]
    quit: Sequence[str] = QUIT


def run_prompt(console: Console, show: Callable[[], Question | None]) -> None:
    """Until `show` has no question, the person quits or the input ends."""
    with suppress(EOFError):
        while question := show():
            while _asked_again(console, question):
                pass


def confirmed(console: Console, question: str) -> bool:
    return _read(console, f"{question} [y/N]: ", QUIT).lower() in ("y", "yes")


def typed_action(game: Game, typed: str, suitless: Collection[int] = ()) -> int:
    """A move as it is listed, or with its cards spelled in any way that the reader takes. Any suit fits `suitless`."""
    if typed.lower() in ("d", "draw", "r", "redeal") and DRAW in game.legal_actions:
        return DRAW
    labels = move_labels(game, suitless)
    named = [
        cards | {card for card in suitless if rank_of(card) in map(rank_of, cards)} for cards in cards_named(typed)
    ]
    fitting = [action for action, label in labels.items() if label.lower() == typed.lower()]
    fitting = fitting or [action for action in labels if named and _fits(game.action_cards(action), named)]
    if len(fitting) == 1:
        return fitting[0]
    moves = ", ".join(labels[action] for action in fitting or labels)
    if fitting:
        raise InputError(f"{typed!r} could be any of: {moves}")
    raise InputError(f"{typed!r} is none of the legal moves: {moves}. Type help for the commands.")


def _fits(cards: tuple[int, ...], named: list[set[int]]) -> bool:
    return len(cards) == len(named) and any(all(map(contains, named, order)) for order in permutations(cards))


def _read(console: Console, question: str, quit: Sequence[str]) -> str:
    """To quit is to end the input."""
    typed = console.read(question)
    if typed.lower() in quit:
        raise EOFError
    return typed


def _asked_again(console: Console, question: Question) -> Unchanged:
    typed = _read(console, question.text, question.quit)
    word, *rest = typed.split(maxsplit=1) or [""]
    try:
        if len(typed) > _LONGEST:
            raise InputError(f"Type at most {_LONGEST} characters: one move on each line.")
        if typed.lower() in _HELP:
            _help(console, question)
            return True
        for command in question.commands:
            if word.lower() in command.words and (command.argument or not rest):
                return command.run(*rest)
        return question.answer(typed)
    except InputError as error:
        console.say(str(error))
        return True


def _help(console: Console, question: Question) -> None:
    rows = [(f"{', '.join(each.words)} {each.argument}", each.about) for each in question.commands]
    console.say("", *question.help, "")
    console.table(("Type", "to"), [*rows, ("quit", "leave")])
    console.say("")
