models:
  - name: candidate_pairs
    description: Two groups of registrations that share a blocking key, and so were compared.
    config: {materialized: view}
    columns:
      - {name: step, data_type: varchar, description: "`employer` within one employer, `career` across employers.", config: {meta: {required: true, values: [employer, career]}}}
      - {name: rule, data_type: varchar, description: The blocking rule. A pair is listed under the first that proposed it., config: {meta: {required: true}}}
      - &left_key {name: left_key, data_type: bigint, description: The registration that stands for one side., config: {meta: {required: true}}}
      - &right_key {name: right_key, data_type: bigint, description: The registration that stands for the other., config: {meta: {required: true}}}

  - name: match_weights
    description: One level of one comparison in one class of pair, with what it is worth.
    config: {materialized: view, meta: {key: [model, comparison, level]}}
    columns:
      - &model {name: model, data_type: varchar, description: The class of pair., config: {meta: {required: true, values: [same employer, different employers, employer unknown, scan]}}}
      - {name: comparison, data_type: varchar, description: "The stem of its columns in `scored_pairs`.", config: {meta: {required: true}}}
      - {name: field, data_type: varchar, description: The field's name as shown to people., config: {meta: {required: true}}}
      - {name: level, data_type: tinyint, description: The level's number; 0 is missing., config: {meta: {required: true, min: 0}}}
      - {name: level_name, data_type: varchar, description: The level in words., config: {meta: {required: true}}}
      - {name: m, data_type: double, description: How often one person's records land here., config: {meta: {required: true, min: 0, max: 1}}}
      - {name: u, data_type: double, description: How often two people's records do., config: {meta: {required: true, min: 0, max: 1}}}
      - {name: bits, data_type: double, description: "log2(m / u), over all values.", config: {meta: {required: true, min: -50, max: 50}}}
      - {name: is_value_specific, data_type: boolean, description: Whether a pair's own u comes from the frequency of its value., config: {meta: {required: true}}}
      - {name: source, data_type: varchar, description: Where m came from., config: {meta: {required: true, values: [em, bootstrap, labels, default]}}}
      - {name: m_bootstrap, data_type: double, description: m among pairs that share an email and a phone of their own., config: {meta: {min: 0, max: 1}}}
      - {name: m_em, data_type: double, description: m by expectation maximisation., config: {meta: {min: 0, max: 1}}}
      - {name: m_labels, data_type: double, description: m among pairs labelled the same., config: {meta: {min: 0, max: 1}}}
      - {name: is_thin, data_type: boolean, description: "Whether under 30 pairs stand behind it, so that it leans on its starting value.", config: {meta: {required: true}}}

  - name: model_fits
    description: How the estimation of each class of pair went.
    config: {materialized: view, meta: {key: [model]}}
    columns:
      - *model
      - {name: pairs, data_type: bigint, description: Candidate pairs in the class., config: {meta: {required: true, min: 0}}}
      - {name: prior_bits, data_type: double, description: The log-odds that a pair of the class is a match before any evidence., config: {meta: {required: true, min: -50, max: 50}}}
      - {name: iterations, data_type: integer, description: Iterations of EM., config: {meta: {required: true, min: 1}}}
      - {name: is_converged, data_type: boolean, description: "Whether EM settled. If not, `note` says what was used instead.", config: {meta: {required: true}}}
      - {name: note, data_type: varchar, description: "What a guard found and did, if anything."}

  - name: scored_pairs
    description: >-
      The last score of each compared pair of groups. An extra field adds a `_level` and a `_bits` column.
      All the `_bits` columns add up exactly to `match_bits`.
    config: {materialized: view, contract: {enforced: false}, meta: {open: true}}
    columns:
      - {name: pair_id, data_type: bigint, description: The pair's number in this run., config: {meta: {required: true, unique: true}}}
      - {name: step, data_type: varchar, description: "`repeat` for rows with one name, employer and email; then `employer`; then `career`.", config: {meta: {required: true, values: [repeat, employer, career]}}}
      - {name: round, data_type: integer, description: The round of merging within the step., config: {meta: {required: true, min: 0}}}
      - *model
      - *left_key
      - *right_key
      - {name: left_rows, data_type: integer, description: Registrations that the left side held then., config: {meta: {required: true, min: 1}}}
      - {name: right_rows, data_type: integer, description: Registrations that the right side held then., config: {meta: {required: true, min: 1}}}
      - name: outcome
        data_type: varchar
        description: "`overruled`: a reviewer said different. `superseded`: the two were joined later, on more evidence."
        config: {meta: {required: true, values: [merged, review, apart, overruled, superseded]}}
      - {name: match_probability, data_type: double, description: The probability that both sides are one person., config: {meta: {required: true, min: 0, max: 1}}}
      - {name: match_bits, data_type: "decimal(6,2)", description: The posterior log-odds.}
      - {name: prior_bits, data_type: "decimal(6,2)", description: The prior log-odds.}
      - {name: rival_bits, data_type: "decimal(6,2)", description: The discount for other people who fit as well.}
      - {name: name_overlap_bits, data_type: "decimal(6,2)", description: "The discount for a first name, surname and country that go together."}
      - {name: employer_level, data_type: tinyint, description: "The level of the employer; see `match_weights`.", config: {meta: {required: true}}}
      - {name: employer_bits, data_type: "decimal(6,2)", description: "What that is worth.", config: {meta: {required: true}}}
      - {name: given_level, data_type: tinyint, description: "The level of the first name; see `match_weights`.", config: {meta: {required: true}}}
      - {name: given_bits, data_type: "decimal(6,2)", description: "What that is worth.", config: {meta: {required: true}}}
      - {name: surname_level, data_type: tinyint, description: "The level of the surname; see `match_weights`.", config: {meta: {required: true}}}
      - {name: surname_bits, data_type: "decimal(6,2)", description: "What that is worth.", config: {meta: {required: true}}}
      - {name: middle_level, data_type: tinyint, description: "The level of the middle initial; see `match_weights`.", config: {meta: {required: true}}}
      - {name: middle_bits, data_type: "decimal(6,2)", description: "What that is worth.", config: {meta: {required: true}}}
      - {name: work_email_level, data_type: tinyint, description: "The level of the work email; see `match_weights`.", config: {meta: {required: true}}}
      - {name: work_email_bits, data_type: "decimal(6,2)", description: "What that is worth.", config: {meta: {required: true}}}
      - {name: webmail_level, data_type: tinyint, description: "The level of the webmail; see `match_weights`.", config: {meta: {required: true}}}
      - {name: webmail_bits, data_type: "decimal(6,2)", description: "What that is worth.", config: {meta: {required: true}}}
      - {name: phone_level, data_type: tinyint, description: "The level of the phone; see `match_weights`.", config: {meta: {required: true}}}
      - {name: phone_bits, data_type: "decimal(6,2)", description: "What that is worth.", config: {meta: {required: true}}}
      - {name: title_level, data_type: tinyint, description: "The level of the job title; see `match_weights`.", config: {meta: {required: true}}}
      - {name: title_bits, data_type: "decimal(6,2)", description: "What that is worth.", config: {meta: {required: true}}}
      - {name: postcode_level, data_type: tinyint, description: "The level of the postcode; see `match_weights`.", config: {meta: {required: true}}}
      - {name: postcode_bits, data_type: "decimal(6,2)", description: "What that is worth.", config: {meta: {required: true}}}
      - {name: city_level, data_type: tinyint, description: "The level of the city; see `match_weights`.", config: {meta: {required: true}}}
      - {name: city_bits, data_type: "decimal(6,2)", description: "What that is worth.", config: {meta: {required: true}}}
      - {name: country_level, data_type: tinyint, description: "The level of the country; see `match_weights`.", config: {meta: {required: true}}}
      - {name: country_bits, data_type: "decimal(6,2)", description: "What that is worth.", config: {meta: {required: true}}}
      - {name: attendee_type_level, data_type: tinyint, description: "The level of the attendee type; see `match_weights`.", config: {meta: {required: true}}}
      - {name: attendee_type_bits, data_type: "decimal(6,2)", description: "What that is worth.", config: {meta: {required: true}}}
      - {name: timing_level, data_type: tinyint, description: "The level of the timing; see `match_weights`.", config: {meta: {required: true}}}
      - {name: timing_bits, data_type: "decimal(6,2)", description: "What that is worth.", config: {meta: {required: true}}}
      - {name: shows_level, data_type: tinyint, description: "The level of the shows; see `match_weights`.", config: {meta: {required: true}}}
      - {name: shows_bits, data_type: "decimal(6,2)", description: "What that is worth.", config: {meta: {required: true}}}
