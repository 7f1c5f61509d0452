models:
  - name: contact_people
    description: One row per contact in `contacts/`, with the person that it is.
    config: {meta: {key: [source, contact_id]}}
    columns:
      - {name: source, data_type: varchar, description: "The file's name without its ending, or its folder's name.", config: {meta: {required: true}}}
      - {name: contact_id, data_type: varchar, description: "The CRM's own id or, where the file has none, one made from the row.", config: {meta: {required: true}}}
      - {name: person_id, data_type: varchar, description: The person., config: {meta: {required: true}}}
      - {name: registration_key, data_type: bigint, description: The contact's row in `registrations`., config: {meta: {required: true}}}
