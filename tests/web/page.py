"""Drives the analysis board in a headless browser: Chromium, or Firefox with INAROW_BROWSER=firefox."""

import os
import shutil
from contextlib import suppress
from itertools import product
from time import time

import pytest

webdriver = pytest.importorskip("selenium.webdriver", reason="Selenium is not installed")
from selenium.common import TimeoutException  # noqa: E402
from selenium.webdriver import ActionChains, Keys  # noqa: E402
from selenium.webdriver.support.wait import WebDriverWait  # noqa: E402

WIDE = 1200, 900
CHROMIUM_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
]

# Runs before the page's own scripts. It notes their errors and answers, and can keep a call waiting.
WATCH = """() => {
    window.errors = [];
    window.answers = {};
    addEventListener("error", ({ message }) => errors.push(message));
    addEventListener("unhandledrejection", ({ reason }) => errors.push(String(reason)));
    const send = fetch;
    window.fetch = async (url, request) => {
        if (window.held && url.endsWith(held.name)) await held.promise;
        const response = await send(url, request);
        if (!url.endsWith("watch")) answers[url] = await response.clone().json();
        return response;
    };
}"""


def start_browser():
    name = os.environ.get("INAROW_BROWSER", "chromium")
    driver = {"chromium": _chromium, "firefox": _firefox}[name]()
    driver.script.add_preload_script(WATCH)
    return driver


def _find(*names):
    return next(filter(None, map(shutil.which, names)), None)


def _chromium():
    options = webdriver.ChromeOptions()
    binary = _find("chromium", "chromium-browser", "google-chrome")
    if not (binary and _find("chromedriver")):
        pytest.skip("Chromium and ChromeDriver are not on the PATH: run ci/install-browser")
    options.binary_location, options.enable_bidi = binary, True
    for flag in CHROMIUM_FLAGS + ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0):
        options.add_argument(flag)
    return webdriver.Chrome(options, webdriver.ChromeService(_find("chromedriver")))


def _firefox():
    options = webdriver.FirefoxOptions()
    binary = _find("firefox-esr", "firefox")
    if not (binary and _find("geckodriver")):
        pytest.fail("INAROW_BROWSER=firefox needs Firefox and geckodriver on the PATH")
    options.binary_location, options.enable_bidi = binary, True
    options.add_argument("-headless")
    options.set_preference("network.proxy.type", 0)
    options.set_preference("devtools.jsonview.enabled", False)  # Scripts cannot reach its viewer's storage.
    return webdriver.Firefox(options, webdriver.FirefoxService(_find("geckodriver")))


class Page:
    def __init__(self, browser, address):
        self.browser, self.address = browser, address
        self.resize(*WIDE)

    def open(self, query):
        self.browser.get(f"{self.address}/?{query}")
        self.wait(lambda: self.texts("#status") != [""])

    def close(self):
        """Leaves the page, and returns the errors that its scripts raised."""
        errors = self.browser.execute_script(
            "Storage.prototype.setItem = () => {}; localStorage.clear(); return window.errors"
        )
        self.browser.get("about:blank")
        return errors

    def replace_tab(self):
        """Closes the tab, and goes on in an empty one."""
        old = self.browser.current_window_handle
        self.browser.switch_to.new_window("tab")
        new = self.browser.current_window_handle
        self.browser.switch_to.window(old)
        self.browser.close()
        self.browser.switch_to.window(new)
        self.resize(*WIDE)
        self.browser.get(f"{self.address}/api/about")

    def resize(self, width, height):
        size = {"width": width, "height": height}
        self.browser.browsing_context.set_viewport(context=self.browser.current_window_handle, viewport=size)

    def hold(self, call):
        """Keeps the page's calls of this name from the server until `release`."""
        self.browser.execute_script("window.held = { name: arguments[0], ...Promise.withResolvers() }", call)

    def release(self, fail=False):
        self.browser.execute_script(f"window.held.{'reject' if fail else 'resolve'}(); window.held = null")

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def actions(self):
        return ActionChains(self.browser, duration=0)

    def press(self, *keys):
        self.actions().send_keys(*keys).perform()

    def press_with_control(self, key):
        self.actions().key_down(Keys.CONTROL).send_keys(key).key_up(Keys.CONTROL).perform()

    def click_twice(self, selector, seconds):
        """As a mouse does it: the second click has a count of 2."""
        [box] = self.boxes(selector)
        if self.browser.name != "chrome":
            return self.actions().click(self.find(selector)).pause(seconds).click().perform()
        start, place = time(), {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        for count, kind in product((1, 2), ("mousePressed", "mouseReleased")):
            event = {
                "type": kind,
                "button": "left",
                "clickCount": count,
                "timestamp": start + seconds * (count - 1),
            }
            self.browser.execute_cdp_cmd("Input.dispatchMouseEvent", event | place)

    def confirming(self):
        self.browser.execute_script("window.confirm = () => true")

    def copy(self, text):
        """Puts text on the clipboard, by way of the page's own field."""
        self.find("#text").send_keys(text)
        self.press_with_control("a")
        self.press_with_control("x")
        self.find("#status").click()

    def choose(self, menu, value):
        """Picks an option, with the focus on its menu as after a click."""
        self.browser.execute_script("document.querySelector(arguments[0]).focus()", menu)
        self.find(f"{menu} option[value='{value}']").click()

    def fill(self, **fields):
        for name, text in fields.items():
            self.find(f"[name={name}]").clear()
            self.find(f"[name={name}]").send_keys(text)

    def each(self, selector, expression):
        """The expression for each `element`, read in one step because the page redraws as answers arrive."""
        script = f"return [...document.querySelectorAll(arguments[0])].map((element) => {expression})"
        return self.browser.execute_script(script, selector)

    def texts(self, selector):
        texts = self.each(
            selector, "element.matches('#history button') ? element.textContent : element.innerText"
        )
        return [" ".join(text.split()) for text in texts]

    def count(self, selector):
        return len(self.each(selector, "0"))

    def boxes(self, selector):
        return self.each(selector, "element.getBoundingClientRect().toJSON()")

    def wait(self, condition):
        with suppress(TimeoutException):
            WebDriverWait(self.browser, 60, 0.05).until(lambda _: condition())

    def expect(self, selector, *texts):
        self.wait(lambda: self.texts(selector) == list(texts))
        assert self.texts(selector) == list(texts)

    def expect_query(self, query):
        self.wait(lambda: self.browser.current_url.endswith(f"?{query}"))
        assert self.browser.current_url == f"{self.address}/?{query}"
