"""Read race bibs that are drawn on real photos of people, against a start list of 30,000.

    python benchmarks/bibs.py COCO_FOLDER WORK [--seed 0]

COCO_FOLDER has `images/`, and COCO's instance files in `original/`. Their outlines say where the people
are. Each photo with people gets a creased bib on the largest ones, and a listed number on a sign. The
upright people are also cut out, and put in packs of up to five. Some shirts have a number printed above the
bib. Half of the frames are blurred behind their subject, bibs and all. A tenth of the bibs have an end
covered. They are counted apart, with those that the frame or another person cuts.
"""

import argparse
import csv
import gzip
import json
import random
import time
from collections import Counter
from pathlib import Path

import numpy as np
from faker import Faker
from matplotlib import get_data_path
from PIL import Image, ImageDraw, ImageFilter, ImageFont
from scipy.ndimage import map_coordinates

from cutline import Library

SIDE = 1_024
ENTRANTS = 30_000
PACKS = 50
FONTS = ("DejaVuSans-Bold", "DejaVuSansMono-Bold", "DejaVuSans", "DejaVuSerif-Bold", "STIXGeneralBol")
PRINTS = ("23", "10", "361", "42", "2029", "100")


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
            if found and path.exists() and stands(found[0], 0.35 * image["height"]):
                yield path, (image["width"], image["height"]), found


def stands(person, least):
    _, _, width, height = person["bbox"]
    return height >= max(least, 1.25 * width)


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


def creased(bib, draw):
    """Bent, shaded and turned, as paper is on a moving body."""
    pixels = np.pad(np.asarray(bib, float), ((6, 6), (0, 0), (0, 0)))
    down, across = np.indices(pixels.shape[:2])
    wave = np.sin(across / bib.width * draw.uniform(3, 9) + draw.uniform(0, 6))
    places = [down + 0.04 * bib.height * wave, across]
    pixels = np.dstack([map_coordinates(pixels[..., at], places, order=1) for at in range(4)])
    pixels[..., :3] *= (draw.uniform(0.6, 0.85) + 0.15 * wave)[..., None]
    return Image.fromarray(pixels.astype("uint8")).rotate(
        draw.uniform(-15, 15), Image.Resampling.BICUBIC, expand=True
    )


