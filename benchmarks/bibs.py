"""Read race bibs that are drawn on real photos of people, against a start list of 30,000.

    python benchmarks/bibs.py COCO_FOLDER WORK [--seed 0]

COCO_FOLDER has `images/`, and COCO's instance files in `original/`. Their outlines say where the people are.
Each photo gets a clear bib on its largest person, and a listed number on a sign. Some get a bib on a smaller
person who is then blurred. A fifth have their bib's end covered. They are counted apart, with those that the
frame cuts.
"""

import argparse
import csv
import gzip
import json
import random
import time
from collections import Counter
from pathlib import Path

from faker import Faker
from matplotlib import get_data_path
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from cutline import Library

SIDE = 1_024
ENTRANTS = 30_000
FONTS = ("DejaVuSans-Bold", "DejaVuSansMono-Bold", "DejaVuSans", "DejaVuSerif-Bold", "STIXGeneralBol")


def start_list(draw):
    fake = Faker()
    fake.seed_instance(0)
    names = {}
    while len(names) < ENTRANTS:
        names[f"{fake.first_name()} {fake.last_name()}"] = None
    return {f"{draw.choice('MF')}{10_000 + at}": name for at, name in enumerate(names)}


def people(folder):
    """Each photo with an upright person of half its height, and the outlines of its people by size."""
    for file in sorted((folder / "original").glob("*instances*.json.gz")):
        data = json.loads(gzip.decompress(file.read_bytes()))
        for image in data["images"]:
            found = [
                one
                for one in data["annotations"]
                if one["image_id"] == image["id"] and one["category_id"] == 1 and not one["iscrowd"]
            ]
            found.sort(key=lambda one: -one["bbox"][3])
            path = folder / "images" / f"{image['id']:012}.jpg"
            if found and path.exists():
                _, _, width, height = found[0]["bbox"]
                if height >= 0.35 * image["height"] and height >= 1.25 * width:
                    yield path, (image["width"], image["height"]), found


def card(text, width, draw, sponsor=True):
    paper = Image.new("RGBA", (400, 260), draw.choice(["white", "#f4f1e6", "#ffe94a", "#cfe8ff"]))
    pen, font = ImageDraw.Draw(paper), Path(get_data_path(), "fonts", "ttf", f"{draw.choice(FONTS)}.ttf")
    digits = Image.new("RGBA", (900, 200))
    ink = draw.choice(["black", "#12245c", "#a01018"])
    ImageDraw.Draw(digits).text((10, 10), text, ink, ImageFont.truetype(font, 150))
    paper.alpha_composite(digits.crop(digits.getbbox()).resize((360, 105)), (20, 85))
    if sponsor:
        pen.text((200, 35), "CITY MARATHON 2031", ink, ImageFont.truetype(font, 30), "mm")
        pen.text((200, 228), "42.195 KM", ink, ImageFont.truetype(font, 28), "mm")
    return paper.resize(
        (round(width), round(0.65 * width * draw.uniform(0.9, 1.15))), Image.Resampling.LANCZOS
    )


def outline(person, scale, size):
    mask = Image.new("L", size)
    for points in person["segmentation"]:
        ImageDraw.Draw(mask).polygon([scale * one for one in points], 255)
    return mask


def pin(picture, person, scale, code, draw, covered=False):
    """At the middle of the body's outline, a little above the waist. Returns whether it is whole."""
    _, top, width, height = (scale * one for one in person["bbox"])
    y = round(top + height * draw.uniform(0.36, 0.5))
    left, _, right, _ = outline(person, scale, picture.size).crop((0, y - 9, picture.width, y + 9)).getbbox()
    bib = card(code, max(min(0.6 * width, height * draw.uniform(0.16, 0.22)), 56), draw)
    if covered:
        start = draw.choice([-0.1, 0.75]) * bib.width
        ImageDraw.Draw(bib).ellipse((start, 0, start + 0.35 * bib.width, bib.height), "#c58c6b")
    bib = bib.rotate(draw.uniform(-12, 12), Image.Resampling.BICUBIC, expand=True)
    picture.paste(bib, (round((left + right - bib.width) / 2), y - bib.height // 2), bib)
    return not covered and bib.width <= left + right <= 2 * picture.width - bib.width


def draw_photo(path, size, found, codes, draw, covered):
    scale = SIDE / max(size)
    picture = (
        Image.open(path).convert("RGB").resize([round(scale * one) for one in size], Image.Resampling.LANCZOS)
    )
    own, sign, behind = draw.sample(codes, 3)
    bodies = [outline(one, scale, picture.size) for one in found]
    for _ in range(50):
        board = card(sign, draw.uniform(90, 200), draw, sponsor=False)
        x, y = draw.randrange(picture.width - board.width), draw.randrange(picture.height - board.height)
        if not any(one.crop((x, y, x + board.width, y + board.height)).getbbox() for one in bodies):
            picture.paste(board, (x, y))
            break
    else:
        sign = None
    smaller = [one for one in found[1:] if 0.35 <= one["bbox"][3] / found[0]["bbox"][3] <= 0.75]
    if smaller:
        pin(picture, smaller[0], scale, behind, draw)
        picture = Image.composite(picture, picture.filter(ImageFilter.GaussianBlur(2.2)), bodies[0])
    whole = pin(picture, found[0], scale, own, draw, covered)
    truth = {own: "clear" if whole else "covered", sign: "sign", behind if smaller else None: "background"}
    return picture.filter(ImageFilter.GaussianBlur(0.6)), {code: part for code, part in truth.items() if code}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("coco", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    entrants, draw = start_list(random.Random(0)), random.Random(given.seed)
    folder = given.work / f"race-{given.seed}"
    folder.mkdir(parents=True, exist_ok=True)
    with (given.work / "entrants.csv").open("w", newline="") as stream:
        csv.writer(stream).writerows([("No", "Name"), *entrants.items()])
    truths = {}
    for at, (path, size, found) in enumerate({one[0]: one for one in people(given.coco)}.values()):
        picture, truths[path.stem] = draw_photo(path, size, found, list(entrants), draw, at % 5 == 4)
        if not (file := folder / path.name).exists():
            picture.save(file, quality=82)
    with Library(given.work / "library") as library:
        if not library.status().get("rosters"):
            library.load_knowledge(given.work / "entrants.csv")
        library.ingest(folder)
        start, cpu = time.perf_counter(), time.process_time()
        rows = library.caption(folder, event="City Marathon", taken="2031-05-17")
        seconds, cpu = time.perf_counter() - start, time.process_time() - cpu
    drawn, named = Counter(part for truth in truths.values() for part in truth.values()), Counter()
    for row in rows:
        parts = {entrants[code]: part for code, part in truths[row.id].items()}
        said = [parts.get(name.text, "wrong") for name in row.names if name.text in set(entrants.values())]
        named.update(said)
        if said != ["clear"] and (said or "clear" in parts.values()):
            print(row.id, truths[row.id], said, row.caption, row.reason, sep=" | ")
    print(*(f"{part}: {named[part]} named of {count}" for part, count in drawn.items()), sep="\n")
    print(f"right: {named['clear'] + named['covered']} of {named.total()} names")
    print(f"{seconds / len(rows):.2f} s and {cpu / len(rows):.2f} CPU s for each of {len(rows)} photos")


if __name__ == "__main__":
    main()
