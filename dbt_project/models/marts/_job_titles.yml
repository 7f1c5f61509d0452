models:
  - name: job_titles
    description: One row per distinct job title, with the seniority and buying role that it implies. The matcher never reads it.
    columns:
      - name: job_title
        data_type: varchar
        description: As typed. Joins to `registrations` and `scans`.
        config: {meta: {required: true, unique: true}}
      - name: seniority
        data_type: varchar
        description: The level that the title names. Null where no rule knows the title.
        config: {meta: {values: [owner, chief, director, head, manager, staff]}}
      - name: buying_role
        data_type: varchar
        description: Whether the title is about buying. Null where no rule knows the title.
        config: {meta: {values: [buyer, other]}}

unit_tests:
  - name: english_titles
    model: job_titles
    given:
      - {input: ref('scans'), rows: []}
      - input: ref('registrations')
        format: csv
        rows: |
          job_title
          Owner
          Co-Founder & CEO
          C.E.O.
          MD
          Chief Procurement Officer
          President
          Senior Vice President Sourcing
          Purchasing Director
          HEAD OF PURCHASING
          Sr. Purchasing Mgr
          Category Manager
          Senior Buyer
          Sales Executive
    expect:
      format: csv
      rows: |
        job_title,seniority,buying_role
        Owner,owner,other
        Co-Founder & CEO,owner,other
        C.E.O.,chief,other
        MD,chief,other
        Chief Procurement Officer,chief,buyer
        President,chief,other
        Senior Vice President Sourcing,director,buyer
        Purchasing Director,director,buyer
        HEAD OF PURCHASING,head,buyer
        Sr. Purchasing Mgr,manager,buyer
        Category Manager,manager,buyer
        Senior Buyer,staff,buyer
        Sales Executive,staff,other

  - name: german_titles
    model: job_titles
    given:
      - {input: ref('scans'), rows: []}
      - input: ref('registrations')
        format: csv
        rows: |
          job_title
          Inhaberin
          Geschäftsführer
          Geschaeftsfuehrerin
          Einkaufsdirektor
          Einkaufsleiterin
          Leiter Einkauf
          Abteilungsleiter Vertrieb
          Teamleiter Einkauf
          Projektleiter
          Strategischer Einkäufer
    expect:
      format: csv
      rows: |
        job_title,seniority,buying_role
        Inhaberin,owner,other
        Geschäftsführer,chief,other
        Geschaeftsfuehrerin,chief,other
        Einkaufsdirektor,director,buyer
        Einkaufsleiterin,head,buyer
        Leiter Einkauf,head,buyer
        Abteilungsleiter Vertrieb,head,other
        Teamleiter Einkauf,manager,buyer
        Projektleiter,manager,other
        Strategischer Einkäufer,staff,buyer

  - name: french_titles
    model: job_titles
    given:
      - {input: ref('scans'), rows: []}
      - input: ref('registrations')
        format: csv
        rows: |
          job_title
          Chef d'entreprise
          PDG
          Directrice générale
          Gérant
          Directeur des achats
          Chef du service achats
          Responsable achats
          Chef de produit
          Acheteuse
    expect:
      format: csv
      rows: |
        job_title,seniority,buying_role
        Chef d'entreprise,owner,other
        PDG,chief,other
        Directrice générale,chief,other
        Gérant,chief,other
        Directeur des achats,director,buyer
        Chef du service achats,head,buyer
        Responsable achats,manager,buyer
        Chef de produit,manager,other
        Acheteuse,staff,buyer

  - name: spanish_titles
    model: job_titles
    given:
      - {input: ref('scans'), rows: []}
      - input: ref('registrations')
        format: csv
        rows: |
          job_title
          Dueño
          Consejera Delegada
          Gerente General
          Directora de Compras
          Jefe de Compras
          Jefe de proyecto
          Gerente de compras
          Técnico de compras
    expect:
      format: csv
      rows: |
        job_title,seniority,buying_role
        Dueño,owner,other
        Consejera Delegada,chief,other
        Gerente General,chief,other
        Directora de Compras,director,buyer
        Jefe de Compras,head,buyer
        Jefe de proyecto,manager,other
        Gerente de compras,manager,buyer
        Técnico de compras,staff,buyer

  - name: italian_titles
    model: job_titles
    given:
      - {input: ref('scans'), rows: []}
      - input: ref('registrations')
        format: csv
        rows: |
          job_title
          Titolare
          Amministratore Delegato
          Direttore Acquisti
          Direttore assistenza clienti
          Responsabile ufficio acquisti
          Capo reparto
          Responsabile acquisti
          Responsabile di progetto
          Addetta agli acquisti
    expect:
      format: csv
      rows: |
        job_title,seniority,buying_role
        Titolare,owner,other
        Amministratore Delegato,chief,other
        Direttore Acquisti,director,buyer
        Direttore assistenza clienti,director,other
        Responsabile ufficio acquisti,head,buyer
        Capo reparto,head,other
        Responsabile acquisti,head,buyer
        Responsabile di progetto,manager,other
        Addetta agli acquisti,staff,buyer

  - name: dutch_titles
    model: job_titles
    given:
      - {input: ref('scans'), rows: []}
      - input: ref('registrations')
        format: csv
        rows: |
          job_title
          Eigenaar
          Algemeen directeur
          Inkoopdirecteur
          Hoofd Inkoop
          Afdelingshoofd
          Inkoopmanager
          Teamleider
          Inkoper
    expect:
      format: csv
      rows: |
        job_title,seniority,buying_role
        Eigenaar,owner,other
        Algemeen directeur,chief,other
        Inkoopdirecteur,director,buyer
        Hoofd Inkoop,head,buyer
        Afdelingshoofd,head,other
        Inkoopmanager,manager,buyer
        Teamleider,manager,other
        Inkoper,staff,buyer

  - name: helping_a_senior_person_is_not_senior
    model: job_titles
    given:
      - {input: ref('scans'), rows: []}
      - input: ref('registrations')
        format: csv
        rows: |
          job_title
          Assistant to the Managing Director
          PA to CEO
          Executive Assistant - Head of Purchasing
          CEO Office
          Assistentin der Geschäftsführung
          Vorstandsassistent
          Assistenz der Einkaufsleitung
          Assistante du directeur général
          Secretaria del Director General
          Assistente dell'amministratore delegato
          Directiesecretaresse
          Assistent van de directeur
    expect:
      format: csv
      rows: |
        job_title,seniority,buying_role
        Assistant to the Managing Director,staff,other
        PA to CEO,staff,other
        Executive Assistant - Head of Purchasing,staff,buyer
        CEO Office,staff,other
        Assistentin der Geschäftsführung,staff,other
        Vorstandsassistent,staff,other
        Assistenz der Einkaufsleitung,staff,buyer
        Assistante du directeur général,staff,other
        Secretaria del Director General,staff,other
        Assistente dell'amministratore delegato,staff,other
        Directiesecretaresse,staff,other
        Assistent van de directeur,staff,other

  - name: a_deputy_is_one_level_lower
    model: job_titles
    given:
      - {input: ref('scans'), rows: []}
      - input: ref('registrations')
        format: csv
        rows: |
          job_title
          Deputy Managing Director
          Deputy Head of Purchasing
          Assistant Director
          Stellv. Einkaufsleiter
          Directeur adjoint des achats
          Subdirector
          Vicedirettore
          Adjunct-directeur
    expect:
      format: csv
      rows: |
        job_title,seniority,buying_role
        Deputy Managing Director,director,other
        Deputy Head of Purchasing,manager,buyer
        Assistant Director,manager,other
        Stellv. Einkaufsleiter,manager,buyer
        Directeur adjoint des achats,head,buyer
        Subdirector,head,other
        Vicedirettore,head,other
        Adjunct-directeur,head,other

  - name: grand_words_in_ordinary_titles
    model: job_titles
    given:
      - {input: ref('scans'), rows: []}
      - input: ref('registrations')
        format: csv
        rows: |
          job_title
          Product Owner
          HR Business Partner
          Art Director
          Talent Sourcing Specialist
          Director of Internal Audit
          Head of Student Services
          Buyer at Head Office
          Einkäufer Halbleiter
          Former CEO
          購買部長
          n/a
    expect:
      format: csv
      rows: |
        job_title,seniority,buying_role
        Product Owner,manager,other
        HR Business Partner,,
        Art Director,manager,other
        Talent Sourcing Specialist,staff,other
        Director of Internal Audit,director,other
        Head of Student Services,head,other
        Buyer at Head Office,staff,buyer
        Einkäufer Halbleiter,staff,buyer
        Former CEO,,
        購買部長,,
        n/a,,
