"""Annif's REST API, through the client that Annif's makers publish."""

import pytest
from annif_client import AnnifClient

from crossvoc.federation import Federation
from crossvoc.web.protocols import exchange

TOPIC = "https://example.org/topics/"
SUGGEST, BATCH = "v1/projects/topics/suggest", "v1/projects/topics/suggest-batch"


@pytest.fixture
def annif(url):
    return AnnifClient(f"{url}v1/")


def test_each_thesaurus_is_a_project_in_each_of_its_languages(annif):
    assert "Annif" in annif.api_info["title"]
    projects = {each["project_id"]: each for each in annif.projects}
    assert {"topics", "topics-en", "topics-de", "classes", "industries"} <= projects.keys()
    assert annif.get_project("topics-de") == projects["topics-de"]
    assert projects["topics-de"]["language"] == "de"
    assert projects["topics-de"]["vocab"]["languages"] == ["en", "de"]
    with pytest.raises(ValueError, match='no project "yso"'):
        annif.suggest("yso", "dikes")


def test_suggestions_are_those_of_map(annif, http):
    text = "Fish farming in cages"
    asked = {"text": text, "from": "text:en", "to": "topics", "limit": 3}
    mapped = http.get("api/map", params=asked).json()["terms"]
    found = annif.suggest("topics-en", text, limit=3)
    assert (found[0]["uri"], found[0]["label"]) == (f"{TOPIC}t32", "Aquaculture")
    expected = [(x["id"], pytest.approx(x["weight"], rel=1e-4)) for x in mapped]
    _, second = annif.suggest_batch("topics-en", [{"text": "dikes"}, {"text": text}], limit=3)
    for each in found, second["results"]:
        assert [(x["uri"], x["score"]) for x in each] == expected
    assert annif.suggest("topics-en", text, threshold=found[0]["score"]) == found[:1]
    assert annif.suggest("topics", text, limit=0) == annif.suggest("topics", "") == []
    assert annif.suggest("classes", "hydraulic engineering")[0]["notation"] == "E10"


def test_a_batch_keeps_its_order_and_tells_each_texts_language(annif):
    texts = [
        "Die Sturmflut und der Deich",
        "Cranes in the seaports",
        "",
        "Aquakultur und Fischzucht",
    ]
    documents = [{"text": text, "document_id": "same"} for text in texts] + [{"text": "tourism"}]
    found = annif.suggest_batch("topics", documents, limit=1)
    assert [each["document_id"] for each in found] == ["same"] * 4 + [None]
    labels = [[x["label"] for x in each["results"]] for each in found]
    assert labels == [["Sturmflut"], ["Seaports"], [], ["Aquakultur"], ["Tourism"]]


@pytest.mark.parametrize("word", ["cages", "salmon"])
def test_suggestions_follow_a_rejection_as_map_does(demo, word):
    opened, text = Federation.open(), f"{word} and salmon in the bay"
    opened.review.decide("reject", ("text:en", word), ("topics", "Aquaculture"))
    mapped = opened.map(text, "text:en", "topics").terms
    assert [x.id for x in opened.suggest([text], "topics")[0]] == [x.id for x in mapped] != []


@pytest.mark.parametrize("language", ["de", "German"])
def test_labels_come_in_the_language_asked_for(http, language):
    found = http.post(SUGGEST, data={"text": "storm surge", "language": language}).json()
    assert found["results"][0]["label"] == "Sturmflut"


def test_a_text_may_be_longer_than_a_write_and_come_in_chunks(http):
    found = http.post(SUGGEST, content=iter([b"text=", b"+" * 300_000, b"storm+surge"]))
    assert found.json()["results"][0]["label"] == "Storm surge"


@pytest.mark.parametrize(
    ("path", "sent", "status", "detail"),
    [
        (SUGGEST, {"data": {"limit": 1}}, 400, "text: Field required"),
        (SUGGEST, {"data": {"text": "a", "limit": -1}}, 400, "limit:"),
        (SUGGEST, {"data": {"text": "a", "threshold": "nan"}}, 400, "threshold:"),
        (SUGGEST, {"data": {"text": "a", "language": "fi"}}, 400, 'no labels in "fi"'),
        (SUGGEST, {"data": {"text": "a " * 500_001}}, 400, "1,000,000"),
        (SUGGEST, {"content": b"text=K%FCste"}, 400, "UTF-8"),
        (SUGGEST, {"json": {"text": "a"}}, 415, "x-www-form-urlencoded"),
        (BATCH, {"json": {"documents": [{"text": "a"}] * 33}}, 400, "at most 32"),
        (BATCH, {"json": {"documents": [{}]}}, 400, "documents.0.text"),
        (BATCH, {"content": b"[" * 5000}, 400, "Invalid JSON"),
        ("v1/projects/topics/learn", {"json": []}, 403, "corpus"),
    ],
)
def test_a_fault_is_a_problem_document(http, path, sent, status, detail):
    response = http.post(path, **sent)
    assert response.headers["content-type"] == "application/problem+json"
    assert response.status_code == response.json()["status"] == status
    assert detail in response.json()["detail"]


def test_a_body_past_the_limit_is_refused(http, monkeypatch):
    monkeypatch.setattr(exchange, "MOST_TEXT_BYTES", 100)
    assert http.post(SUGGEST, data={"text": "a" * 100}).status_code == 413
    assert http.post(SUGGEST, content=iter([b"text=", b"a" * 100])).status_code == 413
