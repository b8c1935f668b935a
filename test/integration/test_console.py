"""The console in real Chromium. SAVA_SCREENSHOTS=FOLDER keeps what it looked like."""

import os
import re
import shutil
import time
from pathlib import Path

import pytest
from console_scenarios import WITH_CONSOLE, ask, ready_console
from scenarios import Witness, isolated_arguments
from stations import station

MARKUP = "<img src=x onerror=alert(1)> & <b>soap</b>"
QUIET = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-sync"


@pytest.fixture
def browser(tmp_path):
    if not (shutil.which("chromium") and shutil.which("chromedriver")):
        pytest.skip("chromium and chromedriver are not on PATH")
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    offline = ["--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    for flag in [
        *QUIET.split(),
        *offline,
        f"--user-data-dir={tmp_path}/profile",
        *["--no-sandbox"] * (not os.geteuid()),
    ]:
        options.add_argument(flag)
    # The station runs in real time, so the browser gives way to it.
    (gentle := tmp_path / "chromedriver").write_text('#!/bin/sh\nexec nice -n 19 chromedriver "$@"\n')
    gentle.chmod(0o755)
    with webdriver.Chrome(options, webdriver.ChromeService(str(gentle))) as driver:
        driver.set_window_size(1280, 1340)
        yield driver


class Page:
    def __init__(self, browser, operator):
        self.browser, self.operator = browser, operator

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def until(self, what, is_so):
        self.operator.expect(what, lambda: self.operator.listen(0.15) or is_so(), 20)

    def shows(self, selector, text):
        self.until(f"{text!r} in {selector}", lambda: text in self.find(selector).text)

    def press(self, order, key=""):
        self.browser.execute_script("scrollTo(0, 0)")  # or the driver may click it beneath the large buttons
        button = self.find(f"[data-order={order}]")
        self.until(f"{order} button", lambda: button.is_enabled() and button.is_displayed())
        self.find("body").send_keys(key) if key else button.click()

    def photograph(self, name):
        if folder := os.environ.get("SAVA_SCREENSHOTS"):
            self.browser.save_screenshot(f"{folder}/{name}.png")


def test_a_newcomer_plays_the_whole_story(tmp_path, browser, capfd):
    (secret := tmp_path / "secret").write_text("correct horse battery\n")
    arguments = isolated_arguments(tmp_path) | WITH_CONSOLE | {"seed": "4", "console_secret": secret}
    with station(arguments), Witness(arguments, watch_joints=False) as operator:
        operator.expect("ready station", lambda: operator.ready, 90)
        browser.get(operator.figure("console", "address"))
        page = Page(browser, operator)
        page.shows("#headline", "Enter the secret")
        page.find("#secret").send_keys("correct horse battery\n")
        page.shows("#headline", "Ready")
        assert operator.status.trial_id == 0

        page.press("start", "s")
        page.shows("#headline", "Running")
        operator.listen(3.0)
        page.press("stop", " ")
        page.shows("#message", "stopped by the operator")
        page.find("#note").send_keys(MARKUP)  # it has every shortcut's letter
        operator.listen(0.3)
        assert (operator.status.trial_id, operator.status.state) == (1, "held")
        page.press("failure")
        page.shows("#history", MARKUP)
        assert not browser.find_elements("css selector", "#history img")
        page.shows("#joints", "actuation bias")

        page.press("start")
        page.shows("#scene", "Simulator: done")
        page.press("success", "y")
        page.shows("#history", "Trial 2 succeeded")
        operator.insist("start_trial")
        operator.listen(0.2)
        operator.insist("report_failure")
        page.shows("#history", "too short")
        page.until(
            "views",
            lambda: browser.execute_script("return views.getContext('2d').getImageData(600, 150, 1, 1).data[0]"),
        )
        operator.listen(1.2)  # the refusal also comes as a fault, which moves the list down
        page.find("[data-video='1']").click()
        page.until("video", lambda: browser.execute_script("return video.currentTime > 0.3 && video.duration > 3"))
        page.photograph("desktop")
        browser.set_window_size(768, 1160)
        assert browser.execute_script("return document.documentElement.scrollWidth <= innerWidth")
        page.photograph("tablet")

        page.find("[data-order=drop][data-trial='1']").click()
        operator.expect("the drop", lambda: 1 not in operator.token.trial_ids)
        page.press("knock")
        page.shows("#answer", "each joint is off")
        assert Path(arguments["data_dir"], "knock.json").exists()
        page.press("probe", "p")
        page.shows("#history", "Trial 4 ")
    time.sleep(3)
    assert page.find("#headline").text == "No connection"
    assert not page.find("[data-order=start]").is_enabled()
    assert not re.search("Traceback|terminate", capfd.readouterr().err)


def test_two_stations_side_by_side_keep_to_themselves(tmp_path):
    first = isolated_arguments(tmp_path / "first") | {"console": "true"}
    second = first | {"namespace": f"{first['namespace']}_b", "data_dir": tmp_path / "second", "shift": "none"}
    with station(first), station(second), Witness(first) as one, Witness(second) as other:
        for operator in (one, other):
            operator.wait_until_ready()
        addresses = [ready_console(operator) for operator in (one, other)]
        assert [ask(address, "state")["namespace"] for address in addresses] == [one.namespace, other.namespace]
        one.start()
        one.listen(1.5)
        one.insist("report_failure")
        one.expect("token", lambda: one.token.trial_ids)
        other.assert_still()
        assert (other.commands, other.status.trial_id, list(other.token.trial_ids)) == ([], 0, [])
