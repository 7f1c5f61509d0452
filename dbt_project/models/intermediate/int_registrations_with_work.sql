{{ with_work_keys(ref('int_registrations_with_names'), values_from=ref('stg_registrations')) }}
