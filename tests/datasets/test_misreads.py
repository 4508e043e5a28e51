"""Files in which a move, a zero or the side to move is easily lost."""

import io
import json

import numpy as np
import pytest

from inarow import Board, Game
from inarow._datasets.rows import Hints
from inarow.cli._openings import read_openings
from inarow.notation import format_moves
from tests.datasets.running import entries, label, read
from tests.datasets.test_every_command import answers

GRID = Board("connect4", "4453").to_array()
DRAWN = [str(Board("connect4", moves)) for moves in ("4453", "4455", "77")]
TICTACTOE = "--game", "tictactoe"


def expect(folder, content, scores, *options, message="", status=0):
    """Every command gives these scores, and says nothing unless there is a `message`."""
    for found, answered, messages in answers(folder, content, *options):
        assert (found, answered) == (status, scores), messages
        assert message in messages if message else "Note" not in messages


def saved(save, *arrays, **named):
    save(file := io.BytesIO(), *arrays, **named)
    return file.getvalue()


def workbook(rows, number_format="General"):
    book = pytest.importorskip("openpyxl").Workbook()
    for row in rows:
        book.active.append(row)
    for cell in book.active["A"]:
        cell.number_format = number_format
    return saved(book.save)


@pytest.mark.parametrize(
    ("content", "openings", "noted"),
    [
        ("4,4\n4,5\n4,3\n4,4,3\n", ["44", "45", "43", "443"], False),
        ("4 4\n44 5\n44 11\n44 53\n", ["44", "445", "4411", "4453"], False),
        ("4\t4\n4;5\n", ["44", "45"], False),
        ("4453 -2\n445 2\n", ["4453", "445"], False),
        ("7 2\n44 1\n4 -1\n", ["7", "44", "4"], True),
    ],
)
def test_openings_have_scores_only_if_some_line_shows_it(tmp_path, capsys, content, openings, noted):
    (path := tmp_path / "openings").write_text(content)
    boards = read_openings(str(path), Game.parse("connect4"), Hints(), 10, [])
    assert [format_moves(board.game, board.moves) for board in boards] == openings
    assert ("is read as moves and a known score" in capsys.readouterr().err) == noted


@pytest.mark.parametrize(
    "content",
    [
        "4,4,5,3,6\n4,4,5,5,\n7,7,,,\n",
        "id,Move 1,Move 2,Move 3,Move 4,Move 5,n\n1,4,4,5,3,6.0,5\n2,4,4,5,5,,4\n3,7,7,,,,2\n",
        "moves,,,,\n4,4,5,3,6\n4,4,5,5,\n7,7,,,\n",
        "4;4;5;3;6\n4;4;5;5;\n7;7;;;\n",
        "4\t4\t5\t3\t6\n4\t4\t5\t5\t\n7\t7\t\t\t\n",
        "4,4,5.0,3.0,6.0\n4,4,5.0,5.0,NaN\n7.0,7.0,NaN,NaN,NaN\n",
        '"4","4","5","3","6"\n"4","4","5","5",""\n"7","7","","",""\n',
    ],
)
def test_a_padded_table_keeps_every_move(tmp_path, content):
    expect(tmp_path, content, [2, 18, 1])


def test_a_sheet_with_a_move_in_each_cell(tmp_path):
    expect(tmp_path, workbook([[4, 4, 5, 3, 6], [4, 4, 5, 5], [7, 7]]), [2, 18, 1])


def test_cells_in_column_m_are_no_headings():
    assert entries("m1,m2\nh8,h9\n", "gomoku") == [(1, "m1m2", None), (2, "h8h9", None)]


def test_a_gap_among_the_moves_is_a_bad_row():
    assert "not one move each" in entries("m1,m2,m3\n4,,5\n")[0][1]


def test_padding_after_a_score_makes_no_move_of_it():
    assert entries("4453,-2,,\n7,2,,\n") == [(1, "4453", -2), (2, "7", 2)]


def test_moves_in_pairs(tmp_path):
    expect(tmp_path, "44 53\n44 55\n", [-2, 18])
    assert "has no score of 53" in entries("4453 -2\n44 53", scored=True)[1][1]
    (entry,) = read("44 11")
    assert (entry.moves, entry.known, "if both are moves" in entry.doubt) == ("44", 11, True)


@pytest.mark.parametrize(
    "content",
    [
        "board,turn\nxx..o..o.,o\nxx.o....o,o\n",
        "To move;Board\nWhite;xx..o..o.\nWhite;xx.o....o\n",
        "fen,side_to_move\nxx1/1o1/1o1,2\nxx1/o2/2o o,\n",
        '{"board": [1,1,0,0,2,0,0,2,0], "mark": 2}\n{"board": [1,1,0,2,0,0,0,0,2], "mark": 2}\n',
        "a,b,c,d,e,f,g,h,i,turn\nx,x,b,b,o,b,b,o,b,o\nx,x,b,o,b,b,b,b,o,o\n",
        saved(np.savez, board=[[1, 1, 0, 0, -1, 0, 0, -1, 0], [1, 1, 0, -1, 0, 0, 0, 0, -1]], turn=[-1, -1]),
        "xx.\n.o.\n.o.\nO to move\nxx.\no..\n..o\nO to move\n",
        "White to move\nxx.\n.o.\n.o.\n\nTurn: O\nxx.\no..\n..o\n",
    ],
    ids=range(8),
)
def test_a_stated_side_is_the_one_to_move(tmp_path, content):
    expect(tmp_path, content, [0, 1], *TICTACTOE)


