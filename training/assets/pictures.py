"""Write the words' pictures and the children's avatars.

python -m training.assets.pictures ICONS_JSON

icons.csv names the Fluent emoji of most words. The others are in drawings/, where
`<use href="#red-apple"/>` borrows an emoji.
"""

import csv
import json
import re
import sys
from pathlib import Path

from wordracer.lexicon.assets import ASSETS

HERE = Path(__file__).parent
AVATARS = {
    "apple": "red-apple", "balloon": "balloon", "banana": "banana", "bear": "bear",
    "bee": "honeybee", "boat": "sailboat", "butterfly": "butterfly", "cactus": "cactus",
    "car": "automobile", "cat": "cat-face", "crab": "crab", "crown": "crown",
    "cupcake": "cupcake", "dinosaur": "sauropod", "dog": "dog-face", "dolphin": "dolphin",
    "drum": "drum", "flamingo": "flamingo", "flower": "tulip", "fox": "fox", "frog": "frog",
    "giraffe": "giraffe", "grapes": "grapes", "guitar": "guitar", "kite": "kite",
    "koala": "koala", "ladybug": "lady-beetle", "lion": "lion", "moon": "crescent-moon",
    "owl": "owl", "panda": "panda", "penguin": "penguin", "pizza": "pizza", "rainbow": "rainbow",
    "rocket": "rocket", "snowman": "snowman-without-snow", "star": "star", "turtle": "turtle",
    "unicorn": "unicorn", "watermelon": "watermelon",
}  # fmt: skip


def main(icons_json: Path) -> None:
    icons = {k: icon["body"] for k, icon in json.loads(icons_json.read_bytes())["icons"].items()}

    def emoji(name: str) -> str:
        return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">{icons[name]}</svg>\n'

    def drawing(path: Path) -> str:
        svg = path.read_text(encoding="utf-8")
        return re.sub(r'<use href="#(.+?)"(.*?)/>', lambda m: f"<g{m[2]}>{icons[m[1]]}</g>", svg)

    with (HERE / "icons.csv").open(encoding="utf-8") as file:
        pictures = {row["word"]: emoji(row["icon"]) for row in csv.DictReader(file)}
    pictures |= {path.stem: drawing(path) for path in (HERE / "drawings").glob("*.svg")}
    replace_folder(ASSETS / "pictures", pictures)
    replace_folder(ASSETS / "avatars", {name: emoji(icon) for name, icon in AVATARS.items()})


def replace_folder(folder: Path, svgs: dict[str, str]) -> None:
    folder.mkdir(exist_ok=True)
    for path in folder.iterdir():
        if path.stem not in svgs:
            path.unlink()
    for name, svg in svgs.items():
        (folder / f"{name}.svg").write_text(svg, encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
