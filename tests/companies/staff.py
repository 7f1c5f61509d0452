from tests.records.histories import visitor


def staff(company, domain, *numbers, **changes):
    """A registration for each numbered visitor at this company. With no domain, they write from webmail."""
    rows = [visitor(number, company=company, mobile=f"07700 9{number:05}", **changes) for number in numbers]
    return [row | {"Email": row["Email"].split("@")[0] + "@" + (domain or "gmail.com")} for row in rows]


def ask(folder, query, *parameters):
    with folder.warehouse.read() as db:
        return db.execute(query, parameters).fetchall()


def people(folder, columns):
    """By visitor number, these columns of their row in `people` and of its company."""
    rows = ask(
        folder,
        f"""select distinct registration_id[2:]::integer, {columns}
        from people join registration_people using (person_id) left join companies using (company_id)""",
    )
    return {number: rest[0] if len(rest) == 1 else tuple(rest) for number, *rest in rows}
