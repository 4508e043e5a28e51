"""Thinking on the opponent's time, in both protocols."""

from queue import SimpleQueue
from threading import Thread

import pytest

from inarow import Engine, Game
from inarow._backends import EngineSettings
from inarow._io.text import TextLine
from inarow.arena.players.ugi_dialect import Dialect
from inarow.protocols.gomocup import Gomocup
from inarow.protocols.ugi import Ugi
from tests.pipes import INAROW, talking_to


@pytest.mark.parametrize("ponders", [True, False])
@pytest.mark.parametrize("protocol", ["gomocup", "ugi"])
def test_it_searches_the_position_after_its_move_until_the_next_command(monkeypatch, protocol, ponders):
    heard, searches, commands, play = SimpleQueue(), SimpleQueue(), SimpleQueue(), Engine.play

    def spy(engine, board, **options):
        searches.put((board.ply, options["time"]))
        return play(engine, board, **options)

    settings = EngineSettings(0.01, hash_mb=1, book=False)
    if protocol == "gomocup":
        session, script = Gomocup(heard.put, settings), ["TURN 7,7", "TURN 0,0"]
        session.handle("START 15")
        heard.get()
    else:
        session = Ugi(heard.put, settings, Game.parse("gomoku"), Dialect(1, False))
        script = ["position startpos moves h8\ngo", "position startpos moves h8 h9 a1\ngo"]
    monkeypatch.setattr(Engine, "play", spy)
    session.ponders = ponders
    thread = Thread(target=session.run, args=[(TextLine(0, line) for line in iter(commands.get, None))])
    thread.start()
    try:
        for ply, lines in zip((1, 3), script, strict=True):
            for line in lines.split("\n"):
                commands.put(line)
            while heard.get(timeout=60).startswith("info"):
                pass
            assert searches.get(timeout=60)[0] == ply
            assert not ponders or searches.get(timeout=60) == (ply + 1, None)
    finally:
        commands.put(None)
        thread.join(60)
    assert (thread.is_alive(), searches.empty(), heard.empty()) == (False, True, True)


def test_the_options():
    with talking_to(*INAROW, "gomocup", "--hash", "1", "--time", "0", "--ponder") as brain:
        assert brain.ask("START 15") == "OK"
        assert brain.ask("BEGIN") == "7,7"
        assert brain.ask("RESTART") == "OK"
        assert brain.exit_status("END") == 0
    said = []
    session = Ugi(said.append, EngineSettings(hash_mb=1), Game.parse("connect4"), Dialect(1, False))
    session.handle("setoption name Ponder value true")
    session.handle("ugi")
    assert "option name ponder type check default true" in said
