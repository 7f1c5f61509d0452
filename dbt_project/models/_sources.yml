# The tables that Dagster's Python assets write. Their columns are declared in assets/schemas.
sources:
  - name: identity
    schema: main
    tables:
      - name: companies
      - name: pins
      - name: registration_companies
      - name: registration_people
      - name: person_redirects
      - name: remembered_refusals
  - name: intake
    schema: main
    tables:
      - name: raw_registrations
      - name: raw_scans
      - name: rejected_rows
      - name: editions
      - name: past_attendances
  - name: linkage
    schema: main
    tables:
      - name: career_candidates
      - name: career_rescores
      - name: career_scores
      - name: career_weights
      - name: employer_candidates
      - name: employer_rescores
      - name: employer_scores
      - name: employer_weights
      - name: later_candidates
      - name: merges
      - name: pair_outcomes
      - name: scan_candidates
      - name: scan_weights
  - name: run
    schema: main
    tables:
      - name: own_words
      - name: run_info
