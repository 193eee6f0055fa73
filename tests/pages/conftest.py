import os
import shutil

import pytest
from selenium import webdriver

from tests.proxy.support import eventually

FLAGS = ("headless", "disable-gpu", "disable-background-networking", "disable-component-update", "no-proxy-server")


class Page:
    def __init__(self, driver):
        self.driver = driver

    def texts(self, selector):
        """Of those that can be seen."""
        script = """return [...document.querySelectorAll(arguments[0])]
            .filter(own => own.checkVisibility()).map(own => own.textContent)"""
        return self.driver.execute_script(script, selector)

    def shows(self, selector, text):
        return eventually(lambda: any(text in own for own in self.texts(selector)), seconds=20)

    def value(self, name):
        return self.driver.find_element("id", name).get_property("value")

    def press(self, *keys):
        """Wherever the focus is."""
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()

    def assert_is_sound(self):
        """Nothing that was written has become an element, run, kept an escape code, or widened the page."""
        found = self.driver.execute_script(
            """return [document.querySelectorAll("body img, body script, body iframe").length, window.attacked ?? false,
            /[\\u001b\\u202e]/.test(document.body.textContent), document.documentElement.scrollWidth > innerWidth]"""
        )
        assert found == [0, False, False, False]


@pytest.fixture(scope="session")
def chromium():
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (program and driver):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    for flag in (*FLAGS, *["no-sandbox"] * (os.geteuid() == 0)):
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as opened:
        yield opened


@pytest.fixture(params=[(1200, 900), (375, 720)], ids=["desktop", "phone"])
def page(request, chromium):
    size = dict(zip(("width", "height"), request.param, strict=True))
    chromium.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {**size, "deviceScaleFactor": 1, "mobile": False})
    yield Page(chromium)
    chromium.get("about:blank")
