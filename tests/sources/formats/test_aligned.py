import gzip

import pytest

from crossvoc.files.errors import InputError

TMX = """<?xml version="1.0" encoding="UTF-16"?>
<!DOCTYPE tmx SYSTEM "tmx14.dtd">
<tmx version="1.4"><header srclang="de-CH"/><body>
<tu><note>checked</note>
  <tuv xml:lang="de-CH"><seg>Hohe <bpt i="1">&lt;b></bpt>Deich<ept i="1">&lt;/b></ept>e</seg></tuv>
  <tuv lang="EN"><seg>High<ph>&lt;br/></ph><hi>dikes</hi></seg></tuv></tu>
<tu><tuv xml:lang="de"><seg/></tuv></tu>
</body></tmx>"""


@pytest.mark.parametrize("name", ["a.tmx", "a.xml"])
def test_tmx_gives_words_without_mark_up(read, notes, name):
    [record] = read({name: TMX.encode("utf-16")})
    assert record.text == {"de": "Hohe Deiche", "en": "High dikes"}
    assert notes.counts == {"translation units with no text": 1}


def test_files_named_by_language_are_paired_line_by_line(read, notes):
    files = {
        "c.de": "Deich\n\nDüne\u2028x\nSand\n\n",
        "c.it.gz": gzip.compress(b"diga\n\nduna\n\n"),
    }
    assert [(record.id, record.text) for record in read(files, path="c.*")] == [
        ("c#1", {"de": "Deich", "it": "diga"}),
        ("c#3", {"de": "Düne\u2028x", "it": "duna"}),
    ]
    assert notes.counts == {"lines with no translation": 1}


def test_aligned_states_the_languages_of_other_names(read):
    files = {"z.txt": "Deich\n", "a.txt": "dike\n"}
    assert [r.text for r in read(files, aligned=["ger", "en"])] == [{"de": "Deich", "en": "dike"}]
    with pytest.raises(InputError, match="each of the 2 files"):
        read(files, aligned=["de"])


def test_files_of_unequal_length_are_refused(read):
    with pytest.raises(InputError, match=r"c\.de, line 2: .*c\.en has only 1 line,"):
        read({"c.de": "a\nb\n", "c.en": "a\n"})
