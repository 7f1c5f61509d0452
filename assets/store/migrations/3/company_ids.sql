-- One row: the company id to which each pair of a company name and a domain has a claim.
create table company_claims (
    claims blob not null  -- little-endian 64-bit integers: the pair's hash, company number, whether retired, and so on
);
