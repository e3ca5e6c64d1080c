"""Changes take effect, also when they are too few for a build to train again."""

import json
import random
import shutil

import pytest

from crossvoc.core_vectors import numbering
from crossvoc.federation.build import corpus
from crossvoc.transformers.model import Model


@pytest.fixture(params=["all counted again", "only the changes counted"])
def copy(library, project, request, monkeypatch):
    if request.param == "only the changes counted":
        monkeypatch.setattr(corpus, "WORTH_UPDATING", 0)
    shutil.copytree(library.config.parent, project.folder, dirs_exist_ok=True)
    return project


@pytest.fixture
def inferred_rows(monkeypatch):
    """How many records were inferred in each batch of topics."""
    sizes, subjects = [], Model.subjects

    def counting(self, tokens, wanted, *others, **options):
        sizes.append(int(wanted["topics"].sum()))
        return subjects(self, tokens, wanted, *others, **options)

    monkeypatch.setattr(Model, "subjects", counting)
    return sizes


def test_a_new_records_words_and_codes_are_found_and_mapped_and_a_deleted_ones_are_gone(copy):
    before = (copy.folder / "partner.jsonl").read_text()
    new = [
        {"id": f"new{n}", "title": f"Zeppelin hangars {n}", "topics": ["T5"], "classes": ["Z9"]}
        | {"authors": ["Quaxby, Una"]}
        for n in range(4)
    ]
    catalogue = (copy.folder / "catalogue.jsonl").read_text()
    copy.append("catalogue.jsonl", new)
    copy.append("partner.jsonl", [{"id": "own", "title": "Zeppelin mooring", "classes": ["Z9"]}])
    federation = copy.open()
    assert not federation.build().learned
    assert federation.search("zeppelin").hits[0].id == "own"
    assert federation.search("classes:Z9", min_probability=1).total == 1
    assert federation.map("zeppelin", "text:en", "topics").terms[0].id == "T5"
    assert federation.map("Z9", "classes", "topics").terms[0].id == "T5"
    assert "own" in [hit.id for hit in federation.matches("topics:T5").hits()]
    assert [each.id for each in federation.review.complete("Z9")] == ["Z9"]

    copy.write("partner.jsonl", before).write("catalogue.jsonl", catalogue)
    assert not federation.build().learned
    answers = [
        federation.search("topics:T5", explain=True, facets=True, limit=100),
        federation.search("zepelin"),
        federation.map("T5", "topics", "text:en", limit=500),
        federation.map("T5", "topics", "classes", limit=500),
        federation.review.concept("topics", "T5"),
    ]
    shown = "".join(answer.model_dump_json() for answer in answers).lower()
    assert [trace for trace in ("zeppelin", "hangar", "z9", "quaxby") if trace in shown] == []
    assert not federation.search("zeppelin").hits
    assert not federation.map("zeppelin", "text:en", "topics").terms
    assert federation.review.complete("Z9") == []
    files = (path for path in copy.store.rglob("*") if path.is_file())
    assert [path for path in files if b"zeppelin" in path.read_bytes().lower()] == []


def counts(federation):
    """What was counted, by the terms' names, since their columns differ between two learnings."""
    model = federation.snapshot().model
    space, found = model.matrices.space, {}
    for column in space.in_use.nonzero()[0].tolist():
        term = space.term(column)
        found[term.scheme, term.id] = model.matrices.df[column], term.spelling
    for to in ("topics", "classes"):
        factors = model.transformers["association"].tables(to).title.z.tocoo()
        for word, concept, z in zip(*factors.coords, factors.data.tolist(), strict=True):
            found[space.ids[word], to, space.ids[space.span(to)[concept]]] = round(z, 4)
        found[to] = len(model.transformers["similarity"].tables(to).keys)
    return found