def pin(picture, body, code, draw):
    """At the middle of the body's outline, a little above the waist. Returns its box if it is whole."""
    left, top, right, bottom = body.getbbox()
    height = bottom - top
    y = round(top + height * draw.uniform(0.36, 0.5))
    if not (waist := body.crop((0, y - 9, picture.width, y + 9)).getbbox()):
        return None
    x = (waist[0] + waist[2]) // 2
    bib = card(code, max(min(0.6 * (right - left), height * draw.uniform(0.12, 0.2)), 48), draw)
    if draw.random() < 0.3:
        font = ImageFont.load_default(0.6 * bib.width)
        ImageDraw.Draw(picture).text(
            (x, y - bib.height), draw.choice(PRINTS), "white", font, "mm", stroke_width=1
        )
    if covered := draw.random() < 0.1:
        start = draw.choice([-0.1, 0.75]) * bib.width
        ImageDraw.Draw(bib).ellipse((start, 0, start + 0.35 * bib.width, bib.height), "#c58c6b")
    inside = all(
        body.crop((x + side, y, x + side + 1, y + 1)).getbbox() for side in (-bib.width // 3, bib.width // 3)
    )
    bib = creased(bib, draw)
    picture.paste(bib, (x - bib.width // 2, y - bib.height // 2), bib)
    whole = inside and not covered and bib.width <= 2 * x <= 2 * picture.width - bib.width
    return (x - bib.width // 2, y - 4, x + bib.width // 2, y + 4) if whole else None


def draw_photo(path, size, found, codes, draw):
    scale = SIDE / max(size)
    picture = (
        Image.open(path).convert("RGB").resize([round(scale * one) for one in size], Image.Resampling.LANCZOS)
    )
    own, sign, *others = draw.sample(codes, 4)
    bodies = [outline(one, scale, picture.size) for one in found]
    for _ in range(50):
        board = card(sign, draw.uniform(90, 200), draw, sponsor=False)
        x, y = draw.randrange(picture.width - board.width), draw.randrange(picture.height - board.height)
        if not any(one.crop((x, y, x + board.width, y + board.height)).getbbox() for one in bodies):
            picture.paste(board, (x, y))
            break
    else:
        sign = None
    truth, shallow = {sign: "sign"}, draw.random() < 0.5
    for code, person, body in zip(others, found[1:], bodies[1:], strict=False):
        share = person["bbox"][3] / found[0]["bbox"][3]
        if stands(person, 0) and share >= (0.35 if shallow else 0.55):
            whole = pin(picture, body, code, draw)
            truth[code] = "background" if shallow else "clear" if whole else "covered"
    if shallow:
        picture = Image.composite(picture, picture.filter(ImageFilter.GaussianBlur(2.2)), bodies[0])
    truth[own] = "clear" if pin(picture, bodies[0], own, draw) else "covered"
    return picture.filter(ImageFilter.GaussianBlur(0.6)), {code: part for code, part in truth.items() if code}


def cut_outs(photos):
    """Each photo's largest person, if they are whole and in one piece."""
    for path, size, (one, *_) in photos:
        left, top, width, height = one["bbox"]
        inside = min(left, top, size[0] - left - width, size[1] - top - height) > 1
        if inside and height >= 1.5 * width and len(one["segmentation"]) == 1:
            picture = Image.open(path).convert("RGBA").resize(size)
            picture.putalpha(body := outline(one, 1, size))
            yield picture.crop(body.getbbox())


def draw_pack(path, runners, codes, draw):
    """The runners overlap, and those at the back are half as tall as the leader."""
    picture = Image.open(path).convert("RGB").resize((SIDE, 683)).filter(ImageFilter.GaussianBlur(40))
    tallest, shallow, count = draw.uniform(400, 760), draw.random() < 0.5, draw.randint(2, 5)
    shares = [*sorted(draw.uniform(0.5, 0.8 if shallow else 1) for _ in range(count - 1)), 1]
    places = [*draw.sample([-2, -1, 1, 2], count - 1), 0]
    truth, bibs = {}, {}
    for share, place, code in zip(shares, places, draw.sample(codes, count), strict=True):
        runner = draw.choice(runners)
        runner = runner.resize([round(one * share * tallest / runner.height) for one in runner.size])
        body = Image.new("L", picture.size)
        x = SIDE / 2 + (place + draw.uniform(-0.25, 0.25)) * 0.24 * tallest - runner.width / 2
        corner = (round(x), round(200 - 0.24 * runner.height))
        body.paste(runner.getchannel("A"), corner)
        if shallow and not place:
            picture = picture.filter(ImageFilter.GaussianBlur(2.2))
        picture.paste(runner, corner, runner)
        truth |= {one: "covered" for one in truth if truth[one] == "clear" and body.crop(bibs[one]).getbbox()}
        bibs[code] = pin(picture, body, code, draw)
        truth[code] = "background" if shallow and place else "clear" if bibs[code] else "covered"
    return picture.filter(ImageFilter.GaussianBlur(0.6)), truth


def frames(coco, codes, draw):
    photos = list({one[0]: one for one in people(coco)}.values())
    runners = list(cut_outs(photos))
    for path, size, found in photos:
        yield path.stem, *draw_photo(path, size, found, codes, draw)
    for at in range(PACKS):
        yield f"pack-{at}", *draw_pack(draw.choice(photos)[0], runners, codes, draw)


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
    for name, picture, truth in frames(given.coco, list(entrants), draw):
        truths[name] = truth
        if not (file := folder / f"{name}.jpg").exists():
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
        if said.count("clear") < [*parts.values()].count("clear") or {*said} - {"clear", "covered"}:
            print(row.id, truths[row.id], said, row.caption, row.reason, sep=" | ")
    print(*(f"{part}: {named[part]} named of {count}" for part, count in drawn.items()), sep="\n")
    print(f"right: {named['clear'] + named['covered']} of {named.total()} names")
    print(f"{seconds / len(rows):.2f} s and {cpu / len(rows):.2f} CPU s for each of {len(rows)} photos")


if __name__ == "__main__":
    main()
