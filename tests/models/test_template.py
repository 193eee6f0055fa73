import base64
import io

import pytest
from PIL import Image
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

from guard import InputError
from guard.models.local import VISION_MODEL, LocalModel
from guard.models.vision import ImageEncoder

pytestmark = pytest.mark.slow

SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"
TURNS = "{% for turn in messages %}[{{ turn.role }}]{{ turn.content }}{% endfor %}"
NO_SYSTEM = (
    "{% for turn in messages %}"
    "{% if turn.role == 'system' %}{{ raise_exception('System role not supported') }}{% endif %}"
    "{% if (turn.role == 'user') != (loop.index0 % 2 == 0) %}{{ raise_exception('Roles must alternate') }}{% endif %}"
    "{% endfor %}"
)


def chat(*turns):
    return [{"role": role, "content": content} for role, content in turns]


@pytest.fixture
def prompt_under(tmp_path):
    """What a tiny model with this template is given to read."""

    def read(template, messages):
        tokenizer, config = AutoTokenizer.from_pretrained(SMALL), AutoConfig.from_pretrained(SMALL)
        config.num_hidden_layers, config.hidden_size, config.intermediate_size = 1, 18, 8
        tokenizer.chat_template = template
        tokenizer.save_pretrained(tmp_path)
        AutoModelForCausalLM.from_config(config).save_pretrained(tmp_path)
        model, given = LocalModel(str(tmp_path)), []
        model.load()[1].get_input_embeddings().register_forward_pre_hook(lambda _, inputs: given.append(inputs[0]))
        model.complete({"messages": messages, "max_tokens": 1})
        return tokenizer.decode(given[0][0])

    return read


@pytest.mark.parametrize(
    ("messages", "prompt"),
    [
        (chat(("user", "Hi")), "[user]Answer the question in one short sentence.\n\nHi"),
        (chat(("system", "Be kind.")), "[user]Be kind."),
        (
            chat(
                ("system", "Be kind."), ("user", "Hi"), ("assistant", "Yes?"), ("developer", "Rhyme."), ("user", "Go")
            ),
            "[user]Be kind.\n\nRhyme.\n\nHi[assistant]Yes?[user]Go",
        ),
    ],
)
def test_system_text_opens_the_first_user_turn_where_the_template_refuses_it(prompt_under, messages, prompt):
    assert prompt_under(NO_SYSTEM + TURNS, messages) == prompt


def test_a_template_that_takes_a_system_turn_gets_it(prompt_under):
    assert prompt_under(TURNS, chat(("system", "Be kind."), ("user", "Hi"))) == "[system]Be kind.[user]Hi"


@pytest.mark.parametrize(
    ("template", "cause"), [(NO_SYSTEM + TURNS, "Roles must alternate"), ("{{ messages[0].content + 1 }}", "str")]
)
def test_any_other_failure_of_the_template_is_an_input_error_with_its_cause(prompt_under, template, cause):
    with pytest.raises(InputError, match=f"The chat template of .* cannot take these messages: .*{cause}"):
        prompt_under(template, chat(("user", "Hi"), ("user", "Hello?")))


def test_the_same_holds_for_a_prompt_with_images():
    encoder, picture = ImageEncoder(VISION_MODEL.removeprefix("local/")), io.BytesIO()
    encoder._processor.chat_template = NO_SYSTEM + encoder._processor.chat_template
    Image.new("RGB", (8, 8)).save(picture, "PNG")
    urls = [f"data:image/png;base64,{base64.b64encode(picture.getvalue()).decode()}"]
    system = ("system", [{"type": "text", "text": "Be kind."}])
    user = ("user", [{"type": "image"}, {"type": "text", "text": "What is it?"}])

    prompt = encoder._processor.decode(encoder.inputs(chat(system, user), urls)["input_ids"][0])
    assert prompt.index("User:") < prompt.index("<image>") < prompt.index("Be kind.\n\nWhat is it?")
    with pytest.raises(InputError, match="Roles must alternate"):
        encoder.inputs(chat(user, user), urls * 2)
