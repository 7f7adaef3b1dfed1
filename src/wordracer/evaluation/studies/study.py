"""A study: who is in which condition, and the game that each phase makes."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from wordracer.evaluation.studies.design import Design, Play
from wordracer.game.deck import Deck, deck_of
from wordracer.game.rules import PICTURE_CHECK, Rules
from wordracer.game.state import Game
from wordracer.lexicon.pronunciations import normal_spelling
from wordracer.scoring.verdict import Leniency
from wordracer.students.model import StudentModel
from wordracer.students.registry import load_model, options_of

# The published robot rings in every round after the 27th, so attempts alone might never end a game.
ROUNDS_PER_ATTEMPT = 5


@dataclass(frozen=True)
class Participant:
    number: int  # From 1, in the order of enrolment.
    condition: str
    age_months: int | None = None  # At enrolment.

    @property
    def pseudonym(self) -> str:
        return f"p{self.number:03}"


@dataclass(frozen=True, eq=False)
class Study:
    text: str
    design: Design
    files: Mapping[str, bytes]
    _models: dict[tuple[str, str | None], StudentModel[Any]] = field(default_factory=dict)

    def condition_of(self, number: int) -> str:
        """Permuted blocks: each run of as many children as conditions has one in each."""
        conditions = sorted(self.design.conditions)
        block, place = divmod(number - 1, len(conditions))
        random.Random(f"{self.design.seed} block {block}").shuffle(conditions)
        return conditions[place]

    def settings(self, condition: str, phase: int) -> Play:
        layers = (self.design.play, self.design.conditions[condition], self.design.phases[phase])
        given = {
            key: getattr(layer, key)
            for layer in layers
            for key in layer.model_fields_set.intersection(Play.model_fields)
        }
        return self.design.play.model_copy(update=given)

    def every_setting(self) -> list[Play]:
        phases = range(len(self.design.phases))
        return [self.settings(each, phase) for each in self.design.conditions for phase in phases]

    def words(self, condition: str, phase: int) -> tuple[str, ...]:
        own = self.design.phases[phase]
        listed = self.design.conditions[condition].words.get(own.name, own.words)
        return tuple(map(normal_spelling, self.design.lists[listed]))

    def phase_named(self, name: str) -> int:
        return [phase.name for phase in self.design.phases].index(name)

    def model(self, name: str, kernel: str | None) -> StudentModel[Any]:
        """Always with the shipped prior: a school's could change during the study."""
        if (name, kernel) not in self._models:
            table = self.files[kernel] if kernel and "similarity" in options_of(name) else None
            self._models[name, kernel] = load_model(name, similarity=table)
        return self._models[name, kernel]

    def rules(self, who: Participant, phase: int) -> Rules:
        """For a whole phase in one game."""
        own, play = self.design.phases[phase], self.settings(who.condition, phase)
        scripted = own.activity != "race" and not own.adaptive
        if scripted:
            rounds: int | None = len(self.words(who.condition, phase))
        else:
            rounds = own.attempts * ROUNDS_PER_ATTEMPT if own.attempts else None
        usual = PICTURE_CHECK if own.activity == "check" else Rules(own.activity)
        mark = None if isinstance(play.pass_rule, str) else play.pass_rule
        return replace(
            usual,
            max_seconds=own.minutes and 60 * own.minutes,
            max_rounds=own.rounds or rounds or usual.max_rounds,
            max_attempts=own.attempts,
            scripted=scripted,
            robot_rounds=tuple(own.robot_rounds),
            model=play.model,
            policy=play.policy or usual.policy,
            scorer=play.scorer,
            dialect=play.dialect,
            leniency=Leniency(who.age_months, strict=play.pass_rule == "strict", pass_mark=mark),
            retries=play.retries,
            corrects=play.corrects and usual.corrects and play.feedback == "points",
            thanks_only=play.feedback == "thanks",
            robot_delay_s=play.robot_delay_s,
            robot_failure_pauses=play.robot_failure_pauses,
            gives_evidence=own.activity != "practice",
            audio_days=play.audio_days,
            study_phase=phase,
        )

    def game(self, who: Participant, phase: int, cut_short: Sequence[Game]) -> tuple[Rules, Deck]:
        """What is left of the phase after these games of it, which ended before their time."""
        rules, words = self.rules(who, phase), self.words(who.condition, phase)
        played = [each for game in cut_short for each in game.played]
        answers = sum(each.turn in ("right", "missed") for each in played)
        clock_s = sum(game.clock_s for game in cut_short)
        if rules.scripted:
            words = words_from(words, len(played))
        chance = random.Random(f"{self.design.seed} {who.number} {phase} {len(cut_short)}")
        rest = replace(
            rules,
            seed=chance.getrandbits(48),
            max_seconds=rules.max_seconds and max(rules.max_seconds - clock_s, 1.0),
            max_rounds=rules.max_rounds and rules.max_rounds - len(played),
            max_attempts=rules.max_attempts and rules.max_attempts - answers,
            robot_rounds=tuple(number - len(played) for number in rules.robot_rounds),
        )
        return rest, deck_of(words)


def words_from(words: tuple[str, ...], rounds_played: int) -> tuple[str, ...]:
    """A scripted list, turned so that it starts at the next word."""
    start = rounds_played % len(words)
    return words[start:] + words[:start]


def ran_its_course(game: Game) -> bool:
    """Finished by its own rules, and not by an adult or a long pause."""
    return game.phase == "finished" and game.last_round
