models:
  - name: job_titles
    description: One row per distinct job title or declared seniority, with the seniority and buying role that it implies. The matcher never reads it.
    columns:
      - name: job_title
        data_type: varchar
        description: As typed. Joins to `registrations`.
        config: {meta: {required: true, unique: true}}
      - name: seniority
        data_type: varchar
        description: The level that the title names. Null where no rule knows the title.
        config: {meta: {values: [owner, chief, director, head, manager, staff]}}
      - name: buying_role
        data_type: varchar
        description: Whether the title is about buying. Null where no rule knows the title.
        config: {meta: {values: [buyer, other]}}
