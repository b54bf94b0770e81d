"""Write the summaries of results/ that ship in the package, for notebooks that run alone."""

from pathlib import Path

import pandas as pd

from gnntext_course.results import read_records
from gnntext_course.tools.records.identity import identity

ROOT = Path(__file__).resolve().parents[1]
KEYS = ["corpus", "model", "variant", "setting", "seed"]
SHARED = [*KEYS, "accuracy", "val_accuracy", "epochs", "seconds"]
RUNS = [*SHARED, "macro_f1", "parameters", "peak_memory_mb", "threads", "vectors", "coverage"]
RUNS += ["identity", "test", "correct", "gpu"]
NODES = [*SHARED, "best_epoch_accuracy", "nmi", "adjusted_rand"]
TABLES = {  # the folders of results/ that each is made from, and its columns
    "runs": (["20NG", "R8", "R52", "Ohsumed", "MR"], RUNS),
    "chinese": (["chinese"], RUNS),
    "links": (["cora-text"], RUNS),
    "web": (["facebook-pages", "wisconsin", "texas"], RUNS),
    "citations": (["Cora", "Citeseer"], NODES),
}


def summary(name: str) -> str:
    folders, columns = TABLES[name]
    rows = [
        run | run["hardware"] | run.get("split", {}) | {"identity": identity(run)}
        for folder in folders
        for run in read_records(ROOT / "results" / folder)
    ]
    table = pd.DataFrame(rows, columns=columns).sort_values(KEYS)
    if (twice := table[table.duplicated(KEYS)]).size:  # chapters find a run by these keys alone
        raise ValueError(f"{name} has old runs beside new ones. Delete the old:\n{twice[KEYS]}")
    return table.astype({"epochs": "Int64"}).round(6).to_csv(index=False, lineterminator="\n")


if __name__ == "__main__":
    for name in TABLES:
        (ROOT / f"gnntext_course/data/{name}.csv").write_bytes(summary(name).encode())
