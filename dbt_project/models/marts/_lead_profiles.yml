models:
  - name: lead_profiles
    description: >-
      One row per edition and person who may own one of its scans, with their seniority and buying role at that
      edition, and the contact details that its exhibitors may be given.
    config: {meta: {key: [show, edition, person_id]}}
    columns:
      - {name: show, quote: true, data_type: varchar, description: The show's folder name., config: {meta: {required: true}}}
      - {name: edition, data_type: varchar, description: The edition's folder name., config: {meta: {required: true}}}
      - {name: person_id, data_type: varchar, description: The person., config: {meta: {required: true}}}
      - {name: attendee_type, data_type: varchar, description: As declared for this edition.}
      - {name: job_title, data_type: varchar, description: As typed for this edition.}
      - name: buying_role
        data_type: varchar
        description: From the attendee type, failing that from the job title. Null where neither says.
        config: {meta: {values: [buyer, visitor, exhibitor, press, speaker, student, organiser, other]}}
      - name: role_basis
        data_type: varchar
        description: What the buying role rests on.
        config: {meta: {values: [declared, job title]}}
      - name: seniority
        data_type: varchar
        description: As declared, failing that from the job title. Null where neither says.
        config: {meta: {values: [owner, chief, director, head, manager, staff]}}
      - name: seniority_basis
        data_type: varchar
        description: What the seniority rests on.
        config: {meta: {values: [declared, job title]}}
      - name: has_consent
        data_type: boolean
        description: Whether a yes given for this edition stands. The `contact_` columns come only from registrations that gave one.
        config: {meta: {required: true}}
      - {name: contact_name, data_type: varchar, description: The name as registered.}
      - {name: contact_company, data_type: varchar, description: The company as registered.}
      - {name: contact_job_title, data_type: varchar, description: The job title as registered.}
      - {name: contact_email, data_type: varchar, description: The person's own address. Never a shared inbox.}
      - {name: contact_phone, data_type: varchar, description: The person's own number. Never a switchboard.}
      - {name: contact_city, data_type: varchar, description: The city as registered.}
      - {name: contact_country, data_type: varchar, description: The country as registered.}

unit_tests:
  - name: a_declaration_comes_before_the_job_title
    model: lead_profiles
    given:
      - input: ref('registrations')
        format: csv
        rows: |
          registration_key,show,edition,attendee_type,seniority,job_title
          1,food,2026,Hosted Buyer,C-Level,Clerk
          2,food,2026,Visitor,Manager,Head of Purchasing
          3,food,2026,Early bird,Executive,Head of Purchasing
          4,food,2026,,,
          5,pack,2026,Fachbesucher,,Head of Purchasing
          6,food,2025,Buyer,Director,Head of Purchasing
          7,food,2026,Non-buyer,Non-management,
      - input: source('identity', 'registration_people')
        format: csv
        rows: |
          registration_key,show,edition,person_id
          1,food,2026,declared up
          2,food,2026,declared down
          3,food,2026,declared nothing clear
          4,food,2026,declared last year
          5,pack,2026,was offered no buyer ticket
          6,food,2025,declared last year
          7,food,2026,declared by denial
      - input: source('linkage', 'scan_candidates')
        rows: [{registration_key: 1}, {registration_key: 2}, {registration_key: 3}, {registration_key: 4}, {registration_key: 5}, {registration_key: 7}]
      - input: ref('job_titles')
        rows:
          - {job_title: Head of Purchasing, seniority: head, buying_role: buyer}
          - {job_title: Clerk, seniority: staff, buying_role: other}
      - {input: ref('standing_consents'), rows: []}
    expect:
      format: csv
      rows: |
        person_id,buying_role,role_basis,seniority,seniority_basis
        declared up,buyer,declared,chief,declared
        declared down,visitor,declared,manager,declared
        declared nothing clear,buyer,job title,head,job title
        declared last year,,,,
        was offered no buyer ticket,buyer,job title,head,job title
        declared by denial,visitor,declared,staff,declared

  - name: contact_details_come_only_from_this_editions_yes
    model: lead_profiles
    given:
      - input: ref('registrations')
        format: csv
        rows: |
          registration_key,show,edition,email,phone
          1,food,2026,own@a.example,0111
          2,food,2026,info@b.example,0222
          3,food,2025,old@c.example,0333
          4,food,2026,new@c.example,0333
          5,food,2026,work@d.example,
          6,food,2026,home@d.example,0444
      - input: source('identity', 'registration_people')
        format: csv
        rows: |
          registration_key,show,edition,person_id,has_own_email,has_own_phone
          1,food,2026,said yes,true,true
          2,food,2026,shares an inbox,false,false
          3,food,2025,said yes last year,true,true
          4,food,2026,said yes last year,true,true
          5,food,2026,said yes on one of two,true,false
          6,food,2026,said yes on one of two,true,true
      - input: source('linkage', 'scan_candidates')
        rows: [{registration_key: 1}, {registration_key: 2}, {registration_key: 4}, {registration_key: 6}]
      - {input: ref('job_titles'), rows: []}
      - input: ref('standing_consents')
        rows: [{registration_key: 1}, {registration_key: 2}, {registration_key: 3}, {registration_key: 5}]
    expect:
      format: csv
      rows: |
        person_id,has_consent,contact_email,contact_phone
        said yes,true,own@a.example,0111
        shares an inbox,true,,
        said yes last year,false,,
        said yes on one of two,true,work@d.example,
