"""`inarow.bots`. The whole games are played in the real packages, and skip without them."""

import subprocess
import sys
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest

from inarow import Board, GameError, InputError, PositionError, bots

CONNECT4 = {"rows": 6, "columns": 7, "inarow": 4}
QUICK = 0.01
TRIVIAL = [(6, 7, 1), (1, 1, 1), (1, 1, 2), (2, 3, 4), (4, 1, 5), (2, 21, 30)]
"""Rows, columns and k."""


def planes(board):
    cells = board.to_array()
    return np.stack([cells == board.turn, cells == 3 - board.turn], axis=-1).astype(np.int8)


def test_importing_the_bots_needs_no_framework():
    frameworks = {"kaggle_environments", "pettingzoo", "pyspiel"}
    code = f"import sys, inarow.bots; print(sys.modules.keys() & {frameworks})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


class TestKaggle:
    @pytest.mark.parametrize(("rows", "columns", "k", "mark"), [(6, 7, 4, 1), (6, 7, 4, 2), (8, 12, 5, 2)])
    def test_whole_games(self, rows, columns, k, mark):
        kaggle = pytest.importorskip("kaggle_environments")
        rng = Random(0)

        def ours(observation, configuration):
            return bots.kaggle_agent(observation, configuration, time=QUICK)

        def random(observation):
            return rng.choice([column for column in range(columns) if not observation.board[column]])

        env = kaggle.make("connectx", {"rows": rows, "columns": columns, "inarow": k}, debug=True)
        last = env.run([ours, random] if mark == 1 else [random, ours])[-1]
        assert [state.status for state in last] == ["DONE", "DONE"]
        assert last[mark - 1].reward == 1

    @pytest.mark.parametrize(("rows", "columns", "k"), TRIVIAL)
    def test_the_first_stone_wins_or_no_line_fits(self, rows, columns, k):
        kaggle = pytest.importorskip("kaggle_environments")
        env = kaggle.make("connectx", {"rows": rows, "columns": columns, "inarow": k}, debug=True)
        last = env.run([bots.kaggle_agent] * 2)[-1]
        assert [state.status for state in last] == ["DONE", "DONE"]
        assert [state.reward for state in last] == ([1, -1] if k == 1 else [0, 0])

    def test_the_function_is_an_agent_as_it_stands(self):
        kaggle = pytest.importorskip("kaggle_environments")
        env = kaggle.make("connectx", {"rows": 4, "columns": 4, "inarow": 3}, debug=True)
        assert [state.reward for state in env.run([bots.kaggle_agent] * 2)[-1]] == [1, -1]

    @pytest.mark.parametrize("record", [dict, SimpleNamespace])
    def test_the_reply_is_a_python_int(self, record):
        cells = Board("connect4", "525252").to_array().ravel()
        move = bots.kaggle_agent(record(board=cells, mark=1), record(**CONNECT4))
        assert (type(move), move) == (int, 4)

    @pytest.mark.parametrize(
        ("given", "time", "allowed"),
        [({}, None, 1.6), ({"actTimeout": 5}, None, 4), ({"actTimeout": 1}, 9, 0.8)],
    )
    def test_it_leaves_a_fifth_of_the_timeout(self, monkeypatch, given, time, allowed):
        for module in ("_kaggle", "_player"):
            monkeypatch.setattr(f"inarow.bots.{module}.perf_counter", lambda: 0)
        engine = SimpleNamespace(play=lambda board, time, **_: time)
        assert bots.kaggle_agent({"board": [0] * 42}, CONNECT4 | given, time=time, engine=engine) == allowed

    @pytest.mark.parametrize(
        ("observation", "configuration", "cause"),
        [
            ({}, CONNECT4, "no 'board'"),
            ({"board": [0] * 42}, {}, "no 'columns'"),
            ({"board": [0] * 42, "mark": 2}, CONNECT4, "player 1 moves"),
            ({"board": [1] + [0] * 41}, CONNECT4, "floating"),
            ({"board": [0] * 126}, CONNECT4 | {"columns": 21}, "from 1 to 20"),
            ({"board": Board("connect4", "1212121").cells}, CONNECT4, "over"),
            ({"board": [0] * 41 + [1]}, CONNECT4 | {"inarow": 1}, "over"),
            ({"board": [1, 2] * 21}, CONNECT4 | {"inarow": 8}, "over"),
            ({"board": [0] * 41}, CONNECT4 | {"inarow": 8}, "42 cells"),
            ({"board": [0] * 42}, CONNECT4 | {"inarow": 0}, "k must be"),
        ],
    )
    def test_bad_input(self, observation, configuration, cause):
        with pytest.raises(InputError, match=cause):
            bots.kaggle_agent(observation, configuration)


