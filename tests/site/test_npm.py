import io
import shutil
import subprocess
import tarfile

import pytest

from ascendviz.site import npm


@pytest.fixture
def packed(tmp_path):
    path = tmp_path / "demo-1.0.0.tgz"
    with tarfile.open(path, "w:gz") as archive:
        entry = tarfile.TarInfo("package/dist/main.js")
        entry.size = 5
        archive.addfile(entry, io.BytesIO(b"hello"))
    return path


@pytest.fixture
def package(packed):
    return npm.Package("demo", "1.0.0", npm.integrity(packed))


@pytest.fixture(autouse=True)
def downloads(monkeypatch, tmp_path, packed):
    """Stand in for npm and the user's cache; the list holds what was asked for."""
    asked = []

    def run(command, cwd, **_):
        asked.append(command[2])
        if not command[2].startswith("demo@"):
            return subprocess.CompletedProcess(command, 1, b"", b"npm error code E404\nmore")
        shutil.copy(packed, cwd)
        return subprocess.CompletedProcess(command, 0, b"", b"")

    monkeypatch.setattr(npm.subprocess, "run", run)
    monkeypatch.setattr(npm.shutil, "which", lambda name: name)
    monkeypatch.setattr(npm, "user_cache_path", lambda name: tmp_path / "cache")
    return asked


def test_integrity_is_npms(tmp_path):
    (tmp_path / "empty").touch()
    assert npm.integrity(tmp_path / "empty").startswith("sha512-z4PhNX7vuL3xVChQ1m2AB9Yg5AULVxXcg/SpIdNs6c5H")


def test_downloads_once_and_again_if_the_cache_is_damaged(package, downloads, tmp_path):
    npm.extract(package, ["dist/main.js"], tmp_path / "out")
    assert (tmp_path / "out/dist/main.js").read_text() == "hello"
    npm.tarball(package).write_bytes(b"cut short")
    assert downloads == ["demo@1.0.0"]
    assert npm.integrity(npm.tarball(package)) == package.integrity


def test_a_local_tarball_needs_no_npm(package, packed, downloads):
    assert npm.tarball(package, local=packed) == packed
    assert not downloads


def test_another_checksum_is_refused_and_not_cached(packed, tmp_path):
    for local in (None, packed):
        with pytest.raises(npm.UnavailableError, match="SHA-512"):
            npm.tarball(npm.Package("demo", "1.0.0", "sha512-other"), local=local)
    assert not list((tmp_path / "cache").iterdir())


def test_says_why_a_package_is_unavailable(package, monkeypatch, tmp_path):
    with pytest.raises(npm.UnavailableError, match=r"gone@1 is unavailable: npm error code E404\."):
        npm.tarball(npm.Package("gone", "1", ""))
    with pytest.raises(npm.UnavailableError, match="is not a file"):
        npm.tarball(package, local=tmp_path / "absent.tgz")
    monkeypatch.setattr(npm.shutil, "which", lambda name: None)
    with pytest.raises(npm.UnavailableError, match="npm is not installed"):
        npm.tarball(package)
