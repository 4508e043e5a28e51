"""Nothing moves under the pointer, and a phone shows what matters."""

import pytest

from tests.web.page import WIDE, Keys

PHONE = 360, 740
STEADY = "#board, nav button, #history, #history button"


def open_before_the_review(page, query):
    page.open(f"{query}&results=off")
    page.hold("review")
    page.browser.execute_script("document.querySelector('#spoilers').click()")


@pytest.mark.parametrize("size", [WIDE, (840, 700), (300, 700)], ids=str)
def test_the_board_and_the_move_list_stay_put(page, size):
    page.resize(*size)
    open_before_the_review(page, "game=tictactoe&moves=b2b3b1a1c3a3a2c2c1")
    page.expect("#status", "The board is full: a draw")
    before = page.boxes(STEADY)
    page.release()
    page.expect("#effort", "all proven")
    assert page.boxes(STEADY) == before
    for key, status in (Keys.HOME, "X to move and draws"), ("rr", "X to move and wins in 3"):
        page.press(key)
        page.expect("#status", status)
        assert page.boxes(STEADY) == before

    page.find("#text").send_keys("z", Keys.ENTER)
    page.wait(lambda: page.texts("#error") != [""])
    page.browser.execute_script("document.querySelector('#status').append(' and so on' .repeat(9))")
    assert page.boxes(STEADY) == before


@pytest.mark.parametrize("part", ["#history", "#graph"])
def test_a_click_counts_though_an_answer_arrives_during_it(page, part):
    open_before_the_review(page, "game=tictactoe&moves=b2b3b1a1")
    page.expect("#status", "X to move and draws")
    page.actions().click_and_hold(page.find(f"{part} [data-ply='1']")).perform()
    page.release()
    page.expect("#history button", "Xb2", "Ob3??", "Xb1??", "Oa1")
    page.actions().release().perform()
    page.expect_query("game=tictactoe&moves=b2b3b1a1&ply=1")


def test_a_phone_shows_legible_hints_and_the_best_line_with_the_board(page):
    page.resize(*PHONE)
    page.open("game=gomoku&moves=h8h9")
    page.wait(lambda: page.count("#board .estimate") and page.texts("#verdict") != [""])
    assert page.count("#line button") > 1
    sizes = page.each(
        "#board .estimate .short", "element.offsetWidth && parseFloat(getComputedStyle(element).fontSize)"
    )
    assert min(sizes) >= 12
    assert all(
        box["top"] >= 0 and box["bottom"] <= PHONE[1] for box in page.boxes("#board, #line button, #verdict")
    )
    assert page.each("html", "element.scrollWidth") <= [PHONE[0]]
