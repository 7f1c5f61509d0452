-- Whoever came last time has come before, and nobody attends without a registration.
select "show", edition
from {{ ref('edition_attendance') }}
where retained_people > returning_people or returning_people > people or people > registrations
    or retained_visitors > returning_visitors or returning_visitors > visitors or visitors > people or visits < admissions
