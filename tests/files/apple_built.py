"""Binaries made by Apple's tools, from the public packages in apple_built.tsv.

They are downloaded once, into the build directory. In a path, `!/` leads into an inner archive.
"""

import csv
import hashlib
import io
import os
import shutil
import tarfile
import tempfile
import time
from pathlib import Path

import pytest

import toolchain
from support.processes import checked_output

with Path(__file__).with_suffix(".tsv").open() as table:
    BINARIES = list(csv.DictReader(table, delimiter="\t"))
RETRY_PAUSES = [10, 60]  # seconds


def _run(client, *arguments, **options):
    if not shutil.which(client):
        pytest.skip(f"{client} is not installed, and is needed to download this binary")
    checked_output(client, *arguments, **options)


def _from_npm(binary, scratch):
    _run("npm", "pack", "{package}@{version}".format(**binary), cwd=scratch)
    data = next(scratch.glob("*.tgz")).read_bytes()
    for member in f"package/{binary['path']}".split("!/"):
        with tarfile.open(fileobj=io.BytesIO(data)) as archive:
            found = next(item for item in archive if os.path.normpath(item.name) == member)
            data = archive.extractfile(found).read()
    return data


def _from_conda(binary, scratch):
    channel, platform = binary["source"].split("/")
    cache = scratch / "packages"
    _run(
        *("micromamba", "create", "--yes", "--prefix", scratch / "prefix", "--no-deps"),
        *("--platform", platform, "-c", channel, "{package}={version}".format(**binary)),
        env={**os.environ, "CONDA_OVERRIDE_OSX": "14.0", "CONDA_PKGS_DIRS": str(cache)},
    )
    # The installed copy has had its prefix rewritten.
    return next(cache.rglob(binary["path"])).read_bytes()


def _download(binary):
    with tempfile.TemporaryDirectory() as scratch:
        return (_from_npm if binary["source"] == "npm" else _from_conda)(binary, Path(scratch))


def _download_patiently(binary):
    for pause in RETRY_PAUSES:
        try:
            return _download(binary)
        except AssertionError:  # the client failed, and a registry's trouble is often brief
            time.sleep(pause)
    return _download(binary)


def fetch(binary):
    name = Path(binary["path"]).name

    def save(directory):
        data = _download_patiently(binary)
        assert hashlib.sha256(data).hexdigest() == binary["sha256"], f"{name} has changed"
        (directory / name).write_bytes(data)

    return toolchain.cached_build("apple-built", [binary["sha256"]], save) / name
