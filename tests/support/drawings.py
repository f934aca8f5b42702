"""Drawn pictures with captions: few and plain enough for a tiny network to learn in seconds."""

import base64
import random
from itertools import product

import numpy as np
from desk import save
from PIL import Image, ImageDraw

THINGS = ("ball", "box", "tent")
GROUNDS = {"grass": "green", "snow": "white"}
SCENES = list(product(THINGS, GROUNDS))
TINY = {"encoder": "resnet18", "hidden": 48, "batch_size": 8}


def drawing(thing, ground, seed=0):
    draw = random.Random(seed)
    left, top, size = draw.randint(10, 40), draw.randint(10, 40), draw.randint(70, 85)
    picture = Image.new("RGB", (128, 128), GROUNDS[ground])
    pen, bounds = ImageDraw.Draw(picture), (left, top, left + size, top + size)
    if thing == "tent":
        pen.polygon([(left, top + size), (left + size, top + size), (left + size / 2, top)], fill="orange")
    else:
        (pen.ellipse if thing == "ball" else pen.rectangle)(bounds, fill="red" if thing == "ball" else "blue")
    return picture


def scene_captions(thing, ground, number):
    """Most say the same. The rest give a mask something to choose from."""
    usual = f"A man stands near a {thing} on the {ground} in a park."
    others = (
        f"A man stands on the {ground} in a park.",
        f"A dog sits near a {thing} in a park.",
        f"Two dogs sit near the {'boxes' if thing == 'box' else thing + 's'}.",
    )
    return [usual, usual, others[number % 3]]


def news_captions(thing, ground, number):
    name = ("Ada Vane", "Tom Reed", "Mia Holt")[number % 3]
    return [f"Rower {name} carries a {thing} across the {ground} at Heron Park on June {number + 1}, 2030."]


def data_set(folder, captions, copies=8):
    """The last two copies of each scene are for validation and for the test."""
    (folder / "images").mkdir(parents=True)
    rows = []
    for number, (thing, ground) in product(range(copies), SCENES):
        name = f"images/{thing}-{ground}-{number}.png"
        drawing(thing, ground, number).save(folder / name)
        split = {copies - 2: "val", copies - 1: "test"}.get(number, "train")
        rows.append({"image": name, "captions": captions(thing, ground, number), "split": split})
    return save(folder / "captions.jsonl", rows)


def regions_file(captions_file, width=12):
    """Bottom-up features for a data set, which tell its scenes apart."""
    lines = []
    for image in sorted((captions_file.parent / "images").iterdir()):
        features = np.zeros((3, width), np.float32)
        features[:, SCENES.index(tuple(image.stem.split("-")[:2]))] = 1
        boxes, encoded = (
            base64.b64encode(one.tobytes()).decode() for one in (features[:, :4].copy(), features)
        )
        lines.append(f"{image.stem}\t128\t128\t3\t{boxes}\t{encoded}\n")
    file = captions_file.with_name("regions.tsv")
    file.write_text("".join(lines), "ascii")
    return file
