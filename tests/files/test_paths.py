from crossvoc.files.members import expand
from crossvoc.files.paths import expanded


def test_a_tilde_is_the_home_folder_or_else_part_of_a_name(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert expanded("~/a.csv") == tmp_path / "a.csv"
    (tmp_path / "~draft copy.csv").write_text("id,title\n1,Tides\n")
    assert [path.name for path in expand(tmp_path, "~draft copy.csv")] == ["~draft copy.csv"]
