"""The rules that registrations and scans share, on the project's own SQL and seeds."""

import random
import subprocess
import sys

import pyarrow as pa

from badgelink.assets.normalising import normalise

NAME_KEYS = ("given_key", "middle_key", "surname_key", "suffix_key", "nickname_key")


def check(given, wanted, table):
    """Each line of `table` holds the `given` columns and then the `wanted` ones. An empty or absent cell is null."""
    width = len(given) + len(wanted)
    lines = [[cell.strip(" ") or None for cell in line.split("|")] for line in table.strip().splitlines()]
    lines = [line + [None] * (width - len(line)) for line in lines]
    rows = normalise(
        pa.table({name: pa.array([line[n] for line in lines], pa.string()) for n, name in enumerate(given)})
    )
    got = [
        [*line[: len(given)], *row.values()] for line, row in zip(lines, rows.select(wanted).to_pylist(), strict=True)
    ]
    wrong = [found for found, line in zip(got, lines, strict=True) if found != line]
    assert not wrong, str(wrong)


def test_names_in_two_columns():
    check(["first_name", "last_name"], NAME_KEYS, """
        Dr. José | O'Brien-Núñez | jose | | obrien nunez
        GILLIAN B | Day Jr. | gillian | b | day | jr
        W. | Straße | w | | strasse
        Łukasz | Null | lukasz | | null
        अनिल | कुमार | अनिल | | कुमार
        Д. | Петров | д | | петров
        Christopher | Guest | christopher | | guest
        Ann | n/a | ann
        TBC | Smith
        Misafir | 2
        | Guest
        Mr | Lord | | | lord
        Dame | Diop | dame | | diop
        Prof. Dr. rer. nat. Uta | Holm, PhD, MBA | uta | | holm
        Dipl.-Ing. (FH) Udo | Holm sen. | udo | | holm | sr
        Dr Phil | Sen | phil | | sen
        Robin (they/them) | Holm, FCIPS | robin | | holm
        Robin | Holm (she/her) | robin | | holm
        Robert "Bob" | Holm III | robert | | holm | iii | bob
        Xiaoling (Linda) | Ma | xiaoling | | ma | | linda
        Eva | Holm (Lind) | eva | | holm lind
        Mª Luisa | de la Torre | maria luisa | | de la torre
        Md. Rafiq | Islam | mohammad rafiq | | islam
        Junior | Senior | junior | | senior
        Ann Holm | | ann | | holm
        Ann Holm | Ann Holm | ann | | holm
        | Holm, Ann | ann | | holm
        | van der Holm | | | van der holm
    """)  # fmt: skip


def test_whole_names():
    check(["full_name"], NAME_KEYS, """
        Nicola M. Toldo | nicola | m | toldo
        J.R.Toldo | j | r | toldo
        Cher | | | cher
        Mr Holm | | | holm
        ann.holm | ann | | holm
        Ann\u00a0Holm | ann | | holm
        Ann\u2009\u3000Holm | ann | | holm
        Ann Mary Holm | ann mary | | holm
        van der Berg, Jan | jan | | van der berg
        van der Berg, J.P. | j | p | van der berg
        van der Berg Jan | jan | | van der berg
        Jan van 't Hof | jan | | van t hof
        Van Holm | van | | holm
        Holm, Ed | ed | | holm
        García Holm, Ed | ed | | garcia holm
        GARCIA HOLM, JUAN | juan | | garcia holm
        Holm, Dr. Ann | ann | | holm
        Lord, Peter | peter | | lord
        Holm, Ann, PhD | ann | | holm
        Holm Jr., Tom | tom | | holm | jr
        Tom Holm, Jr. | tom | | holm | jr
        Tom Holm Jr | tom | | holm | jr
        Wei Xiao Jun | wei xiao | | jun
        DUPONT Jean Marc | jean marc | | dupont
        Jean LE GALL | jean | | le gall
        LI Wei | wei | | li
        Wei MA | wei | | ma
        JP Holm | jp | | holm
        Prof. Dr. Ann Holm, PhD | ann | | holm
        Dr. med. dent. Ann Holm | ann | | holm
        Ann Holm, M.Sc., CEng, Six Sigma | ann | | holm
        Ann Holm, QXYZ | ann | | holm
        ANN HOLM, MCIPS | ann | | holm
        Ann Holm MBA CISSP | ann | | holm
        Ann Holm (PhD, MBA) | ann | | holm
        Ann Holm, she / her | ann | | holm
        Ann Holm (He/Him/His) | ann | | holm
        Ann Holm, Sales Director | ann | | holm
        Ann Holm - Acme Ltd | ann | | holm
        Col. Ann Holm (Ret.) | ann | | holm
        Ann Holm geb. Lind | ann | | holm
        Robert (Bob) Holm | robert | | holm | | bob
        Robert 'Bob' O'Holm | robert | | oholm | | bob
        Robert “Bob” Holm | robert | | holm | | bob
        Juan García López | juan | | garcia lopez
        Juan Carlos Holm | juan carlos | | holm
        Juan Etxeberri Goiko | juan | | etxeberri goiko
        María del Carmen Ruiz de la Torre | maria del carmen | | ruiz de la torre
        M.ª José Ruiz Holm | maria jose | | ruiz holm
        Md Rafiq Islam | mohammad rafiq | | islam
        Xiaoming Wang 王小明 | xiaoming | | wang | | 王小明
        Guest of Ann Holm
        Por confirmar
        Not provided
    """)  # fmt: skip


