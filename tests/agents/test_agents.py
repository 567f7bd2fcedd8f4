"""What holds for every built-in agent."""

from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import numpy as np
import pytest

from pyramid_agents import Agent, ModelAgent, load_agent, load_model
from pyramid_agents.players.playouts import playout_values
from pyramid_agents.players.search import LookaheadAgent, SearchAgent
from pyramid_agents.playing import play_games
from pyramid_env import Deal, Game, InputError, Rules
from pyramid_env.game import ALL_RULES, DRAW, View, rank_of
from pyramid_env.game.agent_rng import game_rng
from pyramid_env.planning import Games
from pyramid_env.solver import last_winnable, solve

FAIR = ["random", "greedy", "careful", "ppo-v1", "ppo", "ppo-lookahead", "search"]
DEALS = [Deal.numbered(number) for number in range(1, 121)]
each_setting = pytest.mark.parametrize("rules", ALL_RULES, ids=str)


def make(name, rules):
    return load_agent(name, rules, budget=3000)


def positions(rules, deals=6, every=5):
    for deal, played in zip(DEALS, play_games(load_agent("careful"), DEALS[:deals], rules), strict=False):
        for moves in range(0, len(played.actions), every):
            yield Game(deal, rules, played.actions[:moves])


def winnable(rules, count):
    return list(
        islice((deal for deal in map(Deal.numbered, range(1, 10**6)) if solve(Game(deal, rules)).winnable), count)
    )


def test_a_batch_shows_a_fair_agent_no_hidden_order():
    class Peeker(Agent):
        def choose(self, view, rng):
            hidden = view.state["cards"][0][view.state["seen"].item() :].tolist()
            assert hidden == sorted(hidden)
            assert not hasattr(view, "deal")
            return view.legal_actions[0]

    assert len(play_games(Peeker(), DEALS[:3], Rules("face-down"))) == 3


@pytest.mark.parametrize("name", [*FAIR, "solver"])
@pytest.mark.parametrize("rules", [Rules("face-up"), Rules("face-down")], ids=str)
def test_advice_is_the_chosen_move_with_a_distribution_over_legal_moves(name, rules):
    agent = make(name, rules)
    for game in positions(rules, deals=3):
        view = game.view(agent.fair)
        advice = agent.advise(view, game_rng(1, 2))
        assert advice.action == agent.choose(view, game_rng(1, 2))
        assert advice.probabilities[view.action_mask].sum() == pytest.approx(1)
        assert advice.probabilities[advice.action] == advice.probabilities.max()
        assert (advice.win_estimate is None) == (name in ("random", "greedy", "careful"))
        assert 0 <= (advice.win_estimate or 0) <= 1


@pytest.mark.parametrize("name", [*FAIR, "solver"])
def test_games_do_not_depend_on_the_batch(name):
    rules = Rules("face-down")
    agent = make(name, rules)
    alone = [play_games(agent, [deal], rules, seed=3, places=[index])[0] for index, deal in enumerate(DEALS[:4])]
    assert play_games(agent, DEALS[:4], rules, seed=3) == alone


@each_setting
def test_the_solver_wins_exactly_the_winnable_deals(rules):
    played = play_games(load_agent("solver"), DEALS[:40], rules)
    assert [game.won for game in played] == [solve(Game(deal, rules)).winnable for deal in DEALS[:40]]


@pytest.mark.parametrize("rules", [rules for rules in ALL_RULES if rules.redeals], ids=str)
def test_search_never_loses_a_won_game_once_it_has_seen_the_stock(rules):
    agent, saved = SearchAgent(load_agent("ppo-v1", rules), budget=1), 0
    for deal, played in zip(DEALS, play_games(load_agent("careful"), DEALS, rules), strict=True):
        game = Game(deal, rules, played.actions)
        if game.won or (moves := last_winnable(game)) is None or not (game := game.copy(moves)).stock_known:
            continue
        while not game.over:
            game.play(agent.choose(game.view(), None))
        assert game.won
        saved += 1
    assert saved


def test_search_improves_on_any_network():
    rules = Rules("face-down")
    network, deals = load_agent("ppo-v1", rules), winnable(rules, 40)
    alone, searching = (sum(g.won for g in play_games(a, deals, rules)) for a in (network, LookaheadAgent(network)))
    assert searching > alone + 3


