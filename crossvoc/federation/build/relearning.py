"""Whether a build has to train the network and the ensembles again, which takes the longest."""

from collections.abc import Mapping

import numpy as np

from crossvoc.core_vectors.vocabulary import Hashes
from crossvoc.federation.build.collections import LoadedCollections
from crossvoc.federation.build.workspace import Workspace
from crossvoc.federation.store.digests import digest
from crossvoc.federation.store.inputs import table
from crossvoc.federation.store.manifest import Part
from crossvoc.transformers.plugin import installed

CHANGED_SHARE = 0.05
"""Of all records. Below it, new words and codes are learned only by the methods that count."""


def training_key(work: Workspace, loaded: LoadedCollections) -> str:
    """All that training depends on, except the content of the records."""
    shapes = {
        n: (each.role, sorted(each.stored.schemes), each.stored.kind)
        for n, each in loaded.all.items()
    }
    methods = {
        name: (point.value, point.dist and point.dist.version)
        for name, point in installed().items()
    }
    return digest(
        _beside_records(work, work.digests), shapes, methods, work.config.merge.parsed_languages()
    )


def training_to_keep(
    work: Workspace, loaded: LoadedCollections, *, relearn: bool
) -> tuple[Part | None, str]:
    """The training of the build before, if it will still do, and a sentence on why or why not."""
    if work.before is None:
        return None, "This is the store's first build, so everything was learned."
    if relearn:
        return None, "Learning again was asked for."
    training = work.kept(training_key(work, loaded))
    needed = [work.before.model, *(each.records for each in work.before.collections.values())]
    if training is None or not all(work.kept(part.key) for part in needed):
        now, then = _beside_records(work, work.digests), _beside_records(work, work.before.inputs)
        if changed := [name for name in now if now[name] != then.get(name)]:
            return None, f"Changed since the last learning: {', '.join(changed)}."
        for name, each in work.before.collections.items():
            own = loaded.all[name].stored if name in loaded.all else each
            if schemes := sorted({*each.schemes} ^ {*own.schemes}):
                return None, f'The records of "{name}" gained or lost {", ".join(schemes)}.'
        return None, "The model no longer fitted the collections, their schemes or the methods."
    taught = work.store.arrays(training, "taught")
    changed_records = sum(_changed(taught[name], each.digests) for name, each in loaded.all.items())
    total = sum(map(len, taught.values()))
    if not changed_records:
        return training, "No record has changed since the last learning."
    share = f"{changed_records:,} of {total:,} records changed since the last learning"
    if changed_records > CHANGED_SHARE * total:
        return None, f"{share}, more than {CHANGED_SHARE:.0%}."
    return (
        training,
        f"{share}. They are counted in; past {CHANGED_SHARE:.0%}, or with --relearn, "
        "a build trains again.",
    )


def _changed(before: Hashes, now: Hashes) -> int:
    """The number of records added or that of those removed, whichever is more. Repeats count."""
    if np.array_equal(before, now):
        return 0
    (ours, in_before), (theirs, in_now) = (np.unique(d, return_counts=True) for d in (before, now))
    _, here, there = np.intersect1d(ours, theirs, assume_unique=True, return_indices=True)
    return max(len(before), len(now)) - int(np.minimum(in_before[here], in_now[there]).sum())


def _beside_records(work: Workspace, digests: Mapping[str, str]) -> dict[str, str]:
    """The digests of all inputs but the sources and corpora."""
    config = work.config
    records = {table("sources", name) for name in config.sources}
    records |= {table("corpora", name) for name in config.corpora}
    return {name: value for name, value in digests.items() if name not in records}
