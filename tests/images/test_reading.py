import base64
import io
import json
import sys

import pytest
from PIL import Image

from guard import InputError, ModelError
from guard.core.images import data_url, images_in, url_of
from guard.core.limits import MAX_IMAGE_BYTES
from guard.models.images import picture_at, url_of_file


def saved(image, form, **options):
    file = io.BytesIO()
    image.save(file, form, **options)
    return file.getvalue()


def half_black():
    image = Image.new("RGB", (64, 32), "white")
    image.paste("black", (0, 0, 32, 32))
    return image


def turned():
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(half_black().rotate(90, expand=True), "JPEG", exif=exif)


def transparent(colour, place):
    image = Image.new("RGBA", (64, 32), (0, 0, 0, 0))
    image.paste(colour, place)
    return saved(image, "PNG")


def sixteen_bits():
    image = Image.new("I;16", (64, 32), 65_535)
    image.paste(Image.new("I;16", (32, 32), 2_000))
    return saved(image, "PNG")


FILES = {form: saved(half_black(), form) for form in ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")}
FILES |= {"turned": turned(), "16 bits": sixteen_bits()}
FILES |= {"black on nothing": transparent("black", (0, 0, 32, 32))}
FILES |= {"white on nothing": transparent("white", (32, 0, 64, 32))}
FILES |= {"CMYK": saved(half_black().convert("CMYK"), "JPEG"), "1 bit": saved(half_black().convert("1"), "PNG")}


@pytest.mark.parametrize("name", FILES)
def test_an_image_reads_as_a_viewer_shows_it_however_it_was_saved(tmp_path, name):
    (file := tmp_path / "Picture 1.JPG").write_bytes(FILES[name])
    sent = url_of_file(str(file))
    as_a_provider_sees_it = Image.open(io.BytesIO(base64.b64decode(sent.partition(",")[2])))
    assert sent.startswith(f"data:image/{as_a_provider_sees_it.format.lower()};base64,")
    for picture in (as_a_provider_sees_it.convert("RGB"), picture_at(data_url(FILES[name], "image/png"), 512)):
        assert picture.size == (64, 32)
        assert max(picture.getpixel((8, 16))) < 40 < 215 < min(picture.getpixel((56, 16)))


def test_a_wholly_transparent_picture_is_white():
    assert picture_at(data_url(transparent("red", (0, 0, 0, 0)), "image/png"), 512).getpixel((0, 0)) == (255, 255, 255)


def test_a_large_picture_is_scaled_down():
    assert picture_at(data_url(saved(Image.new("L", (3000, 1500)), "PNG"), "image/png"), 1024).size == (1024, 512)


BAD = {
    "text": (b"not an image", "not a PNG, JPEG"),
    "empty": (b"", "not a PNG, JPEG"),
    "PostScript": (saved(half_black(), "EPS"), "not a PNG, JPEG"),
    "cut short": (saved(Image.effect_noise((200, 200), 50), "PNG")[:5000], "damaged or cut short"),
    "floats": (saved(Image.new("F", (8, 8), 0.5), "TIFF"), "32-bit"),
    "many bytes": (FILES["PNG"] + bytes(MAX_IMAGE_BYTES), "20 MiB"),
    "many pixels": (saved(Image.new("1", (9000, 9000)), "PNG"), "64 megapixels"),
    "a bomb": (saved(Image.new("1", (15000, 15000)), "PNG"), "64 megapixels"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_image_is_named_and_costs_nothing(run, provider, tmp_path, name):
    content, message = BAD[name]
    (tmp_path / "a.png").write_bytes(content)
    code, out, err = run("ask", "What is it?", "--image", "a.png", "--model", "openai/x", "--api-base", provider.url)
    assert (code, out, provider.requests) == (1, "", [])
    assert err.startswith("error: The image 'a.png' ")
    assert message in err
    with pytest.raises(InputError, match=message):
        picture_at(data_url(content, "image/png"), 512)


@pytest.mark.parametrize(
    ("name", "message"), [("gone.png", "No such file"), (".", "directory"), ("URL", "never fetch")]
)
def test_what_is_no_file(run, provider, name, message):
    code, _, err = run("ask", "What is it?", "--image", provider.url if name == "URL" else name)
    assert (code, provider.requests) == (1, [])
    assert message in err


def test_broken_base64():
    with pytest.raises(InputError, match="not valid base64"):
        picture_at("data:image/png;base64,AAAAA", 512)


def test_without_the_extra_the_error_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "PIL", None)
    with pytest.raises(ModelError, match=r"uncertainty-guard\[vision\]"):
        picture_at(data_url(FILES["PNG"], "image/png"), 512)


def test_the_command_sends_each_file_with_every_sample(run, provider, tmp_path):
    for form in ("PNG", "JPEG"):
        (tmp_path / form).write_bytes(FILES[form])
    provider.script = lambda request: "Black"
    model = ("--model", "openai/x", "--api-base", provider.url)
    code, out, _ = run("ask", "What colour is it?", "--image", "PNG", "--image", "JPEG", "--json", *model)
    assert (code, json.loads(out)["action"], len(provider.requests)) == (0, "forward", 4)
    for request in provider.requests:
        sent = list(map(url_of, images_in(request.body["messages"])))
        assert sent == [data_url(FILES["PNG"], "image/png"), data_url(FILES["JPEG"], "image/jpeg")]
