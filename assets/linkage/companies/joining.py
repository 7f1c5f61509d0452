"""The rules by which two of the linker's employers are one company. A false join is worse than a missed one.

Each rule is a query for pairs of `company` and `target`. A company with no domain is called loose: only its name holds
it together. It joins another only if that is the one company which the rule offers it.
"""

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from badgelink.assets.linkage.arrays.vocabulary import Vocabulary

_TABLES = r"""
create temp view sizes as
select company, sum(people) as people, count(domain) = 0 as is_loose from signatures group by company;

-- Whoever gave very many names is an agent, and no witness. Leaving them out also bounds the pairs to compare.
create temp view witnesses as
from jobs anti join (select person from jobs group by person having count(*) > 30) using (person);

create temp view company_names as
select distinct company, code, name, plain, core from signatures where name is not null;

-- A plain equality would be planned as a join, of every two names that have no digits.
create temp macro have_same_digits(one, other) as
    if(regexp_replace(one, '\D+', '', 'g') = regexp_replace(other, '\D+', '', 'g'), true, false);
create temp macro initials(name) as regexp_replace(replace(name, ' of ', ' '), '(\S)\S* ?', '\1', 'g');
-- The shorter is how the longer begins, or would be but for a slip.
create temp macro begins(short, long) as case when strlen(short) between 6 and 100 then least(
    damerau_levenshtein(short, left(long, length(short) - 1)), damerau_levenshtein(short, left(long, length(short))),
    damerau_levenshtein(short, left(long, length(short) + 1))) <= 1 else false end;
create temp macro are_alike(one, other) as have_same_digits(one, other) and (
    starts_with(other || ' ', one || ' ') or starts_with(one, other || ' ')
    or (length(one) > 2 and one = initials(other))
    or begins(squashed(one), squashed(other)) or begins(squashed(other), squashed(one)))
"""

# One person typed a name that is a keystroke from a commoner one, and holds a word that no other company has. A changed
# letter often gives another real name (Hunan, Henan), so it needs a longer word, or enough people to expect a typo.
_MISSPELT = """
with strays as materialized (
    select company, code, name from company_names
    where company in (select company from sizes where is_loose and people = 1)
),
lone_words as (
    select word from (select company, unnest(string_split(name, ' ')) as word from company_names)
    group by word having min(company) = max(company)
),
near as materialized (select company, name, other_code from strays join neighbours using (code)),
pairs as materialized (
    select one.company, other.company as target, people,
        list_filter(string_split(one.name, ' '), lambda word: word not in string_split(other.name, ' '))[1] as typed,
        list_filter(string_split(other.name, ' '), lambda word: word not in string_split(one.name, ' '))[1] as meant
    from near one join company_names other on other.code = other_code join sizes on sizes.company = other.company
    where (people > 1 or not is_loose) and have_same_digits(one.name, other.name)
)
select company, target from pairs
where typed in (from lone_words) and length(meant) >= 5 and (
    length(typed) != length(meant) or list_sort(string_split(typed, '')) = list_sort(string_split(meant, ''))
    or length(meant) >= 8 or people >= 10)
"""

# Half of a loose company's people also gave a like name of a larger one, or gave the postcode of its people.
_WITNESSED = """
with named as materialized (
    select signature, company, if(length(core) > 5, core, plain) as core, hash(stem) as stem, is_loose, sizes.people
    from signatures join sizes using (company) where core is not null
),
staff as materialized (
    select signature, stem, person, postcode from named join witnesses using (signature) where is_loose
),
places as materialized (
    select signature, stem, postcode
    from (select distinct signature, postcode from jobs semi join staff using (postcode) where postcode >= 0)
    join named using (signature)
    qualify count(*) over (partition by postcode, stem) <= 100
),
met as materialized (
    select staff.signature, person, jobs.signature as met from staff join jobs using (person)
    union
    select staff.signature, person, places.signature from staff join places using (postcode, stem)
),
rivals as materialized (
    select one.company, one.people, one.core, person, other.company as target, other.core as other_core
    from met join named one using (signature) join named other on other.signature = met
    where if(other.is_loose, (one.people, one.company) < (other.people, other.company), true)
)
select company, target from rivals where are_alike(core, other_core)
group by company, target having 2 * count(distinct person) >= any_value(people)
"""

