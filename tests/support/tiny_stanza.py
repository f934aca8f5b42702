"""Real Stanza models for Spanish, trained in seconds on generated sentences about invented people.

They know sentences like "La alcaldesa Prueba Ficticia visita el mercado de Villaprueba." and little else.
Lemmas are the words themselves.
"""

import hashlib
import json
import random
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock

from cutline.core.folders import cache_folder

NAMES = {
    "PER": ["Prueba Ficticia", "Fulano Ejemplo", "Mengana Muestra", "Zutano Ensayo"],
    "LOC": ["Villaprueba", "Puerto Ficticio", "Valdemuestra"],
    "ORG": ["Club Inventado", "Coro Imaginario"],
}
WORDS = {
    "role": ["alcaldesa", "ministra", "entrenadora"],
    "verb": ["visita", "inaugura", "recorre"],
    "thing": ["mercado", "museo", "estadio"],
}
# Each item is word/part of speech/number of the governing item/relation.
PATTERNS = [
    "PER/PROPN/2/nsubj verb/VERB/0/root el/DET/4/det thing/NOUN/2/obj de/ADP/6/case LOC/PROPN/4/nmod",
    "La/DET/2/det role/NOUN/4/nsubj PER/PROPN/2/appos verb/VERB/0/root el/DET/6/det thing/NOUN/4/obj "
    "de/ADP/8/case LOC/PROPN/6/nmod",
    "El/DET/2/det ORG/PROPN/3/nsubj verb/VERB/0/root el/DET/5/det thing/NOUN/3/obj en/ADP/7/case "
    "LOC/PROPN/3/obl",
    "PER/PROPN/2/nsubj habla/VERB/0/root con/ADP/4/case PER/PROPN/2/obl en/ADP/6/case LOC/PROPN/2/obl",
]


def tiny_stanza_dir() -> Path:
    """A folder for the setting `stanza_dir`, with the language "es". It is trained once for each user."""
    key = hashlib.sha256(Path(__file__).read_bytes() + version("stanza").encode()).hexdigest()[:12]
    folder = cache_folder() / f"test-stanza-{key}"
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            partial = folder.with_suffix(".part")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            # Training changes the global seeds and logging, so it gets a process of its own.
            done = subprocess.run([sys.executable, __file__, str(partial)], capture_output=True, text=True)
            assert done.returncode == 0, done.stderr[-3000:]
            partial.rename(folder)
    return folder


def _sentence(chance):
    """Rows of (word, part of speech, head, relation, name tag)."""
    items = [item.split("/") for item in chance.choice(PATTERNS).split()]
    phrases = [chance.choice((NAMES | WORDS).get(word, [word])).split() for word, *_ in items]
    starts = [0] + [1 + sum(map(len, phrases[:number])) for number in range(len(items))]
    rows = []
    for (kind, pos, head, relation), (first, *rest) in zip(items, phrases, strict=True):
        rows.append((first, pos, starts[int(head)], relation, f"B-{kind}" if kind in NAMES else "O"))
        rows += [(word, pos, len(rows), "flat", f"I-{kind}") for word in rest]
    return [*rows, (".", "PUNCT", 1 + [row[2] for row in rows].index(0), "punct", "O")]


def _write_corpus(folder):
    chance = random.Random(0)
    sentences = [_sentence(chance) for _ in range(60)]
    texts, labels, treebank = [], [], ""
    for rows in sentences:
        words = [row[0] for row in rows[:-1]]
        texts.append(" ".join(words) + ".")
        # The tokenizer's label for a character is 1 at the end of a word, and 2 at the end of a sentence.
        labels.append("0".join("0" * (len(word) - 1) + "1" for word in words) + "2")
        for number, (word, pos, head, relation, _) in enumerate(rows, 1):
            treebank += f"{number}\t{word}\t{word}\t{pos}\t{pos}\t_\t{head}\t{relation}\t_\t_\n"
        treebank += "\n"
    names = [[{"text": row[0], "ner": row[4]} for row in rows] for rows in sentences]
    for name, text in {
        "text": "\n\n".join(" ".join(texts[start : start + 3]) for start in range(0, 60, 3)),
        "labels": "\n\n".join("0".join(labels[start : start + 3]) for start in range(0, 60, 3)),
        "contractions.json": "[]",
        "treebank.conllu": treebank,
        "names.json": json.dumps(names),
    }.items():
        (folder / name).write_text(text, "utf-8")


def _train(folder):
    import torch
    from stanza.models import ner_tagger, parser, tagger, tokenizer

    torch.set_num_threads(1)
    _write_corpus(folder)

    def train(module, processor, options, **files):
        (folder / "es" / processor).mkdir(parents=True)
        arguments = f"--shorthand es_tiny --cpu --hidden_dim 32 --dropout 0 {options}".split()
        for option, name in (
            files | {"save_dir": f"es/{processor}", "save_name": f"es/{processor}/tiny.pt"}
        ).items():
            arguments += [f"--{option}", str(folder / name)]
        module.main(arguments)

    train(
        tokenizer,
        "tokenize",
        "--lang es --steps 150 --eval_steps 1000 --lr0 0.01 --batch_size 8 "
        "--max_seqlen 200 --unit_dropout 0.05",
        mwt_json_file="contractions.json",
        txt_file="text",
        label_file="labels",
        dev_txt_file="text",
        dev_label_file="labels",
    )
    small = (
        "--no_pretrain --no_char --word_emb_dim 16 --num_layers 1 --optim adam --lr 0.02 --word_dropout 0.02"
    )
    small += " --max_steps 100 --eval_interval 100"
    train(ner_tagger, "ner", f"{small} --batch_size 16", train_file="names.json", eval_file="names.json")
    small += " --lang es --deep_biaff_hidden_dim 32 --no_second_optim --word_cutoff 1"
    treebank = {"train_file": "treebank.conllu", "eval_file": "treebank.conllu"}
    train(tagger, "pos", f"{small} --batch_size 16", **treebank)
    train(parser, "depparse", f"{small} --batch_size 160 --no_checkpoint", **treebank)

    trained = ("tokenize", "ner", "pos", "depparse")
    spanish = {processor: {"tiny": {}} for processor in trained} | {"lang_name": "Spanish"}
    spanish["packages"] = {"default": dict.fromkeys(trained, "tiny") | {"lemma": "identity"}}
    (folder / "resources.json").write_text(json.dumps({"es": spanish, "spanish": {"alias": "es"}}))


if __name__ == "__main__":
    _train(Path(sys.argv[1]))
