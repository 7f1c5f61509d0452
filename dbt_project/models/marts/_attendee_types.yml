models:
  - name: attendee_types
    description: One row per distinct attendee type, with the role that it names.
    columns:
      - {name: attendee_type, data_type: varchar, description: As typed., config: {meta: {required: true, unique: true}}}
      - name: ticket_role
        data_type: varchar
        description: A `visitor` holds a general ticket, which says nothing about buying. An `organiser` works for the event, contractors included. Null for a type that names no role.
        config: {meta: {values: [buyer, non-buyer, visitor, exhibitor, press, speaker, student, organiser]}}
