from badgelink.assets.store.database import open_store
from badgelink.assets.store.decisions import all_decisions

FULL_ID = """concat_ws('/', "show", edition, registration_id)"""


def query(warehouse, sql, *parameters):
    with warehouse.read() as db:
        return db.execute(sql, parameters).fetchall()


def stored(warehouse):
    with open_store(warehouse) as store:
        return all_decisions(store)


def people(warehouse, keys):
    """The people whom these registrations now belong to."""
    sql = "select distinct person_id from registration_people where registration_key in (select unnest(?))"
    return {person for (person,) in query(warehouse, sql, list(keys))}


def regulars(warehouse, size):
    """People with this many registrations, as (person id, full ids, keys)."""
    return query(
        warehouse,
        f"""
        select person_id, list({FULL_ID} order by registration_key), list(registration_key order by registration_key)
        from registration_people group by person_id having count(*) = ? order by min(registration_key)
        """,
        size,
    )
