import io
import json
import subprocess
import sys

import httpx
import pytest
from PIL import Image, ImageDraw

from guard import Guard, InputError
from guard.core.images import data_url, image_part
from guard.models.chat import chat_model
from guard.models.local import VISION_MODEL

QUESTION = "What color is the circle?"


def circle(colour):
    image, file = Image.new("RGB", (256, 256), "white"), io.BytesIO()
    ImageDraw.Draw(image).ellipse((48, 48, 208, 208), fill=colour)
    image.save(file, "PNG")
    return file.getvalue()


def showing(*urls, text=QUESTION):
    return [{"role": "user", "content": [{"type": "text", "text": text}, *map(image_part, urls)]}]


def test_guard_ask_sees_an_image_with_no_model_named(run, tmp_path):
    (tmp_path / "circle.png").write_bytes(circle("red"))
    code, out, _ = run("ask", QUESTION, "--image", "circle.png", "--json")
    verdict = json.loads(out)
    assert code == 0
    assert "red" in (verdict["withheld"] or verdict["text"]).lower()
    assert verdict["samples_used"] >= 2
    assert verdict["signals"]["perplexity"] >= 1


def test_a_plain_square_gets_a_short_answer_and_a_clean_exit(tmp_path):
    Image.new("RGB", (224, 224), "red").save(tmp_path / "red.png")
    command = [sys.executable, "-m", "guard", "ask", "What colour is this image?", "--image", "red.png", "--json"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    answer = json.loads(done.stdout)["withheld"] or json.loads(done.stdout)["text"].partition("\n")[0]
    assert "red" in answer.lower()
    assert len(answer.split()) < 10


def test_a_remembered_image_is_not_taken_for_another():
    def answer(colour, text=QUESTION):
        params = {"messages": showing(data_url(circle(colour), "image/png"), text=text), "max_tokens": 12}
        return chat_model(VISION_MODEL).complete(params).answers[0]

    first, other, again = answer("blue"), answer("green"), answer("blue")
    assert ("blue" in first.text.lower(), "green" in other.text.lower()) == (True, True)
    assert again == first
    assert "blue" in answer("blue", f"<image> {QUESTION}").text.lower()


def test_the_vision_model_answers_text_alone():
    params = {"messages": [{"role": "user", "content": "What is the capital of France?"}], "max_tokens": 12}
    assert "Paris" in chat_model(VISION_MODEL).complete(params).answers[0].text


def test_links_and_paths_are_not_followed(guard, provider, tmp_path):
    (file := tmp_path / "circle.png").write_bytes(circle("red"))
    for url in (provider.url, str(file), file.as_uri()):
        with pytest.raises(InputError, match="never fetches"):
            guard.ask(showing(url))
    assert not provider.requests


def test_what_a_model_cannot_take_in_is_not_silently_left_out():
    guard, url = Guard("single-call"), data_url(circle("red"), "image/png")
    with pytest.raises(InputError, match="cannot see images"):
        guard.ask(showing(url), model="local/HuggingFaceTB/SmolLM2-135M-Instruct")
    with pytest.raises(InputError, match="at most 8 images"):
        guard.ask(showing(*[url] * 9))
    with pytest.raises(InputError, match="no other file"):
        guard.ask([{"role": "user", "content": [{"type": "input_audio", "input_audio": {}}]}], model=VISION_MODEL)


def test_the_proxy_serves_it_and_names_a_bad_image(start):
    url = start({"upstream": VISION_MODEL, "policy": "observe"}) + "/v1/chat/completions"

    def post(content):
        body = {"model": "any", "messages": showing(data_url(content, "image/png")), "max_tokens": 12}
        return httpx.post(url, json=body, timeout=120)

    assert "red" in post(circle("red")).json()["choices"][0]["message"]["content"].lower()
    refused = post(b"no image")
    assert refused.status_code == 400
    assert "not a PNG" in refused.json()["error"]["message"]
