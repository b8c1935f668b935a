"""Keeps a station's bags within a size."""

import shutil
from collections.abc import Collection

from sava_ros.station.ledger import Ledger


def prune_bags(ledger: Ledger, quota_bytes: float, needed: Collection[int], last_considered: int) -> str:
    """Delete the oldest bags that nothing needs; their records stay. Returns a problem if that is not enough."""
    # A hidden file is one that the recorder is about to rename.
    sizes = {
        number: sum(file.stat().st_size for file in ledger.bag(number).glob("[!.]*")) for number in ledger.with_bags()
    }
    total = sum(sizes.values())
    for number in list(sizes)[:-1]:  # the newest may still be open
        if total <= quota_bytes:
            break
        record = ledger.record(number)
        is_waiting = record and record.verdict and number > last_considered
        if record and not (number in needed or is_waiting or record.is_training_data):
            shutil.rmtree(ledger.bag(number))
            total -= sizes[number]
    if total <= quota_bytes:
        return ""
    return f"the bags take {total / 1e9:.2g} GB, over the quota, and the context or training needs them all"
