"""Pictures of real people, made from the two portraits that matplotlib and scikit-image ship."""

from importlib.resources import files
from pathlib import Path

from matplotlib import get_data_path
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageFont, ImageOps

_FONT = Path(get_data_path(), "fonts", "ttf", "DejaVuSans-Bold.ttf")


def officer():
    return (
        Image.open(Path(get_data_path(), "sample_data", "grace_hopper.jpg")).convert("RGB").resize((410, 480))
    )


def pilot():
    whole = Image.open(files("skimage") / "data" / "astronaut.png").convert("RGB")
    return whole.crop((60, 0, 380, 375)).resize((410, 480))


def another(portrait, take):
    """As in another frame: turned a little, lit otherwise, and perhaps from the other side."""
    turned = portrait.rotate(4 * (take % 3 - 1), Image.Resampling.BICUBIC, fillcolor="grey")
    lit = ImageEnhance.Brightness(turned).enhance(1.1 - 0.06 * take)
    return ImageOps.mirror(lit) if take % 2 else lit


def with_card(picture, text, at=(205, 395), size=44):
    picture = picture.copy()
    pen, font = ImageDraw.Draw(picture), ImageFont.truetype(_FONT, size)
    left, top, right, bottom = pen.textbbox(at, text, font, "mm")
    pen.rectangle((left - 14, top - 12, right + 14, bottom + 12), "white")
    pen.text(at, text, "black", font, "mm")
    return picture


def in_kit(portrait, colour):
    """Tinted all over, so that the shirt has that colour and the person is still a person."""
    return ImageOps.colorize(portrait.convert("L"), colour, "white")


def far_away(portrait):
    return portrait.resize((205, 240)).filter(ImageFilter.GaussianBlur(1.8))


def frame(file, *people, sign=None):
    """The people side by side, with room for a sign to their right."""
    picture = Image.new("RGB", (40 + 430 * len(people) + 330, 480), "#9aa79a")
    for at, one in enumerate(people):
        picture.paste(one, (40 + 430 * at, 480 - one.height))
    if sign:
        picture = with_card(picture, sign, (picture.width - 170, 120), 32)
    picture.save(file, quality=92)
    return str(file)
