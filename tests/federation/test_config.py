import pytest

from crossvoc.federation.config import load_config
from crossvoc.files.errors import InputError

GOOD = """\
# Küste
language = "GER"

[thesauri.gnd]
path = "gnd.ttl"

[thesauri.bk]

[concordances.gnd-bk]
path = [
    "gnd-bk.csv",
]
from = "gnd"
to = "bk"

[sources.union]
layer = 1
path = "union.csv"

[merge]
dimension = 1024
"""


@pytest.fixture
def load(tmp_path):
    def write_and_load(text, encoding="utf-8"):
        (tmp_path / "crossvoc.toml").write_bytes(text.encode(encoding))
        return load_config(tmp_path / "crossvoc.toml")

    return write_and_load


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_reads_the_file_however_it_was_saved(load, tmp_path, encoding, line_end):
    config = load(GOOD.replace("\n", line_end).replace("union.csv", "Bücher.csv"), encoding)
    assert (config.language, config.folder) == ("de", tmp_path)
    assert config.thesauri["bk"].path is None
    assert config.concordances["gnd-bk"].from_ == "gnd"
    assert (config.sources["union"].layer, config.merge.dimension) == (1, 1024)
    assert "Bücher.csv" in str(config.sources["union"].path)


@pytest.mark.parametrize(
    ("right", "wrong", "line", "message"),
    [
        ("layer =", "layr =", 17, '[sources.union] has no key "layr". Did you mean "layer"?'),
        ('path = "union', 'Path = "union', 18, 'Did you mean "path"?'),
        ("[sources.", "[source.", 16, 'Did you mean "sources"?'),
        ("dimension", "dimensions", 21, 'Did you mean "dimension"?'),
        ("from =", "form =", 13, 'Did you mean "from"?'),
        ('to = "bk"', "", 9, 'needs the key "to"'),
        ('from = "gnd"', 'from = "gdn"', 13, 'no thesaurus "gdn". Did you mean "gnd"?'),
        ("layer = 1", 'type = "record"', 17, 'Did you mean "records"?'),
        ('path = "union.csv"', 'url = "http://localhost"', 18, "needs a type"),
        ('"GER"', '"de, en"', 2, "one language code"),
        ('"GER"', '"Germann"', 2, 'Did you mean "german"'),
        ("layer = 1", "layer = -1", 17, "sources.union.layer: Should be greater than or equal"),
        ('"gnd-bk.csv",', "5,", 10, "concordances.gnd-bk.path: Should be a valid string"),
        ("[sources.union]", "[[sources]]", 16, "[sources.NAME]"),
        ("[sources.union]", '[sources."../x"]', 16, "cannot be a name"),
        ("[thesauri.bk]", "[thesauri.title]", 7, "another name"),
        ("[thesauri.bk]", "[thesauri.GND]", 7, "[thesauri.gnd] has this name too"),
        ('"union.csv"', r'"C:\Users\union.csv"', 18, "single quotes"),
        ('"union.csv"', "“union.csv”", 18, "straight quotes"),
        ('"union.csv"', "union.csv", 18, "needs quotes"),
    ],
)
def test_a_fault_is_named_with_its_line_and_remedy(load, right, wrong, line, message):
    with pytest.raises(InputError) as caught:
        load(GOOD.replace(right, wrong))
    assert caught.value.place.line == line
    assert message in caught.value.message


def test_a_missing_file_loads_and_fails_the_check_before_a_build(load, tmp_path):
    for name in ("gnd.ttl", "gnd-bk.csv", "Union.csv.gz"):
        (tmp_path / name).touch()
    config = load(GOOD)
    with pytest.raises(InputError, match=r'line 18: .*"union.csv". Did you mean "Union.csv.gz"'):
        config.check_files()
    load(GOOD.replace("union.csv", "U*.gz")).check_files()


def test_a_missing_or_empty_configuration_says_what_to_do(load, tmp_path):
    with pytest.raises(InputError, match="crossvoc init"):
        load_config(tmp_path)
    with pytest.raises(InputError, match=r"\[sources.NAME\]"):
        load("")


def test_the_benchmarks_configurations_load(shared):
    files = sorted(shared.glob("benchmarks/*/crossvoc.toml"))
    assert files
    for file in files:
        config = load_config(file)
        config.check_files()
        assert config.sources


def test_the_home_of_an_unknown_user_is_a_missing_file(load):
    with pytest.raises(InputError, match="no such configuration"):
        load_config("~no-such-user/crossvoc.toml")
    with pytest.raises(InputError, match=r'line 2: There is no file "~\$books.xlsx"'):
        load('[sources.a]\npath = "~$books.xlsx"').check_files()


def test_a_concordance_needs_a_file(load):
    with pytest.raises(InputError, match=r"line 10: concordances\.gnd-bk\.path"):
        load(GOOD.replace('"gnd-bk.csv",', ""))
