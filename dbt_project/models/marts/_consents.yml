models:
  - name: refusals
    description: One row per person, purpose and time at which they refused, or gave an answer that was no plain yes. It outlasts the row that said so.
    columns:
      - {name: person_id, data_type: varchar, description: The person., config: {meta: {required: true}}}
      - name: purpose
        data_type: varchar
        description: Sharing their details with exhibitors, or the organiser's own marketing.
        config: {meta: {required: true, values: [sharing, marketing]}}
      - {name: refusal_year, data_type: smallint, description: "The edition's year, or the refusal's own if that is later.", config: {meta: {required: true}}}
      - {name: refused_at, data_type: timestamp, description: "When they refused, as far as is known."}

  - name: marketing_consents
    description: One row per person who has said yes or no to the organiser's own marketing.
    columns:
      - {name: person_id, data_type: varchar, description: The person., config: {meta: {required: true, unique: true}}}
      - name: has_marketing_consent
        data_type: boolean
        description: Whether they said yes, and have neither said no nor opted out since.
        config: {meta: {required: true}}

  - name: standing_consents
    description: >-
      One row per registration that said yes to sharing details with exhibitors, where the person has not said no since.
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
  - name: a_refusal_is_as_late_as_any_date_on_its_row
    model: refusals
    given:
      - input: ref('registrations')
        format: csv
        rows: |
          registration_key,edition_year,registered_at,answered_at,has_consent,has_marketing_consent
          1,2025,2025-01-10 09:00:00,2026-06-01 00:00:00,false,
          2,2026,,,true,false
          3,2026,,,true,true
      - input: source('identity', 'registration_people')
        rows: [{registration_key: 1, person_id: late}, {registration_key: 2, person_id: no news}, {registration_key: 3, person_id: keen}]
      - input: source('identity', 'remembered_refusals')
        rows: [{person_id: row gone, purpose: sharing, refusal_year: 2024}]
    expect:
      format: csv
      rows: |
        person_id,purpose,refusal_year,refused_at
        late,sharing,2026,2026-06-01 00:00:00
        no news,marketing,2026,
        row gone,sharing,2024,

  - name: a_contacts_refusal_reaches_the_owner_of_its_address
    model: refusals
    given:
      - input: ref('registrations')
        format: csv
        rows: |
          registration_key,is_contact,email_key,answered_at,has_marketing_consent
          1,true,ann@a.example,2026-06-01 00:00:00,false
          2,false,ann@a.example,,
          3,false,ann@a.example,,
      - input: source('identity', 'registration_people')
        format: csv
        rows: |
          registration_key,person_id,has_own_email
          1,contact,false
          2,owner,true
          3,booked by her,false
      - {input: "source('identity', 'remembered_refusals')", rows: []}
    expect:
      rows: [{person_id: contact, refusal_year: 2026}, {person_id: owner, refusal_year: 2026}]

  - name: only_a_later_no_withdraws_a_yes
    model: standing_consents
    given:
      - input: ref('registrations')
        format: csv
        rows: |
          registration_key,edition_year,registered_at,answered_at,has_consent
          1,2025,,,true
          2,2025,,,true
          3,2026,,,true
          4,2026,2026-01-10 09:00:00,,true
          5,2026,2026-05-10 09:00:00,,true
          6,2026,,,true
          7,2026,2025-10-01 09:00:00,,true
          8,2026,2026-01-01 09:00:00,2026-05-10 09:00:00,true
          9,2026,,,
          10,2025,,,true
      - input: source('identity', 'registration_people')
        format: csv
        rows: |
          registration_key,person_id
          1,no to marketing only
          2,yes then no
          3,no then yes
          4,yes then no in one year
          5,no then yes in one year
          6,order unknown
          7,booked early then no
          8,changed their mind
          9,said nothing
          10,may have refused
      - input: ref('review_queue')
        rows: [{left_person_id: may have refused, right_person_id: yes then no}]
      - input: ref('refusals')
        format: csv
        rows: |
          person_id,purpose,refusal_year,refused_at
          no to marketing only,marketing,2026,
          yes then no,sharing,2026,
          no then yes,sharing,2025,
          yes then no in one year,sharing,2026,2026-05-10 09:00:00
          no then yes in one year,sharing,2026,2026-01-10 09:00:00
          order unknown,sharing,2026,2026-01-10 09:00:00
          booked early then no,sharing,2025,2025-11-01 09:00:00
          changed their mind,sharing,2026,2026-01-01 09:00:00
    expect:
      rows:
        - {registration_key: 1, person_id: no to marketing only}
        - {registration_key: 3, person_id: no then yes}
        - {registration_key: 5, person_id: no then yes in one year}
        - {registration_key: 8, person_id: changed their mind}

  - name: the_latest_word_on_marketing_stands
    model: marketing_consents
    given:
      - input: ref('registrations')
        format: csv
        rows: |
          registration_key,edition_year,has_marketing_consent
          1,2025,true
          2,2026,true
          3,2025,true
          4,2025,
      - input: source('identity', 'registration_people')
        format: csv
        rows: |
          registration_key,person_id
          1,yes then no
          2,no then yes
          3,no to sharing only
          4,said nothing
      - input: ref('refusals')
        format: csv
        rows: |
          person_id,purpose,refusal_year
          yes then no,marketing,2026
          no then yes,marketing,2025
          no to sharing only,sharing,2026
    expect:
      format: csv
      rows: |
        person_id,has_marketing_consent
        yes then no,false
        no then yes,true
        no to sharing only,true
