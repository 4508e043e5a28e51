"""The analysis board, in headless Chromium. `ci/install-browser` installs it."""

import os
import shutil
from contextlib import suppress

import pytest

webdriver = pytest.importorskip("selenium.webdriver", reason="Selenium is not installed")
from selenium.common import TimeoutException  # noqa: E402
from selenium.webdriver import ActionChains, Keys  # noqa: E402
from selenium.webdriver.support.wait import WebDriverWait  # noqa: E402

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--window-size=1200,900",
]


@pytest.fixture(scope="module")
def browser():
    binary = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not (binary and shutil.which("chromedriver")):
        pytest.skip("Chromium and ChromeDriver are not on the PATH: run ci/install-browser")
    options = webdriver.ChromeOptions()
    options.binary_location = binary
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


class Page:
    def __init__(self, browser, address):
        self.browser, self.address = browser, address

    def open(self, query):
        self.browser.get(f"{self.address}/?{query}")
        self.wait(lambda: self.texts("#status") != [""])

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def texts(self, selector):
        """What the elements show, read in one step because the page redraws as answers arrive."""
        script = "return [...document.querySelectorAll(arguments[0])].map((element) => element.innerText)"
        return [" ".join(text.split()) for text in self.browser.execute_script(script, selector)]

    def wait(self, condition):
        with suppress(TimeoutException):
            WebDriverWait(self.browser, 60, 0.1).until(lambda _: condition())

    def expect(self, selector, *texts):
        self.wait(lambda: self.texts(selector) == list(texts))
        assert self.texts(selector) == list(texts)

    def expect_query(self, query):
        self.wait(lambda: self.browser.current_url.endswith(f"?{query}"))
        assert self.browser.current_url == f"{self.address}/?{query}"


@pytest.fixture
def page(browser, server):
    yield Page(browser, str(server.base_url))
    browser.get("about:blank")
    assert [entry for entry in browser.get_log("browser") if entry["source"] != "network"] == []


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
    page.find("#graph [data-ply='2']").click()
    page.expect_query("game=tictactoe&moves=b2b3b1a1&ply=2")
    page.browser.refresh()
    page.expect("#status", "X to move and wins in 3")
    page.expect(
        "#verdict", "O played b3: a blunder. From “draws” to “loses in 3”; best was a3 or c3 or a1 or c1."
    )
    page.find("#redo").click()
    page.expect("#status", "O to move and draws")


def test_the_engine_replies_and_undo_takes_back_both_moves(page):
    page.open("game=tictactoe&engine=2&level=6&results=off")
    page.find("#board [data-move='0']").click()
    page.expect("#history button", "Xa3", "Ob2")
    page.expect("#board .result", *[""] * 9)
    page.find("#undo").click()
    page.expect_query("game=tictactoe&moves=a3b2&ply=0&engine=2&level=6&results=off")


def test_estimates_do_not_look_like_proofs_and_a_phone_does_not_scroll_sideways(page):
    phone = {"width": 340, "height": 700, "deviceScaleFactor": 1, "mobile": False}
    page.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    page.open("game=gomoku&moves=h8")
    page.expect("#status", "O to move: the result is not proven")
    assert {text[0] for text in page.texts("#board .result") if text} == {"~"}
    assert all("estimate" in text for text in page.texts("#results dt"))
    assert page.browser.execute_script("return document.documentElement.scrollWidth") <= 340
    page.browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_bad_text_is_named_kept_and_stays_text(page):
    page.open("game=<i>x</i>")
    page.wait(lambda: page.texts("#error") != [""])
    assert "unknown game '<i>x</i>'" in page.find("#error").text
    page.find("#text").send_keys("4444444", Keys.ENTER)
    page.expect("#error", "move 7: column 4 is full")
    assert page.find("#text").get_property("value") == "4444444"
