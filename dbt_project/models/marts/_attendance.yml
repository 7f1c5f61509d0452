models:
  - name: attendances
    description: One row per edition and person who holds a registration for it that was not cancelled.
    columns:
      - &show {name: show, quote: true, data_type: varchar, description: The show's folder name.}
      - &edition {name: edition, data_type: varchar, description: The edition's folder name.}
      - {name: person_id, data_type: varchar, description: The person.}
      - name: standing
        data_type: varchar
        description: >
          A `visitor` came or, at an edition without check-ins, registered. A `no-show` did not come, and it is `not known`
          for somebody in a file without check-ins at an edition that has some. `no name` is a placeholder such as
          "Guest 2". `exhibitor`, `press`, `speaker` and `organiser` work there, whether or not they checked in.
      - {name: is_checked_in, data_type: boolean, description: Null where no file says.}
      - {name: registrations, data_type: integer, description: Their registrations that were not cancelled.}
      - {name: admissions, data_type: integer, description: "Those that were used, or all of them at an edition without check-ins. Zero for those who work there."}
      - {name: visits, data_type: integer, description: The days on which those tickets were used. Null without a gate log.}
      - {name: country_key, data_type: varchar, description: The country given for this edition.}
      - {name: has_visited_before, data_type: boolean, description: Whether they were a visitor at any earlier edition of the show. Null where the order is not known.}
      - {name: has_visited_previous, data_type: boolean, description: Whether they were one at the previous edition. Null where there is none.}
      - {name: first_edition, data_type: varchar, description: "The show's first edition, up to this one, at which they were a visitor."}
      - {name: has_registered_before, data_type: boolean, description: "As `has_visited_before`, with any standing."}
      - {name: has_registered_previous, data_type: boolean, description: "As `has_visited_previous`, with any standing."}

  - name: edition_attendance
    description: >
      One row per edition. `people` hold a registration that was not cancelled. `visitors` are those of them who came,
      and who do not work there. Where `basis` is `registered`, nothing records who came.
    config: {meta: {key: [show, edition]}}
    columns:
      - *show
      - *edition
      - {name: edition_year, data_type: smallint, description: The year that the edition's name starts with.}
      - {name: registrations, data_type: bigint, description: "Registrations that were not cancelled, refunded or declined."}
      - {name: cancelled_registrations, data_type: bigint, description: Registrations that were.}
      - {name: people, data_type: bigint, description: "Unique people who registered, with no-shows and staff.", config: {meta: {required: true}}}
      - {name: checked_in_people, data_type: bigint, description: Those of them who checked in. Null where no export records check-ins.}
      - {name: new_people, data_type: bigint, description: Those at no earlier edition of this show., config: {meta: {min: 0}}}
      - {name: returning_people, data_type: bigint, description: Those at any earlier edition of this show.}
      - {name: previous_edition, data_type: varchar, description: "The show's edition before this one. Null for its first, and where it is not known."}
      - {name: retained_people, data_type: bigint, description: People at both this edition and the previous one.}
      - {name: retention_rate, data_type: double, description: Their share of the previous edition's people., config: {meta: {min: 0, max: 1}}}
      - {name: position, data_type: integer, description: The edition's place among those of its show.}
      - {name: is_order_known, data_type: boolean, description: "Where false, nobody counts as new or returning, and those columns are null."}
      - {name: basis, data_type: varchar, description: Whether visitors are known to have come., config: {meta: {values: [came, registered]}}}
      - {name: visitors, data_type: bigint, description: "Unique people who came, or registered, and do not work there.", config: {meta: {required: true}}}
      - {name: new_visitors, data_type: bigint, description: First-timers at this show., config: {meta: {min: 0}}}
      - {name: returning_visitors, data_type: bigint, description: Those who were visitors at any earlier edition of this show.}
      - {name: retained_visitors, data_type: bigint, description: Visitors at both this edition and the previous one.}
      - {name: lapsed_visitors, data_type: bigint, description: Visitors at the previous edition and not at this one., config: {meta: {min: 0}}}
      - {name: visitor_retention_rate, data_type: double, description: The retained as a share of the previous edition's visitors., config: {meta: {min: 0, max: 1}}}
      - {name: international_visitors, data_type: bigint, description: "Visitors who gave another country than `editions.host_country`. Null where that is."}
      - {name: no_shows, data_type: bigint, description: People who would have been visitors and did not come. Null without check-ins.}
      - {name: unrecorded_people, data_type: bigint, description: "People in a file without check-ins, at an edition that has some. They are neither."}
      - {name: working_people, data_type: bigint, description: "Exhibitors' staff, press, speakers, contractors and organisers who registered."}
      - {name: admissions, data_type: bigint, description: "Visitors' tickets that were used, or booked, with or without a name."}
      - {name: unnamed_admissions, data_type: bigint, description: "Those beyond one for each visitor: seats with no name, or in the booker's.", config: {meta: {min: 0}}}
      - {name: visits, data_type: bigint, description: "Admissions, counted once for each day of use. Null without a gate log."}

  - name: audience_estimates
    description: >
      One row per count of people, of visitors or of returners, with what it would be if linking made no mistakes.
      Shows and the portfolio have counts of people and of visitors.
    columns:
      - {name: show, quote: true, data_type: varchar, description: The show's folder name. Null for the whole portfolio.}
      - {name: edition, data_type: varchar, description: The edition's folder name. Null for all editions together.}
      - name: measure
        data_type: varchar
        description: The count, as `edition_attendance` names it.
        config: {meta: {values: [people, visitors, returning_people, returning_visitors]}}
      - {name: counted, data_type: bigint, description: As the warehouse has it., config: {meta: {required: true}}}
      - {name: expected, data_type: bigint, description: "Allowing for doubtful pairs, unseen ones and wrong merges.", config: {meta: {required: true}}}
      - {name: low, data_type: bigint, description: The lower end of the 95% interval., config: {meta: {required: true, min: 0}}}
      - {name: high, data_type: bigint, description: Its upper end., config: {meta: {required: true}}}

  - name: show_overlap
    description: One row for each show and each other show, with the people who have attended both, in any year.
    config: {meta: {key: [show, other_show]}}
    columns:
      - *show
      - {name: other_show, data_type: varchar, description: The show that it is set against.}
      - {name: people, data_type: bigint, description: Unique people at any edition of the first show.}
      - {name: shared_people, data_type: bigint, description: Those of them who have also attended the other show.}
      - {name: overlap_rate, data_type: double, description: Their share of the first show's people., config: {meta: {min: 0, max: 1}}}
      - {name: visitors, data_type: bigint, description: Unique visitors at any edition of the first show.}
      - {name: shared_visitors, data_type: bigint, description: Those of them who have also been visitors at the other show.}

unit_tests:
  - name: overlap_is_a_share_of_each_shows_own_people
    model: show_overlap
    given:
      - input: ref('attendances')
        format: csv
        rows: |
          show,person_id,standing
          big,A,visitor
          big,A,no-show
          big,B,visitor
          small,A,visitor
          small,B,exhibitor
          small,D,visitor
          small,E,visitor
          apart,C,visitor
    expect:
      format: csv
      rows: |
        show,other_show,people,shared_people,overlap_rate,visitors,shared_visitors
        apart,big,1,0,0,1,0
        apart,small,1,0,0,1,0
        big,apart,2,0,0,2,0
        big,small,2,2,1,2,1
        small,apart,4,0,0,3,0
        small,big,4,2,0.5,3,1
