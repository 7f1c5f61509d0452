"""Link a portfolio with Splink: `python link.py DATA FOLDER CUT_OFF...` writes FOLDER/CUT_OFF.duckdb for each."""

import sys
from pathlib import Path

import duckdb
from models import people_linker, scan_linker
from tables import Portfolio

LEAST_PROBABILITY = 0.05
BEST_CANDIDATES = """
select scan_id, person_id, match_probability, if(match_probability >= ?, 'matched', 'review') as status
from {scores}
join scanned on scanned.unique_id = unique_id_l
join found on found.unique_id = unique_id_r
qualify row_number() over (partition by scan_id order by match_weight desc) = 1
"""


def main(data: Path, folder: Path, cut_offs: list[str]) -> None:
    db = duckdb.connect(config={"temp_directory": str(folder / "spill")})
    db.execute("set enable_progress_bar = false")
    portfolio = Portfolio(db, data)
    linker = people_linker(db, portfolio.load_people())
    scores = linker.inference.predict(threshold_match_probability=LEAST_PROBABILITY)
    scan_scores = scan_linker(db).inference.predict() if portfolio.load_scans() else None
    for cut_off in cut_offs:
        clusters = linker.clustering.cluster_pairwise_predictions_at_threshold(scores, float(cut_off))
        found = f"select unique_id, registration_id, cluster_id as person_id from {clusters.physical_name}"
        db.execute(f"create or replace temp view found as {found}")
        results = {"registration_people": db.sql("from found").to_arrow_table()}
        if scan_scores is not None:
            query = BEST_CANDIDATES.format(scores=scan_scores.physical_name)
            results["scan_matches"] = db.sql(query, params=[float(cut_off)]).to_arrow_table()
        with duckdb.connect(folder / f"{cut_off}.duckdb") as result:
            for name, table in results.items():
                result.from_arrow(table).create(name)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
