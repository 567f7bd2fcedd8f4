"""One position of a game, with what to mark on its cards and to say beside them."""

from collections.abc import Sequence
from dataclasses import replace

from pyramid_env.play.agents import CheckedAdvice
from pyramid_env.play.analysis.analysed_game import AnalysedGame
from pyramid_env.play.analysis.narration import kind_after, verdict_at
from pyramid_env.play.window.screens.badges import card_badges, move_badges
from pyramid_env.play.window.ui.explanation import COLOURS, PENDING, UNKNOWN, Chance, Choice, Explanation
from pyramid_env.render import gfx
from pyramid_env.render.board import Marks
from pyramid_env.render.scene import Status
from pyramid_env.render.text import deal_text, percent, spelled, status_numbers, suitless_cards

_OUTCOMES = {True: "wins", False: "loses", None: UNKNOWN}


class AnalysisPane:
    """`game` is the position after `at` moves. Call `explain` after any change."""

    def __init__(self, analysed: AnalysedGame, at: int = 0) -> None:
        self.analysed, self.game = analysed, analysed.game.copy(at)
        self.pointed: int | None = None  # a legal move that the player is looking at

    @property
    def at(self) -> int:
        return len(self.game.actions)

    @property
    def at_end(self) -> bool:
        return self.analysed.complete and self.at == len(self.analysed)

    def go_to(self, moves: int) -> None:
        """Going back to where a variation began leaves it."""
        if self.analysed.branch_at is not None and moves <= self.analysed.branch_at:
            self.analysed.seek(self.game, self.analysed.branch_at)
            self._turn_to(self.analysed.main)
        self.analysed.seek(self.game, max(moves, 0))
        self.pointed = None

    def explore(self, actions: Sequence[int], name: str) -> None:
        """Turn to a variation that goes on from here with these moves."""
        self._turn_to(self.analysed.variation(self.at, actions, name))

    def status(self, scoring: str, more: str = "") -> Status:
        """`scoring` is for a game that has none of its own."""
        *_, score = status_numbers(self.game, self.analysed.scoring or scoring, None)
        unfair = self.analysed.plays and not all(advice.fair for advice in self.analysed.advices[:1])
        name = f"{self.analysed.name} (sees every card)" if unfair else self.analysed.name
        return Status(name, f"{deal_text(self.game)} · {self.game.rules}{more}", [score])

    def explain(self, overlay: bool = True) -> None:
        """With `overlay`, the cards show their chances of being removed, where the agent gives any."""
        advice, lit = self.analysed.advice_at(self.at), self._lit()
        self.explanation = self._explanation(advice, lit)
        badges, self.legend = self._badges(advice, overlay)
        lights = Marks.lit(self.game, lit if self.pointed is None else {self.pointed: gfx.HINT})
        self.marks = replace(badges, glows=lights.glows, draw=lights.draw)

    def _turn_to(self, analysed: AnalysedGame) -> None:
        self.analysed.cancel()
        self.analysed = analysed

    def _badges(self, advice: CheckedAdvice | None, overlay: bool) -> tuple[Marks, str]:
        if advice is None:
            return Marks(), ""
        if not overlay or advice.card_chances is None:
            return move_badges(self.game, advice, self.explanation.by)
        if (chance := self._chance(self.at)) and chance.exact:
            return Marks(), ""
        return card_badges(self.game, advice, self.explanation.by)

    def _explanation(self, advice: CheckedAdvice | None, lit: dict[int, str]) -> Explanation:
        analysed, fair = self.analysed, all(each.fair for each in self.analysed.advices[:1])
        view = self.game.view(fair)
        return Explanation(
            verdict=verdict_at(analysed, self.at),
            by=analysed.advices[0].by if analysed.advices and analysed.main.plays else "the computer",
            choices=self._choices(advice, lit),
            waste=view.waste,
            stock=view.stock,
            unseen=view.unseen,
            estimates=[self._chance(at) for at in range(len(analysed) + 1)],
            moves=analysed.move_names,
            kinds=[kind_after(analysed, move) for move in range(len(analysed))],
            at=self.at,
            branch_at=analysed.branch_at,
            pointed=self.pointed,
            fair=fair,
            suitless=suitless_cards(self.game.deal),
        )

    def _chance(self, at: int) -> Chance | None:
        """The exact one wherever it is known, and otherwise the agent's estimate."""
        analysed, advice, analysis = self.analysed, self.analysed.advice_at(at), self.analysed.analyses.get(at)
        if at == len(analysed) and analysed.game.over:
            return Chance(float(analysed.game.won), True)
        if analysed.blame and analysed.blame.need and at > len(analysed.blame.before.actions):
            return Chance(0.0, True)
        if advice and not advice.fair and (known := analysed.winnable[at : at + 1]) in ([True], [False]):
            return Chance(float(known == [True]), True)
        if analysis and analysis.chances:
            return Chance(max(analysis.chances.values()), True)
        return Chance(advice.estimate, advice.exact) if advice and advice.estimate is not None else None

    def _lit(self) -> dict[int, str]:
        """The colour of the move that comes next and, at the blunder, of each one that wins."""
        analysed, at = self.analysed, self.at
        if at == len(analysed):
            return {}
        if at == analysed.blunder and analysed.blame:
            wins = dict.fromkeys([*analysed.analyses[at].winners, *analysed.blame.win[:1]], gfx.GREEN)
            return wins | {analysed.game.actions[at]: COLOURS[kind_after(analysed, at)]}
        return {analysed.game.actions[at]: gfx.GOLD}

    def _choices(self, advice: CheckedAdvice | None, lit: dict[int, str]) -> list[Choice]:
        """The agent's most probable move first."""
        analysis, following = self.analysed.analyses.get(self.at), self.analysed.game.actions[self.at : self.at + 1]

        def choice(action: int) -> Choice:
            outcome = chance = PENDING
            if analysis:
                outcome = _OUTCOMES[analysis.wins[action]]
                chance = percent(analysis.chances[action]) if analysis.chances else UNKNOWN
            probability = float(advice.probabilities[action]) if advice else None
            name = spelled(self.game, self.game.move_name(action))
            return Choice(action, name, probability, outcome, chance, lit.get(action), action in following)

        return sorted(map(choice, self.game.legal_actions), key=lambda each: -(each.probability or 0))
