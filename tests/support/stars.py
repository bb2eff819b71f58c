"""Reviews with one to five stars and an author. Their words only partly tell the stars."""

import random

from support.lab import write_csv

SIDES = "negative=1,2; positive=4,5"
_WORDS = ["awful", "poor", "bland", "fine", "good", "tasty", "great"]


def star_rows():
    draw = random.Random(0)
    rows = []
    for number in range(150):
        stars = draw.choice([1, 2, 3, 4, 5, 5])
        words = [_WORDS[min(6, max(0, stars + draw.randint(-4, 4)))] for _ in range(3)]
        words += [f"w{draw.randrange(30)}", f"n{number}"]
        rows.append((" ".join(words), str(stars), f"writer {draw.randrange(12)}"))
    return rows


def star_file(folder):
    return write_csv(folder / "stars.csv", star_rows(), ("text", "stars", "author"))


def sides(authors=False):
    """The texts and labels that `SIDES` leaves."""
    rows = [
        (text, "negative" if stars < "3" else "positive", author)
        for text, stars, author in star_rows()
        if stars != "3"
    ]
    return [*map(list, zip(*rows, strict=True))][: 3 if authors else 2]
