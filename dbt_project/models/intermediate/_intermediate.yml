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
