sources:
  - name: linkage
    schema: main
    tables:
      - name: candidate_pairs
        description: Two groups of registrations that share a blocking key, and so were compared.
        columns:
          - &step {name: step, data_type: varchar, description: "`employer` within one employer, `career` across employers.", config: {meta: {required: true, values: [employer, career]}}}
          - &rule {name: rule, data_type: varchar, description: The blocking rule. A pair is listed under the first that proposed it., config: {meta: {required: true}}}
          - &left_key {name: left_key, data_type: bigint, description: The registration that stands for one side., config: {meta: {required: true}}}
          - &right_key {name: right_key, data_type: bigint, description: The registration that stands for the other., config: {meta: {required: true}}}

      - name: blocking_rules
        description: What each blocking rule cost and what it found.
        columns:
          - *step
          - *rule
          - {name: pairs, data_type: bigint, description: Pairs that the rule proposed., config: {meta: {required: true, min: 0}}}
          - {name: new_pairs, data_type: bigint, description: Those that belong to this step and that no earlier rule proposed., config: {meta: {required: true, min: 0}}}
          - {name: merges, data_type: bigint, description: New pairs that ended up in one person., config: {meta: {required: true, min: 0}}}
          - {name: split_blocks, data_type: bigint, description: Blocks that were too large and were split by a further key., config: {meta: {required: true, min: 0}}}

      - name: match_weights
        description: One level of one comparison in one class of pair, with what it is worth.
        config: {meta: {key: [model, comparison, level]}}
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
        config: {meta: {key: [model]}}
        columns:
          - *model
          - {name: pairs, data_type: bigint, description: Candidate pairs in the class., config: {meta: {required: true, min: 0}}}
          - {name: prior_bits, data_type: double, description: The log-odds that a pair of the class is a match before any evidence., config: {meta: {required: true, min: -50, max: 50}}}
          - {name: iterations, data_type: integer, description: Iterations of EM., config: {meta: {required: true, min: 1}}}
          - {name: is_converged, data_type: boolean, description: Whether the estimate in use had settled., config: {meta: {required: true}}}
          - {name: note, data_type: varchar, description: "What a guard found and did, if anything."}

      - name: scored_pairs
        description: >-
          The last score of each compared pair of groups. Every comparison adds a `_level` and a `_bits` column,
          and all the `_bits` columns add up exactly to `match_bits`.
        config: {meta: {open: true}}
        columns:
          - {name: pair_id, data_type: bigint, description: The pair's number in this run., config: {meta: {required: true, unique: true}}}
          - {name: step, data_type: varchar, description: "`repeat` for rows with one name, employer and email; then `employer`; then `career`.", config: {meta: {required: true, values: [repeat, employer, career]}}}
          - &round {name: round, data_type: integer, description: The round of merging within the step., config: {meta: {required: true, min: 0}}}
          - *model
          - *left_key
          - *right_key
          - {name: left_rows, data_type: integer, description: Registrations that the left side held then., config: {meta: {required: true, min: 1}}}
          - {name: right_rows, data_type: integer, description: Registrations that the right side held then., config: {meta: {required: true, min: 1}}}
          - name: outcome
            data_type: varchar
            description: "`overruled`: a reviewer said different. `superseded`: the two were joined later, on more evidence."
            config: {meta: {required: true, values: [merged, review, apart, overruled, superseded]}}
          - &probability {name: match_probability, data_type: double, description: The probability that both sides are one person., config: {meta: {required: true, min: 0, max: 1}}}
          - &match_bits {name: match_bits, data_type: "decimal(6,2)", description: The posterior log-odds.}
          - &prior_bits {name: prior_bits, data_type: "decimal(6,2)", description: The prior log-odds.}
          - &rival_bits {name: rival_bits, data_type: "decimal(6,2)", description: The discount for other people who fit as well.}
          - &overlap_bits {name: name_overlap_bits, data_type: "decimal(6,2)", description: "The discount for a first name, surname and country that go together."}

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

      - name: scan_candidates
        description: >-
          A scan and one person it may belong to, with `_level` and `_bits` columns as in `scored_pairs`.
          What a scan's probabilities leave of 1 is the chance that its owner never registered.
        config: {meta: {open: true, key: [scan_key, rank]}}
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

      - name: decision_conflicts
        description: A link asked for by a decision that could not be applied. The decision itself is kept.
        columns:
          - *left_key
          - *right_key
          - {name: is_same, data_type: boolean, description: What was decided., config: {meta: {required: true}}}
          - {name: reason, data_type: varchar, description: Why it could not be applied., config: {meta: {required: true}}}
