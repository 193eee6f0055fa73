"""List English words from the commonest down, by their place in GPT-2's vocabulary, and write them into the package."""

import textwrap
from pathlib import Path

from transformers import AutoTokenizer

from guard import language

WORDS = 12_000

if __name__ == "__main__":
    ranks = {
        token[1:]: rank
        for token, rank in AutoTokenizer.from_pretrained("openai-community/gpt2").vocab.items()
        if token[0] == "Ġ"
    }
    # A word that is far more often capitalised is a name.
    common = (
        w for w in ranks if w.isascii() and w.isalpha() and w.islower() and ranks[w] < 1.5 * ranks.get(w.title(), 10**6)
    )
    words = sorted((word for word in common if len(word) > 2), key=ranks.get)[:WORDS]
    Path(language.__file__).with_name("common_words.txt").write_text(textwrap.fill(" ".join(words), 120) + "\n")
