"""Studying on the page: set-up positions, forced wins, unlimited analysis, and work that is kept."""

import pytest

from inarow import records
from tests.web.idling import falls_idle
from tests.web.page import Keys

QUIET = "&results=off"
PUZZLE = "15/15/15/15/15/15/15/7xx6/7x7/15/15/15/15/15/oo2o10 x"
LONG_NAMES = "Wolfeschlegelsteinhausenbergerdorff of the Northern Renju Club", "Zoë <b>"
SGF = "(;GM[4]PB[{}]PW[{}]RE[W+R];B[hh]C[The centre](;W[ig];B[jf])(;W[aa];B[bb]))".format(*LONG_NAMES)


def click(page, *selectors):
    for selector in selectors:
        page.find(f"#board [data-move='{selector}']" if isinstance(selector, int) else selector).click()


def paste(page, text):
    page.browser.execute_script(
        "const event = new Event('paste', { bubbles: true });"
        "event.clipboardData = { getData: () => arguments[0] };"
        "document.body.dispatchEvent(event)",
        text,
    )


def test_stones_are_placed_and_removed_and_the_position_is_checked(page):
    page.open("game=tictactoe&moves=b2" + QUIET)
    click(page, "#set-up", 0, 1, "[name=stone][value='2']", 4, 8, "[name=stone][value='0']", 8, "#setup-done")
    page.expect_query("game=tictactoe&start=xx1/1o1/3+o" + QUIET)
    click(page, 2)
    page.expect("#history button", "Oc3")
    page.browser.refresh()
    page.expect("#board .number", "1")
    click(page, "#set-up", "#setup-clear", 0, 1, 3, "#setup-done")
    page.wait(lambda: page.texts("#error") != [""])
    assert "3" in page.texts("#error")[0]
    click(page, "#setup-cancel")
    page.expect("#status", "X to move")


def test_stones_are_dropped_with_gravity(page):
    page.open("game=connect:4x4" + QUIET)
    click(page, "#set-up", 1, 0, "[name=stone][value='2']", 1, 2, "[name=stone][value='0']", 2, "#setup-done")
    page.expect_query("game=connect:4x4&start=4/4/1o2/xx2+o" + QUIET)


@pytest.mark.parametrize("text", ["x2/1o1/3 x", "X . .\n. O .\n. . .", "x2/3/3 moves b2"])
def test_a_fen_or_a_diagram_is_pasted(page, text):
    page.open("game=tictactoe" + QUIET)
    paste(page, text)
    page.wait(lambda: page.count("#board .o"))
    assert page.each("#board .cell", "element.className.split(' ')[1] ?? '.'") == [*"x...o...."]


@pytest.mark.parametrize("text", [PUZZLE, "(;GM[4]AB[hh][ih][hi]AW[ao][bo][eo]PL[B])"])
def test_a_puzzles_forced_win_is_stepped_through(page, text):
    page.open("game=gomoku")
    paste(page, text)
    page.wait(lambda: page.count("#board .x") == 3)
    click(page, "#forced-win")
    page.wait(lambda: "Redo steps" in page.texts("#error")[0])
    plies = page.count("#history button")
    assert page.texts("#error") == ["X has a forced win. Redo steps through one line of it."]
    page.press("r" * plies)
    page.expect("#status", "X has won")
    assert sorted(map(int, page.texts("#board .number"))) == [*range(1, plies + 1)]


def test_sgf_opens_and_saves_with_side_lines_players_and_the_result(page, tmp_path):
    (tmp_path / "game.sgf").write_text(SGF, "utf-8")
    page.resize(360, 740)
    page.open("game=connect4" + QUIET)
    page.find("#file").send_keys(str(tmp_path / "game.sgf"))
    page.expect(".side-line button", "Oa15", "Xb14")
    page.expect("#players .player, #outcome", *LONG_NAMES, "O won")
    assert max(box["right"] for box in page.boxes(".player")) <= 360
    click(page, 0)  # Play after the end of a record is a side line.
    page.expect("#history > button", "Xh8", "Oi9", "Xj10")
    page.find("#player-2").send_keys(Keys.END, "!")
    page.browser.execute_script(
        "HTMLAnchorElement.prototype.click = () => {};"
        "URL.createObjectURL = (blob) => void blob.text().then((text) => (window.saved = text))"
    )
    click(page, "#save")
    page.wait(lambda: page.browser.execute_script("return window.saved"))
    [saved] = records.parse(page.browser.execute_script("return window.saved"))
    assert (saved.moves, saved.players, saved.result) == ((112, 98, 84), (LONG_NAMES[0], "Zoë <b>!"), "p2win")
    assert (saved.side_lines, saved.comments) == (((112, 98, 84, 0), (112, 0, 16)), {(112,): "The centre"})


