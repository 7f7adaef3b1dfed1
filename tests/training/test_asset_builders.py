import json
import re

from training.assets import pictures, voices
from training.assets.speaker import Speaker
from wordracer.audio.decode import decode
from wordracer.lexicon.curriculum import curriculum


def test_a_new_recording_is_the_word_alone_and_clear():
    heard, recording = voices.clearest("tractor", voices.takes(Speaker(), "tractor"))
    assert heard.accepted
    assert 0.4 < len(decode(recording)) / 16_000 < 1.3


def test_every_word_gets_a_picture_with_borrowed_emoji_drawn_in(tmp_path, monkeypatch):
    names = (pictures.HERE / "icons.csv").read_text().replace(",", " ").split()
    names += [*pictures.AVATARS.values()]
    for drawing in (pictures.HERE / "drawings").iterdir():
        names += re.findall('href="#(.+?)"', drawing.read_text())
    icons = tmp_path / "icons.json"
    icons.write_text(json.dumps({"icons": {name: {"body": f"[{name}]"} for name in names}}))
    monkeypatch.setattr(pictures, "ASSETS", tmp_path)

    pictures.main(icons)

    assert {path.stem for path in (tmp_path / "pictures").iterdir()} == set(curriculum())
    assert "[red-apple]" in (tmp_path / "pictures" / "fridge.svg").read_text()
