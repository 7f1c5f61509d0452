{{ ticket_roles(ref('registrations')) }}
