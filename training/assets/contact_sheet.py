"""Print one page of every picture with its names, to look over in a browser.

python -m training.assets.contact_sheet > sheet.html
"""

from pathlib import Path

from wordracer.lexicon import assets
from wordracer.lexicon.curriculum import curriculum


def figure(path: Path, names: str) -> str:
    return f'<div><img src="{path.as_uri()}" width="100"><br><b>{path.stem}</b> {names}</div>'


def main() -> None:
    print('<body style="display:grid;grid-template-columns:repeat(auto-fill,112px);gap:8px 0;')
    print('font:12px sans-serif;text-align:center">')
    for entry in sorted(curriculum().values(), key=lambda entry: entry.theme):
        print(figure(assets.picture(entry.word), ", ".join(entry.alternatives)))
    for path in assets.avatars().values():
        print(figure(path, "(avatar)"))


if __name__ == "__main__":
    main()
