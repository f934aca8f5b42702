"""The paper's text-summarisation baseline: SumBasic (Nenkova and Vanderwende 2005) on a photo's context."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from cutline.core.spelling import words
from cutline.models.text import lexicon


def sumbasic(sentences: Sequence[str]) -> str:
    """Of the sentences with the commonest content word, the one whose words are commonest on average.

    A caption is one sentence, so the step that discounts the words already used never runs. Repeated
    sentences count each time, and their order does not matter. With no content word, the result is empty.
    """
    stop = lexicon.function_words()
    content = {text: [word for word in words(text) if word not in stop and word != "s"] for text in sentences}
    counts = Counter(word for text in sentences for word in content[text])

    def merit(text: str) -> tuple[int, Fraction, int]:
        found = [counts[word] for word in content[text]]
        return max(found), Fraction(sum(found), len(found)), len(found)

    return max(sorted(text for text in content if content[text]), key=merit, default="")
