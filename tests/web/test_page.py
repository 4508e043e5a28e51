"""The analysis board in a browser: playing, advice and bad input."""

import pytest

from tests.web.page import Keys


def test_clicking_shows_each_moves_result(page):
    page.open("game=tictactoe")
    page.expect("#board .result", *["draws"] * 9)
    page.find("#board [data-move='4']").click()
    page.find("#board [data-move='1']").click()
    page.expect("#status", "X to move and wins in 3")
    page.expect("#results dt", "wins in 3", "draws")
    page.expect("#board [data-move='7']", "draws")
    page.expect("#history button", "Xb2", "Ob3??")

    page.wait(lambda: len(page.texts("#line button")) == 5 and page.texts("#line-title") == ["Best line"])
    page.find("#line button:last-child").click()
    page.expect("#status", "X has won")
    assert len(page.texts("#board .won")) == 3


def test_the_keyboard_plays_undoes_and_redoes(page):
    page.open("game=connect:5x4")
    page.press("3321")
    page.expect_query("game=connect:5x4&moves=3321")
    page.press("uuu")
    page.expect_query("game=connect:5x4&moves=3321&ply=1")
    page.press("r")
    page.expect_query("game=connect:5x4&moves=3321&ply=2")
    page.press(Keys.RIGHT, Keys.RIGHT, Keys.ENTER)
    page.expect_query("game=connect:5x4&moves=334")


def test_a_pasted_game_is_reviewed_and_survives_a_reload(page):
    page.open("game=tictactoe")
    page.find("#text").send_keys("B2, b3 b1 a1", Keys.ENTER)
    page.expect("#history button", "Xb2", "Ob3??", "Xb1??", "Oa1")
    page.actions().click(page.find("#graph [data-ply='4']")).perform()
    page.press("uu")
    page.expect_query("game=tictactoe&moves=b2b3b1a1&ply=2")
    page.browser.refresh()
    page.expect("#status", "X to move and wins in 3")
    page.expect("#verdict", "O played b3: a blunder. From “draws” to “loses in 3”. Best was a3 c3 a1 c1")
    page.find("#redo").click()
    page.expect("#status", "O to move and draws")


def test_a_blunder_shows_the_position_before_it_and_its_better_move_can_be_played(page):
    page.open("game=tictactoe&moves=b2b3b1a1")
    page.expect("#history button", "Xb2", "Ob3??", "Xb1??", "Oa1")
    page.actions().click(page.find("#graph [data-ply='2']")).perform()
    page.expect("#status", "O to move and draws")
    page.expect("#history [aria-current=true]", "Ob3??")
    assert page.count("#board .o") == 0
    assert page.count("#board [data-move='1'] .blunder") == 1
    page.expect("#verdict button", "a3", "c3", "a1", "c1")
    page.find("#verdict button").click()
    page.expect_query("game=tictactoe&moves=b2a3")
    page.expect("#history .side-line button", "Oa3")
    page.browser.back()
    page.expect("#history [aria-current=true]", "Ob3??")
    page.find("#history [aria-current=true]").click()
    page.expect_query("game=tictactoe&moves=b2b3b1a1&ply=2")


@pytest.mark.parametrize("into", ["#text", "#status"])
def test_pasting_replaces_the_game(page, into):
    page.open("game=connect4&results=off")
    page.copy("1413112516")
    page.press("4455")
    page.expect_query("game=connect4&moves=4455&results=off")
    page.find(into).click()
    page.press(Keys.END)
    page.press_with_control("v")
    page.expect_query("game=connect4&moves=1413112516&results=off")
    assert page.find("#text").get_property("value") == "1413112516"


def test_a_double_click_plays_one_move(page):
    page.open("game=connect4&results=off")
    page.click_twice("#board [data-move='3']", seconds=0.05)
    page.press("1")
    page.expect_query("game=connect4&moves=41&results=off")


def test_a_second_deliberate_click_counts_though_the_browser_calls_it_double(page):
    page.open("game=connect4&results=off")
    page.browser.execute_script(
        "window.counts = []; addEventListener('click', ({ detail }) => counts.push(detail))"
    )
    page.click_twice("#board [data-move='3']", seconds=0.4)
    page.expect_query("game=connect4&moves=44&results=off")
    assert page.browser.execute_script("return counts") == [1, 2]


@pytest.mark.parametrize(("menu", "value"), [("#level", "5"), ("#level", "3"), ("#game", "connect4")])
def test_keys_play_after_a_menu_is_used(page, menu, value):
    page.open("game=connect4&results=off")
    page.choose(menu, value)
    page.press("2", Keys.DOWN, Keys.RIGHT, Keys.RIGHT, Keys.ENTER)
    page.expect_query("game=connect4&moves=25&results=off")
    assert page.find(menu).get_property("value") == value


def test_a_menu_that_is_reached_by_tab_keeps_its_arrows(page):
    page.open("game=connect4&engine=2&results=off")
    page.browser.execute_script("document.querySelector('#engine').focus()")
    page.press(Keys.TAB, Keys.DOWN, Keys.DOWN)
    page.expect_query("game=connect4&engine=2&level=5&results=off")


