models:
  - name: stg_registrations
    description: The raw registrations that are to be normalised.
  - name: stg_scans
    description: The raw scans that are to be normalised.
  - name: stg_words
    description: Every word list, folded. One row per kind and word.
  - name: stg_countries
    description: Every name of a country, folded, with its ISO code.
  - name: stg_title_words
    description: The terms of job titles, folded, each with the text to look for.
