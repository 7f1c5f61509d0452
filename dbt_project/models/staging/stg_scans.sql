-- Every raw scan enters here.
select * from {{ source('intake', 'raw_scans') }}
