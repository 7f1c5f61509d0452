select typed as attendee_type, {{ declared_role_of('folded') }} as ticket_role
from {{ folded_values(ref('registrations'), 'attendee_type') }}
where typed is not null
