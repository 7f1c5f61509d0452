models:
  - name: standing_consents
    description: >-
      One row per registration that said yes to being contacted, where the person has not said no since.
      A blank gives no consent and withdraws none. A no that cannot be shown to be the earlier answer withdraws.
    columns:
      - name: registration_key
        data_type: bigint
        description: The registration that said yes.
        config: {meta: {required: true, unique: true}}
      - {name: person_id, data_type: varchar, description: The person who said it., config: {meta: {required: true}}}
      - {name: show, quote: true, data_type: varchar, description: The show that it was given for., config: {meta: {required: true}}}
      - {name: edition, data_type: varchar, description: The edition that it was given for., config: {meta: {required: true}}}

unit_tests:
  - name: only_a_later_no_withdraws_a_yes
    model: standing_consents
    given:
      - input: ref('registrations')
        format: csv
        rows: |
          registration_key,edition_year,registered_at,has_consent
          1,2025,,true
          2,2026,,
          3,2025,,true
          4,2026,,false
          5,2025,,false
          6,2026,,true
          7,2026,2026-01-10 09:00:00,true
          8,2026,2026-05-10 09:00:00,false
          9,2026,2026-01-10 09:00:00,false
          10,2026,2026-05-10 09:00:00,true
          11,2026,,true
          12,2026,2026-01-10 09:00:00,false
          13,2026,2025-10-01 09:00:00,true
          14,2025,2025-11-01 09:00:00,false
      - input: source('identity', 'registration_people')
        format: csv
        rows: |
          registration_key,person_id
          1,yes then blank
          2,yes then blank
          3,yes then no
          4,yes then no
          5,no then yes
          6,no then yes
          7,yes then no in one year
          8,yes then no in one year
          9,no then yes in one year
          10,no then yes in one year
          11,order unknown
          12,order unknown
          13,booked early then no
          14,booked early then no
    expect:
      rows:
        - {registration_key: 1, person_id: yes then blank}
        - {registration_key: 6, person_id: no then yes}
        - {registration_key: 10, person_id: no then yes in one year}
