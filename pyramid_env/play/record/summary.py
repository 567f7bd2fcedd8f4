"""The record's figures as they are shown."""

from pyramid_env.game import Rules
from pyramid_env.play.record.saved import Record
from pyramid_env.play.record.session import Session
from pyramid_env.play.record.standings import Heading, Standing, standings
from pyramid_env.render.text import clock_text

HEADER = ("Rules", "Played", "Won", "Drawn", "Win rate", "Best", "Fastest", "Best run")


def cells(heading: Heading, standing: Standing) -> tuple[str, ...]:
    best, fastest = standing.best, standing.fastest
    return (
        str(Rules(heading.stock, heading.redeals)).capitalize(),
        *map(str, (standing.played, standing.won, standing.drawn)),
        f"{standing.won / standing.played:.0%}" if standing.played else "–",
        f"{best.initials} {best.score:,}".strip() if best else "–",
        clock_text(fastest.seconds) if fastest else "–",
        str(standing.best_run),
    )


def bests(session: Session, record: Record) -> list[str]:
    """What a game that is about to enter this record has beaten, if it counts and the solver was not used."""
    if not session.cleared:
        return []
    before = standings(record).get(Heading.of(session.saved("")))
    best = not (before and before.best) or session.score > before.best.score
    fastest = not (before and before.fastest) or session.seconds < before.fastest.seconds
    return [feat for feat, beaten in (("best score", best), ("fastest time", fastest)) if beaten]
