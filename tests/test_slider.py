from xml.etree import ElementTree

import numpy as np

from pyramid_agents import load_agent
from pyramid_env import Game, Rules
from pyramid_env.game import card_name
from pyramid_env.notebook import slider
from pyramid_env.render.text import as_estimate, percent
from pyramid_env.solver import solve

SUITS = str.maketrans("♣♦♥♠", "cdhs")


def shown_at(page, move):
    """The texts that the slider leaves visible."""
    parts = [part for part in page.iter() if "data-from" in part.attrib]
    there = [part for part in parts if int(part.get("data-from")) <= move <= int(part.get("data-to"))]
    return [text.translate(SUITS) for part in there for text in part.itertext()]


def test_each_move_shows_its_cards_and_what_the_agent_thinks():
    rules = Rules("face-down")
    deal = next(deal for deal in range(1, 99) if solve(Game(deal, rules)).winnable)
    game, agent = Game(deal, rules, solve(Game(deal, rules)).actions), load_agent("ppo-v1", rules)
    agent.name = "<b>&"
    page = ElementTree.fromstring(slider(game, agent)._repr_html_())
    names = {card_name(card).replace("T", "10"): card for card in range(52)}
    for move, name in enumerate(game.moves):
        position, texts = game.copy(move), shown_at(page, move)
        notes = texts.index(f"Move {move + 1} of {len(game.moves)}: {name}")
        assert {names[text] for text in texts[:notes] if text in names} == {*position.pyramid, *position.in_play} - {
            None
        }
        advice = agent.advise(position.view(), np.random.default_rng(0))
        assert texts[notes + 1] == f"<b>&, with a {percent(as_estimate(advice.win_estimate))} chance of winning"
        assert texts[notes + 2 : notes + 4] == [position.move_name(advice.action), f" {advice.probabilities.max():.0%}"]
    assert "Won." in shown_at(page, len(game.moves))


def test_a_saved_slider_keeps_its_suits_in_any_encoding():
    saved = slider(Game(1)).html.encode("cp1252")  # as `open` writes on Windows
    page = ElementTree.fromstring(saved)
    assert saved.decode(page.find("meta").get("charset")) == saved.decode("cp1252")
    assert set("♣♦♥♠") <= set("".join(page.itertext()))