@pytest.mark.parametrize("seed", range(2))
def test_the_counts_after_small_changes_are_those_of_a_new_build(copy, seed):
    rng = random.Random(seed)
    records = list(map(json.loads, (copy.folder / "catalogue.jsonl").read_text().splitlines()))
    for round in range(3):
        del records[rng.randrange(len(records))]
        edited, other = rng.sample(records, 2)
        edited["title"] = f"{other['title']} novelty{'xyz'[round]}"
        records.insert(rng.randrange(len(records)), other)  # the very same record twice
        records.append({"id": f"n{round}", "title": "Airships", "classes": [f"Z{round}"]})
        assert not copy.write("catalogue.jsonl", records).open().build().learned
    updated = counts(copy.open())
    assert copy.open().build(relearn=True).learned
    assert updated == counts(copy.open())


def test_an_update_that_changes_no_record_changes_no_probability(copy):
    def guesses():
        return copy.open().map(title, "text:en", "topics").terms

    lines = (copy.folder / "catalogue.jsonl").read_text().splitlines()
    title = json.loads(lines[0])["title"]
    before = guesses()
    report = copy.write("catalogue.jsonl", list(map(json.loads, lines[::-1]))).open().build()
    assert report.changed and not report.learned
    exact = corpus.WORTH_UPDATING == 0  # counting all again adds in another order
    assert before and (guesses() == before if exact else guesses()[0].id == before[0].id)


def test_a_new_aligned_text_teaches_its_words_and_a_deleted_one_no_longer_does(
    project, monkeypatch
):
    def text(n, english, german):
        return {"id": str(n), "language": "en", "text": {"en": english, "de": german}}

    def translations(word):
        found = federation.map(word, "text:en", "text:de", methods=["alignment"])
        return [term.label for term in found.terms if term.label != word][:1]

    monkeypatch.setattr(corpus, "WORTH_UPDATING", 0)
    pairs = [("dike", "Deich"), ("ship", "Schiff"), ("tide", "Flut"), ("wind", "Sturm")]
    texts = [text(n, *pairs[n % 4]) for n in range(200)]
    config = 'language = "en"\n[sources.texts]\npath = "texts.jsonl"\n'
    project.write("crossvoc.toml", config)
    federation = project.write("texts.jsonl", [*texts, text("a", "gull", "Möwe")]).built()
    assert (translations("gull"), translations("kelp")) == (["möwe"], [])
    alone = [{"id": "b", "text": "gull"}, {"id": "c", "text": "Möwe", "language": "de"}]
    project.write("texts.jsonl", [*texts, text("d", "kelp dike", "Tang Deich"), *alone])
    assert not federation.build().learned
    assert list(map(translations, ("gull", "kelp", "ship"))) == [[], ["tang"], ["schiff"]]


def test_more_new_words_than_there_is_room_for_make_the_build_learn_again(project, monkeypatch):
    monkeypatch.setattr(numbering, "SPARE_WORDS", 3)
    project.write("crossvoc.toml", '[sources.notes]\npath = "notes.jsonl"\n')
    notes = [{"id": str(n), "title": "Dikes"} for n in range(100)]
    federation = project.write("notes.jsonl", notes).built()
    project.append("notes.jsonl", [{"id": "a", "title": "Kelp, gulls and terns"}])
    assert not federation.build().learned
    report = project.append("notes.jsonl", [{"id": "b", "title": "Seals"}]).open().build()
    assert report.learned and "too many new terms of text:en" in report.learning_reason
    assert [hit.id for hit in federation.search("seals OR terns", sort="title").hits] == ["a", "b"]


def test_inference_repeats_only_for_what_changed(library, copy, inferred_rows):
    before = library.inferred("web")
    records = list(map(json.loads, (copy.folder / "web.jsonl").read_text().splitlines()))
    records[1]["title"] = f"{library.signs[9][0]} {library.signs[9][1]}"
    new = {"id": "new", "title": f"{library.signs[8][0]} {library.signs[8][1]} abacus"}
    federation = copy.write("web.jsonl", [new, *records[1:]]).built()
    assert sum(inferred_rows) == 2
    after = library.inferred("web", federation)
    assert after.pop("new")["T8"] > 0.5 and after.pop("w1")["T9"] > 0.5
    assert after == {id: own for id, own in before.items() if id not in ("w0", "w1")}


