models:
  - name: people
    description: >
      One row per person, with the best current value of each field.
      Each `_from` column is the `registration_key` of the registration that gave the value. It is null for a pinned one.
    columns:
      - {name: person_id, data_type: varchar, description: Lasts from run to run., config: {meta: {required: true, unique: true}}}
      - {name: first_name, data_type: varchar, description: The usual spelling.}
      - {name: last_name, data_type: varchar, description: The usual spelling of the current surname.}
      - {name: email, data_type: varchar, description: The latest address that is no shared inbox.}
      - {name: phone, data_type: varchar, description: The latest number that is no switchboard.}
      - {name: company, data_type: varchar, description: The latest employer.}
      - {name: job_title, data_type: varchar, description: "The latest title, unless it was held at a former employer."}
      - {name: city, data_type: varchar, description: "The latest city, unless it is in a former country."}
      - {name: postcode, data_type: varchar, description: "The latest postcode, unless it is in a former city or country."}
      - {name: country, data_type: varchar, description: The latest country.}
      - name: consented_editions
        data_type: varchar[]
        description: Each `show/edition` where the person said yes and has not said no since. Null when there is none.
      - {name: has_marketing_consent, data_type: boolean, description: Whether a yes to the organiser's own marketing stands. Null where nothing was said.}
      - {name: registration_count, data_type: integer, description: "Cancelled ones count too, and contacts do not.", config: {meta: {required: true, min: 0}}}
      - {name: first_year, data_type: smallint, description: The year of their first edition. Null for somebody known only as a contact.}
      - {name: last_year, data_type: smallint, description: The year of their latest edition.}
      - {name: name_from, data_type: bigint, description: Where both parts of the name came from., config: {meta: {required: true}}}
      - {name: email_from, data_type: bigint, description: Where the email came from.}
      - {name: phone_from, data_type: bigint, description: Where the phone came from.}
      - {name: company_from, data_type: bigint, description: Where the company came from.}
      - {name: job_title_from, data_type: bigint, description: Where the job title came from.}
      - {name: city_from, data_type: bigint, description: Where the city came from.}
      - {name: postcode_from, data_type: bigint, description: Where the postcode came from.}
      - {name: country_from, data_type: bigint, description: Where the country came from.}
      - {name: company_id, data_type: varchar, description: "Their employer in `companies`, by its name or else by their work email."}
      - {name: e164_phone, data_type: varchar, description: "The phone as in `+31612345678`, where its country is known."}
      - {name: country_name, data_type: varchar, description: "The country's name in English, where it is a known one."}
      - {name: country_code, data_type: varchar, description: Its ISO 3166 two-letter code.}
      - {name: seniority, data_type: varchar, description: "The level declared beside the job title, or else the title's own."}
      - name: role
        data_type: varchar
        description: By the answer on purchasing authority beside the job title, or else by the title.
        config: {meta: {values: [buyer, other]}}
      - {name: carried, data_type: varchar, description: "The latest of each `[carry]` value, as a JSON object by name."}

unit_tests:
  - name: people_get_the_usual_spelling_of_their_current_name
    model: people
    given:
      - input: ref('registrations')
        format: csv
        rows: |
          registration_key,edition_year,first_name,last_name,given_key,surname_key
          11,2023,Ann,Lee,ann,lee
          12,2024,Ann,Lee,ann,lee
          13,2025,Ann,Lea,ann,lea
          21,2023,Bo,Ek,bo,ek
          22,2024,B.,Ek,b,ek
          23,2025,B.,Ek,b,ek
          31,2023,Cara,Novak,cara,novak
          32,2024,Cara,Novak,cara,novak
          33,2025,Cara,Duarte,cara,duarte
          41,2023,Dan,Fischer,dan,fischer
          42,2024,Dan,Fischer,dan,fischer
          43,2025,Fischer,Dan,fischer,dan
          51,2023,Eva,Müller,eva,muller
          52,2024,Eva,Muller,eva,muller
          53,2025,EVA,MÜLLER,eva,muller
          61,2023,Finn,Smith,finn,smith
          62,2024,Finn,Smtih,finn,smtih
      - input: source('identity', 'registration_people')
        format: csv
        rows: |
          registration_key,person_id
          11,typo
          12,typo
          13,typo
          21,initial
          22,initial
          23,initial
          31,married
          32,married
          33,married
          41,swapped
          42,swapped
          43,swapped
          51,typed
          52,typed
          53,typed
          61,tie
          62,tie
      - {input: ref('surname_frequencies'), rows: [{surname_key: smith, people: 40}, {surname_key: smtih, people: 1}]}
      - {input: ref('standing_consents'), rows: []}
      - {input: ref('marketing_consents'), rows: []}
      - {input: "source('identity', 'pins')", rows: []}
      - {input: "source('intake', 'editions')", rows: []}
      - {input: "source('identity', 'registration_companies')", rows: []}
      - &countries
        input: ref('countries')
        rows:
          - {code: gb, name: United Kingdom, calling_code: "44", trunk_prefix: "0", shortest_number: 9, longest_number: 10, keeps_zero: false}
      - {input: ref('job_titles'), rows: []}
      - &fillers {input: ref('stg_words'), format: sql, rows: "select 'filler' as kind, 'n a' as word"}
    expect:
      format: csv
      rows: |
        person_id,first_name,last_name,name_from
        typo,Ann,Lee,12
        initial,Bo,Ek,21
        married,Cara,Duarte,33
        swapped,Dan,Fischer,42
        typed,Eva,Müller,51
        tie,Finn,Smith,61

  - name: people_get_their_latest_own_contacts_and_current_job
    model: people
    given:
      - input: ref('registrations')
        format: csv
        rows: |
          registration_key,edition_year,registered_at,email,company,company_key,job_title,title_key
          12,2024,2024-01-05,old@acme.example,Acme,acme,Buyer,buyer
          11,2024,2024-06-05,ann@acme.example,Acme,acme,Chief Buyer,chief buyer
          13,2025,,info@acme.example,Acem,acem,,
          21,2023,,info@acme.example,Acme,acme,Buyer,buyer
          22,2024,,,Borealis,borealis,,
          23,2025,,,n/a,,,
          31,2023,,,Acme,acme,Buyer,buyer
          32,2024,,,Retired,,,
          41,2023,,bo@acme.example,,,,
          42,2024,,bo@acme.example,,,,
          43,2025,,bo@amce.example,,,,
          51,2023,,cy@acme.example,,,,
          52,2024,,cy@acme.example,,,,
          53,2025,,cy@mail.example,,,,
      - input: source('identity', 'registration_people')
        format: csv
        rows: |
          registration_key,person_id,stint_key,has_own_email
          11,stayed,1,true
          12,stayed,1,true
          13,stayed,1,false
          21,moved,2,false
          22,moved,3,false
          23,moved,4,false
          31,retired,5,false
          32,retired,6,false
          41,mistyped,7,true
          42,mistyped,7,true
          43,mistyped,7,true
          51,changed,8,true
          52,changed,8,true
          53,changed,8,true
      - {input: ref('surname_frequencies'), rows: []}
      - {input: ref('standing_consents'), rows: []}
      - {input: ref('marketing_consents'), rows: []}
      - {input: "source('identity', 'pins')", rows: []}
      - {input: "source('intake', 'editions')", rows: []}
      - {input: "source('identity', 'registration_companies')", rows: []}
      - {input: ref('job_titles'), rows: []}
      - *countries
      - *fillers
    expect:
      format: csv
      rows: |
        person_id,email,email_from,company,company_from,job_title,job_title_from
        stayed,ann@acme.example,11,Acme,11,Chief Buyer,11
        moved,,,Borealis,22,,
        retired,,,Retired,32,,
        mistyped,bo@acme.example,42,,,,
        changed,cy@mail.example,53,,,,

  - name: people_do_not_mix_two_addresses
    model: people
    given:
      - input: ref('registrations')
        format: csv
        rows: |
          registration_key,edition_year,city,city_key,postcode,postcode_key,country,country_key
          11,2023,Leeds,leeds,LS1 4AP,ls14ap,UK,gb
          12,2024,Leeds,leeds,,,,
          21,2023,Leeds,leeds,LS1 4AP,ls14ap,UK,gb
          22,2024,York,york,,,,
          31,2023,Leeds,leeds,LS1 4AP,ls14ap,UK,gb
          32,2024,,,,,Spain,es
      - input: source('identity', 'registration_people')
        format: csv
        rows: |
          registration_key,person_id
          11,stayed
          12,stayed
          21,moved
          22,moved
          31,emigrated
          32,emigrated
      - {input: ref('surname_frequencies'), rows: []}
      - {input: ref('standing_consents'), rows: []}
      - {input: ref('marketing_consents'), rows: []}
      - {input: "source('identity', 'pins')", rows: []}
      - {input: "source('intake', 'editions')", rows: []}
      - {input: "source('identity', 'registration_companies')", rows: []}
      - {input: ref('job_titles'), rows: []}
      - *countries
      - *fillers
    expect:
      format: csv
      rows: |
        person_id,city,postcode,postcode_from,country
        stayed,Leeds,LS1 4AP,11,UK
        moved,York,,,UK
        emigrated,,,,Spain

  - name: people_without_dates_follow_the_order_of_editions
    model: people
    given:
      - input: ref('registrations')
        format: csv
        rows: |
          registration_key,show,edition,edition_year,job_title,title_key
          1,expo,2025-autumn,2025,Chief Buyer,chief buyer
          2,expo,2025-spring,2025,Buyer,buyer
      - input: source('identity', 'registration_people')
        rows: [{registration_key: 1, person_id: A}, {registration_key: 2, person_id: A}]
      - input: source('intake', 'editions')
        format: csv
        rows: |
          show,edition,edition_year,position
          expo,2025-spring,2025,1
          expo,2025-autumn,2025,2
      - {input: ref('surname_frequencies'), rows: []}
      - {input: ref('standing_consents'), rows: []}
      - {input: ref('marketing_consents'), rows: []}
      - {input: "source('identity', 'pins')", rows: []}
      - {input: "source('identity', 'registration_companies')", rows: []}
      - {input: ref('job_titles'), rows: []}
      - *countries
      - *fillers
    expect:
      rows: [{person_id: A, job_title: Chief Buyer}]
