import unicodedata
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import Stemmer
from hypothesis import given
from hypothesis import strategies as st

from crossvoc.core_vectors.text import analysis
from crossvoc.core_vectors.text.analysis import (
    Analyzer,
    analyzer,
    fold,
    occurrences,
    spellings,
    words,
)
from crossvoc.core_vectors.text.languages import language_code


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ku\u0308sten\u00adschutz", ["küstenschutz"]),
        ("ﬁsh ＡＢＣ CO₂ Acme™", ["fish", "abc", "co2", "acme"]),
        ("women's women’s women´s workers' rights", ["women"] * 3 + ["workers", "rights"]),
        ("l'acqua dell’anno", ["l'", "acqua", "dell", "anno"]),
        ("C, C++ and C#; C++11", ["c", "c++", "and", "c#", "c++", "11"]),
        ("a+b x#ü", ["a", "b", "x", "ü"]),
        ("C's vitamin D don't", ["c", "vitamin", "d", "don't"]),
        ("snake_case a/b e-mail", ["snake", "case", "a", "b", "e", "mail"]),
        ("हिन्दी भाषा।", ["हिन्दी", "भाषा"]),
        ("İSTANBUL", ["istanbul"]),
        ("كِتَاب", ["كتاب"]),
        ("C++入門", ["c++", "入", "入門", "門"]),
        ("GPS衛星、データ・あ", ["gps", "衛", "衛星", "星", "デー", "ータ", "あ"]),
        ("ที่ดิน", ["ที่ดิ", "ดิน"]),
        ("?! \ud800 🙂", []),
    ],
)
def test_words(text, expected):
    assert words(text) == expected


@pytest.mark.parametrize(
    ("language", "query", "text", "other"),
    [
        ("en", "protecting coasts", "The protection of the coast", "The price of tea"),
        ("en", "cafe", "Cafés", "Tea rooms"),
        ("de", "STRASSEN Kueste", "Die Straße an den Küsten", "Der Preis"),
        ("fr", "ecole oeuvre", "Les œuvres de l'École", "Le prix"),
        ("it", "energie", "Il prezzo dell'energia", "Il prezzo del vino"),
        ("es", "campaña", "Las campañas", "La campana"),
        ("tr", "IŞIK", "ışıklar", "kitaplar"),
        ("ru", "библиотека", "История библиотеки", "История города"),
        ("el", "ΒΙΒΛΙΟΘΗΚΗ", "Οι βιβλιοθήκες", "Οι πόλεις"),
        ("hy", "գրադարանները", "գրադարանների", "քաղաք"),
        ("ar", "مكتبة", "تاريخ المكتبة", "تاريخ المدينة"),
        ("he", "ספר", "סֵפֶר חדש", "עיר חדשה"),
        ("hi", "किताब", "नई किताबें", "नया शहर"),
        ("ta", "நூலகம்", "புதிய நூலகங்கள்", "புதிய நகரம்"),
        ("zh", "海岸", "中国海岸线的保护", "图书馆的历史"),
        ("zh", "猫", "我的猫很小", "我的狗很小"),
        ("ja", "ﾃﾞｰﾀ", "図書館のデータベース", "図書館の歴史"),
        ("ko", "도서관", "도서관의 역사", "바다의 역사"),
        ("th", "ห้องสมุด", "ประวัติห้องสมุดไทย", "ทะเล"),
        ("gsw", "Chuchichäschtli", "s chuchichäschtli", "s Huus"),
    ],
)
def test_a_query_finds_its_text_in_each_script(language, query, text, other):
    stems = analyzer(language).stems
    assert stems(query)
    assert set(stems(query)) <= set(stems(text))
    assert not set(stems(query)) & set(stems(other))


@pytest.mark.parametrize(
    ("language", "text", "content"),
    [
        ("en", "What is the computer system that we don't use?", "computer system use"),
        ("de", "Welches Recht gilt für wen?", "recht gilt"),
        ("fr", "Qu'est-ce que la vitamine C d'orange?", "vitamine c orange"),
        ("it", "Qual è lo stato dell'acqua?", "stato acqua"),
        ("xx", "The Houses", "the houses"),
    ],
)
def test_only_function_words_are_dropped(language, text, content):
    assert [t.word for t in analyzer(language).tokens(text) if t.stem] == content.split()


def test_every_stop_word_can_occur():
    for path in (Path(analysis.__file__).parent / "stop_words").iterdir():
        assert analyzer(path.stem).stems(path.read_text("utf-8")) == []


def test_every_snowball_language_has_a_code_that_finds_its_stemmer():
    for name in set(Stemmer.algorithms()) - {"porter", "dutch_porter"}:
        assert len(language_code(name)) == 2
        assert analysis._snowball(language_code(name)) is not str, name


def test_tokens_point_into_the_original_text():
    text = "Große Ku\u0308sten\u00adorte, women’s ﬁsh 海岸"
    found = [text[t.start : t.end] for t in analyzer("de").tokens(text)]
    assert found == ["Große", "Ku\u0308sten\u00adorte", "women", "ﬁsh", "海", "海岸", "岸"]


TRICKY = st.text("aCnstlß İıΣς'’+#_-1\n\u0308\u00ad\u200dﬁ™½海のｶﾞ한\u1112\u1161กี่ำहि्")


LATIN = st.text(
    st.characters(max_codepoint=255) | st.characters(min_codepoint=0x2000, max_codepoint=0x2070)
)


@given(TRICKY | LATIN | st.text())
def test_all_ways_to_split_a_text_agree(text):
    tokens = analyzer("de").tokens(text)
    assert [t.word for t in tokens] == words(text) == [w.casefold() for w in spellings(text)]
    assert all(t.word in fold(text[t.start : t.end]) for t in tokens)


@given(TRICKY)
def test_decomposed_text_has_the_same_words(text):
    assert words(unicodedata.normalize("NFD", text)) == words(text)


def test_a_vector_counts_stems_and_keeps_their_first_spelling():
    vector = analyzer("ger").vector("Straßen und Deiche, die Strasse")
    assert (vector.scheme, vector.text) == ("text:de", "Straßen und Deiche, die Strasse")
    assert [t[1:4] for t in vector] == [("strass", 2.0, "straßen"), ("deich", 1.0, "deiche")]


def test_threads_get_the_same_stems_from_a_cache_that_overflows(monkeypatch):
    monkeypatch.setattr(analysis, "CACHED_STEMS", 10)
    texts = [f"walking{n} talked houses" for n in range(200)]
    with ThreadPoolExecutor(4) as pool:
        stems = list(pool.map(Analyzer("en").stems, texts))
    assert stems == [[f"walking{n}", "talk", "hous"] for n in range(200)]


@pytest.mark.parametrize(
    ("written", "code"),
    [
        (" Deutsch ", "de"),
        ("en_US", "en"),
        ("English (UK)", "en"),
        ("zh-Hant-TW", "zh"),
        ("nb", "no"),
        ("http://publications.europa.eu/resource/authority/language/ITA", "it"),
        ("Old Norse", "old norse"),
        ("x-Local", "x-local"),
        ("", ""),
    ],
)
def test_language_codes(written, code):
    assert language_code(written) == code


@given(st.text("ab AÄ'+#-_.1l海岸़क\u0308\u00ad", max_size=30) | st.text("aßS (,'-", max_size=30))
def test_looking_for_words_finds_them_where_splitting_does(text):
    tokens = analyzer("de").tokens(text)
    found = occurrences(text, set(spellings(text)), 99)
    assert [each[:2] for each in found] == sorted((token.start, token.end) for token in tokens)
