models:
  - name: registrations
    description: One accepted row of a registration export, as typed, with the keys that it is matched on.
    config: {contract: {enforced: true}}
    columns:
      - &show {name: show, quote: true, data_type: varchar, description: The show's folder name., config: {meta: {required: true}}}
      - &edition {name: edition, data_type: varchar, description: The edition's folder name., config: {meta: {required: true}}}
      - &edition_year {name: edition_year, data_type: smallint, description: The year that the edition's name starts with., config: {meta: {required: true}}}
      - {name: registration_id, data_type: varchar, description: "The row's id, unique within its edition.", config: {meta: {required: true}}}
      - {name: registration_key, data_type: bigint, description: "A stable number made from show, edition and id.", config: {meta: {required: true, unique: true}}}
      - &source_file {name: source_file, data_type: varchar, description: "The file, relative to the data folder."}
      - &source_line {name: source_line, data_type: integer, description: The line or row in that file.}
      - &badge_id {name: badge_id, data_type: varchar, description: The badge number. It need not be unique.}
      - &first_name {name: first_name, data_type: varchar, description: "As typed, or taken from the full name."}
      - &last_name {name: last_name, data_type: varchar, description: "As typed, or taken from the full name."}
      - &full_name {name: full_name, data_type: varchar, description: "As typed, where the file has one column for the name."}
      - &email {name: email, data_type: varchar, description: In lower case; null where the cell holds no address.}
      - &phone {name: phone, data_type: varchar, description: As typed.}
      - &company {name: company, data_type: varchar, description: As typed.}
      - &job_title {name: job_title, data_type: varchar, description: As typed.}
      - &city {name: city, data_type: varchar, description: As typed.}
      - &postcode {name: postcode, data_type: varchar, description: As typed.}
      - &country {name: country, data_type: varchar, description: As typed.}
      - {name: attendee_type, data_type: varchar, description: As declared.}
      - {name: seniority, data_type: varchar, description: As declared.}
      - {name: status, data_type: varchar, description: As typed.}
      - {name: has_consent, data_type: boolean, description: Whether details may go to exhibitors; null where not said.}
      - {name: is_cancelled, data_type: boolean, description: "Cancelled, refunded or declined."}
      - {name: is_checked_in, data_type: boolean, description: Null where the file does not say.}
      - {name: registered_at, data_type: timestamp, description: When the person registered.}
      - {name: checked_in_at, data_type: timestamp, description: When the person checked in.}
      - {name: extras, data_type: "varchar[]", description: "The `[extra]` values, in the order of their sorted headings."}
      - &given_key {name: given_key, data_type: varchar, description: Given names without honorifics or initials. Null for a placeholder.}
      - &middle_key {name: middle_key, data_type: varchar, description: The middle initial.}
      - &surname_key {name: surname_key, data_type: varchar, description: The surname without suffixes. Null for a placeholder.}
      - &phone_key {name: phone_key, data_type: varchar, description: The digits that every way of writing the number shares.}
      - &company_key {name: company_key, data_type: varchar, description: The company without its legal form. Null for "Freelance" and its like.}
      - &title_key {name: title_key, data_type: varchar, description: The job title with one spelling for each abbreviation.}
      - &function_key {name: function_key, data_type: varchar, description: The job title without its rank.}
      - &city_key {name: city_key, data_type: varchar, description: The city in lower case without accents.}
      - &postcode_key {name: postcode_key, data_type: varchar, description: The postcode without spaces or leading zeros.}
      - &country_key {name: country_key, data_type: varchar, description: "The two-letter code, where the name is a common one."}
      - {name: extra_keys, data_type: "varchar[]", description: The extra values in lower case without accents or punctuation.}

  - name: scans
    description: One accepted row of an exhibitor's scan file, normalised as registrations are.
    config: {contract: {enforced: true}}
    columns:
      - *show
      - *edition
      - *edition_year
      - {name: exhibitor, data_type: varchar, description: The scan file's name without its ending., config: {meta: {required: true}}}
      - {name: scan_id, data_type: varchar, description: "The row's id, unique within its exhibitor.", config: {meta: {required: true}}}
      - {name: scan_key, data_type: bigint, description: "A stable number made from show, edition, exhibitor and id.", config: {meta: {required: true, unique: true}}}
      - *source_file
      - *source_line
      - *badge_id
      - *first_name
      - *last_name
      - *full_name
      - *email
      - *phone
      - *company
      - *job_title
      - *city
      - *postcode
      - *country
      - {name: scanned_at, data_type: timestamp, description: When the badge was scanned.}
      - *given_key
      - *middle_key
      - *surname_key
      - *phone_key
      - *company_key
      - *title_key
      - *function_key
      - *city_key
      - *postcode_key
      - *country_key
