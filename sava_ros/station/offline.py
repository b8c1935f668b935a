"""Encoding bags with no station running, and putting them into one."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sava_ros.claims import claim_folder
from sava_ros.context.evidence import Evidence, screened_evidence
from sava_ros.context.store import ContextStore
from sava_ros.data.bags.bag import Bag
from sava_ros.data.bags.reader import read_bag
from sava_ros.data.mapping import BAG_MAPPING, Mapping, mapping_of_bag
from sava_ros.data.plausibility import require_plausible
from sava_ros.errors import DataError, EvidenceError, RefusedError
from sava_ros.files import write_atomically
from sava_ros.model.encoder.intervals import MAX_INTERVALS
from sava_ros.model.model import Model
from sava_ros.station.ledger import Ledger, TrialRecord

SAME = 1e-4  # a station embeds frames one at a time, which rounds differently


@dataclass(frozen=True)
class EncodedBag:
    path: Path
    mapping: Mapping
    evidence: Evidence | None
    reason: str  # why it was refused, or what it had lost
    was_read: bool = True


def encode_bags(model: Model, paths: list[Path], mapping: Mapping | None) -> list[EncodedBag]:
    robot = model.card.robot
    encoded: list[EncodedBag] = []
    for path in paths:
        own = mapping or mapping_of_bag(path, robot)
        try:
            recording = read_bag(path, robot, own, model.card.architecture.image_size, most_frames=MAX_INTERVALS)
            require_plausible(recording.trial, robot, own)
            evidence = screened_evidence(model, recording.trial)
            if any(bag.evidence and np.array_equal(bag.evidence.value, evidence.value) for bag in encoded):
                raise DataError("it is the same trial as an earlier bag")
            encoded.append(EncodedBag(path, own, evidence, "; ".join(recording.losses)))
        except DataError as error:
            encoded.append(EncodedBag(path, own, None, str(error), isinstance(error, EvidenceError)))
    return encoded


def catch_up(store: ContextStore, ledger: Ledger) -> None:
    for record in ledger.records(after=store.stored.last_considered):
        if record.verdict:
            store.consider(record.id, record.verdict)


def install(model: Model, bags: list[EncodedBag], data_dir: Path) -> ContextStore:
    """Each becomes a failed trial of that station, bag and all, unless its context already has it."""
    with claim_folder(data_dir, "recorder"), claim_folder(data_dir, "encoder"):
        ledger = Ledger(data_dir)
        store = ContextStore(data_dir, model, ledger.bag)
        catch_up(store, ledger)
        if store.memory.frozen:
            raise RefusedError(f"the context in {data_dir} is frozen; start the station and unfreeze it first")
        for bag in bags:
            kept = store.memory.trials(model).values()
            if not bag.evidence or any(np.allclose(trial.value, bag.evidence.value, 0, SAME) for trial in kept):
                continue
            record = TrialRecord(
                id=ledger.next_id(),
                phase="failed",
                reason="installed",
                commander="bag",
                time_limit=model.card.time_limit,
            )
            (folder := ledger.bag(record.id)).mkdir(parents=True)
            source = Bag(bag.path)
            journals = [
                journal
                for file in source.files
                for journal in file.parent.iterdir()
                if journal.name.startswith(f"{file.name}-")
            ]
            for file in [*source.files, *journals, *[source.path / "metadata.yaml"] * source.was_closed]:
                shutil.copyfile(file, folder / file.name)
            if bag.mapping != Mapping():
                write_atomically(folder / BAG_MAPPING, bag.mapping.model_dump_json().encode())
            ledger.write(record)
            store.consider(record.id, "failed")
        return store
