# Registrations and scans share one set of rules, so they are tested once, on scans, which have fewer columns.
unit_tests:
  - name: names
    model: scans
    given:
      - input: source('intake', 'raw_scans')
        format: csv
        rows: |
          first_name,last_name
          Dr. José,O'Brien-Núñez
          GILLIAN B,Day Jr.
          W.,Straße
          Łukasz,Null
          伟,王
          अनिल,कुमार
          Д.,Петров
          Christopher,Guest
          Ann,n/a
          TBC,Smith
          Misafir,2
    expect:
      format: csv
      rows: |
        given_key,middle_key,surname_key
        jose,,obrien nunez
        gillian,b,day
        w,,strasse
        lukasz,,null
        伟,,王
        अनिल,,कुमार
        д,,петров
        christopher,,guest
        ann,,
        ,,
        ,,

  - name: whole_names
    model: scans
    given:
      - input: source('intake', 'raw_scans')
        format: csv
        rows: |
          full_name
          Nicola M. Toldo
          "van der Berg, Jan"
          "Prof. Dr. Ann Lee, PhD"
          王小明
          Cher
    expect:
      format: csv
      rows: |
        first_name,last_name
        Nicola M.,Toldo
        Jan,van der Berg
        Ann,Lee
        小明,王
        ,Cher

  - name: emails_and_phones
    model: scans
    given:
      - input: source('intake', 'raw_scans')
        format: csv
        rows: |
          email,phone
          Ann@Acme.Example,+44 (0)7700 900123
          Ann Lee <ann@acme.example>,07700-900123 ext. 12
          noemail@acme.example,0044 7700900123
          not an address,4.47E+11
          ,+45 20 12 34 99
          ,20123499
          ,0000000000
          ,123456789
    expect:
      format: csv
      rows: |
        email,phone_key
        ann@acme.example,700900123
        ann@acme.example,700900123
        ,700900123
        ,
        ,20123499
        ,20123499
        ,
        ,

  - name: companies_and_titles
    model: scans
    given:
      - input: source('intake', 'raw_scans')
        format: csv
        rows: |
          company,job_title
          The Acme Tool Co. Ltd (UK),Sr. Sales Mgr
          Müller & Söhne GmbH & Co. KG,Vertriebsleiterin
          SAS,Chief Executive Officer
          Self-employed,Directeur des achats
          Selbstständig,n/a
    expect:
      format: csv
      rows: |
        company_key,title_key,function_key
        acme tool,senior sales manager,sales
        muller sohne,vertriebsleiterin,vertrieb
        sas,ceo,ceo
        ,directeur des achats,achats
        ,,

  - name: places
    model: scans
    given:
      - input: source('intake', 'raw_scans')
        format: csv
        rows: |
          city,postcode,country
          Saint-Étienne,01234,FRANCE
          KÖLN,1234,Deutschland
          Leeds,LS1 4AB,U.K.
          unknown,00000,Atlantis
    expect:
      format: csv
      rows: |
        city_key,postcode_key,country_key
        saint etienne,1234,fr
        koln,1234,de
        leeds,ls14ab,gb
        ,,atlantis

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
