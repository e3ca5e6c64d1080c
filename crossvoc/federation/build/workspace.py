"""What the steps of a build share."""

from collections.abc import Callable
from contextlib import suppress

from crossvoc.federation.store.folder import Store, StoreError
from crossvoc.federation.store.inputs import Graphs, Inputs
from crossvoc.federation.store.manifest import Manifest, Part, Unfinished


class Workspace:
    """The store, the inputs as they were when the build began, and the parts that it may keep."""

    def __init__(self, store: Store, graphs: Graphs, progress: Callable[[str], None]) -> None:
        config = store.config
        self.config, self.store, self.graphs, self.progress = config, store, graphs, progress
        self.warnings: list[str] = []
        self.before: Manifest | None = None
        with suppress(StoreError):
            self.before = store.manifest()
        self.inputs = Inputs(config, graphs, self.before.files if self.before else {})
        self.digests = self.inputs.digests()
        store.close_like(config.folder / name for name in self.inputs.files)
        parts = self.before.parts() if self.before else []
        self._sound = {part.key: part for part in parts if not store.fault(part, read=True)}
        if len(self._sound) < len(parts):
            self.warnings.append("Parts of the store were damaged, and have been made again.")
        steps = store.unfinished().steps.items()
        self.unfinished = Unfinished(
            steps={k: own for k, own in steps if not any(store.fault(p, read=True) for p in own[1])}
        )

    def kept(self, key: str) -> Part | None:
        """The part that the build before made from the same inputs, if it is undamaged."""
        return self._sound.get(key)

    def step(self, name: str, key: str, make: Callable[[], list[Part]]) -> list[Part]:
        """Parts that outlive an interruption. They are made unless such a build left them."""
        left, parts = self.unfinished.steps.get(name, ("", []))
        if left != key:
            parts = make()
            self.unfinished = Unfinished(steps={**self.unfinished.steps, name: (key, parts)})
            self.store.note(self.unfinished)
        return parts
