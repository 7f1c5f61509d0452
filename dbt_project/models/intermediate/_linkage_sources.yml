sources:
  - name: linkage
    schema: main
    tables:
      - name: registration_codes
        description: "One registration as the linker reads it. Each value is a code, and -1 is none. An extra field adds a column."
        config: {meta: {open: true}}
        columns:
          - &registration_key {name: registration_key, data_type: bigint, description: "Joins to `registrations`.", config: {meta: {required: true, unique: true}}}
          - {name: position, data_type: integer, description: "Its place in an order that puts namesakes side by side.", config: {meta: {required: true, min: 0}}}
          - {name: day, data_type: integer, description: "When it was made, in days since 1970; or else the middle of its edition's year.", config: {meta: {required: true}}}
          - {name: given, data_type: integer, description: "The code of its first name, turned round if it was typed as the surname.", config: {meta: {required: true, min: -1}}}
          - {name: surname, data_type: integer, description: "The code of its surname.", config: {meta: {required: true, min: -1}}}
          - {name: employer, data_type: integer, description: "The code of its employer, as in `employers`.", config: {meta: {required: true, min: -1}}}
          - {name: email, data_type: integer, description: "The code of its whole email address.", config: {meta: {required: true, min: -1}}}
          - {name: company, data_type: integer, description: "The code of its company name.", config: {meta: {required: true, min: -1}}}
          - {name: domain, data_type: integer, description: "The code of its email domain, as typed.", config: {meta: {required: true, min: -1}}}
          - {name: suffix, data_type: integer, description: "The code of its Sr, Jr or the like.", config: {meta: {required: true, min: -1}}}
          - {name: nickname, data_type: integer, description: "The code of a nickname that it gives beside its name.", config: {meta: {required: true, min: -1}}}
          - {name: mailbox, data_type: integer, description: "The code of its email's part before the @.", config: {meta: {required: true, min: -1}}}
          - {name: phone, data_type: integer, description: "The code of its phone number.", config: {meta: {required: true, min: -1}}}
          - {name: show, quote: true, data_type: integer, description: "The code of its show.", config: {meta: {required: true, min: -1}}}
          - {name: edition, data_type: integer, description: "The code of its edition.", config: {meta: {required: true, min: -1}}}
          - {name: middle, data_type: integer, description: "The code of its middle initial.", config: {meta: {required: true, min: -1}}}
          - {name: title, data_type: integer, description: "The code of its job title.", config: {meta: {required: true, min: -1}}}
          - {name: function, data_type: integer, description: "The code of its job function.", config: {meta: {required: true, min: -1}}}
          - {name: postcode, data_type: integer, description: "The code of its postcode.", config: {meta: {required: true, min: -1}}}
          - {name: city, data_type: integer, description: "The code of its city.", config: {meta: {required: true, min: -1}}}
          - {name: country, data_type: integer, description: "The code of its country.", config: {meta: {required: true, min: -1}}}
          - {name: attendee_type, data_type: integer, description: "The code of its attendee type.", config: {meta: {required: true, min: -1}}}
          - {name: is_placeholder, data_type: boolean, description: "Whether it holds a seat for somebody unknown.", config: {meta: {required: true}}}
          - &has_own_email {name: has_own_email, data_type: boolean, description: "False when the email is missing, is an inbox that several people use, or is somebody else's.", config: {meta: {required: true}}}
          - {name: given_in_country_overlap, data_type: float, description: "The discount in bits for a first name that is commoner in its country.", config: {meta: {required: true, max: 0}}}
          - {name: surname_in_country_overlap, data_type: float, description: "The same for the surname.", config: {meta: {required: true, max: 0}}}
          - {name: whole_in_country_overlap, data_type: float, description: "The discount for a whole name that is commoner than its parts suggest.", config: {meta: {required: true, max: 0}}}
          - {name: country_overlap, data_type: float, description: "The bits of the country itself, which offset those where a pair's countries do not agree.", config: {meta: {required: true}}}

      - name: field_values
        description: "One value that some registration holds, with its code. Companies and domains are in `employers`."
        config: {meta: {key: [field, code]}}
        columns:
          - &field {name: field, data_type: varchar, description: "The column of `registration_codes` that the code is used in.", config: {meta: {required: true}}}
          - &code {name: code, data_type: integer, description: "The value's code.", config: {meta: {required: true, min: 0}}}
          - &value {name: value, data_type: varchar, description: "The value, normalised.", config: {meta: {required: true}}}
          - {name: people, data_type: integer, description: "How many people have it, for a field that is weighed by frequency.", config: {meta: {min: 0}}}

      - name: colleague_counts
        description: "How common one value is among one employer's people."
        columns:
          - *field
          - *code
          - {name: employer, data_type: integer, description: "The employer, as in `employers`.", config: {meta: {required: true, min: 0}}}
          - {name: people, data_type: integer, description: "Its people who have the value.", config: {meta: {required: true, min: 1}}}
          - {name: colleagues, data_type: integer, description: "Its people who have any value in the field.", config: {meta: {required: true, min: 1}}}

      - name: employers
        description: "One company name or email domain, with the employer that it belongs to."
        config: {meta: {key: [field, code]}}
        columns:
          - {name: field, data_type: varchar, description: "Which of the two it is.", config: {meta: {required: true, values: [company, domain]}}}
          - *code
          - *value
          - {name: employer, data_type: integer, description: "The employer's number in this run. Null for a public domain, such as webmail.", config: {meta: {min: 0}}}
          - {name: employer_people, data_type: bigint, description: "The employer's head count, over all its names and domains.", config: {meta: {min: 0}}}
          - {name: people, data_type: integer, description: "For a company name, its count in `employer_frequencies`.", config: {meta: {min: 0}}}
          - {name: meant_code, data_type: integer, description: "For a mistyped domain, the one that was meant.", config: {meta: {min: 0}}}

      - name: shared_contacts
        description: "An email or phone that is evidence of a workplace and not of a person: a shared inbox, an assistant, a switchboard."
        config: {meta: {key: [field, code]}}
        columns:
          - {name: field, data_type: varchar, description: "Which of the two it is.", config: {meta: {required: true, values: [email, phone]}}}
          - *code
          - *value
          - {name: registrations, data_type: bigint, description: "How many registrations give it.", config: {meta: {required: true, min: 1}}}
          - {name: has_owner, data_type: boolean, description: "Whether it is still one person's own, as an assistant's address is.", config: {meta: {required: true}}}

      - name: name_variants
        description: "A name and another form of it, as learnt from the registrations."
        columns:
          - {name: field, data_type: varchar, description: "The part of the name.", config: {meta: {required: true, values: [given, surname]}}}
          - *code
          - *value
          - {name: variant_code, data_type: integer, description: "The other form's code.", config: {meta: {required: true, min: 0}}}
          - {name: variant, data_type: varchar, description: "The other form.", config: {meta: {required: true}}}
          - {name: kind, data_type: varchar, description: "`nickname`: the two keep turning up under one address. `part`: half of a double name, or a Latin spelling.", config: {meta: {required: true, values: [nickname, part]}}}

      - name: dependence_audit
        description: Two fields, how far they agree together, and what the model does about it.
        columns:
          - {name: first_field, data_type: varchar, description: One field., config: {meta: {required: true}}}
          - {name: second_field, data_type: varchar, description: The other., config: {meta: {required: true}}}
          - {name: agree_given_match, data_type: double, description: "How often the second agrees when the first does, for one person.", config: {meta: {required: true, min: 0, max: 1}}}
          - {name: agree_given_non_match, data_type: double, description: The same for two people., config: {meta: {required: true, min: 0, max: 1}}}
          - {name: overstated_bits, data_type: double, description: What a plain sum would overstate when both agree., config: {meta: {required: true, min: -50, max: 50}}}
          - {name: remedy, data_type: varchar, description: What the model does., config: {meta: {required: true, values: [none, combine, drop, mixture]}}}
          - {name: reason, data_type: varchar, description: Why., config: {meta: {required: true}}}
          - {name: is_thin, data_type: boolean, description: "Whether under 30 pairs could be measured, so that the cell is pooled with pairs at large.", config: {meta: {required: true}}}
          - {name: both_bits, data_type: double, description: "What agreement on both is worth, measured together. This and the next three are null where they cannot be measured."}
          - {name: first_only_bits, data_type: double, description: What agreement on the first alone is worth.}
          - {name: second_only_bits, data_type: double, description: What agreement on the second alone is worth.}
          - {name: neither_bits, data_type: double, description: What agreement on neither is worth.}

      - name: comparisons
        description: "One comparison that the model uses on registrations, as the dependence audit left it."
        config: {meta: {key: [comparison]}}
        columns:
          - {name: position, data_type: integer, description: "Its place among the columns of `scored_pairs`.", config: {meta: {required: true, min: 0}}}
          - &comparison {name: comparison, data_type: varchar, description: "The stem of its columns in `scored_pairs`.", config: {meta: {required: true}}}
          - &shown_field {name: field, data_type: varchar, description: The field's name as shown to people., config: {meta: {required: true}}}
          - {name: kind, data_type: varchar, description: "For an extra field, its kind in the settings.", config: {meta: {values: [identifier, date, text, category]}}}
          - {name: depends_on, data_type: varchar, description: "The comparisons, with spaces between, by whose agreement it is weighed apart."}
          - {name: note, data_type: varchar, description: "A notice about the choice as a whole, on every row."}

      - name: employer_candidates
        description: "Two groups of registrations at one employer that share a blocking key."
        columns: &candidates
          - &step {name: step, data_type: varchar, description: "`employer` within one employer, `career` across employers.", config: {meta: {required: true, values: [employer, career]}}}
          - &rule {name: rule, data_type: varchar, description: The blocking rule. A pair is listed under the first that proposed it., config: {meta: {required: true}}}
          - &left_key {name: left_key, data_type: bigint, description: The registration that stands for one side., config: {meta: {required: true}}}
          - &right_key {name: right_key, data_type: bigint, description: The registration that stands for the other., config: {meta: {required: true}}}

      - name: employer_rules
        description: "What each blocking rule within employers cost."
        columns: &rules
          - *step
          - *rule
          - {name: position, data_type: integer, description: The order in which the rules were applied., config: {meta: {required: true, min: 0}}}
          - &pairs {name: pairs, data_type: bigint, description: Pairs that the rule proposed., config: {meta: {required: true, min: 0}}}
          - &new_pairs {name: new_pairs, data_type: bigint, description: Those that belong to this step and that no earlier rule proposed., config: {meta: {required: true, min: 0}}}
          - &split_blocks {name: split_blocks, data_type: bigint, description: Blocks that were too large and were split by a further key., config: {meta: {required: true, min: 0}}}

      - name: repeats
        description: "A registration that was put with another before blocking."
        columns:
          - {name: left_key, data_type: bigint, description: "The registration that stands for the group.", config: {meta: {required: true}}}
          - {name: right_key, data_type: bigint, description: "The one that was put with it.", config: {meta: {required: true, unique: true}}}
          - {name: is_decided, data_type: boolean, description: "Whether a reviewer joined it. If not, it has the same name, employer and email, and is still scored.", config: {meta: {required: true}}}

      - name: employer_weights
        description: "One level of one comparison between colleagues. The columns from `pairs` on are the class's, and repeat."
        config: {meta: {key: [model, comparison, level]}}
        columns: &weights
          - &model {name: model, data_type: varchar, description: The class of pair., config: {meta: {required: true, values: [same employer, different employers, employer unknown, scan]}}}
          - *comparison
          - *shown_field
          - {name: level, data_type: tinyint, description: The level's number; 0 is missing., config: {meta: {required: true, min: 0}}}
          - {name: level_name, data_type: varchar, description: The level in words., config: {meta: {required: true}}}
          - {name: m, data_type: double, description: How often one person's records land here., config: {meta: {required: true, min: 0, max: 1}}}
          - {name: u, data_type: double, description: How often two people's records do., config: {meta: {required: true, min: 0, max: 1}}}
          - {name: base_bits, data_type: double, description: "What the level adds to a score, before its value's rarity.", config: {meta: {required: true}}}
          - {name: is_value_specific, data_type: boolean, description: Whether a pair's own u comes from the frequency of its value., config: {meta: {required: true}}}
          - {name: source, data_type: varchar, description: Where m came from., config: {meta: {required: true, values: [em, bootstrap, labels, default]}}}
          - {name: m_bootstrap, data_type: double, description: m among pairs that share an email and a phone of their own., config: {meta: {min: 0, max: 1}}}
          - {name: m_em, data_type: double, description: m by expectation maximisation., config: {meta: {min: 0, max: 1}}}
          - {name: m_labels, data_type: double, description: m among pairs labelled the same., config: {meta: {min: 0, max: 1}}}
          - {name: is_thin, data_type: boolean, description: "Whether under 30 pairs stand behind it, so that it leans on its starting value.", config: {meta: {required: true}}}
          - {name: matches, data_type: double, description: The candidate pairs on this level that are expected to be matches., config: {meta: {required: true, min: 0}}}
          - {name: pairs, data_type: bigint, description: Candidate pairs in the class., config: {meta: {required: true, min: 0}}}
          - {name: partners, data_type: double, description: "The matches that a group has in the class. The prior odds are this over `crowd`.", config: {meta: {required: true, min: 0}}}
          - {name: crowd, data_type: double, description: "The people that a group could be paired with.", config: {meta: {required: true, min: 1}}}
          - {name: iterations, data_type: integer, description: Iterations of EM., config: {meta: {required: true, min: 1}}}
          - {name: is_converged, data_type: boolean, description: "Whether EM settled. If not, `note` says what was used instead.", config: {meta: {required: true}}}
          - {name: note, data_type: varchar, description: "What a guard found and did, if anything."}

      - name: employer_scores
        description: "The first score of each repeat and each candidate within an employer. An extra field adds two columns."
        config: {meta: {open: true}}
        columns: &scores
          - &pair_id {name: pair_id, data_type: bigint, description: The pair's number in this run., config: {meta: {required: true, unique: true}}}
          - &scored_step {name: step, data_type: varchar, description: "`repeat` for rows with one name, employer and email; then `employer`; then `career`.", config: {meta: {required: true, values: [repeat, employer, career]}}}
          - &round {name: round, data_type: integer, description: The round of merging within the step., config: {meta: {required: true, min: 0}}}
          - *left_key
          - *right_key
          - &score_bits {name: score_bits, data_type: "decimal(6,2)", description: "The posterior log-odds before any discount for rivals.", config: {meta: {required: true}}}
          - *model
          - {name: left_rows, data_type: integer, description: Registrations that the left side held then., config: {meta: {required: true, min: 1}}}
          - {name: right_rows, data_type: integer, description: Registrations that the right side held then., config: {meta: {required: true, min: 1}}}
          - &prior_bits {name: prior_bits, data_type: "decimal(6,2)", description: The prior log-odds.}
          - &overlap_bits {name: name_overlap_bits, data_type: "decimal(6,2)", description: "The discount for a first name, surname and country that go together."}
          - &employer_level {name: employer_level, data_type: tinyint, description: "The level of the employer; see `match_weights`.", config: {meta: {required: true}}}
          - &employer_bits {name: employer_bits, data_type: "decimal(6,2)", description: "What that is worth.", config: {meta: {required: true}}}
          - &given_level {name: given_level, data_type: tinyint, description: "The level of the first name; see `match_weights`.", config: {meta: {required: true}}}
          - &given_bits {name: given_bits, data_type: "decimal(6,2)", description: "What that is worth.", config: {meta: {required: true}}}
          - &surname_level {name: surname_level, data_type: tinyint, description: "The level of the surname; see `match_weights`.", config: {meta: {required: true}}}
          - &surname_bits {name: surname_bits, data_type: "decimal(6,2)", description: "What that is worth.", config: {meta: {required: true}}}
          - &middle_level {name: middle_level, data_type: tinyint, description: "The level of the middle initial; see `match_weights`.", config: {meta: {required: true}}}
          - &middle_bits {name: middle_bits, data_type: "decimal(6,2)", description: "What that is worth.", config: {meta: {required: true}}}
          - &work_email_level {name: work_email_level, data_type: tinyint, description: "The level of the work email; see `match_weights`.", config: {meta: {required: true}}}
          - &work_email_bits {name: work_email_bits, data_type: "decimal(6,2)", description: "What that is worth.", config: {meta: {required: true}}}
          - &webmail_level {name: webmail_level, data_type: tinyint, description: "The level of the webmail; see `match_weights`.", config: {meta: {required: true}}}
          - &webmail_bits {name: webmail_bits, data_type: "decimal(6,2)", description: "What that is worth.", config: {meta: {required: true}}}
          - &phone_level {name: phone_level, data_type: tinyint, description: "The level of the phone; see `match_weights`.", config: {meta: {required: true}}}
          - &phone_bits {name: phone_bits, data_type: "decimal(6,2)", description: "What that is worth.", config: {meta: {required: true}}}
          - &title_level {name: title_level, data_type: tinyint, description: "The level of the job title; see `match_weights`.", config: {meta: {required: true}}}
          - &title_bits {name: title_bits, data_type: "decimal(6,2)", description: "What that is worth.", config: {meta: {required: true}}}
          - &postcode_level {name: postcode_level, data_type: tinyint, description: "The level of the postcode; see `match_weights`.", config: {meta: {required: true}}}
          - &postcode_bits {name: postcode_bits, data_type: "decimal(6,2)", description: "What that is worth.", config: {meta: {required: true}}}
          - &city_level {name: city_level, data_type: tinyint, description: "The level of the city; see `match_weights`.", config: {meta: {required: true}}}
          - &city_bits {name: city_bits, data_type: "decimal(6,2)", description: "What that is worth.", config: {meta: {required: true}}}
          - &country_level {name: country_level, data_type: tinyint, description: "The level of the country; see `match_weights`.", config: {meta: {required: true}}}
          - &country_bits {name: country_bits, data_type: "decimal(6,2)", description: "What that is worth.", config: {meta: {required: true}}}
          - &attendee_type_level {name: attendee_type_level, data_type: tinyint, description: "The level of the attendee type; see `match_weights`.", config: {meta: {required: true}}}
          - &attendee_type_bits {name: attendee_type_bits, data_type: "decimal(6,2)", description: "What that is worth.", config: {meta: {required: true}}}
          - &timing_level {name: timing_level, data_type: tinyint, description: "The level of the timing; see `match_weights`.", config: {meta: {required: true}}}
          - &timing_bits {name: timing_bits, data_type: "decimal(6,2)", description: "What that is worth.", config: {meta: {required: true}}}
          - &shows_level {name: shows_level, data_type: tinyint, description: "The level of the shows; see `match_weights`.", config: {meta: {required: true}}}
          - &shows_bits {name: shows_bits, data_type: "decimal(6,2)", description: "What that is worth.", config: {meta: {required: true}}}

      - name: stints
        description: "One registration, with the stint that it belongs to: one person at one employer."
        columns:
          - *registration_key
          - &stint_key {name: stint_key, data_type: bigint, description: "The registration that stands for the stint.", config: {meta: {required: true}}}

      - name: employer_rescores
        description: "A pair within an employer that was scored again after a side grew."
        config: {meta: {open: true}}
        columns: *scores

      - name: employer_outcomes
        description: "What merging within employers made of a pair, unless it was scored again."
        columns:
          - *pair_id
          - *scored_step
          - *round
          - *left_key
          - *right_key
          - *score_bits
          - {name: outcome, data_type: varchar, description: "`open`: neither merged nor hopeless, so the two stints are compared again.", config: {meta: {required: true, values: [merged, apart, overruled, open]}}}
          - &rival_bits {name: rival_bits, data_type: "decimal(6,2)", description: The discount for other people who fit as well.}

      - name: career_candidates
        description: "Two stints that share a blocking key, or that merging within an employer left open."
        columns: *candidates

      - name: career_rules
        description: "What each blocking rule across employers cost."
        columns: *rules

      - name: career_weights
        description: "As `employer_weights`, for stints at different employers or with none."
        config: {meta: {key: [model, comparison, level]}}
        columns: *weights

      - name: career_scores
        description: "The first score of each candidate pair of stints. An extra field adds two columns."
        config: {meta: {open: true}}
        columns: *scores

      - name: clusters
        description: "One registration, with the cluster that its person id is made from."
        columns:
          - *registration_key
          - {name: cluster_key, data_type: bigint, description: "The registration that stands for the person.", config: {meta: {required: true}}}
          - *stint_key
          - *has_own_email
          - {name: has_own_phone, data_type: boolean, description: "False when the phone is missing, or is a number that several people use.", config: {meta: {required: true}}}

      - name: pair_outcomes
        description: "What finally came of a pair, in either half of linking, unless it was scored again."
        columns:
          - *pair_id
          - {name: outcome, data_type: varchar, description: "`overruled`: a reviewer said different. `superseded`: the two were joined later, on more evidence.", config: {meta: {required: true, values: [merged, review, apart, overruled, superseded]}}}
          - *rival_bits
          - &match_bits {name: match_bits, data_type: "decimal(6,2)", description: The posterior log-odds.}
          - &probability {name: match_probability, data_type: double, description: The probability that both sides are one person., config: {meta: {required: true, min: 0, max: 1}}}

      - name: merges
        description: One link that was made. A person of n registrations has n - 1 of them.
        columns:
          - {name: pair_id, data_type: bigint, description: "The evidence, in `scored_pairs`; null for a reviewer's decision."}
          - {name: step, data_type: varchar, description: "As in `scored_pairs`, or `decision`.", config: {meta: {required: true, values: [decision, repeat, employer, career]}}}
          - *round
          - *left_key
          - *right_key
          - *match_bits
          - *probability

      - name: career_rescores
        description: "A pair of stints or clusters that was scored while merging across employers."
        config: {meta: {open: true}}
        columns: *scores

      - name: later_candidates
        description: "A pair found by blocking again, where merging across employers had pooled most stints."
        columns: *candidates

      - name: blocking_rules
        description: "What each blocking rule cost and what it found."
        columns:
          - *step
          - *rule
          - *pairs
          - *new_pairs
          - {name: merges, data_type: bigint, description: New pairs that ended up in one person., config: {meta: {required: true, min: 0}}}
          - *split_blocks

      - name: scan_weights
        description: "As `employer_weights`, for a scan and a person. Empty where there are no scans."
        config: {meta: {key: [model, comparison, level]}}
        columns: *weights

      - name: scan_candidates
        description: >-
          A scan and one person it may belong to.
          What a scan's probabilities leave of 1 is the chance that its owner never registered.
        config: {meta: {key: [scan_key, rank]}}
        columns:
          - {name: scan_key, data_type: bigint, description: "Joins to `scans`.", config: {meta: {required: true}}}
          - {name: registration_key, data_type: bigint, description: The person's registration for that edition., config: {meta: {required: true}}}
          - {name: rank, data_type: integer, description: 1 for the best candidate., config: {meta: {required: true, min: 1}}}
          - {name: is_decided, data_type: boolean, description: "Whether a reviewer, and not the bits, set the probability.", config: {meta: {required: true}}}
          - *probability
          - *match_bits
          - *prior_bits
          - *rival_bits
          - *overlap_bits
          - *employer_level
          - *employer_bits
          - *given_level
          - *given_bits
          - *surname_level
          - *surname_bits
          - *middle_level
          - *middle_bits
          - *work_email_level
          - *work_email_bits
          - *webmail_level
          - *webmail_bits
          - *phone_level
          - *phone_bits
          - *title_level
          - *title_bits
          - *postcode_level
          - *postcode_bits
          - *city_level
          - *city_bits
          - *country_level
          - *country_bits
          - &badge_level {name: badge_level, data_type: tinyint, description: "The level of the badge; see `match_weights`.", config: {meta: {required: true}}}
          - &badge_bits {name: badge_bits, data_type: "decimal(6,2)", description: "What that is worth.", config: {meta: {required: true}}}
          - {name: badge_alone_level, data_type: tinyint, description: "1 where the scan has this person's number and no name.", config: {meta: {required: true}}}
          - {name: badge_alone_bits, data_type: "decimal(6,2)", description: "What that is worth.", config: {meta: {required: true}}}

      - name: decision_conflicts
        description: A link asked for by a decision that could not be applied. The decision itself is kept.
        columns:
          - *left_key
          - *right_key
          - {name: is_same, data_type: boolean, description: What was decided., config: {meta: {required: true}}}
          - {name: reason, data_type: varchar, description: Why it could not be applied., config: {meta: {required: true}}}
