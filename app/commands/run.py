"""`badgelink run`: bring the warehouse up to date with the data folder."""

import argparse
import gc
from contextlib import closing
from pathlib import Path

from badgelink.assets.errors import BadgelinkError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", nargs="?", type=Path, default=Path("data"), metavar="DATA", help="default: ./data")
    parser.add_argument("--merge-at", type=float, metavar="P", help="merge pairs from this probability, for this run")
    parser.add_argument(
        "--only",
        action="append",
        metavar="SHOW[/EDITION]",
        help="load or refresh just this show or edition, and leave the others as they are; may be repeated",
    )
    parser.add_argument("--rebuild", action="store_true", help="read the editions again even if nothing has changed")


def run(args: argparse.Namespace) -> None:
    from badgelink.assets.pipeline.dbt import Dbt

    # Loading Dagster makes a million objects that all stay alive, and searching them for garbage doubles its time.
    gc.disable()
    with closing(Dbt()) as dbt:  # first, as it takes longest to load
        from badgelink.assets.pipeline.plan import editions_in, plan_run
        from badgelink.assets.publishing import drafting
        from badgelink.assets.safeguards import safeguard
        from badgelink.assets.text import counted, printable
        from badgelink.assets.warehouse import Warehouse

        warehouse = Warehouse(args.warehouse)
        only = _chosen([edition.key for edition in editions_in(args.data)], args.only)
        with drafting(warehouse) as draft:
            safeguard(warehouse, is_locked=True)
            plan = plan_run(args.data, warehouse, merge_at=args.merge_at, only=only, rebuild=args.rebuild)
            if plan.is_current:
                print(f"Nothing has changed since the last run. Its report is {warehouse.report}")
                return
            kept = f", {len(plan.to_keep):,} unchanged" if plan.to_keep else ""
            print(f"{printable(args.data)}: {counted(len(plan.to_read), 'edition')} to read{kept}", flush=True)

            from badgelink.orchestration.building import building

            with building(plan, warehouse, draft, dbt, _announce) as build:
                build.get_ahead()
                from badgelink.orchestration.in_process import execute

                gc.freeze()
                gc.enable()
                execute(build)
    print(f"\n{build.summary}\n\nWarehouse: {warehouse.database}\nReport:    {warehouse.report}")


def _announce(doing: str) -> None:
    print(f"  {doing}", flush=True)


def _chosen(editions: list[str], names: list[str] | None) -> list[str] | None:
    if names is None:
        return None
    chosen = []
    for name in names:
        matches = [edition for edition in editions if f"{edition}/".startswith(f"{name.rstrip('/')}/")]
        if not matches:
            raise BadgelinkError(f"--only {name!r} is no show or edition. The editions are {', '.join(editions)}.")
        chosen += matches
    return chosen
