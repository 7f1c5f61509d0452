models:
  - name: surname_frequencies
    description: How common each surname is. Agreement on a surname is worth log2(m / frequency) bits.
    config: {contract: {enforced: true}}
    columns:
      - {name: surname_key, data_type: varchar, description: The normalised surname., config: {meta: {required: true, unique: true}}}
      - &people {name: people, data_type: bigint, description: Distinct names and employers that have the value., config: {meta: {required: true, min: 1}}}
      - &frequency {name: frequency, data_type: double, description: Their share of everyone who has a value., config: {meta: {required: true, min: 0, max: 1}}}

  - name: employer_frequencies
    description: How common each employer is. Agreement on an employer is worth log2(m / frequency) bits.
    config: {contract: {enforced: true}}
    columns:
      - {name: company_key, data_type: varchar, description: The normalised company name., config: {meta: {required: true, unique: true}}}
      - {name: company, data_type: varchar, description: A usual spelling of it., config: {meta: {required: true}}}
      - *people
      - *frequency

unit_tests:
  - name: a_loyal_visitor_counts_once
    model: surname_frequencies
    given:
      - &visitors
        input: ref('registrations')
        format: csv
        rows: |
          given_key,surname_key,company_key,company
          ann,lee,acme,Acme
          ann,lee,acme,ACME
          ann,lee,,
          bob,lee,acme,Acme
          cy,fox,acme,Acme
          di,fox,zenith,Zenith
    expect:
      rows:
        - {surname_key: lee, people: 2, frequency: 0.5}
        - {surname_key: fox, people: 2, frequency: 0.5}

  - name: employers_are_counted_in_people
    model: employer_frequencies
    given:
      - *visitors
    expect:
      rows:
        - {company_key: acme, company: Acme, people: 3, frequency: 0.75}
        - {company_key: zenith, company: Zenith, people: 1, frequency: 0.25}