def test_a_whole_name_is_shown_in_two_parts():
    check(["full_name"], ["first_name", "last_name"], """
        Prof. Dr. Nicola M. Toldo, PhD | Nicola M. | Toldo
        van der Berg, Jan | Jan | van der Berg
        Tom Holm, Jr. | Tom | Holm Jr.
        王小明 | 小明 | 王
        欧阳修 | 修 | 欧阳
        佐々木太郎 | 太郎 | 佐々木
        鷹野 翔 | 翔 | 鷹野
        林さくら | さくら | 林
        김민준 | 민준 | 김
    """)  # fmt: skip


def test_a_cjk_name_has_the_same_keys_in_one_column_as_in_two_wherever_it_is_cut():
    chance, rows = random.Random(1), []
    for letters in ["鷹野鳩沢翔太郎花々"] * 100 + ["뫼람솔빛누"] * 30 + ["鷹さくらタロー"] * 30:
        surname, given = ("".join(chance.choices(letters, k=chance.randint(1, 3))) for _ in range(2))
        if surname == given:  # that is a whole name typed twice
            continue
        rows += [{"first_name": given, "last_name": surname, "full_name": None}]
        rows += [{"full_name": surname + gap + given} for gap in ("", " ", "\u3000")]
    keys = [tuple(row.values()) for row in normalise(pa.Table.from_pylist(rows)).select(NAME_KEYS).to_pylist()]
    for n in range(0, len(keys), 4):
        assert len(set(keys[n : n + 4])) == 1 and keys[n][0] and keys[n][2], str((rows[n], keys[n : n + 4]))


def test_a_cjk_surname_in_the_first_box_is_recognised():
    check(["first_name", "last_name"], ["given_key", "surname_key"], "王 | 小明 | 小明 | 王\n田中 | 太郎 | 太郎 | 田中")


def test_emails():
    check(["email"], ["email", "email_key"], """
        Ann.Holm@Acme.Example | ann.holm@acme.example | ann.holm@acme.example
        Ann Holm <ann@acme.example> | ann@acme.example | ann@acme.example
        ann@acme.example; bo@acme.example | ann@acme.example | ann@acme.example
        ann+expo@acme.example | ann+expo@acme.example | ann@acme.example
        a.n.n+x@googlemail.com | a.n.n+x@googlemail.com | ann@gmail.com
        cy. ott@acme.example | cy.ott@acme.example | cy.ott@acme.example
        cy .ott @ acme. example | cy.ott@acme.example | cy.ott@acme.example
        cy ott@acme.example
        no-email@acme.example
        not an address
    """)  # fmt: skip


def test_a_number_gets_its_international_form_only_where_that_is_sure():
    check(["phone", "country"], ["e164_phone"], """
        +44 (0)7700 900123 | France | +447700900123
        07700 900123 ext. 12 | UK | +447700900123
        7700900123 | UK | +447700900123
        447700900123 | UK | +447700900123
        07700 900123
        07700 900123 | Atlantis
        7946 0018 | UK
        02 5550 1234 | Italia | +390255501234
        +39 02 5550 1234 | | +390255501234
        393335550123 | Italy
        0171 5550123 | Deutschland | +491715550123
        491715550123 | Germany
        5550123 | Germany
        (202) 555-0143 | USA | +12025550143
        1-202-555-0143 | USA | +12025550143
        011 44 7700 900123 | USA
        06 30 555 0198 | Hungary | +36305550198
        8 912 555 01 98 | Russia | +79125550198
        612 55 50 19 | España | +34612555019
        +999 555 019 845 | Spain
        0000000000 | UK
    """)  # fmt: skip


def test_phones():
    check(["phone", "country"], ["phone_key", "calling_code"], """
        +44 (0)7700 900123 | | 700900123 | 44
        0044 7700900123 | | 700900123 | 44
        447700900123 | | 700900123
        7700900123.0 | | 700900123
        07700-900123 ext. 12 | | 700900123
        Tel: (+44) 7700 900123 x12 (office) | | 700900123 | 44
        07700 900123, 12 | | 700900123
        07700 900123 / 07700 900456 | | 700900123
        01 99 00 45 67 poste 204 | | 199004567
        030/9018 2046 Durchwahl 7 | | 090182046
        ０３-５５５０-１２９８ 内線12 | | 355501298
        +31 6 12345678 | | 612345678 | 31
        +33 6 12 34 56 78 | | 612345678 | 33
        06 12345678 | | 612345678
        +45 20 12 34 99 | | 20123499 | 45
        20123499 | | 20123499
        4520123499 | Danmark | 20123499
        +36 1 555 0198 | | 15550198 | 36
        +354 555 0198 | | 5550198 | 354
        4.47E+11
        0000000000
        +44 123456789
    """)  # fmt: skip