def test_a_failed_engine_move_is_reported_and_can_be_asked_for_again(page):
    page.open("game=tictactoe&engine=2&level=6&results=off")
    page.hold("play")
    page.find("#board [data-move='0']").click()
    page.expect("#status", "The engine is thinking…")
    page.release(fail=True)
    page.expect("#status", "O to move")
    assert "The engine could not move" in page.find("#error").text
    page.find("#reply").click()
    page.expect("#history button", "Xa3", "Ob2")


def test_the_engine_as_x_opens_a_new_game(page):
    page.open("game=tictactoe&engine=1&level=6&results=off")
    page.expect("#status", "O to move")
    page.hold("play")
    page.find("#new").click()
    page.expect("#status", "The engine is thinking…")
    page.release()
    page.expect("#games :checked", "2. Tic-tac-toe, 1 move")


def test_the_engine_replies_and_undo_takes_back_both_moves(page):
    page.open("game=tictactoe&engine=2&level=6&results=off")
    page.find("#board [data-move='0']").click()
    page.expect("#history button", "Xa3", "Ob2")
    page.expect("#board .result", *[""] * 9)
    page.find("#undo").click()
    page.expect_query("game=tictactoe&moves=a3b2&ply=0&engine=2&level=6&results=off")


def test_hints_are_the_ranked_moves_and_do_not_look_like_proofs(page):
    page.open("game=gomoku&moves=h8&results=off")
    page.hold("review")  # So the first ranking is the only one.
    page.find("#spoilers").click()
    page.expect("#status", "O to move: the result is not proven")
    assert page.count("#board .result.estimate") == page.count("#results button") == 5
    assert all(text.startswith("estimate ~") for text in page.texts("#results dt"))
    script = "return window.answers['api/rank'].moves.map(({ name }) => name)"
    names = page.texts("#results button")
    assert names == page.browser.execute_script(script)
    assert all(name[0] in "efghijk" and 5 <= int(name[1:]) <= 11 for name in names)
    assert page.each("#board button:has(.first)", "element.title.split(',')[0]") == names[:1]


def test_against_an_open_three_only_the_defences_are_marked(page):
    page.open("game=gomoku&moves=g1h8h1a15i1")
    page.wait(lambda: sorted(page.texts("#results button")) == ["f1", "j1"])
    assert (page.count("#board .result.estimate"), page.count("#board .result.loss")) == (2, 0)
    assert page.texts("#legend")[0].startswith("Every other move loses.")


def test_the_form_offers_any_size_and_rule(page):
    page.open("game=connect4&results=off")
    page.choose("#game", "")
    page.fill(width="9", height="7")
    page.press(Keys.ENTER)
    page.expect_query("game=connect:9x7&results=off")
    page.expect("#game :checked", "9\N{MULTIPLICATION SIGN}7, 4 in a row, gravity")

    page.choose("#game", "")
    page.fill(k="12")
    page.press(Keys.ENTER)
    page.expect("#error", "k must be a whole number from 2 to 9, the longer side, not 12")
    page.find("[name=gravity]").click()
    page.choose("[name=rule]", "renju")
    page.find("#other button").click()
    page.expect_query("game=mnk:9x7:5:renju&results=off")
    assert not page.find("#other").is_displayed()


def test_renju_marks_and_refuses_forbidden_points(page):
    page.open("game=renju&moves=f8a1g8a3h9a5h10o15&results=off")
    assert (
        page.count("#board .forbidden")
        == page.count("[title='h8, forbidden for X: two threes'] .forbidden svg")
        == 1
    )
    page.find("#board [data-move='112']").click()
    page.wait(lambda: page.texts("#error") != [""])
    assert page.find("#error").text == "h8 is forbidden for X: it makes two threes."
    assert page.count("#board .x") == 4


@pytest.mark.parametrize(
    ("game", "status", "won"),
    [
        ("gomoku", "X has won", 6),
        ("gomoku:standard", "O to move", 0),
        ("caro", "X has won", 6),
        ("caro:exact", "O to move", 0),
    ],
)
def test_an_overline_under_each_rule(page, game, status, won):
    page.open("game=tictactoe&results=off")
    page.choose("#game", game)
    page.expect_query(f"game={game}&results=off")
    page.find("#text").send_keys("e8 a1 f8 a3 g8 a5 i8 a7 j8 a9 h8", Keys.ENTER)
    page.expect("#status", status)
    assert page.count("#board .won") == won


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        ("330", "move 3: there is no column 0: columns run from 1 to 7"),
        ("12121212", "move 8: the game is over: X has won"),
    ],
)
def test_messages_use_the_pages_words(page, moves, message):
    page.open(f"game=connect4&moves={moves}&results=off")
    page.expect("#error", message)


def test_bad_text_is_named_kept_and_stays_text(page):
    page.open("game=<i>x</i>")
    page.wait(lambda: page.texts("#error") != [""])
    assert "unknown game '<i>x</i>'" in page.find("#error").text
    page.find("#text").send_keys("4444444", Keys.ENTER)
    page.expect("#error", "move 7: column 4 is full")
    assert page.find("#text").get_property("value") == "4444444"
