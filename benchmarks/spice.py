"""SPICE (Anderson et al. 2016). It needs Java 8 and Stanford CoreNLP 3.6.0, so only benchmarks run it."""

import json
import os
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import mean

from pycocoevalcap.spice import spice as package

from cutline.models.metrics import tokenize


def spice(
    references: Mapping[str, Sequence[str]], captions: Mapping[str, str], java: Path, corenlp: Path
) -> float:
    """The score times 100. Parses are kept in the jars' folder."""
    lines = iter(tokenize([text for key in captions for text in (captions[key], *references[key])]))
    rows = [
        {"image_id": key, "test": next(lines), "refs": [next(lines) for _ in references[key]]}
        for key in captions
    ]
    given, scored, cache = corenlp / "in.json", corenlp / "out.json", corenlp / "cache"
    given.write_text(json.dumps(rows), "utf-8")
    cache.mkdir(exist_ok=True)
    home = Path(package.__file__).parent
    jars = os.pathsep.join(map(str, (home / package.SPICE_JAR, home / "lib" / "*", corenlp / "*")))
    command = [
        java,
        "-Xmx8G",
        "-cp",
        jars,
        "edu.anu.spice.SpiceScorer",
        given,
        "-cache",
        cache,
        "-out",
        scored,
    ]
    subprocess.run([*command, "-subset", "-silent"], check=True, capture_output=True)
    return round(100 * mean(row["scores"]["All"]["f"] for row in json.loads(scored.read_bytes())), 1)
