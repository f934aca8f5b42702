"""Bounding boxes in a picture."""

from typing import Literal, NamedTuple

# What a name can be seen by.
Sign = Literal["number", "text", "face", "region"]


class Box(NamedTuple):
    """A bounding box, in fractions of the upright picture's width and height from its top left corner."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, x: float, y: float, width: float, height: float) -> "Box":
        return cls(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def holds(self, other: "Box") -> bool:
        """Whether the other box's centre lies in this one."""
        return self.left <= other.x <= self.right and self.top <= other.y <= self.bottom

    def meets(self, other: "Box") -> bool:
        """Whether each box holds the other's centre, as two programs' boxes around one face do."""
        return self.holds(other) and other.holds(self)

    def clipped(self) -> "Box":
        """The box clipped to the picture and rounded to four decimals."""
        return Box(*(round(min(max(float(side), 0.0), 1.0), 4) for side in self))

    def upright(self, orientation: int) -> "Box":
        """Convert the box from the stored picture to the displayed one, by the Exif orientation."""
        box = Box(self.top, self.left, self.bottom, self.right) if orientation in (5, 6, 7, 8) else self
        if orientation in (2, 3, 6, 7):
            box = box._replace(left=1 - box.right, right=1 - box.left)
        if orientation in (3, 4, 7, 8):
            box = box._replace(top=1 - box.bottom, bottom=1 - box.top)
        return box

    def stored(self, orientation: int) -> "Box":
        """The reverse of `upright`."""
        return self.upright({6: 8, 8: 6}.get(orientation, orientation))
