"""The cache keeps to its limit, and removes first what is quick to make again."""

import os

from tutor.engine.cache import Cache


def test_the_cache_keeps_to_its_limit(tmp_path):
    cache = Cache(tmp_path, limit=1000)
    for number in range(20):
        cache.put(str(number), bytes(100))
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) <= 1000
    assert not cache.put("large", bytes(600))


def test_many_small_entries_keep_to_the_limit(tmp_path):
    cache = Cache(tmp_path, limit=100_000)
    for number in range(1500):
        cache.put(f"entry-{number}", bytes(96))
    assert 90_000 < cache.size() <= 100_000


def test_a_full_cache_keeps_its_newest_large_entries(tmp_path):
    cache = Cache(tmp_path, limit=8e6)
    for number in range(20):
        cache.put(f"small-{number}", bytes(500_000))
        os.utime(tmp_path / f"small-{number}", (number, number))
    for number in range(6):
        cache.put(f"large-{number}", bytes(1_200_000))
        os.utime(tmp_path / f"large-{number}", (100 + number, 100 + number))
    assert cache.keys_with("large") == {"large-3", "large-4", "large-5"}
    assert len(cache.keys_with("small")) >= 7


def test_results_outlast_the_larger_entries_behind_them(tmp_path):
    cache = Cache(tmp_path, limit=4e6)
    cache.put("result", bytes(2000))
    os.utime(tmp_path / "result", (0, 0))
    for number in range(20):
        cache.put(f"weights-{number}", bytes(500_000))
    assert cache.get("result") is not None
    assert cache.size() <= 4e6
