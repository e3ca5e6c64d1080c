"""What builds cost in time and memory, each beside its peer in the same run.

    python benchmarks/builds.py [full] [changed] [small] [million]
    python benchmarks/builds.py omikuji --annif PATH

`full`, `changed` and `small` use `layers`; `million` generates its records. PATH is the `annif`
command of an environment with annif[omikuji]. Its run takes 10 to 30 minutes, and needs NLTK's
punkt_tab.
"""

import compileall
import gzip
import json
import shutil
from functools import cached_property
from itertools import islice
from pathlib import Path

from annif_projects import AnnifProjects
from generated import write_project
from tasks import arguments, built, print_table, variant
from timing import in_turns

import crossvoc


def compared(name, ours, peer, theirs, unit="s"):
    return [name, f"{ours:.3g} {unit}", peer, f"{theirs:.3g} {unit}", f"{ours / theirs:.2f}"]


def emptied(folder):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


class Builds:
    def __init__(self, options):
        self.folder, self.work = options.data / "layers", options.work.absolute() / "builds"
        self.annif, self.records = options.annif, options.records

    @cached_property
    def base(self):
        """A first build, with two sources in files that can be changed."""
        folder = emptied(self.work / "layers")

        def with_copies(tables):
            for name in ("nucleus", "repository"):
                copy = shutil.copyfile(tables["sources"][name]["path"], folder / f"{name}.jsonl.gz")
                tables["sources"][name]["path"] = copy.name

        config = variant(self.folder / "crossvoc.toml", folder, with_copies)
        return config, *built(config, folder / ".crossvoc")

    def full(self):
        cost = self.base[2]
        yield ["full build", str(cost), "", "", ""]
        yield compared("its duration", cost.seconds, "its CPU time", cost.cpu_seconds)

    def changed(self):
        """Each hundredth record of a source gets a new word, and loses the last of its title."""
        config, _, full = self.base
        store = config.parent / ".crossvoc"
        same = built(config, store)[1]
        yield compared("nothing changed, CPU", same.cpu_seconds, "full build", full.cpu_seconds)
        for name in ("repository", "nucleus"):
            with gzip.open(path := config.parent / f"{name}.jsonl.gz") as lines:
                records = list(map(json.loads, lines))
            for n, record in enumerate(records[::100]):
                record["title"] = f"Neuwort{name}{n} {record['title'].rpartition(' ')[0]}"
            with gzip.open(path, "wt") as file:
                file.writelines(json.dumps(record) + "\n" for record in records)
            cost = built(config, store)[1]
            yield compared(f"1% of {name}, CPU", cost.cpu_seconds, "full build", full.cpu_seconds)

    def small(self):
        """The first records of `nucleus`, whose headings are known from the records alone."""
        for count in (200, 2000):
            folder = emptied(self.work / f"small-{count}")
            with gzip.open(self.folder / "nucleus.jsonl.gz") as lines:
                (folder / "records.jsonl").write_bytes(b"".join(islice(lines, count)))
            config = folder / "crossvoc.toml"
            config.write_text(
                'language = "de"\n[thesauri.gnd]\n[sources.s]\npath = "records.jsonl"'
            )
            cost = built(config, folder / ".crossvoc")[1]
            yield [f"{count:,} records", str(cost), "", "", ""]

    def million(self):
        """Generated records, beside a tenth as many."""
        runs = []
        for count in (self.records // 10, self.records):
            config, queries = write_project(emptied(self.work / f"generated-{count}"), count)
            federation, cost = built(config, config.parent / ".crossvoc")
            runs.append((federation, 1000 * cost.cpu_seconds / count))
            yield [f"{count:,} records", str(cost), "", "", ""]
        (small, before), (large, after) = runs
        yield compared("CPU time for each record", after, "a tenth", before, "ms")
        for kind, texts in queries.items():
            ours, theirs = in_turns([large.search, small.search], texts)
            yield compared(f"warm query, {kind}", ours, "a tenth", theirs, "ms")

    def omikuji(self):
        """The CPU time in which it learns GND headings from the catalogue's German records."""
        _, federation, full = self.base
        config = self.folder / "crossvoc.toml"
        gnd, folder = federation.snapshot().thesauri["gnd"], emptied(self.work / "annif")
        peer = AnnifProjects(self.annif, folder, config, gnd).train("omikuji")
        yield compared("full build, CPU time", full.cpu_seconds, "Omikuji", peer)


def main():
    parser = arguments(__doc__)
    parser.add_argument("parts", nargs="*", default=["full", "changed", "small", "million"])
    parser.add_argument("--annif", default="annif", metavar="PATH")
    parser.add_argument("--records", type=int, default=1_000_000, help="for `million`")
    options = parser.parse_args()
    compileall.compile_dir(Path(crossvoc.__file__).parent, quiet=1)  # as installing a wheel does
    builds = Builds(options)
    for part in options.parts:
        print_table([part, "crossvoc", "peer", "peer's", "ratio"], list(getattr(builds, part)()))


if __name__ == "__main__":
    main()
