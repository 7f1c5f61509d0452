sources:
  - name: identity
    schema: main
    tables:
      - name: registration_people
        description: One row per registration, with the person it belongs to.
        columns:
          - {name: show, data_type: varchar, description: The show's folder., config: {meta: {required: true}}}
          - {name: edition, data_type: varchar, description: The edition's folder., config: {meta: {required: true}}}
          - name: registration_id
            data_type: varchar
            description: The registration's own id, unique within its edition.
            config: {meta: {required: true}}
          - name: registration_key
            data_type: bigint
            description: Joins to `registrations`.
            config: {meta: {required: true, unique: true}}
          - name: person_id
            data_type: varchar
            description: The person's id, which lasts from run to run.
            config: {meta: {required: true}}
          - name: stint_key
            data_type: bigint
            description: Shared by this person's registrations at one employer.
          - name: has_own_email
            data_type: boolean
            description: False when the email is missing, or is an inbox that several people use.
            config: {meta: {required: true}}
          - name: has_own_phone
            data_type: boolean
            description: False when the phone is missing, or is a number that several people use.
            config: {meta: {required: true}}

      - name: person_redirects
        description: One row per id that a merge retired. Chains are flattened, so one look-up is enough.
        columns:
          - name: old_person_id
            data_type: varchar
            description: The retired id.
            config: {meta: {required: true, unique: true}}
          - {name: person_id, data_type: varchar, description: The id to use instead., config: {meta: {required: true}}}

      - name: remembered_refusals
        description: Every refusal that was ever read, whether or not its row is still in the input, under each person whose it may be.
        columns:
          - {name: person_id, data_type: varchar, description: The person., config: {meta: {required: true}}}
          - {name: purpose, data_type: varchar, description: What was refused., config: {meta: {required: true, values: [sharing, marketing]}}}
          - {name: refusal_year, data_type: smallint, description: The year of the latest edition that it covers., config: {meta: {required: true}}}
          - {name: refused_at, data_type: timestamp, description: "When they refused, as far as is known."}
