{{ with_contact_keys(ref('int_registrations_with_work'), values_from=ref('stg_registrations')) }}
