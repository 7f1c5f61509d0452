models:
  - name: lead_profiles
    description: >-
      One row per edition and person who registered for it, with their seniority and buying role at that
      edition, and the contact details that its exhibitors may be given.
    config: {meta: {key: [show, edition, person_id]}}
    columns:
      - {name: show, quote: true, data_type: varchar, description: The show's folder name., config: {meta: {required: true}}}
      - {name: edition, data_type: varchar, description: The edition's folder name., config: {meta: {required: true}}}
      - {name: person_id, data_type: varchar, description: The person., config: {meta: {required: true}}}
      - {name: is_cancelled, data_type: boolean, description: Whether all their registrations for the edition were cancelled.}
      - {name: attendee_type, data_type: varchar, description: As declared for this edition.}
      - {name: job_title, data_type: varchar, description: "As typed for this edition or, failing that, for the nearest other one at the same employer."}
      - {name: title_basis, data_type: varchar, description: Which of the two it is., config: {meta: {values: [job title, other edition]}}}
      - name: buying_role
        data_type: varchar
        description: From the attendee type or the answer on purchasing authority, failing that from the job title. Null where none says.
        config: {meta: {values: [buyer, visitor, exhibitor, press, speaker, student, organiser, other]}}
      - name: role_basis
        data_type: varchar
        description: What the buying role rests on.
        config: {meta: {values: [declared, job title, other edition]}}
      - name: seniority
        data_type: varchar
        description: As declared, failing that from the job title. Null where neither says.
        config: {meta: {values: [owner, chief, director, head, manager, staff]}}
      - name: seniority_basis
        data_type: varchar
        description: What the seniority rests on.
        config: {meta: {values: [declared, job title, other edition]}}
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
      - {name: carried, data_type: varchar, description: "The `[carry]` values given for this edition, as a JSON object by name."}

unit_tests:
  - name: only_an_answer_about_buying_comes_before_the_job_title
    model: lead_profiles
    given:
      - input: ref('registrations')
        format: csv
        rows: |
          registration_key,edition_year,is_cancelled,attendee_type,seniority,job_title,has_buying_authority
          1,2026,false,Hosted Buyer,C-Level,Clerk,
          2,2026,false,Visitor,Manager,Head of Purchasing,
          3,2026,false,Early bird,Executive,Head of Purchasing,
          4,2026,false,Visitor,,,
          5,2026,false,Non-buyer,Non-management,Head of Purchasing,
          6,2026,false,Visitor,,Clerk,true
          7,2026,false,Hosted Buyer,,Head of Purchasing,false
          8,2026,false,Booth Staff,,Head of Purchasing,true
          9,2026,false,Hosted Buyer,,Head of Purchasing,
          10,2026,false,Speaker,,Head of Purchasing,
          11,2026,false,Speaker,,Clerk,
      - input: source('identity', 'registration_people')
        format: csv
        rows: |
          registration_key,show,edition,person_id
          1,food,2026,declared up
          2,food,2026,general ticket
          3,food,2026,declared nothing clear
          4,food,2026,said nothing
          5,food,2026,declared by denial
          6,food,2026,has authority
          7,food,2026,has no authority
          8,food,2026,works on a stand
          9,food,2026,works on a stand
          10,food,2026,speaks and buys
          11,food,2026,only speaks
      - &tickets
        input: ref('attendee_types')
        format: csv
        rows: |
          attendee_type,ticket_role
          Hosted Buyer,buyer
          Visitor,visitor
          Non-buyer,non-buyer
          Booth Staff,exhibitor
          Speaker,speaker
      - &titles
        input: ref('job_titles')
        rows:
          - {job_title: Head of Purchasing, seniority: head, buying_role: buyer}
          - {job_title: Clerk, seniority: staff, buying_role: other}
          - {job_title: C-Level, seniority: chief}
          - {job_title: Manager, seniority: manager}
          - {job_title: Non-management, seniority: staff}
      - {input: "source('intake', 'editions')", rows: []}
      - {input: ref('standing_consents'), rows: []}
    expect:
      format: csv
      rows: |
        person_id,buying_role,role_basis,seniority,seniority_basis
        declared up,buyer,declared,chief,declared
        general ticket,buyer,job title,manager,declared
        declared nothing clear,buyer,job title,head,job title
        said nothing,,,,
        declared by denial,visitor,declared,staff,declared
        has authority,buyer,declared,staff,job title
        has no authority,visitor,declared,head,job title
        works on a stand,exhibitor,declared,head,job title
        speaks and buys,buyer,job title,head,job title
        only speaks,speaker,declared,staff,job title

  - name: a_missing_title_comes_from_the_nearest_edition_at_the_same_employer
    model: lead_profiles
    given:
      - input: ref('registrations')
        format: csv
        rows: |
          registration_key,edition_year,is_cancelled,job_title
          1,2023,false,Clerk
          2,2025,false,Head of Purchasing
          3,2026,false,
          4,2025,false,Head of Purchasing
          5,2026,false,
      - input: source('identity', 'registration_people')
        format: csv
        rows: |
          registration_key,show,edition,person_id,stint_key
          1,food,2023,stayed,1
          2,pack,2025,stayed,1
          3,food,2026,stayed,1
          4,food,2025,moved,4
          5,food,2026,moved,5
      - *tickets
      - *titles
      - {input: "source('intake', 'editions')", rows: []}
      - {input: ref('standing_consents'), rows: []}
    expect:
      format: csv
      rows: |
        person_id,edition,job_title,buying_role,role_basis,seniority,seniority_basis
        stayed,2023,Clerk,other,job title,staff,job title
        stayed,2025,Head of Purchasing,buyer,job title,head,job title
        stayed,2026,Head of Purchasing,buyer,other edition,head,other edition
        moved,2025,Head of Purchasing,buyer,job title,head,job title
        moved,2026,,,,,

  - name: contact_details_come_only_from_this_editions_yes
    model: lead_profiles
    given:
      - input: ref('registrations')
        format: csv
        rows: |
          registration_key,is_cancelled,email,phone
          1,false,own@a.example,0111
          2,false,info@b.example,0222
          3,false,old@c.example,0333
          4,false,new@c.example,0333
          5,false,work@d.example,
          6,false,home@d.example,0444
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
      - *tickets
      - {input: ref('job_titles'), rows: []}
      - {input: "source('intake', 'editions')", rows: []}
      - input: ref('standing_consents')
        rows: [{registration_key: 1}, {registration_key: 2}, {registration_key: 3}, {registration_key: 5}]
    expect:
      format: csv
      rows: |
        edition,person_id,has_consent,contact_email,contact_phone
        2026,said yes,true,own@a.example,0111
        2026,shares an inbox,true,,
        2025,said yes last year,true,old@c.example,0333
        2026,said yes last year,false,,
        2026,said yes on one of two,true,work@d.example,
