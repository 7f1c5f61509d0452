-- Every raw registration enters here.
select * from {{ source('intake', 'raw_registrations') }}
