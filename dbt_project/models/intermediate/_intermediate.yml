# Registrations and scans take the same three steps, whose SQL is in macros/. They share no model, so that a new scan
# file leaves `registrations`, and all that is built from it, current.
models:
  - name: int_registrations_with_names
    description: &names The rows with whole names split, and with the keys of each part of the name.
  - name: int_registrations_with_work
    description: &work Adds the keys of the company and the job title.
  - name: int_registrations_with_contacts
    description: &contacts Adds the keys of the email address, the phone number and the place.
  - name: int_scans_with_names
    description: *names
  - name: int_scans_with_work
    description: *work
  - name: int_scans_with_contacts
    description: *contacts

  - name: int_titles
    description: Each distinct job title, and each level of seniority that somebody declared.
  - name: int_title_phrases
    description: One row per title and phrase, folded and with typos mended.
  - name: int_title_terms
    description: One row per phrase and known term in it.
  - name: int_title_parts
    description: One row per title and part, with the part's rank and function.