def test_a_stated_side_allows_any_counts_of_stones():
    assert entries("board,turn\nxx.......,o\n", "tictactoe") == [(2, "XX./.../...:O", None)]


@pytest.mark.parametrize(
    ("content", "score", "message"),
    [
        ("board,player\nxx..o..o.,o\n", 0, "disagrees with the counts of stones, and is taken"),
        ("board,player\nxx..o..o.,x\n", 3, ""),
        ("board,player\nxx..o..o.,Ann\n", 3, ""),
        ("board,turn\nxx..o..o.,5\n", 3, ""),
        ("board,turn\nxx..o..o.,0\n", 3, "the column 'turn' is not read"),
        ("xx..o..o. o\n", 3, "column 2 is not read"),
        ("x,x,b,b,o,b,b,o,b,o\n", 3, "column 10 is not read"),
        ("moves,player\na3b2b3b1,o\n", 3, "is not taken for the side to move"),
    ],
)
def test_a_column_that_may_be_the_side_to_move(tmp_path, content, score, message):
    expect(tmp_path, content, [score], *TICTACTOE, message=message)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("4453,x\n4455,o\n4455,x\n", "line 3: o is said to move"),
        ("4453,x\n4455,maybe\n4455,x\n", "line 3: 'maybe' is not a side"),
        ("{0},x\n{1},o\n{1},x\n", "line 3: o is said to move"),
        ("{0},x\n{1},maybe\n{1},x\n", "line 3: 'maybe' is not a side"),
    ],
)
def test_a_side_that_cannot_be_to_move_is_a_bad_row(tmp_path, rows, message):
    boards = ("".join(".xo"[cell] for cell in Board("connect4", moves).cells) for moves in ("4453", "4455"))
    expect(tmp_path, "position,turn\n" + rows.format(*boards), [-2, 18], message=message, status=1)


@pytest.mark.parametrize(
    ("number_format", "moves"),
    [
        ("0000", ["0453", "3344"]),
        ("00\\ 00;@", ["0453", "3344"]),
        ("00000.00", ["00453", "03344"]),
        ('"0"#', ["0453", "03344"]),
        ("#,##0.00", ["453", "3344"]),
        ("0.00E+00", ["453", "3344"]),
        ("General", ["453", "3344"]),
    ],
)
def test_a_sheet_has_the_zeros_that_it_shows(number_format, moves):
    content = workbook([["moves", "n"], [453, 1], [3344, 2]], number_format)
    assert [entry.moves for entry in read(io.BytesIO(content), base=0)] == moves


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(DRAWN),
        "".join(f"Position {number}\n{board}\n\n" for number, board in enumerate(DRAWN)),
        "\n\n".join("\n".join([board[-13:], board[:-14]]) for board in DRAWN),
        "\n".join(DRAWN).replace(" ", "").lower(),
        "\n".join(DRAWN).replace(" ", " | ").replace(".", "-").replace("\n", "\n+---+\n"),
        "\n".join(str(Board("connect4", moves).to_array()) for moves in ("4453", "4455", "77")),
        "board\n" + "\n".join(DRAWN),
        f"4453\n{DRAWN[1]}\n77\n",
        "board\n" + "".join(f'"{board}"\n' for board in DRAWN),
        "id;Diagram\n" + "".join(f'1;"{board}"\n' for board in DRAWN),
        json.dumps([{"board": board} for board in DRAWN]),
    ],
    ids=range(11),
)
def test_drawn_boards(tmp_path, content):
    expect(tmp_path, content, [-2, 18, 1])


@pytest.mark.parametrize("game", ["tictactoe", "gomoku", "connect:12x4"])
@pytest.mark.parametrize("form", ["{0}\n{0}\n", 'id,board\n1,"{0}"\n2,"{0}"\n'])
def test_whatever_a_board_prints_is_read(game, form):
    board = Board(game, [0, 1, 2])
    if not board.game.gravity:
        board = Board.from_array(game, board.cells, turn=1)
    assert [entry.board for entry in read(form.format(board), game)] == [board] * 2


def test_the_footer_of_a_bad_drawing_is_no_position(tmp_path):
    expect(tmp_path, f"{DRAWN[0][14:]}\n\n{DRAWN[1]}\n", [18], message="line 1: a diagram of", status=1)
    assert [len(entry) for entry in entries(DRAWN[0], "connect:8x7")] == [2]