class TestPettingZoo:
    @staticmethod
    def rewards(module, policies):
        env = pytest.importorskip(f"pettingzoo.classic.{module}").env()
        env.reset(seed=0)
        rewards = {}
        for agent in env.agent_iter():
            observation, rewards[agent], over, *_ = env.last()
            env.step(None if over else policies[env.possible_agents.index(agent)](observation))
        return [rewards[agent] for agent in env.possible_agents]

    @pytest.mark.parametrize("side", [0, 1])
    @pytest.mark.parametrize(
        ("module", "game"), [("connect_four.connect_four", "connect4"), ("tictactoe.tictactoe", "tictactoe")]
    )
    def test_whole_games(self, module, game, side):
        policies = [lambda observation: int(observation["action_mask"].argmax())] * 2
        policies[side] = lambda observation: bots.pettingzoo_action(game, observation, QUICK)
        assert self.rewards(module, policies)[side] == 1

    def test_it_draws_tic_tac_toe_against_itself(self):
        policies = [lambda observation: bots.pettingzoo_action("tictactoe", observation)] * 2
        assert self.rewards("tictactoe.tictactoe", policies) == [0, 0]

    @pytest.mark.parametrize(("moves", "win"), [("525252", 4), ("1252526", 1)])
    def test_plane_0_is_the_mover_on_either_side(self, moves, win):
        assert bots.pettingzoo_action("connect4", planes(Board("connect4", moves))) == win

    @pytest.mark.parametrize(
        ("observation", "cause"),
        [
            (np.zeros((3, 3, 2)), r"shape \(6, 7, 2\)"),
            ([[0], [0, 0]], "rows differ"),
            (np.ones((6, 7, 2)), "both planes"),
            (np.full((6, 7, 2), 0.5), "only 0 and 1"),
            (planes(Board("connect4", "4"))[..., ::-1], "not the observer's turn"),
            (planes(Board("connect4", "4"))[::-1], "upside down"),
            ({"observation": planes(Board()), "action_mask": [0] * 7}, "action mask"),
            ({}, "no 'observation'"),
        ],
    )
    def test_bad_input(self, observation, cause):
        with pytest.raises(PositionError, match=cause):
            bots.pettingzoo_action("connect4", observation)


class TestOpenSpiel:
    @pytest.fixture
    def pyspiel(self):
        return pytest.importorskip("pyspiel")

    @pytest.mark.parametrize("side", [0, 1])
    @pytest.mark.parametrize(
        "name",
        [
            "connect_four",
            "connect_four(rows=7,columns=9,x_in_row=5)",
            "tic_tac_toe",
            "mnk(m=7,n=5,k=4)",
            "gomoku",
            "gomoku(size=8,connect=4)",
        ],
    )
    def test_whole_games(self, pyspiel, name, side):
        game = pyspiel.load_game(name)
        players = [pyspiel.make_uniform_random_bot(player, 1) for player in (0, 1)]
        players[side] = bots.openspiel_bot(game, QUICK)
        assert isinstance(players[side], pyspiel.Bot)
        returns = pyspiel.evaluate_bots(game.new_initial_state(), players, 0)
        assert returns[side] >= (0 if name == "tic_tac_toe" else 1)

    @pytest.mark.parametrize(("rows", "columns", "k"), TRIVIAL)
    @pytest.mark.parametrize(
        "name",
        [
            "connect_four(rows={0},columns={1},x_in_row={2})",
            "mnk(n={0},m={1},k={2})",
            "gomoku(size={0},connect={2})",
        ],
    )
    def test_the_first_stone_wins_or_no_line_fits(self, pyspiel, name, rows, columns, k):
        game = pyspiel.load_game(name.format(rows, columns, k))
        state, bot = game.new_initial_state(), bots.openspiel_bot(game)
        assert pyspiel.evaluate_bots(state, [bot, bot], 0) == ([1, -1] if k == 1 else [0, 0])
        with pytest.raises(PositionError, match="over"):
            bot.step(state)

    def test_it_joins_a_game_under_way(self, pyspiel):
        game = pyspiel.load_game("mnk(m=6,n=4,k=3)")
        state, bot = game.new_initial_state(), bots.openspiel_bot(game)
        for action in (5, 0, 11, 20):
            state.apply_action(action)
        bot.restart_at(state)
        assert bot.step_with_policy(state) == ([(17, 1.0)], 17)

    def test_a_state_loaded_without_its_history(self, pyspiel):
        game = pyspiel.load_game("connect_four")
        played = game.new_initial_state()
        for action in (4, 1) * 3:
            played.apply_action(action)
        state = game.new_initial_state(played.to_json())
        assert state.history() == []
        assert bots.openspiel_bot(game).step(state) == 4

    @pytest.mark.parametrize(
        "name", ["gomoku(wrap=true)", "gomoku(anti=true)", "gomoku(dims=3,size=5)", "chess"]
    )
    def test_other_rules_are_refused(self, pyspiel, name):
        with pytest.raises(GameError, match=name.partition("(")[0]):
            bots.openspiel_bot(pyspiel.load_game(name))

    def test_a_state_of_another_game_is_refused(self, pyspiel):
        bot = bots.openspiel_bot(pyspiel.load_game("connect_four"))
        with pytest.raises(PositionError, match="plays connect4"):
            bot.step(pyspiel.load_game("tic_tac_toe").new_initial_state())
