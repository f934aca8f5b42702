"""Check Cutline's caption metrics against the values that the COCO benchmark publishes.

    python benchmarks/check_metrics.py FIXTURE_FOLDER

The folder holds tylin/coco-caption's example: its 1,000 results as written and as tokenized, their
tokenized references, the raw references of some, and `expected.json`.
"""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from cutline.models.metrics import score_tokenized, tokenize

TOLERANCE = 0.001  # On the scale of 100.


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder

    def read(name: str) -> Any:
        try:
            return json.loads((folder / f"{name}.json").read_text("utf-8"))
        except (OSError, ValueError) as error:
            parser.error(f"cannot read {name}.json in {folder}: {error}")

    captions = {str(row["image_id"]): row["caption"] for row in read("captions_val2014_fakecap_results")}
    references, results, published = read("gts_tokenized"), read("res_tokenized"), read("expected")
    pairs = [(caption, results[key][0]) for key, caption in captions.items()]
    raw = read("gts_raw_val2017_overlap")
    tokens = iter(tokenize([text for texts in raw.values() for text in texts]))
    wrong = sum(sorted(next(tokens) for _ in texts) != sorted(references[key]) for key, texts in raw.items())
    wrong += sum(
        found != pair[1] for found, pair in zip(tokenize([pair[0] for pair in pairs]), pairs, strict=True)
    )
    print(f"tokenizer: {wrong} mismatches in {len(pairs)} results and {len(raw)} sets of references")

    # The references come tokenized, and a second pass would change them: "bat." loses its full stop.
    expected = {f"bleu_{order}": score for order, score in enumerate(published["Bleu"], 1)}
    expected |= {name.lower(): published[name] for name in ("METEOR", "ROUGE_L", "CIDEr")}
    for name, score in score_tokenized(references, results)[0].items():
        matches = abs(score - 100 * expected[name]) <= TOLERANCE
        print(
            f"{name:8} {score:9.5f}  expected {100 * expected[name]:9.5f}  {'ok' if matches else 'MISMATCH'}"
        )
        wrong += not matches
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