@pytest.mark.parametrize("name", [*FAIR, "solver"])
def test_threads_can_share_an_agent(name):
    rules = Rules("face-down")
    agent, deals = make(name, rules), DEALS[: {"ppo": 8, "ppo-lookahead": 2, "search": 2}.get(name, 120)]
    with ThreadPoolExecutor(3) as pool:
        together = list(pool.map(lambda _: play_games(agent, deals, rules), range(3)))
    assert together == [play_games(make(name, rules), deals, rules)] * 3


def test_an_agent_cannot_turn_unfair_in_play():
    class Turncoat(Agent):
        def choose(self, view, rng):
            assert view.unseen
            self.fair = False
            return view.legal_actions[0]

    with pytest.raises(InputError, match="changed `fair` during play"):
        play_games(Turncoat(), DEALS[:2], Rules())


def test_an_agents_stream_keeps_its_numbers_and_hides_its_place():
    rng = game_rng(3, 41)
    assert not {3, 41} & set(np.ravel(rng.bit_generator.seed_seq.entropy).tolist())
    assert rng.random(5).tolist() == np.random.default_rng([3, 41]).random(5).tolist()
    assert rng.spawn(1)[0].random() != game_rng(3, 42).spawn(1)[0].random()


def test_each_player_beats_the_one_before():
    rules = Rules("face-down")
    deals = winnable(rules, 80)
    names = ["random", "greedy", "careful", "ppo-v1", "ppo", "solver"]
    wins = [sum(game.won for game in play_games(load_agent(name, rules), deals, rules)) for name in names]
    assert wins == sorted(set(wins))


@each_setting
def test_shipped_weights_beat_careful(rules):
    deals = winnable(rules, 30)
    first, second, careful = (
        sum(g.won for g in play_games(load_agent(name, rules), deals, rules)) for name in ("ppo-v1", "ppo", "careful")
    )
    assert min(first, second) > careful


def test_greedy_takes_kings_then_pyramid_pairs_then_the_talon_and_last_draws():
    def turn(game, action):
        cards = game.action_cards(action)
        return 4 if action == DRAW else 0 if rank_of(cards[0]) == 13 else 3 - sum(c in game.pyramid for c in cards)

    for game in positions(Rules(), every=1):
        chosen = load_agent("greedy").choose(game.view(), None)
        assert turn(game, chosen) == min(turn(game, action) for action in game.legal_actions)


def test_one_view_is_left_as_it_was():
    view = Game(3).view()
    before = View(view.state.copy())
    for name in FAIR:
        make(name, Rules()).advise(view, game_rng(0, 0))
    assert view.state == before.state


@pytest.mark.parametrize("choice", [0, 99, -1, 1.5, None, "draw"])
def test_a_bad_move_names_the_agent(choice):
    class Clumsy(Agent):
        def choose(self, view, rng):
            return choice

    with pytest.raises(InputError, match="Clumsy"):
        play_games(Clumsy(), DEALS[:2], Rules())


@pytest.mark.parametrize("name", ["ppo-v1", "ppo"])
def test_a_pyramid_of_kings_alone_is_a_certain_win_in_every_estimate(name):
    rules = Rules("face-down", 1)
    network, model = load_agent(name, rules), ModelAgent(load_model(name, rules))
    for pyramid, certain in (("Kc\nKd Kh", True), ("Kc\nKd --", True), ("Kc\n--  --", True), ("5c\nKd Kh", False)):
        gone = "\n".join(" ".join(["--"] * row) for row in range(3, 8))
        view = View.of(f"{pyramid}\n{gone}\nstock: Ac Qc 2c Jc{'' if certain else ' 8c'}\nredeals left: 1", rules)
        games = Games.sample(view, np.random.default_rng(0))
        assert not view.stock_known
        estimates = [
            network.advise(view, None).win_estimate,
            model.advise(view, None).win_estimate,
            network.advise_batch(games.views()).win_estimates[0],
            playout_values(network, games, len(view.unseen), nodes=1)[0],
        ]
        assert [estimate == 1 for estimate in estimates] == [certain] * 4
