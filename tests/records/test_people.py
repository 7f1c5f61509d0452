"""The rules themselves have dbt unit tests beside the model. These hold over a whole portfolio."""

import pytest


@pytest.mark.parametrize("field", ["email", "phone", "company", "job_title", "city", "postcode", "country"])
def test_each_value_is_in_the_registration_that_it_names_and_that_is_the_persons_own(built, field):
    with built.read() as db:
        [(values, traced)] = db.execute(f"""
            select count(*), count(*) filter (p.{field} = r.{field} and p.person_id = owner.person_id)
            from people p
            left join registrations r on r.registration_key = {field}_from
            left join registration_people owner using (registration_key)
            where p.{field} is not null or {field}_from is not null""").fetchall()
    assert values == traced > 0
