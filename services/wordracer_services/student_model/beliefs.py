"""A child's belief: the cached state, with whatever is new in the record folded in."""

import time
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa
from prometheus_client import Counter

from wordracer.students.model import Belief, StudentModel
from wordracer.students.registry import load_model, options_of
from wordracer_services.contracts.planning_pb2 import CachedModel
from wordracer_services.runtime.cache import Cache, model_key
from wordracer_services.store import children, evidence, priors
from wordracer_services.store.database import Database

LOOKUPS = Counter("wordracer_cache_lookups", "Look-ups of a child's model.", ["result"])
HITS, MISSES = LOOKUPS.labels("hit"), LOOKUPS.labels("miss")


class Beliefs:
    def __init__(self, cache: Cache, database: Database) -> None:
        self._cache = cache
        self._database = database
        self._models: dict[str, tuple[str | None, StudentModel[Any]]] = {}

    async def of(self, child_id: str, model_name: str, words: Sequence[str]) -> tuple[Belief, int]:
        """The belief, and how much evidence is behind it. A guest, with no id, has the prior."""
        key = model_key(child_id)
        stored = await self._cache.get(key) if child_id else None
        cached = CachedModel.FromString(stored or b"")
        belief, folded = await self._database.read(self._fold, child_id, model_name, words, cached)
        if folded and folded is not cached:
            await self._cache.set(key, folded.SerializeToString())
            if not await self._database.read(children.get, child_id):  # Erased meanwhile.
                await self._cache.delete(key)
        return belief, folded.evidence_count if folded else 0

    def _fold(
        self,
        connection: sa.Connection,
        child_id: str,
        model_name: str,
        words: Sequence[str],
        cached: CachedModel,
    ) -> tuple[Belief, CachedModel | None]:
        """Also gives what to cache: `cached` itself if nothing is new, None with no such child."""
        model = self._model(connection, model_name)
        child = children.get(connection, child_id)
        if not child:
            return model.believe(model.start(), words), None

        usable = (
            cached.fingerprint == model.fingerprint
            and cached.revision == child.revision
            and cached.evidence_count <= child.evidence_count
        )
        (HITS if usable else MISSES).inc()
        if usable:
            state, known = model.load(cached.state), cached.evidence_count
        else:
            state, known = model.start(child.age_months(child.created_at_s)), 0
        if not usable or known < child.evidence_count:
            news = evidence.between(connection, child_id, known, child.evidence_count)
            state = model.update(state, news)
            cached = CachedModel(
                fingerprint=model.fingerprint,
                revision=child.revision,
                evidence_count=child.evidence_count,
                state=model.dump(state),
            )
        return model.believe(state, words, time.time()), cached

    def _model(self, connection: sa.Connection, name: str) -> StudentModel[Any]:
        """Loaded again when the school installs a prior of its own."""
        prior_id = priors.latest_id(connection)
        if name not in self._models or self._models[name][0] != prior_id:
            population = None
            if prior_id and "population" in options_of(name):
                population = priors.body(connection, prior_id)
            self._models[name] = prior_id, load_model(name, population=population)
        return self._models[name][1]