def test_games_outlive_their_tab_until_they_are_deleted(page):
    page.open("game=connect4" + QUIET)
    page.press("4453")
    page.expect_query("game=connect4&moves=4453" + QUIET)
    page.replace_tab()
    page.open("game=gomoku" + QUIET)
    page.expect("#games option", "1. Connect Four, 4 moves", "2. Gomoku, 0 moves")
    page.choose("#games", page.find("#games option").get_property("value"))
    page.expect_query("game=connect4&moves=4453" + QUIET)
    page.confirming()
    click(page, "#delete-game")
    page.expect_query("game=connect4" + QUIET)
    page.browser.refresh()
    page.expect("#games option", "1. Connect Four, 0 moves")


def test_lines_are_promoted_and_deleted(page):
    page.open("game=connect4&moves=4453" + QUIET)
    page.press("uu11")
    page.expect(".side-line button", "X1", "O1")
    click(page, "#promote")
    page.expect(".side-line button", "X5", "O3")
    click(page, ".side-line button")
    page.expect("#history [aria-current=true]", "X5")
    page.confirming()
    click(page, "#delete-line")
    page.expect("#history button", "X4", "O4", "X1", "O1")
    page.browser.refresh()
    page.expect("#history button", "X4", "O4", "X1", "O1")


def test_the_main_line_that_another_tab_stores_is_taken_in(page):
    page.open("game=connect4&moves=4453" + QUIET)
    page.press("uu11")
    page.expect(".side-line button", "X1", "O1")
    key, text = page.browser.execute_script(
        "return Object.entries(localStorage).find(([key]) => key.startsWith('inarow-game'))"
    )
    click(page, "#promote")
    page.expect(".side-line button", "X5", "O3")
    page.browser.execute_script(
        "dispatchEvent(new StorageEvent('storage', {key: arguments[0], newValue: arguments[1]}))", key, text
    )
    page.press("u")
    page.expect(".side-line button", "X1", "O1")


def test_a_move_that_is_taken_back_and_replaced_becomes_the_main_line(page):
    page.open("game=connect4" + QUIET)
    page.press("41u455")
    page.expect("#history > button", "X4", "O4", "X5", "O5")
    page.expect("#games :checked", "1. Connect Four, 4 moves")


def test_the_engine_adds_nothing_to_a_game_that_is_opened_pasted_or_rewound(page):
    settings = "&engine=1&level=1" + QUIET
    page.open("game=connect4&moves=4453" + settings)
    paste(page, "12")
    page.expect_query("game=connect4&moves=12" + settings)
    page.press(Keys.HOME)
    page.expect_query("game=connect4&moves=12&ply=0" + settings)
    page.browser.back()
    page.expect_query("game=connect4&moves=4453" + settings)
    page.expect("#games option", "1. Connect Four, 4 moves", "2. Connect Four, 2 moves")
    assert "api/play" not in page.browser.execute_script("return answers")


def test_a_paste_after_back_is_a_game_of_its_own(page):
    page.open("game=connect4" + QUIET)
    page.press("4")
    page.expect_query("game=connect4&moves=4" + QUIET)
    page.browser.back()
    page.expect_query("game=connect4" + QUIET)
    paste(page, "1122")
    page.expect("#history button", "X1", "O1", "X2", "O2")
    page.expect("#games option", "1. Connect Four, 1 move", "2. Connect Four, 4 moves")


def test_moves_are_numbered_and_blunder_marks_outlive_a_reload(page):
    page.open("game=connect:4x4:3&moves=2213")
    page.expect("#board .number", "3", "2", "1", "4")
    assert page.each("#history small", "element.dataset.number") == ["1", "2", "3", "4"]
    page.open("game=tictactoe&moves=b2b3a1c3a3a2c1")
    page.wait(lambda: "Ob3??" in page.texts("#history button"))
    page.expect("#outcome", "X won")
    page.open("game=tictactoe&moves=b2b3a1c3a3a2c1" + QUIET)
    page.hold("review")
    click(page, "#spoilers", "#history [data-ply='2']")
    page.wait(lambda: "lost the game" in page.texts("#verdict")[0])
    assert page.texts("#verdict")[0].startswith(
        "O played b3: a blunder. From “draws” to “loses in 3”. It lost"
    )


def test_the_map_shows_which_defences_hold_and_a_move_can_be_left_out(page):
    page.open("game=gomoku:standard&moves=g1h8h1a15i1")
    click(page, "#map")
    page.wait(lambda: page.count("#board .result.loss") == 218)
    assert page.each("#board button:has(.estimate)", "element.dataset.move") == ["215", "219"]
    page.actions().key_down(Keys.SHIFT).click(page.find("#board [data-move='215']")).key_up(
        Keys.SHIFT
    ).perform()
    page.expect("#results button", "j1")
    assert page.texts("#legend")[0].startswith("Left out: f1.")


def test_unlimited_analysis_deepens_and_stops_with_its_tab(page, server):
    def depth():
        return int((page.texts("#legend")[0].partition("at depth ")[2] or "0.").strip("."))

    page.open("game=gomoku:standard&moves=h8i9j10")
    page.wait(depth)
    page.hold("rank")  # So only the stream can bring news.
    click(page, "#endless")
    first = depth()
    page.wait(lambda: depth() > first)
    assert (depth() > first, page.texts("#effort")) == (True, ["searching…"])
    page.replace_tab()
    assert falls_idle(server)
