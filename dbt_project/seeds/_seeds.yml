seeds:
  - name: words
    description: The word lists for normalising and for attendee types, written for this project. Case, accents and punctuation do not count.
    config:
      column_types: {kind: varchar, word: varchar, meaning: varchar}
    columns:
      - name: kind
        data_type: varchar
        description: The list that the word is in.
        data_tests:  # no rule would read a misspelt one
          - accepted_values:
              arguments:
                values: [
                  filler, no employer, no employer opening, legal form, honorific, form of address, dotted honorific,
                  pronoun, particle, birth name marker, degree, post, credential, placeholder, dummy mailbox, dummy number,
                  iberian given name, iberian surname, cjk surname, rank word, rank ending, suffix, dotted suffix,
                  given abbreviation, title abbreviation, country, group word, ticket]
      - {name: word, data_type: varchar, description: A word or phrase.}
      - {name: meaning, data_type: varchar, description: "What it stands for, in the lists that translate."}

  - name: title_words
    description: The terms that job titles are read by, written for this project. Case, accents and punctuation do not count.
    config:
      column_types: {language: varchar, term: varchar, kind: varchar, seniority: varchar, function: varchar}
    columns:
      - {name: language, data_type: varchar, description: Only for the reader. Every term is tried on every title.}
      - {name: term, data_type: varchar, description: "Whole words. A star lets a word go on, as in `*leiter`."}
      - name: kind
        data_type: varchar
        description: >
          A `plain` term always counts, a `weak` rank only where there is no other, and an `alone` term only as a whole
          part. `helper`, `assistant`, `deputy` and `former` change a rank. `and` ends a part, and `at` ends the title.
        data_tests:
          - accepted_values: {arguments: {values: [plain, weak, alone, helper, assistant, deputy, former, and, at]}}
      - {name: seniority, data_type: varchar, description: The level that it names. A term with no meaning hides shorter ones.}
      - {name: function, data_type: varchar, description: "`buying`, `selling`, `recruiting` or `other`."}

  - name: library_words
    description: >
      More word lists, written by `generate_seeds.py`. Legal forms are from cleanco 2.3 (Paul Solin and contributors,
      MIT). Credentials and Korean surnames are from nameparser 3.2 (Derek Gulbranson and contributors,
      LGPL-2.1-or-later, which these rows keep).
    config:
      column_types: {kind: varchar, word: varchar, library: varchar}
    columns:
      - {name: kind, data_type: varchar, description: "The list, as in `words`."}
      - {name: word, data_type: varchar, description: A word or phrase.}
      - {name: library, data_type: varchar, description: Where it comes from.}

  - name: countries
    description: >
      One row per country, written by `generate_seeds.py`. Names are from the Unicode CLDR (Unicode licence) through
      Babel 2.19 (BSD-3-Clause). Dialling is from Google's libphonenumber through phonenumberslite 9.0 (Apache-2.0).
    config:
      column_types:
        {code: varchar, name: varchar, calling_code: varchar, trunk_prefix: varchar, shortest_number: integer,
         longest_number: integer, keeps_zero: boolean, names: varchar}
    columns:
      - {name: code, data_type: varchar, description: The ISO 3166 two-letter code in lower case. Joins to `country_key`.}
      - {name: name, data_type: varchar, description: Its name in English.}
      - {name: calling_code, data_type: varchar, description: What follows the plus.}
      - {name: trunk_prefix, data_type: varchar, description: What is dialled before a number within the country.}
      - {name: shortest_number, data_type: integer, description: The fewest digits in a national number.}
      - {name: longest_number, data_type: integer, description: The most digits in a national number.}
      - {name: keeps_zero, data_type: boolean, description: "Whether a leading zero is dialled from abroad too, as in Italy."}
      - {name: names, data_type: varchar, description: "Its codes and its names, with `|` between them."}