def test_companies():
    check(["company"], ["company_key"], """
        The Acme Tool Co. Ltd (UK) | acme tool
        Müller & Söhne GmbH & Co. KG | muller sohne
        Acme Sp. z o.o. | acme
        Acme d.o.o. | acme
        Café 東京 ＡＢＣ | cafe 東京 abc
        SAS | sas
        Stealth Robotics | stealth robotics
        Self-employed designer
        Selbstständig
        Confidential
        Looking for new opportunities
        Stealth Startup
        En recherche d'emploi
        自由职业
        xxx
        asdf
        Qwerty
        sdfsdf
        jkhjkh
        Test Company
        1234
        ABC
        ASDA | asda
        DKSH | dksh
        ABC Packaging | abc packaging
        Testo | testo
        3M | 3m
    """)  # fmt: skip


def test_a_name_like_junk_is_real_at_its_own_domain():
    check(["company", "email"], ["company_key"], """
        ABC | ann@abc.example | abc
        ABC | ann@abcdairy.example
    """)  # fmt: skip


def test_titles():
    check(["job_title"], ["title_key", "function_key"], """
        Sr. Sales Mgr | senior sales manager | sales
        Vertriebsleiterin | vertriebsleiterin | vertrieb
        Chief Executive Officer | ceo | ceo
        Directeur des achats | directeur des achats | achats
        Director | director | general
        n/a
    """)  # fmt: skip


def test_places():
    check(["city", "postcode", "country"], ["city_key", "postcode_key", "country_key"], """
        Saint-Étienne | 01234 | FRANCE | saint etienne | 1234 | fr
        Leeds | LS1 4AB | U.K. | leeds | ls14ab | gb
        unknown | 00000 | Atlantis | | | atlantis
    """)  # fmt: skip
    spellings = {
        "si": "Slovenia|SI|SVN|Slovenija|Slowenien|Słowenia|斯洛文尼亚|スロベニア",
        "nl": "The Netherlands|Holland|Pays-Bas|Hollanda|Netherlands (the)",
        "kr": "South Korea|Korea, Republic of|대한민국",
        "de": "Germany (Deutschland)|Tyskland|Niemcy|Alemanha",
        "tt": "Trinidad and Tobago|Trinidad & Tobago",
        "": "n/a",
    }
    lines = [f"{name}|{code}" for code, names in spellings.items() for name in names.split("|")]
    check(["country"], ["country_key"], "\n".join(lines))


def test_any_text_gives_one_row_with_tidy_keys_whatever_comes_with_it():
    chance = random.Random(2)
    pieces = [
        *"aZé王김さ(),.\"'/@+-;#0159ª\u00a0\u0301 ",
        "Dr. ",
        " Jr",
        "van ",
        "PhD",
        " ltd",
        "Ann ",
        "gmail.com",
        "+44",
    ]
    fields = ("first_name", "last_name", "full_name", "email", "phone", "company", "job_title", "country")
    rows = pa.table({
        field: ["".join(chance.choices(pieces, k=chance.randint(0, 7))).strip() or None for _ in range(3000)]
        for field in fields
    })  # fmt: skip
    found = normalise(rows).drop_columns("scan_key")
    assert found["company"] == rows["company"]
    assert normalise(rows.slice(100, 50)).drop_columns("scan_key") == found.slice(100, 50)
    for key in (name for name in found.column_names if name.endswith("_key")):
        assert [text for text in found[key].drop_null().to_pylist() if text.split(" ") != text.split()] == [], key


def test_the_longest_cells_need_little_memory(monkeypatch):
    monkeypatch.setenv("BADGELINK_MEMORY_LIMIT", "500MB")
    cells = ["Dr. a, " * 14_000, "王é" * 50_000, "1 " * 49_000 + "x", "a" + " ltd" * 24_000, "(" * 100_000]
    fields = ("full_name", "company", "email", "phone", "job_title", "country")
    assert normalise(pa.table(dict.fromkeys(fields, cells)))["surname_key"].null_count == len(cells)


def test_outside_rows_get_the_keys_that_a_run_gave(built):
    with built.read() as db:
        stored = db.sql("from scans").to_arrow_table()
    keys = [name for name in stored.column_names if name.endswith("_key")]
    assert len(stored) and normalise(stored).select([*keys, "source_line"]) == stored.select([*keys, "source_line"])


def test_normalising_does_not_import_dbt():
    code = """import sys, pyarrow as pa
from badgelink.assets.normalising import normalise
assert len(normalise(pa.table({"full_name": pa.array([], pa.string())}))) == 0 and "dbt" not in sys.modules"""
    subprocess.run([sys.executable, "-c", code], check=True)
