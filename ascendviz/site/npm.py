"""Pinned npm tarballs, fetched once and kept in the user's cache folder."""

import hashlib
import shutil
import subprocess
import tarfile
import tempfile
from base64 import b64encode
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from ascendviz.core.errors import UnusableError
from ascendviz.core.text import Text, as_text

_TIMEOUT_SECONDS = 180


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    integrity: str  # as npm prints it: "sha512-" and the digest in base64

    def __str__(self) -> str:
        return f"{self.name}@{self.version}"


class UnavailableError(UnusableError):
    """The pinned package could not be had."""


def integrity(path: Path) -> str:
    with path.open("rb") as stream:
        return "sha512-" + b64encode(hashlib.file_digest(stream, "sha512").digest()).decode()


def tarball(package: Package, *, local: Path | None = None) -> Path:
    """Return the checked tarball: `local` if given, else the cached one, else a fresh download."""
    if local is not None:
        return _checked(package, local)
    cached = user_cache_path("ascendviz") / f"{package.name.replace('/', '-')}-{package.version}.tgz"
    if not cached.is_file() or integrity(cached) != package.integrity:
        cached.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cached.parent) as scratch:
            _checked(package, _download(package, Path(scratch))).replace(cached)
    return cached


def extract(package: Package, names: Iterable[str], folder: Path, *, local: Path | None = None) -> None:
    """Copy the named files, such as "dist/main.js", to the same paths under `folder`."""
    with tarfile.open(tarball(package, local=local)) as archive:
        for name in names:
            member = archive.extractfile(f"package/{name}")
            assert member is not None, f"{name} is a folder of {package}"
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(member.read())


def _download(package: Package, folder: Path) -> Path:
    npm = shutil.which("npm")  # npm itself knows the user's mirror and proxy
    if npm is None:
        raise _unavailable(package, Text("npm is not installed", "未安装 npm"))
    command = [npm, "pack", str(package), "--ignore-scripts", "--fetch-retries=0", "--loglevel=error"]
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, timeout=_TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        raise _unavailable(package, Text("npm did not answer in time", "npm 响应超时")) from None
    packed = next(folder.glob("*.tgz"), None)
    if done.returncode or packed is None:
        complaint = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise _unavailable(package, as_text(complaint or Text("npm gave no file", "npm 未生成文件")))
    return packed


def _checked(package: Package, path: Path) -> Path:
    if not path.is_file():
        raise _unavailable(package, Text(f"{path} is not a file", f"{path} 不是文件"))
    if integrity(path) != package.integrity:
        reason = Text(f"the SHA-512 of {path.name} is not the pinned one", f"{path.name} 的 SHA-512 与锁定值不符")
        raise _unavailable(package, reason)
    return path


def _unavailable(package: Package, reason: Text) -> UnavailableError:
    return UnavailableError(
        package.name,
        Text(
            f"{package} is unavailable: {reason.en}. Its tarball is made by `npm pack {package}`.",
            f"无法获取 {package}：{reason.zh}。其压缩包可用 `npm pack {package}` 生成。",
        ),
    )
