"""Every feature through Python, HTTP and the command, each beside a peer in the same run.

    python benchmarks/speed.py [queries] [server] [features] [encoder] [readers]

The dense peer needs sentence-transformers. An exact search takes as long whatever the stored
vectors hold, so the records are not encoded, and the peer searches as many random vectors.
`builds.py` times the builds.
"""

import compileall
import shutil
import subprocess
import sys
import tracemalloc
from collections import deque
from contextlib import closing
from functools import cached_property, partial
from pathlib import Path

import numpy as np
from clients import one_and_many
from features import Project, Samples, features
from peers import Dense
from tasks import Task, arguments, built, print_table, variant
from timing import (
    CROSSVOC,
    HEADER,
    Client,
    compared,
    in_turns,
    milliseconds,
    process_times,
    serving,
)

import crossvoc
from crossvoc.federation import Federation, copy_demo

IMPORTS = [sys.executable, "-c", "import numpy, scipy.sparse, pydantic, typer"]
PARTS = "queries", "server", "features", "encoder", "readers"
QUERIES = 120
OPERANDS, CLIENTS, LOAD_SECONDS = 1000, 8, 6
SIX_LAYERS = "Xenova/all-MiniLM-L6-v2"


def peak_megabytes(pieces):
    """Of what is allocated while they are made. The store's mapped pages do not count."""
    tracemalloc.start()
    deque(pieces, 0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


class Speed:
    def __init__(self, options):
        self._data, self._work = options.data, options.work.absolute()
        self._own = self._work / "speed"
        shutil.rmtree(self._own, ignore_errors=True)
        self._own.mkdir(parents=True)

    @cached_property
    def layers(self):
        config, store = self._data / "layers" / "crossvoc.toml", self._work / "layers" / "all"
        built(config, store)
        return Project(config, store, "gnd", "bk", "repository")

    @cached_property
    def textfact(self):
        config, store = self._data / "textfact" / "crossvoc.toml", self._work / "textfact"
        built(config, store)
        return Project(config, store, "naics2012", "bea", "companies", "output")

    @cached_property
    def demo(self):
        config, store = copy_demo(self._own / "demo"), self._own / "demo-store"
        built(config, store)
        return Project(config, store, "topics", "classes", "preprints", "statistics")

    @cached_property
    def dense(self):
        dense, federation = Dense(), Federation.open(*self.layers[:2])
        shape = len(federation.snapshot().index.inverted), dense.encode(["a"]).shape[1]
        dense.vectors = np.random.default_rng(0).standard_normal(shape, np.float32)
        return dense

    def texts(self, task, count=QUERIES):
        queries = list(Task.read(self._data / "layers", task).queries.values())
        return queries[:: max(len(queries) // count, 1)][:count]

    def queries(self):
        print_table(HEADER, [*self._warm(), *self._cold(), *self._large()])

    def _warm(self):
        search = Federation.open(*self.layers[:2]).search
        for task, kind in ("all-de", "a label"), ("outer-en", "free text"):
            ours, dense = in_turns([search, self.dense.search], self.texts(task))
            yield compared(f"warm query, {kind}", ours, "dense encode and search", dense, "ms")
        labels = self.texts("all-de")
        counted, plain = in_turns([partial(search, facets=True), search], labels)
        yield compared("with totals and all facets", counted, "without facets", plain, "ms")

    def _cold(self):
        search = [*CROSSVOC, "search", *self.layers.where]
        commands = {
            "cold `search`, a label": [*search, self.texts("all-de")[1]],
            "cold `search`, free text": [*search, self.texts("outer-en")[1]],
            "`--help`": [*CROSSVOC, "--help"],
        }
        *ours, imports = process_times(*commands.values(), IMPORTS, runs=7)
        for name, own in zip(commands, ours, strict=True):
            yield compared(name, own, "the four imports", imports)

    def _large(self):
        federation = Federation.open(*self.layers[:2])
        samples = Samples(federation, self.layers)
        kinds = {
            "words": samples.words,
            "truncations": lambda count: [f"{word[:6]}*" for word in samples.words(count)],
        }
        for kind, drawn in kinds.items():
            many = milliseconds(federation.search, [" OR ".join(drawn(OPERANDS)) for _ in range(2)])
            one = milliseconds(federation.search, drawn(QUERIES))
            yield compared(f"`OR` of {OPERANDS:,} {kind}", many, "one of them", one, "ms")
        few, many = map(federation.matches, ("source:union", "source:union OR source:repository"))
        next(few.exported("ris"))  # imports the writer
        less, more = (peak_megabytes(each.exported("ris")) for each in (few, many))
        yield [
            f"export of {len(many):,}, memory",
            f"{more:.2f} MB",
            f"of {len(few):,}",
            f"{less:.2f} MB",
            f"{more / less:.2f}",
        ]

    def server(self):
        labels = self.texts("all-de", 1000)
        dense = 1000 / milliseconds(self.dense.search, labels[:40])
        with serving(*self.layers.where) as served:
            one, many = one_and_many(*served, labels, CLIENTS, LOAD_SECONDS)
        name = f"`serve`, {CLIENTS} clients with trails and facets ({many.megabytes:,.0f} MB)"
        peers = {"the dense peer": dense, "one client": one.rate}
        print_table(HEADER, [compared(name, many.rate, *each, "rate") for each in peers.items()])

    def features(self):
        """Python and HTTP beside the dense peer's query, and commands beside the four imports."""
        for name in "demo", "layers", "textfact":
            project = getattr(self, name)
            dense = milliseconds(self.dense.search, self.texts("all-de", 30))
            (imports,) = process_times(IMPORTS, runs=3)
            chosen = features(project, self._own)
            chosen = [each for each in chosen if name != "textfact" or "series" in each.name]
            with serving(*project.where) as (url, _):
                rows = [_timed(each, project, url, dense, imports) for each in chosen]
            peers = f"Python (dense: {dense:.1f} ms)", "HTTP", f"command (imports: {imports:.2f} s)"
            print_table([name, *peers], rows)

    def encoder(self):
        """On the demo, with titles as queries."""
        plain, folder = self.demo, self._own / "encoder"
        config = variant(plain.config, folder, lambda t: t.update(merge={"encoder": SIX_LAYERS}))
        built(config, folder / "store")
        projects = plain._replace(config=config, store=folder / "store"), plain
        opened = [Federation.open(*each[:2]) for each in projects]
        titles = sorted(set(Samples(opened[1], plain).titles(plain.source, QUERIES)))
        texts = [" ".join(title.split()[cut:]) for cut in (1, 2) for title in titles]
        warm = in_turns([each.search for each in opened], texts)
        searches = ([*CROSSVOC, "search", *each.where, texts[0]] for each in projects)
        cold = process_times(*searches, runs=3)
        print_table(
            HEADER,
            [
                compared("warm query with the encoder", warm[0], "without", warm[1], "ms"),
                compared("cold `search` with the encoder", cold[0], "without", cold[1]),
            ],
        )

    def readers(self):
        """`init` on the files of two projects, and each reader beside its parser."""
        rows = []
        for name, project in ("the demo", self.demo), ("layers", self.layers):
            folder, others = self._own / f"init {name}", ("*.toml", "*.qrels", ".*")
            shutil.copytree(project.config.parent, folder, ignore=shutil.ignore_patterns(*others))
            folder.chmod(0o700)
            times = process_times([*CROSSVOC, "init", "--force", folder], IMPORTS, runs=1)
            rows.append(compared(f"`init`, {name}", times[0], "the four imports", times[1]))
        print_table(HEADER, rows)
        sizes = {"readers.py": "--records=2000", "series_reading.py": "--observations=50000"}
        for script, size in sizes.items():
            subprocess.run([sys.executable, Path(__file__).with_name(script), size], check=True)


def _timed(feature, project, url, dense, imports):
    """The feature's row: for each interface its time, and in brackets the ratio to the peer's."""
    name, inputs, python, http, command = feature

    def warm(function):
        own = milliseconds(function, inputs)
        return f"{own:,.1f} ms ({own / dense:.2f})"

    row = [name, warm(python), "", ""]
    if http:
        with closing(Client(url)) as client:
            row[2] = warm(partial(http, client))
    if command:
        (own,) = process_times([*CROSSVOC, *command(inputs[0]), *project.where], runs=1)
        row[3] = f"{own:.2f} s ({own / imports:.2f})"
    return row


def main():
    parser = arguments(__doc__)
    parser.add_argument("parts", nargs="*", default=PARTS)
    options = parser.parse_args()
    compileall.compile_dir(Path(crossvoc.__file__).parent, quiet=1)  # as installing a wheel does
    speed = Speed(options)
    for part in options.parts:
        getattr(speed, part)()


if __name__ == "__main__":
    main()
