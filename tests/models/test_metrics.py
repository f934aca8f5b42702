import math
import re

import psutil
import pytest

from cutline.core.errors import CutlineError
from cutline.models.metrics import score_captions, tokenize
from cutline.models.plots import plot_precision_coverage


def test_scores_match_values_worked_out_by_hand(capfd, monkeypatch):
    monkeypatch.setenv("PATH", "")
    before = psutil.Process().children()
    references = {
        "same": ["Zoë throws\nfast balls.", "..."],
        "empty": ["Owls win big games", "Crowds cheer very loudly"],
        "unscored": [],
    }
    half = {"same": "zoë throws fast balls", "stray": "a ||| b"}
    scores, whole = score_captions(references, half, half | {"empty": "Owls win big games"})
    # Every n-gram is right, but four words stand against eight: the brevity penalty is e^(1 - 8/4).
    expected = {f"bleu_{order}": 100 / math.e for order in (1, 2, 3, 4)}
    # Precision is 1 and recall 1/2, weighted 0.85 to 0.15; a whole match has no fragmentation penalty.
    expected["meteor"] = 100 * 0.5 / (0.85 + 0.15 * 0.5)
    # One of two captions earns the maximum, which is 1 and 10.
    assert scores == pytest.approx(expected | {"rouge_l": 50, "cider": 500}, abs=1e-3)
    assert (whole["meteor"], whole["rouge_l"]) == pytest.approx((100, 100))
    assert capfd.readouterr() == ("", "")
    assert psutil.Process().children() == before


def test_each_text_stays_on_its_own_line():
    texts = [
        "",
        "A ||| b\r\nc\u2028d",
        "<a href='x",
        "y'> Café, 東京!",
        "(020) 555",
        "1234 🎉\ud83c\0",
        "No.",
        "5",
        "",
    ]
    tokens = tokenize(texts)
    assert tokens[:2] == ["", "a | | | b c d"]
    assert tokens[3].endswith("café 東京")
    assert tokens[5] == "1234"
    assert tokens[7:] == ["5", ""]


def test_nothing_to_score_against():
    with pytest.raises(CutlineError, match="no human caption"):
        score_captions({"a": ["..."]}, {"a": "Owls win"})


def test_the_plot_labels_its_curves_and_points(tmp_path):
    file = tmp_path / "plot.svg"
    plot_precision_coverage({"auto": [(80, 70), (10, 100)], "unused": []}, {"keywords": (100, 40)}, file)
    texts = set(re.findall("<!-- (.*) -->", file.read_text("utf-8")))
    assert {"auto", "keywords", "Coverage (%)", "Precision (%)"} <= texts
    assert "unused" not in texts


@pytest.mark.parametrize(("name", "cause"), [("plot.txt", "ends in .png"), ("gone/plot.png", "Cannot use")])
def test_a_plot_that_cannot_be_written(tmp_path, name, cause):
    with pytest.raises(CutlineError, match=cause):
        plot_precision_coverage({}, {}, tmp_path / name)