def test_a_judgement_and_a_decision_infer_nothing_again(copy, inferred_rows):
    federation = copy.open()
    federation.feedback("topics:T1", "web", "w1", 1)
    federation.review.decide("reject", ("topics", "T1"), ("classes", "C0"))
    report = federation.build((told := []).append)
    assert (report.learned, told, inferred_rows) == (False, ["Testing the feedback"], [])


def test_a_rejected_class_no_longer_speaks_for_an_inferred_subject(library, copy):
    def reasons(result):
        return {step.id for hit in result.hits for trail in hit.trails for step in trail.steps}

    federation, options = copy.open(), {"sources": ["partner"], "explain": True, "limit": 100}
    before = library.inferred("partner", federation)
    assert "C0" in reasons(federation.search("topics:T1", **options))
    federation.review.decide("reject", ("topics", "T1"), ("classes", "C0"))
    after, result = (
        library.inferred("partner", federation),
        federation.search("topics:T1", **options),
    )
    assert "C0" not in reasons(result)
    assert {hit.id for hit in result.hits} == {id for id in after if after[id].get("T1", 0) >= 0.2}
    assert sum(own.get("T1", 0) for own in after.values()) < sum(
        own.get("T1", 0) for own in before.values()
    )
    assert [own.get("T2") for own in after.values()] == [own.get("T2") for own in before.values()]


def test_like_leaves_out_removed_terms(project):
    federation = project.coast().built()

    def like(*removed):
        return {hit.id for hit in federation.like("nucleus", "n3", removed=removed).hits}

    assert {"p2", "w2"} <= like()
    assert like(("topics", "T2")) & {"p2", "w2"} == {"w2"}
    assert "w2" not in like(("topics", "T2"), ("text:en", "herring"))


def test_a_new_version_of_a_plugin_makes_the_build_learn_again(project, monkeypatch):
    def install(version):
        folder = "site/extra.dist-info"
        (project.folder / "site").mkdir(exist_ok=True)
        project.write(f"{folder}/METADATA", f"Name: extra\nVersion: {version}\n")
        point = "extra = crossvoc.transformers.tables:Tables"
        project.write(f"{folder}/entry_points.txt", f"[crossvoc.transformers]\n{point}\n")

    federation = project.coast().built()
    install("1.0")
    monkeypatch.syspath_prepend(project.folder / "site")
    assert [federation.build().learned for _ in range(2)] == [True, False]
    install("1.1")
    assert [federation.build().learned for _ in range(2)] == [True, False]

    before = federation.search("topics:T1")
    assert any(hit.probability for hit in before.hits)
    shutil.rmtree(project.folder / "site/extra.dist-info")
    after = project.open().search("topics:T1")
    assert after.hits == before.hits
    assert after.warnings == ['The method "extra" is no longer installed. Run `crossvoc build`.']


def test_since_build_keeps_what_the_last_build_added(project):
    def added(query="herring", **options):
        result = federation.search(query, since_build=True, **options)
        assert result.total == sum(hit.match for hit in result.hits)
        return {hit.id for hit in result.hits}

    federation = project.coast().built()
    assert added(related=False) >= {"n3", "n4", "w2"}
    records = list(map(json.loads, (project.folder / "web.jsonl").read_text().splitlines()))
    records[1]["title"] = "Recipes, revised"
    project.write("web.jsonl", [{"id": "w4", "title": "Pickled herring"}, *records])
    project.append("partner.jsonl", [{"id": "p9", "title": "Cranes", "classes": ["X 1"]}]).built()
    assert (added(), added("*:*"), added("*:*", sources=["web"])) == ({"w4"}, {"w4", "p9"}, {"w4"})
    federation.build()
    assert added("*:*") == set()
