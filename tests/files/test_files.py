import pickle
import random

import pytest

from kb_agent.files import InputError, Limit, decode, decoded, read_text, write_whole


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_any_usual_encoding_reads_the_same(tmp_path, encoding):
    (tmp_path / "f").write_bytes("café\u00a01\r\n2\r3".encode(encoding))
    assert read_text(tmp_path / "f") == "café 1\n2\n3"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_text_that_is_short_or_unlike_prose_is_not_taken_for_another_encoding(encoding):
    rng = random.Random(encoding)
    letters = "ab ,\n1.#ü\x1a" + ("" if encoding == "cp1252" else "é€“→∧¬李😀")
    texts = ["", "A", "José", ". . P\nW G .\n", "# coding: latin-1\né", "x" * 9000 + "é"]
    texts += ["a," + "".join(rng.choices(letters, k=rng.choice([1, 3, 40]))) for _ in range(300)]
    texts += [first + "A,b" for first in letters] + ["S.G\n.P.\n", "Søren\n"]
    assert [decode(text.encode(encoding)) for text in texts] == texts


def test_the_encoding_is_named_so_that_a_guess_can_be_reported():
    assert decoded("Łukasz".encode()) == ("Łukasz", "utf_8")
    assert decoded("\ufeffŁukasz".encode("utf-16-be")) == ("Łukasz", "utf_16")
    assert decoded("Łukasz".encode("cp1250")).encoding == "cp1252"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"PK\x03\x04..", "zip"),
        (b"{\\rtf1", "RTF"),
        (b"\x89PNG\0\0", "not a text"),
        ("P Q".encode("utf-16-le"), "save it as UTF-8"),
        (b"x" * 11, "limit of 10"),
    ],
)
def test_what_is_not_text_is_named(tmp_path, content, cause):
    (tmp_path / "f").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_text(tmp_path / "f", Limit("a file", 10, "bytes"))


def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    write_whole(tmp_path / "f", "old")
    monkeypatch.setattr("os.fsync", disk_full)
    with pytest.raises(InputError, match="No space left"):
        write_whole(tmp_path / "f", "new")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("f", "old")]


def test_an_error_keeps_its_place_between_processes():
    assert str(pickle.loads(pickle.dumps(InputError("odd", "a.txt", 3, 7)))) == "a.txt:3:7: odd"
