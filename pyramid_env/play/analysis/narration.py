"""The verdicts on a game in words, in the window and in the terminal."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from typing import Literal, NamedTuple

from pyramid_env.game import card_name, rank_of
from pyramid_env.play.analysis.analysed_game import AnalysedGame
from pyramid_env.play.jobs import Jobs
from pyramid_env.render.text import count_text, deal_text, ending_text, percent, render_text, spelled
from pyramid_env.solver.blame import Blame
from pyramid_env.support.terminal import printable

VerdictKind = Literal["winnable", "mistake", "bad luck", "unclear", "lost", "undecided"]
Spelling = Callable[[str], str]  # of a move's name


class Verdict(NamedTuple):
    kind: VerdictKind
    title: str
    text: str


_RANK_NAMES = {1: "Ace", 11: "Jack", 12: "Queen"}


def verdict_kind(found: Blame) -> VerdictKind:
    return "bad luck" if found.judgement.verdict == "bad-luck" else found.judgement.verdict


def verdict_text(found: Blame, spell: Spelling | None = None, here: bool = False) -> str:
    """Why the move lost, the evidence, and what would have won. `here`: the board before the move is shown."""
    spell = spell or partial(spelled, found.before)
    sentences = [_evidence(found, spell)]
    if need := found.need:
        cards, rank = " or ".join(spell(card_name(card)) for card in need.by), rank_of(need.card)
        sentences.insert(0, f"The {cards} needed that {_RANK_NAMES.get(rank, rank)}.")
    if found.win:
        where, move = "Here" if here else f"At move {len(found.before.actions) + 1},", spell(found.better[-1])
        if found.shared:
            where = f"{where.rstrip(',')}, waiting {count_text(found.shared, 'move')} for"
        sentences.append(f"{where} {move} would have won.")
    return " ".join(sentences)


def _evidence(found: Blame, spell: Spelling) -> str:
    before, judged = found.before, found.judgement
    (ours, theirs), best = map(percent, judged.chances), spell(before.move_name(judged.best))
    shuffles = f"{judged.stocks} sampled stock orders"
    if before.stock_known:
        return "The whole stock was known, so the chance fell from 100% to 0%."
    if judged.verdict == "unclear":
        return f"Too many unseen cards for exact chances, and {shuffles} did not settle it."
    if judged.verdict == "mistake" and judged.stocks:
        kept, kept_too = (round(share * judged.stocks) for share in judged.chances)
        return f"Of {shuffles}, {kept} stayed winnable after {best}, and {kept_too} after this move."
    if judged.verdict == "mistake":
        other = "" if found.win[:1] == (judged.best,) else f" Best was {best}."
        return f"The exact chance fell from {ours} to {theirs}.{other}"
    if judged.stocks:
        return f"In {shuffles}, no move was clearly better."
    return f"Its exact chance was {theirs}, and no move was {'over a point ' if judged.cost else ''}better."


def kind_after(analysed: AnalysedGame, move: int) -> VerdictKind:
    """How the game stands after the move with this index."""
    if move == analysed.blunder:
        return verdict_kind(analysed.blame) if analysed.blame else "undecided"
    verdict = analysed.winnable[move + 1] if move + 1 < len(analysed.winnable) else None
    return "undecided" if verdict is None else "winnable" if verdict else "lost"


def verdict_at(analysed: AnalysedGame, at: int) -> Verdict:
    """The solver's view of the position after `at` moves."""
    blunder = analysed.blunder
    if at >= len(analysed.winnable) or (blunder is not None and at >= blunder and analysed.blame is None):
        return Verdict("undecided", "The solver is thinking…", "")
    if blunder is not None and at >= blunder and analysed.blame:
        kind, move = verdict_kind(analysed.blame), analysed.move_names[blunder]
        title = f"{kind.capitalize()}: {move} {'loses' if at == blunder else 'lost'}"
        return Verdict(kind, title, verdict_text(analysed.blame, here=at == blunder))
    if analysed.winnable[at] is None:
        return Verdict("undecided", "Undecided", "The solver gave up on this position.")
    if analysed.winnable[at] and at == len(analysed) and analysed.game.won:
        return Verdict("winnable", ending_text(analysed.game), f"In {len(analysed)} moves.")
    if analysed.winnable[at]:
        return Verdict("winnable", "Still winnable", "The solver, which sees every card, can win from here.")
    if analysed.winnable[0] is False:
        return Verdict("lost", "This deal cannot be won", "Not even if you know every card.")
    return Verdict("lost", "Lost", "No moves win from here.")


def transcript(analysed: AnalysedGame, jobs: Jobs) -> Iterator[str]:
    """The game for a terminal: the opening position, then one line for each move as it is played."""
    game = analysed.game  # it grows as the agent plays
    yield f"{printable(analysed.name)}: {deal_text(game)}, {game.rules}\n{render_text(game.copy(0))}"
    yield f"{'':3}  {'move':6}  {'probability':>11}  {'estimate':>8}  verdict"
    for move in count():
        analysed.wait_for(jobs, move + 1)
        if move == len(analysed):
            break
        advice, action, verdict = analysed.advice_at(move), game.actions[move], str(kind_after(analysed, move))
        probability = percent(advice.probabilities[action]) if advice else "-"
        estimate = "-" if advice is None or advice.estimate is None else percent(advice.estimate)
        if move == analysed.blunder and analysed.blame:
            verdict += f". {verdict_text(analysed.blame, str, here=True)}"
        yield f"{move + 1:3}  {game.moves[move]:6}  {probability:>11}  {estimate:>8}  {verdict}"
    if game.over:
        never = " This deal cannot be won." if analysed.winnable[0] is False else ""
        yield f"{ending_text(game)}, with {game.score()} points.{never}"
