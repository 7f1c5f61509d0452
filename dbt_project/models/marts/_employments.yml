models:
  - name: employments
    description: One row for each person and each company that they have registered from.
    columns:
      - {name: person_id, data_type: varchar, description: Joins to `people`., config: {meta: {required: true}}}
      - {name: company_id, data_type: varchar, description: Joins to `companies`., config: {meta: {required: true}}}
      - {name: first_year, data_type: smallint, description: The year of their first edition with this company. Null if only a contact's record gives it.}
      - {name: last_year, data_type: smallint, description: The year of their latest.}
      - {name: registration_count, data_type: integer, description: Cancelled ones count too., config: {meta: {required: true, min: 1}}}