# "Acme Foods UK" and "Acme Group" are "Acme Foods" and "Acme", or the owner of acme.example. Two countries never make
# a pair, or Air France would be Air India. A single word is left alone if two companies begin with it.
_QUALIFIED = """
with loose as (select distinct company, core, plain from company_names join sizes using (company) where is_loose),
known as (
    select company as target, squashed(plain) as text from company_names
    union select company, label from signatures where is_vouched
),
openings as (
    select distinct company as target, first_word(plain) as core from company_names
    where core != first_word(plain) or company in (select company from sizes where not is_loose)
),
offers as (select company, target, core from loose join known on text = squashed(core) where company != target),
settled as (from offers where target in (select company from sizes where not is_loose))
select company, target from settled
union select company, target from offers anti join settled using (company) join loose using (company, core)
    where target in (select company from company_names where name = core)
union select company, openings.target from offers join openings using (core) where company != openings.target
"""

# One person gave one name at two domains, such as their employer's and a private one that is no known webmail.
_SHARED = """
with given as materialized (select distinct person, code, company from signatures join witnesses using (signature))
select one.company, other.company as target
from given one join sizes on sizes.company = one.company join given other using (person, code)
where people = 1 and one.company != other.company
"""

# "Acme" at acme.de is "Acme" at acme.com.
_TWINNED = """
select company, min(company) over (partition by label, core) as target from signatures where is_vouched
qualify target != company
"""

# "Acme Deutschland" at acme-de.example or acmedeutschland.example belongs to the owner of acme.example.
_ABROAD = """
with vouched as (select distinct company, plain, core, label from signatures where is_vouched)
select branch.company, head.company as target
from (from vouched where core != plain and label in (squashed(core), squashed(plain))) branch
join (from vouched where core = plain) head on head.label = squashed(branch.core)
where branch.company != head.company
"""

# Those who came back from one company came back from another, which appeared as the first faded. It takes three of
# them, or two who stayed at one postcode. Where the other had come before, that is a takeover or a change of job.
_RENAMED = """
with spells as materialized (
    select person, company, min(first_day) as first_day, max(witnesses.last_day) as last_day, max(postcode) as postcode
    from signatures join witnesses using (signature) group by all
),
moves as (
    select person, old.company, new.company as target, old.postcode >= 0 and old.postcode = new.postcode as has_stayed
    from spells old join spells new using (person) where old.first_day < new.first_day
),
leavers as (select company, count(distinct person) as leavers from moves group by company),
joiners as (select target, count(distinct person) as joiners from moves group by target),
flows as (
    select company, target from moves join leavers using (company) join joiners using (target)
    group by company, target, leavers, joiners
    having (count(*) >= 3 or count_if(has_stayed) = 2) and 2 * count(*) > greatest(leavers, joiners)
),
arrivals as (select company as target, min(first_day) as arrival from spells group by company)
select company, target from flows join arrivals using (target) join spells using (company)
group by company, target having avg((last_day >= arrival)::integer) <= 0.2
"""


def join_companies(db: DuckDBPyConnection) -> None:
    """Apply each rule to `signatures`, on the companies that the rules before it have left."""
    db.execute(_TABLES)
    names = db.sql("select code, name from names").to_arrow_table()
    codes = names["code"].to_numpy()
    one, other = Vocabulary(names["name"].combine_chunks()).neighbours()
    db.register("neighbours", pa.table({"code": codes[one], "other_code": codes[other]}))
    for rule in (_MISSPELT, _WITNESSED, _QUALIFIED, _SHARED, _TWINNED, _ABROAD, _RENAMED):
        only_offer = (
            f"select company, min(target) as target from ({rule}) group by company having min(target) = max(target)"
        )
        db.register("joined", _components(db.sql(only_offer).to_arrow_table()))
        db.execute("update signatures set company = target from joined where signatures.company = joined.company")


def _components(pairs: pa.Table) -> pa.Table:
    """Each `company` of these pairs, with the lowest number that they connect it to as its `target`."""
    companies, ends = np.unique([column.to_numpy() for column in pairs.columns], return_inverse=True)
    one, other = ends.reshape(2, -1)
    lowest = np.arange(len(companies))
    while (lowest[one] != lowest[other]).any():
        np.minimum.at(lowest, one, lowest[other])
        np.minimum.at(lowest, other, lowest[one])
    return pa.table({"company": companies, "target": companies[lowest]})
