"""Code is never taken from a cache that another user could have changed."""

import os

import pytest

from harness import EXECUTORS, ROOT, compile_program, succeed

pytestmark = pytest.mark.xdist_group("cache privacy")


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return compile_program(ROOT / "tests/programs/simd/conversions.cu", tmp_path_factory.mktemp("privacy") / "program")


def ran(program, cache):
    """Its messages, and whether it loaded anything from the cache."""
    text = succeed(program, env=EXECUTORS["reference"] | {"SATEEN_CACHE_DIR": cache, "LD_DEBUG": "files"}).stderr
    return [line for line in text.splitlines() if line.startswith("sateen:")], f"file={cache}" in text


@pytest.fixture(scope="module")
def filled(program, tmp_path_factory):
    cache = tmp_path_factory.mktemp("privacy") / "above/cache"
    assert ran(program, cache) == ([], True)
    return cache


def test_it_is_made_for_the_user_alone(filled):
    assert filled.stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize(
    "folder, mode, is_used",
    [("kernels", 0o777, False), (".", 0o1777, False), ("..", 0o777, False), ("..", 0o1777, True)],
)
def test_a_folder_that_anyone_may_write(program, filled, folder, mode, is_used):
    (opened := (filled / folder).resolve()).chmod(mode)
    messages, was_used = ran(program, filled)
    opened.chmod(0o700)
    assert (
        was_used == is_used
        and len(messages) == (not is_used)
        and all(f"any user may write {opened}." in each for each in messages)
    )


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a folder away")
@pytest.mark.parametrize("owner, words", [((1234, 0), "belongs to another user"), ((0, 1234), "a group may write")])
def test_another_users_or_groups(program, tmp_path, owner, words):
    os.chown(tmp_path, *owner)
    tmp_path.chmod(0o770)
    (message,), was_used = ran(program, tmp_path)
    assert words in message and not was_used
