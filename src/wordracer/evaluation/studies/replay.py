"""Make each choice of an exported study again, from the seeds and the evidence alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from wordracer.evaluation.studies.record import ChildRecord, RoundRow, StudyRecord
from wordracer.evaluation.studies.study import Study
from wordracer.game import rounds
from wordracer.game.events import Planned
from wordracer.game.state import Game, Round
from wordracer.selection.plan import Plan, PlayedRound, Situation
from wordracer.selection.registry import load_policy
from wordracer.students.evidence import Evidence
from wordracer.students.model import Belief, StudentModel


@dataclass(frozen=True)
class Replayed:
    played: RoundRow
    plan: Plan
    choices: tuple[str, ...]  # A picture check's.
    stood_in: bool  # The model's plan came too late, so the game took a runner-up of the last.

    @property
    def same(self) -> bool:
        again = (self.plan.word, self.plan.robot_rings, "|".join(self.choices))
        return again == (self.played.word, self.played.robot_rings, self.played.choices)


def believe(
    model: StudentModel[Any],
    age_months: float | None,
    evidence: Sequence[Evidence],
    words: Sequence[str],
    game_started_s: float,
) -> Belief:
    """A study's belief, in play and in replay alike. It depends on no clock and no cache."""
    return model.believe(model.update(model.start(age_months), evidence), words, game_started_s)


def replay(record: StudyRecord, model: StudentModel[Any] | None = None) -> list[Replayed]:
    """With another `model`: what it would have chosen in each round, given the same answers."""
    return [each for child in record.children for each in _replay(record.study, child, model)]


def _replay(
    study: Study, record: ChildRecord, other: StudentModel[Any] | None
) -> Iterator[Replayed]:
    who, earlier = record.child.participant, dict[int, list[Game]]()
    for row in record.games:
        phase = study.phase_named(row.phase)
        rules, deck = study.game(who, phase, earlier.setdefault(phase, []))
        game = Game(row.seed, rules, deck)
        for played in (each for each in record.rounds if each.game == row.game):
            rounds.follow_script(game)
            if game.upcoming:
                planned = game.upcoming
            elif played.evidence_count is None:
                planned = rounds.stand_in(game)
            else:
                model = other or study.model(
                    rules.model, study.settings(who.condition, phase).kernel
                )
                seen = [e.evidence for e in record.evidence if e.number <= played.evidence_count]
                belief = believe(model, who.age_months, seen, tuple(deck), row.started_at_s)
                plan = load_policy(rules.policy).plan(belief, Situation(row.seed, game.played))
                planned = Planned(played.round, plan)
            stood_in = played.evidence_count is None and not rules.scripted
            yield Replayed(played, planned.plan, rounds.choices(game, planned), stood_in)
            game.round = Round(planned, played.began_at_s, played.began_at_s)
            game.played += (PlayedRound(played.word, played.turn),)
        earlier[phase].append(game)
