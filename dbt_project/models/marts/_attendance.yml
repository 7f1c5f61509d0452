models:
  - name: edition_attendance
    description: >
      One row per edition: its unique people, new against returning, and retention from the edition before.
      A person attends an edition if they have a registration for it that was not cancelled.
    config: {meta: {key: [show, edition]}}
    columns:
      - &show {name: show, quote: true, data_type: varchar, description: The show's folder name.}
      - {name: edition, data_type: varchar, description: The edition's folder name.}
      - {name: edition_year, data_type: smallint, description: The year that the edition's name starts with.}
      - {name: registrations, data_type: bigint, description: "Registrations that were not cancelled, refunded or declined."}
      - {name: cancelled_registrations, data_type: bigint, description: Registrations that were.}
      - {name: people, data_type: bigint, description: Unique people who attend., config: {meta: {required: true}}}
      - {name: checked_in_people, data_type: bigint, description: Those of them who checked in. Null where no export records check-ins.}
      - {name: new_people, data_type: bigint, description: Those at no earlier edition of this show., config: {meta: {min: 0}}}
      - {name: returning_people, data_type: bigint, description: Those at any earlier edition of this show.}
      - {name: previous_edition, data_type: varchar, description: The show's edition before this one. Null for its first.}
      - {name: retained_people, data_type: bigint, description: People at both this edition and the previous one.}
      - {name: retention_rate, data_type: double, description: Their share of the previous edition's people., config: {meta: {min: 0, max: 1}}}

  - name: show_overlap
    description: One row for each show and each other show, with the people who have attended both, in any year.
    config: {meta: {key: [show, other_show]}}
    columns:
      - *show
      - {name: other_show, data_type: varchar, description: The show that it is set against.}
      - {name: people, data_type: bigint, description: Unique people at any edition of the first show.}
      - {name: shared_people, data_type: bigint, description: Those of them who have also attended the other show.}
      - {name: overlap_rate, data_type: double, description: Their share of the first show's people., config: {meta: {min: 0, max: 1}}}

unit_tests:
  - name: attendance_counts_people_once_and_cancellations_never
    model: edition_attendance
    given:
      - input: ref('registrations')
        format: sql
        rows: |
          select *, 'expo' as "show", false as is_contact, edition[:4]::smallint as edition_year from (values
            (1, '2023', false, null, null::timestamp), (2, '2023', false, null, null), (3, '2023', true, null, null),
            (4, '2024-spring', false, true, '2024-02-01'), (5, '2024-spring', false, false, '2024-02-02'),
            (6, '2024-spring', false, false, '2024-02-03'),
            (7, '2024-autumn', false, null, '2024-09-01'), (8, '2024-autumn', true, null, '2024-09-01'),
            (9, '2025', true, null, null)
          ) rows(registration_key, edition, is_cancelled, is_checked_in, registered_at)
      - input: source('identity', 'registration_people')
        format: sql
        rows: |
          from (values (1, 'A'), (2, 'B'), (3, 'C'), (4, 'A'), (5, 'A'), (6, 'C'), (7, 'B'), (8, 'A'), (9, 'B'))
          rows(registration_key, person_id)
    expect:
      format: csv
      rows: |
        edition,registrations,cancelled_registrations,people,checked_in_people,new_people,returning_people,previous_edition,retained_people,retention_rate
        2023,2,1,2,,2,0,,,
        2024-spring,3,0,2,1,1,1,2023,1,0.5
        2024-autumn,1,1,1,,0,1,2024-spring,0,0
        2025,0,1,0,,0,0,2024-autumn,0,0

  - name: overlap_is_a_share_of_each_shows_own_people
    model: show_overlap
    given:
      - input: ref('registrations')
        format: sql
        rows: select 6 as registration_key, true as is_cancelled, false as is_contact
      - input: source('identity', 'registration_people')
        format: sql
        rows: |
          from (values (1, 'big', 'A'), (2, 'big', 'A'), (3, 'big', 'B'), (4, 'small', 'A'), (5, 'apart', 'C'), (6, 'apart', 'B'))
          rows(registration_key, "show", person_id)
    expect:
      format: csv
      rows: |
        show,other_show,people,shared_people,overlap_rate
        apart,big,1,0,0
        apart,small,1,0,0
        big,apart,2,0,0
        big,small,2,1,0.5
        small,apart,1,0,0
        small,big,1,1,1
