import shutil

import pytest

from tests.release.compatibility import RELEASES, surface_of


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request, tmp_path):
    """A copy, since commands write beside the files that they read."""
    return shutil.copytree(request.param, tmp_path / request.param.name)


@pytest.fixture
def pinned(release):
    return surface_of(release)
