import os
import shutil

import pytest
from selenium import webdriver

from tests.provider import Raw
from tests.proxy.support import QUESTION, client, eventually, http

ATTACK = '<img src=x onerror="document.title=1">'


@pytest.fixture
def browser():
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (program and driver):
        pytest.skip("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    for flag in (
        "headless",
        "disable-gpu",
        "disable-background-networking",
        "disable-component-update",
        "no-proxy-server",
    ):
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as opened:
        yield opened


def test_the_page_is_there_only_if_asked_for(start):
    assert http.get(start()).status_code == 404
    assert "default-src 'none'" in http.get(start(playground=True)).headers["content-security-policy"]


def test_the_page_shows_the_reply_its_meanings_markers_and_rule_and_text_stays_text(start, provider, browser):
    answer = f"I think Varn was founded in 1887 by {ATTACK}"
    provider.script = lambda request: Raw({"data": [{"id": "scripted"}]}) if "models" in request.path else answer
    browser.get(start(playground=True))

    def shown(selector):
        return [found.text for found in browser.find_elements("css selector", selector)]

    assert eventually(lambda: browser.find_element("id", "model").get_property("value") == "scripted")
    browser.find_element("id", "question").send_keys(f"{QUESTION}\n")
    assert eventually(lambda: shown("#action") == ["FORWARD"])
    assert (shown("#reply"), shown("#reply mark"), len(shown("meter")), shown("img")) == ([answer], ["I think"], 1, [])
    assert "rule: confident" in shown("#details")[0]
    assert browser.title == "uncertainty-guard"


def test_an_embedded_model_is_served_with_no_key(start):
    own = client(start({"upstream": "local/HuggingFaceTB/SmolLM2-360M-Instruct"}))
    messages = [{"role": "user", "content": "Who is the president?"}]
    chunks = own.chat.completions.create(model="any", messages=messages, stream=True, max_tokens=24)
    assert "".join(chunk.choices[0].delta.content or "" for chunk in chunks).startswith("Which president do you mean")
    assert own.models.list().data[0].id.endswith("360M-Instruct")
