"""Small portfolios and views of a warehouse, for the tests of running and refreshing."""

import shutil
import time

HEADER = "registration_id,first_name,last_name,email,company\n"


def write_export(data, edition, rows, name="registrations.csv"):
    path = data / edition / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(HEADER + "".join(f"{row}\n" for row in rows))
    return path


def editions_of(data):
    return sorted(f"{folder.parent.name}/{folder.name}" for folder in data.glob("*/*") if folder.is_dir())


def copy_editions(source, data, editions):
    for edition in editions:
        shutil.copytree(source / edition, data / edition)


def query(warehouse, sql):
    with warehouse.read() as db:
        return db.sql(sql).fetchall()


def people(warehouse):
    """Who is one person with whom, whatever their ids."""
    return query(
        warehouse, "select list_sort(list(registration_key)) from registration_people group by person_id order by 1"
    )


def files_holding(folder, text):
    return {path.name for path in folder.rglob("*") if path.is_file() and text.encode() in path.read_bytes()}


def eventually(find, what, seconds=180):
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.2)
    return found