@pytest.mark.parametrize(
    "content",
    [
        saved(np.save, GRID),
        saved(np.save, GRID.ravel().astype(float)),
        saved(np.savez, board=GRID, turn=1),
        saved(np.savetxt, GRID),
    ],
    ids=range(4),
)
def test_one_board_from_numpy(tmp_path, content):
    expect(tmp_path, content, [-2])


def test_a_column_headed_fen(tmp_path):
    expect(tmp_path, "id,fen\n1,7/7/7/7/3o3/2oxxx1 o\n", [2])


def test_a_fen_beside_other_moves_needs_a_choice(tmp_path):
    expect(tmp_path, "FEN,moves\n7/7/7/7/3o3/2oxxx1 o,4455\n", [], message="--column", status=1)


@pytest.mark.parametrize(
    "content",
    [
        "4453,0.5\n4455,1.0\n",
        "4453,1.0\n4455,-0.25\n",
        "Openings,\n,\n4453,0.5\n4455,1.0\n",
        "4453;0,5\n4455;1\n",
        "4453 0.125 1e-3\n4455 1.0 0.5\n",
        "4453\t50%\n4455\t100%\n",
    ],
)
def test_fractions_are_labels(tmp_path, content):
    expect(tmp_path, content, [-2, 18])


@pytest.mark.parametrize(
    "content",
    [
        ",0,1,2,3,4\n0,4,4,5.0,3.0,6.0\n1,4,4,5.0,5.0,\n2,7,7,,,\n",
        "0,1,2,3,4\n4,4,5.0,3.0,6.0\n4,4,5.0,5.0,\n7,7,,,\n",
        '"","V1","V2","V3","V4","V5"\n"1",4,4,5,3,6\n"2",4,4,5,5,NA\n"3",7,7,NA,NA,NA\n',
        "4,4,5,3,6\n4,4,5,5,-\n7,7,-,-,-\n",
    ],
    ids=["pandas", "pandas without an index", "R", "dashes"],
)
def test_a_data_frame_with_a_column_for_each_move(content):
    assert [entry[1] for entry in entries(content)] == ["44536", "4455", "77"]


def test_moves_from_column_0_are_not_taken_for_a_data_frames_headings():
    assert [entry[1] for entry in entries("0,1,2\n3,3,4\n", base=0)] == ["012", "334"]


@pytest.mark.parametrize(
    ("heading", "value"),
    [
        *((heading, "o") for heading in ("next_turn", "Who moves", "active_color", "on move")),
        *(("x_to_move", "False"), ("xIsNext", "0"), ("is_o_turn", "TRUE")),
    ],
)
def test_other_ways_to_state_the_side_to_move(heading, value):
    [found] = read(f"board,{heading}\nxx..o..o.,{value}\n", "tictactoe")
    assert (found.board.turn, found.doubt) == (2, None)


def test_sides_under_an_unknown_heading_get_a_note_but_winners_do_not():
    [unknown], [winner] = (read(f"board,{name}\nxx..o..o.,o\n", "tictactoe") for name in ("am Zug", "winner"))
    assert "'am Zug' is not read" in unknown.doubt
    assert winner.doubt is None


def test_a_drawing_with_blank_cells_between_bars():
    barred = "".join(f"|{'|'.join(row.split())}|\n".replace(".", " ") for row in DRAWN[0].split("\n"))
    assert [found.board.cells for found in read(barred)] == [Board("connect4", "4453").cells]
    [found] = read("   |   |   \n---+---+---\n   | X |   \n---+---+---\n O |   |   \n", "tictactoe")
    assert found.board.cells == Board("tictactoe", "b2a1").cells


@pytest.mark.parametrize("hint", [("--cells", "0,2,1"), ("--order", "rows-up")])
def test_a_drawn_board_refuses_options_that_it_would_ignore(tmp_path, hint):
    result = label(tmp_path, str(GRID), *hint)
    assert (result.exit_code, "put each board on one line" in result.stderr) == (1, True)
    assert label(tmp_path, str(GRID), "--cells", "0,1,2").exit_code == 0


def test_columns_that_spell_start_are_moves():
    [entry] = read("s,t,a,r,t\n", "connect:20x6")
    assert (entry.board.ply, Board("connect:20x6", entry.moves).ply) == (5, 5)


def test_two_doubts_about_a_table_are_both_told():
    first, _ = read("board,turn,who\nxo.......,0,x\nxo..x....,1,o\n", "tictactoe")
    assert "'turn'" in first.doubt
    assert "'who'" in first.doubt


def test_openings_as_rows_of_cells_are_not_offsets(tmp_path):
    (tmp_path / "o.csv").write_text("0,0,0,0,0,1,0,0,0,0,2,0,0,0,0,0\n")
    hints = Hints(cells=("0", "1", "2"), order="rows")
    [board] = read_openings(str(tmp_path / "o.csv"), Game.parse("mnk:4x4:4"), hints, 1, [])
    assert board.cells == Board("mnk:4x4:4", [5, 10]).cells
