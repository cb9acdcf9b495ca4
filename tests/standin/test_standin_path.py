"""OBJCLOAD_LIBOBJC chooses the runtime."""

import pytest

import libobjc


@pytest.mark.sandbox
def test_default_is_the_stand_in(monkeypatch):
    monkeypatch.delenv("OBJCLOAD_LIBOBJC", raising=False)
    assert libobjc.path() == libobjc.build()


def test_named_runtime_is_used(monkeypatch, tmp_path):
    library = tmp_path / "libobjc.A.dylib"
    library.touch()
    monkeypatch.setenv("OBJCLOAD_LIBOBJC", str(library))
    assert libobjc.path() == library


def test_missing_runtime_is_refused(monkeypatch, tmp_path):
    monkeypatch.setenv("OBJCLOAD_LIBOBJC", str(tmp_path / "libobjc.A.dylib"))
    with pytest.raises(FileNotFoundError, match="OBJCLOAD_LIBOBJC"):
        libobjc.path()


def test_misnamed_runtime_is_refused(monkeypatch, tmp_path):
    library = tmp_path / "libobjc-951.dylib"
    library.touch()
    monkeypatch.setenv("OBJCLOAD_LIBOBJC", str(library))
    with pytest.raises(ValueError, match=r"libobjc\.A\.dylib"):
        libobjc.path()
