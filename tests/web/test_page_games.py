"""The page never loses a game: side lines, the list of games, the browser's Back, and files."""

import pytest

from tests.web.page import Keys

GAME = "game=connect4&moves=1413112516"
QUIET = "&results=off"
PSQ = "Piskvorky 15x15, 11:11, 0\r\n8,8,0\r\n9,9,12\r\n<b>Ann\r\nBo\r\n-1\r\n2,Renju\r\n"
SGF = "(;GM[4]SZ[9]PB[A]PW[B];B[ee])(;GM[4]SZ[9];B[ee];W[ee])(;GM[4]SZ[9]PB[C]PW[D];B[aa];W[bb])"


def test_another_move_starts_a_side_line_and_the_game_stays(page):
    page.open(GAME + QUIET)
    page.press("uu77u2")
    page.expect_query(f"game=connect4&moves=1413112572{QUIET}")
    page.browser.refresh()
    page.expect("#history > .side-line > button", "X7", "O7")
    page.expect(".side-line .side-line button", "O2")
    assert "".join(text[1] for text in page.texts("#history > button")) == "1413112516"

    page.find("#main-line").click()
    page.expect_query(f"{GAME}&ply=8{QUIET}")
    page.find(".side-line button").click()
    page.expect_query(f"game=connect4&moves=1413112577&ply=9{QUIET}")


def test_back_and_forward_go_between_the_lines(page):
    page.open(GAME + QUIET)
    page.press("uu77")
    page.expect_query(f"game=connect4&moves=1413112577{QUIET}")
    page.browser.back()
    page.expect("#history [aria-current=true]", "X7")
    page.browser.back()
    page.expect("#history [aria-current=true]", "O5")
    page.expect_query(f"{GAME}&ply=8{QUIET}")
    assert page.find("#text").get_property("value") == "1413112516"
    page.browser.forward()
    page.expect("#history [aria-current=true]", "X7")


@pytest.mark.parametrize(
    ("leave", "query"),
    [
        (lambda page: page.find("#new").click(), "game=connect4"),
        (lambda page: page.choose("#game", "gomoku"), "game=gomoku"),
        (
            lambda page: page.find("#text").send_keys(Keys.BACKSPACE * 10, "44", Keys.ENTER),
            "game=connect4&moves=44",
        ),
    ],
    ids=["new game", "another game", "load"],
)
def test_a_game_that_is_left_comes_back_by_the_list_or_by_back(page, leave, query):
    page.open(GAME + QUIET)
    leave(page)
    page.expect_query(query + QUIET)
    page.browser.back()
    page.expect("#games :checked", "1. Connect Four, 10 moves")
    page.browser.forward()
    page.wait(lambda: page.texts("#games :checked")[0].startswith("2."))
    page.browser.refresh()
    page.wait(lambda: page.count("#games option") == 2)
    page.choose("#games", page.find("#games option").get_property("value"))
    page.expect_query(GAME + QUIET)


def test_playing_on_with_the_engine_keeps_the_game(page):
    settings = f"&engine=2&level=6{QUIET}"
    page.open(f"game=tictactoe&moves=a3b3c3b2&ply=1{settings}")
    page.expect("#status", "O to move")  # Looking at the past does not start the engine.
    page.press("u")
    page.expect("#status", "X to move")
    page.find("#board [data-move='0']").click()
    page.expect_query(f"game=tictactoe&moves=a3b2{settings}")
    page.expect("#history button", "Xa3", "Ob3", "Ob2", "Xc3", "Ob2")


def test_files_of_records_open_and_join_the_list(page, tmp_path):
    (tmp_path / "one.psq").write_bytes(PSQ.encode())
    (tmp_path / "many.sgf").write_text(SGF)
    page.open(GAME + QUIET)
    page.find("#file").send_keys(str(tmp_path / "one.psq"))
    page.expect_query(f"game=renju&moves=h8i7{QUIET}")
    page.find("#file").send_keys(str(tmp_path / "many.sgf"))
    page.expect("#error", "many.sgf: left out game 2: move 2: e5 is taken")
    page.expect_query(f"game=mnk:9x9:5&moves=e5{QUIET}")
    titles = "1. Connect Four, 10 moves", "2. <b>Ann v Bo, 2 moves", "3. A v B, 1 move", "4. C v D, 2 moves"
    page.expect("#games option", *titles)


def test_a_record_can_be_pasted(page):
    page.open(f"game=connect4{QUIET}")
    page.copy("(;GM[4]SZ[15];B[hh])")
    page.press_with_control("v")
    page.expect_query(f"game=gomoku&moves=h8{QUIET}")


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"name,age\nAda,36\n", "is not a game record"), (b"", "it is empty"), (b" " * 2_000_001, "up to 2 MB")],
    ids=["table", "empty", "large"],
)
def test_a_file_that_is_no_record_is_refused_and_the_game_stays(page, tmp_path, content, cause):
    (tmp_path / "notes.txt").write_bytes(content)
    page.open(GAME + QUIET)
    page.find("#file").send_keys(str(tmp_path / "notes.txt"))
    page.wait(lambda: page.texts("#error") != [""])
    assert page.texts("#error")[0].startswith("notes.txt")
    assert cause in page.texts("#error")[0]
    page.expect_query(GAME + QUIET)


def test_a_list_opens_as_the_game_on_the_board_and_notes_are_shown(page, tmp_path):
    (tmp_path / "list.txt").write_text("1. b2 a1\n")
    (tmp_path / "lines.sgf").write_text("(;GM[4];B[hh](;W[aa])(;W[hh]))")
    page.open("game=tictactoe" + QUIET)
    page.find("#file").send_keys(str(tmp_path / "list.txt"))
    page.expect_query(f"game=tictactoe&moves=b2a1{QUIET}")
    page.find("#file").send_keys(str(tmp_path / "lines.sgf"))
    page.expect("#error.note", "lines.sgf: game 1: 1 side line is left out from a move that cannot be played")
    page.expect_query(f"game=gomoku&moves=h8a15{QUIET}")
