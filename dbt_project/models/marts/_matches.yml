models:
  - name: review_queue
    description: Two people who may be one, as a question for a reviewer. Each pair of people is asked about once.
    config: {contract: {enforced: true}, meta: {key: [left_person_id, right_person_id]}}
    columns:
      - {name: pair_id, data_type: bigint, description: "The evidence, in `scored_pairs`.", config: {meta: {required: true, unique: true}}}
      - {name: left_key, data_type: bigint, description: A registration of one person., config: {meta: {required: true}}}
      - {name: right_key, data_type: bigint, description: A registration of the other., config: {meta: {required: true}}}
      - {name: left_person_id, data_type: varchar, description: One person., config: {meta: {required: true}}}
      - {name: right_person_id, data_type: varchar, description: The other., config: {meta: {required: true}}}
      - {name: match_probability, data_type: double, description: The probability that they are one., config: {meta: {required: true, min: 0, max: 1}}}
      - {name: priority, data_type: double, description: The pairs of registrations that an answer is expected to put right., config: {meta: {required: true, min: 0}}}

  - name: scan_matches
    description: One scan, with the person it most likely belongs to.
    config: {contract: {enforced: true}}
    columns:
      - {name: show, quote: true, data_type: varchar, description: The show's folder name., config: {meta: {required: true}}}
      - {name: edition, data_type: varchar, description: The edition's folder name., config: {meta: {required: true}}}
      - {name: exhibitor, data_type: varchar, description: The scan file's name without its ending., config: {meta: {required: true}}}
      - {name: scan_id, data_type: varchar, description: "The scan's id, unique within its exhibitor.", config: {meta: {required: true}}}
      - {name: scan_key, data_type: bigint, description: "Joins to `scans`.", config: {meta: {required: true, unique: true}}}
      - {name: person_id, data_type: varchar, description: "The best candidate, if there is one."}
      - {name: registration_key, data_type: bigint, description: That person's registration for the edition.}
      - {name: match_probability, data_type: double, description: The probability that the scan is theirs; 0 with no candidate., config: {meta: {required: true, min: 0, max: 1}}}
      - {name: status, data_type: varchar, description: "By the same two cut-offs as merges. For review, all the candidates' probabilities count together.", config: {meta: {required: true, values: [matched, review, unmatched]}}}

unit_tests:
  - name: a_scan_that_is_surely_somebodys_goes_to_review
    model: scan_matches
    given:
      - input: ref('scans')
        rows: [{scan_key: 1}, {scan_key: 2}, {scan_key: 3}, {scan_key: 4}, {scan_key: 5}, {scan_key: 6}]
      - input: source('linkage', 'scan_candidates')
        format: csv
        rows: |
          scan_key,registration_key,rank,match_probability,is_decided,match_bits,rival_bits
          1,10,1,0.9,false,3.17,0
          2,10,1,0.15,false,-2.5,-0.28
          2,20,2,0.15,false,-2.5,-0.28
          3,10,1,0.15,false,-2.5,0
          5,10,1,0.999,false,10,0
          5,20,2,0,true,0,-10
          6,10,1,0.999,false,10,0
          6,20,2,0,true,-10,-10
      - input: source('identity', 'registration_people')
        rows: [{registration_key: 10, person_id: A}, {registration_key: 20, person_id: B}]
      - input: source('run', 'run_info')
        rows: [{merge_at: 0.85, review_at: 0.2}]
    expect:
      rows:
        - {scan_key: 1, person_id: A, status: matched}
        - {scan_key: 2, person_id: A, status: review}
        - {scan_key: 3, person_id: A, status: unmatched}
        - {scan_key: 4, person_id: null, status: unmatched}
        - {scan_key: 5, person_id: A, status: review}  # likely only because an equal rival was ruled out
        - {scan_key: 6, person_id: A, status: matched}
