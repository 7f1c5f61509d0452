version: 2

sources:
  - name: intake
    schema: main
    tables:
      - name: raw_registrations
        description: One row per accepted registration, as the export gave it. Text is trimmed, and a blank is null.
        config: {meta: {key: [show, edition, registration_id]}}
        columns:
          - &show
            name: show
            data_type: varchar
            description: The show's folder name.
            config: {meta: {required: true}}
          - &edition
            name: edition
            data_type: varchar
            description: The edition's folder name, which starts with its year.
            config: {meta: {required: true}}
          - name: registration_id
            data_type: varchar
            description: The file's own id, or one derived from the row. Unique within the edition.
            config: {meta: {required: true}}
          - name: registration_key
            data_type: bigint
            description: Stays with the registration through renumbering, corrections and renames.
            config: {meta: {required: true}}
          - &source_file
            name: source_file
            data_type: varchar
            description: The file's path within the data folder.
            config: {meta: {required: true}}
          - &source_line
            name: source_line
            data_type: integer
            description: The line of the file, or row of the sheet, on which the row starts.
            config: {meta: {min: 1, required: true}}
          - &badge_id
            name: badge_id
            data_type: varchar
            description: The number on the badge.
          - &first_name
            name: first_name
            data_type: varchar
            description: Given names, as typed.
          - &last_name
            name: last_name
            data_type: varchar
            description: Surname, as typed.
          - &full_name
            name: full_name
            data_type: varchar
            description: The whole name, where the file has it in one column.
          - &email
            name: email
            data_type: varchar
            description: Email address, as typed.
          - &phone
            name: phone
            data_type: varchar
            description: Phone number, as typed. Null where a spreadsheet has rounded it.
          - &company
            name: company
            data_type: varchar
            description: Employer, as typed.
          - &job_title
            name: job_title
            data_type: varchar
            description: Job title, as typed.
          - &city
            name: city
            data_type: varchar
            description: City, as typed.
          - &postcode
            name: postcode
            data_type: varchar
            description: Postcode, as typed.
          - &country
            name: country
            data_type: varchar
            description: Country, as typed.
          - name: attendee_type
            data_type: varchar
            description: The kind of ticket or attendee, as typed.
          - name: seniority
            data_type: varchar
            description: The level that the person declared, as typed.
          - name: status
            data_type: varchar
            description: The registration's status, as typed.
          - name: has_consent
            data_type: boolean
            description: Whether the row allows sharing details with exhibitors, or withholds them. Null where it does neither.
          - name: is_cancelled
            data_type: boolean
            description: Whether the registration was cancelled, refunded or declined, or was never completed.
            config: {meta: {required: true}}
          - name: is_checked_in
            data_type: boolean
            description: Whether the person checked in. Null where the file does not record check-ins.
          - name: registered_at
            data_type: timestamp
            description: When the registration was made.
          - name: checked_in_at
            data_type: timestamp
            description: When the person checked in.
          - name: extras
            data_type: varchar[]
            description: One value for each heading under [extra], in sorted order, with dates as YYYY-MM-DD. Null without [extra].
          - name: is_consent_unclear
            data_type: boolean
            description: Whether the row withholds details only because a question or an answer was not understood. Null where it withholds none.
          - name: has_marketing_consent
            data_type: boolean
            description: Whether the row allows the organiser's own marketing, or refuses it. Null where it does neither.
          - name: answered_at
            data_type: timestamp
            description: The latest date that the row gives for a consent or a refusal.
          - name: has_buying_authority
            data_type: boolean
            description: The answer to a question on purchasing authority. Null where none says yes or no.

      - name: raw_scans
        description: One row per accepted badge scan, as the exhibitor's file gave it.
        config: {meta: {key: [show, edition, exhibitor, scan_id]}}
        columns:
          - *show
          - *edition
          - name: exhibitor
            data_type: varchar
            description: The scan file's name without its extension or, in a file of several exhibitors, the name in the row.
            config: {meta: {required: true}}
          - name: scan_id
            data_type: varchar
            description: The file's own id, or one derived from the row. Unique within the exhibitor's scans.
            config: {meta: {required: true}}
          - name: scan_key
            data_type: bigint
            description: Stays with the scan through renumbering, corrections and renames.
            config: {meta: {required: true}}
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
          - name: scanned_at
            data_type: timestamp
            description: When the badge was scanned.
          - name: registration_id
            data_type: varchar
            description: The id of the registration that was scanned, where the file gives it.
          - name: own_columns
            data_type: varchar
            description: The exhibitor's own cells, such as a rating and notes, as a JSON object by heading.

      - name: rejected_rows
        description: One row per row that was set aside.
        config: {meta: {key: [source_file, source_line]}}
        columns:
          - *show
          - *edition
          - *source_file
          - *source_line
          - name: reason
            data_type: varchar
            description: Why the row was set aside. It holds no personal details.
            config: {meta: {required: true}}

      - name: source_files
        description: One row per file in an edition's folder. Rows read equal rows accepted plus rows rejected.
        config: {meta: {key: [source_file]}}
        columns:
          - *show
          - *edition
          - *source_file
          - name: kind
            data_type: varchar
            description: What the file holds. A file of kind `other` was not read.
            config: {meta: {values: [registrations, scans, other], required: true}}
          - name: exhibitor
            data_type: varchar
            description: Whose scans the file holds. Null for a file of several exhibitors, and for any other kind.
          - name: rows_read
            data_type: integer
            description: Rows below the headings, not counting empty ones.
            config: {meta: {min: 0, required: true}}
          - name: rows_accepted
            data_type: integer
            description: Rows that became registrations or scans.
            config: {meta: {min: 0, required: true}}
          - name: rows_rejected
            data_type: integer
            description: Rows that went to rejected_rows.
            config: {meta: {min: 0, required: true}}
          - name: columns_read
            data_type: varchar
            description: How the columns were understood, as a list of `heading -> field`.
          - name: columns_ignored
            data_type: varchar
            description: The headings that were not used.
          - name: note
            data_type: varchar
            description: Why the file was not read, or what else its owner should know about it.
