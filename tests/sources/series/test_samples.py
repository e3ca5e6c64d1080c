"""Files as the agencies ship them, against the cells that are known to be true."""

import json
import zipfile

import pytest

from crossvoc.files.errors import InputError
from crossvoc.thesauri.thesaurus import Thesaurus

FOR_DISPLAY = ("genesis_table_de.csv", "genesis_table_en.csv", "bls_cpi.xlsx")


@pytest.fixture
def samples(shared):
    return shared / "samples/series"


def test_every_expected_cell_comes_out_exactly(read, samples):
    checked = 0
    for name, expected in json.loads((samples / "expected.json").read_text()).items():
        if name in FOR_DISPLAY or not expected["checks"]:
            continue
        records = read.files(str(samples / name)).values()
        for check in expected["checks"]:
            [series] = [
                record.series
                for record in records
                if {*check["key"].values()} <= {c.code for c in record.series.dimensions.values()}
            ]
            [found] = [seen for seen in series.observations if seen.period == check["period"]]
            assert found == (check["period"], check["value"], check.get("flag", "")), name
            checked += 1
    assert checked == 24


@pytest.mark.parametrize("name", FOR_DISPLAY)
def test_a_table_for_display_gives_its_cells(read, samples, name):
    records = read.files(str(samples / name)).values()
    cells = {seen[:2] for record in records for seen in record.series.observations}
    checks = json.loads((samples / "expected.json").read_text())[name]["checks"]
    assert checks
    assert {(check["period"], check["value"]) for check in checks} <= cells


@pytest.mark.parametrize(
    ("pattern", "id", "about"),
    [
        ("worldbank*", "DEU.NY.GDP.MKTP.CD", ("current US$", "Germany", "annual")),
        ("fred*", "INDPRO", ("", "", "monthly")),
        ("destatis*", "destatis_opendata.Originalwert_2021=100", ("2021=100", "", "monthly")),
        ("genesis_flat*", "81000.VGR014.DG.VGRPKM.2020=100", ("2020=100", "Deutschland", "annual")),
        (
            "*.tsv",
            "eurostat_sdg_08_10.A.CLV20_EUR_HAB.B1GQ.DE",
            ("chain-linked volumes (2020) euro per head", "Germany", "annual"),
        ),
        ("insee*", "IPI-2010-A21.M.B.BRUT", ("SO", "France (metropolitan)", "monthly")),
        (
            "*stat2.json",
            "nama_10_gdp.CP_MEUR.B1GQ.AT",
            ("Current prices, million euro", "Austria", "annual"),
        ),
    ],
)
def test_unit_region_and_frequency_are_kept(read, samples, pattern, id, about):
    series = read.files(str(samples / pattern))[id].series
    assert (series.unit, series.region, series.frequency) == about


def test_a_structure_in_the_same_zip_labels_the_data_in_each_language(read, samples):
    with zipfile.ZipFile(read.folder / "bulk.zip", "w") as archive:
        for file in [*samples.glob("eurostat_compact*"), *samples.glob("insee*")]:
            archive.write(file, file.name)
    records = read.files("bulk.zip", language="de")
    austria = records["nama_10_fcs.A.CLV05_MEUR.P311_S14.AT"]
    assert austria.series.dimensions["geo"] == ("AT", "Österreich")
    assert "Austria" in austria.text["en"]
    assert records["IPI-2010-A21.M.B.BRUT"].series.dimensions["FREQ"] == ("M", "Monthly")
    assert read.notes.lines() == []


def test_a_structure_alone_says_what_is_missing(read, samples):
    with pytest.raises(InputError, match="no figures"):
        read.files(str(samples / "insee_ipi_structure.xml"))


def test_a_long_table_keeps_its_ids_and_codes(read, shared):
    read.thesauri = {"bea": Thesaurus.of("bea", [])}
    records = read.files(str(shared / "benchmarks/textfact/output.csv.gz"))
    record = records["bea.1111A0.output"]
    assert (record.title, record.subjects) == (
        "Oilseed farming: Gross output",
        {"bea": ("1111A0",)},
    )
    assert record.series.observations[0] == ("2002", 14257, "")
    assert sum(len(record.series.observations) for record in records.values()) == 16_200
