"""What is said of a line of play, in the window and in the terminal."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Literal, NamedTuple

from pyramid_env.game import Game
from pyramid_env.play.jobs import Jobs
from pyramid_env.play.line import Line
from pyramid_env.render.text import deal_text, ending_text, percent, render_text, symbol_text
from pyramid_env.solver.blame import Blame
from pyramid_env.terminal import printable

Tone = Literal["winnable", "mistake", "bad luck", "unclear", "lost", "undecided"]
Spelling = Callable[[str], str]  # of a move's name


class Verdict(NamedTuple):
    tone: Tone
    title: str
    text: str


_TONES: dict[str, Tone] = {"mistake": "mistake", "bad-luck": "bad luck", "unclear": "unclear"}


def fault(found: Blame) -> Tone:
    return _TONES[found.judgement.verdict]


def reasons(before: Game, found: Blame, spell: Spelling = symbol_text, here: bool = False) -> str:
    """What the verdict on the move from `before` rests on, and what would have won. `here`: that board is shown."""
    judged = found.judgement
    (ours, theirs), best = map(percent, judged.chances), spell(before.move_name(judged.best))
    if before.stock_known:
        why = "The whole stock was known, so the chance fell from 100% to 0%."
    elif judged.verdict == "unclear":
        why = f"Exact chances are out of reach, and {judged.stocks} sampled stocks did not settle it."
    elif judged.verdict == "mistake" and judged.stocks:
        why = f"Of {judged.stocks} sampled stocks, {best} kept {ours} winnable, and this move {theirs}."
    elif judged.verdict == "mistake":
        why = f"The exact chance fell from {ours} to {theirs}."
        if found.win[:1] != (judged.best,):
            why += f" Best was {best}."
    elif judged.stocks:
        why = f"On {judged.stocks} sampled stocks, no move was clearly better."
    else:
        why = f"Its exact chance was {theirs}, and no move's was {'a point ' if judged.cost else ''}higher."
    where = "Here" if here else f"At move {len(before.actions) + 1},"
    return f"{why} {where} {spell(before.move_name(found.win[0]))} would have won." if found.win else why


def tone_of(line: Line, move: int) -> Tone:
    """How the game stands after the move with this index."""
    if move == line.blunder:
        return fault(line.blame) if line.blame else "undecided"
    verdict = line.verdicts[move + 1] if move + 1 < len(line.verdicts) else None
    return "undecided" if verdict is None else "winnable" if verdict else "lost"


def verdict_at(line: Line, at: int) -> Verdict:
    """The solver's view of the position after `at` moves."""
    blunder = line.blunder
    if at >= len(line.verdicts) or (blunder is not None and at >= blunder and line.blame is None):
        return Verdict("undecided", "The solver is thinking…", "")
    if blunder is not None and at >= blunder and line.blame and line.before_blunder:
        tone, move = fault(line.blame), line.move_names[blunder]
        what = f"{move} loses" if at == blunder else f"lost at move {blunder + 1}"
        why = reasons(line.before_blunder, line.blame, here=at == blunder)
        return Verdict(tone, f"{tone.capitalize()}: {what}", why)
    if line.verdicts[at] is None:
        return Verdict("undecided", "Undecided", "The solver gave up on this position.")
    if line.verdicts[at] and at == len(line) and line.game.won:
        return Verdict("winnable", "Pyramid cleared", f"In {len(line)} moves.")
    if line.verdicts[at]:
        return Verdict("winnable", "Still winnable", "So says the solver, which sees every card.")
    if line.verdicts[0] is False:
        return Verdict("lost", "This deal cannot be won", "No line clears it, even with every card in sight.")
    return Verdict("lost", "Lost", "No line clears the pyramid from here.")


def told(line: Line, jobs: Jobs) -> Iterator[str]:
    """The game for a terminal: the opening position, then one line for each move as it is played."""
    yield f"{printable(line.name)}: {deal_text(line.game)}, {line.game.rules}\n{render_text(line.game.copy(0))}"
    yield f"{'':3}  {'move':6}  {'probability':>11}  {'estimate':>8}  verdict"
    for move in count():
        line.work_out(jobs, move + 1)
        if move == len(line):
            break
        opinion, action, verdict = line.opinion(move), line.game.actions[move], str(tone_of(line, move))
        probability = percent(opinion.probabilities[action]) if opinion else "-"
        estimate = "-" if opinion is None or opinion.estimate is None else percent(opinion.estimate)
        if move == line.blunder and line.blame:
            verdict += f". {reasons(line.game.copy(move), line.blame, str, here=True)}"
        yield f"{move + 1:3}  {line.game.moves[move]:6}  {probability:>11}  {estimate:>8}  {verdict}"
    if line.game.over:
        never = " This deal cannot be won." if line.verdicts[0] is False else ""
        yield f"{ending_text(line.game)}, with {line.game.score()} points.{never}"
