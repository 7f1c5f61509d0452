-- Linking errs both ways, and mostly leaves one person as two. docs/audience.md gives the method and how well it holds.
{%- set unseen = 0.01 %} {#- links missed without any doubt being raised, for each one that was made #}
{%- set spread = 0.3 %} {#- how far the mistakes of a portfolio stray from those expected, as a share of them #}

with pairs as (
    select least(one.person_id, other.person_id) as kept_id, greatest(one.person_id, other.person_id) as absorbed_id,
        arg_max(match_probability, pair_id) as probability
    from {{ ref('scored_pairs') }}
    join {{ source('identity', 'registration_people') }} as one on one.registration_key = left_key
    join {{ source('identity', 'registration_people') }} as other on other.registration_key = right_key
    where outcome in ('review', 'apart') and match_probability >= 0.02 and one.person_id != other.person_id
    group by 1, 2
),

-- Somebody who is like several others still goes from the count only once.
doubts as (
    select kept_id, absorbed_id, probability / sum(probability) over own * (1 - product(1 - probability) over own) as chance
    from pairs
    window own as (partition by absorbed_id)
),

sides as (
    select kept_id, absorbed_id, chance, unnest([kept_id, absorbed_id]) as person_id from doubts
),

presences as (
    select kept_id, absorbed_id, chance, person_id = kept_id as is_kept, "show", position,
        unnest(if(standing = 'visitor', ['people', 'visitors'], ['people'])) as population
    from sides
    join {{ ref('attendances') }} using (person_id)
    join {{ source('intake', 'editions') }} using ("show", edition)
),

-- Each edition, each show and the portfolio, wherever both of a pair are counted.
doubles as (
    select population, "show", position, chance,
        greatest(min(position) filter (is_kept), min(position) filter (not is_kept)) as later_first_edition
    from presences
    group by grouping sets (
        (population, kept_id, absorbed_id, chance, "show", position),
        (population, kept_id, absorbed_id, chance, "show"),
        (population, kept_id, absorbed_id, chance))
    having bool_or(is_kept) and not bool_and(is_kept)
),

-- Joining them takes one from the count there. At the later one's first edition, a first-timer becomes a returner.
shifts as (
    select "show", position, measure, sum(shift) as shift
    from (
        select "show", position, population as measure, -chance as shift from doubles
        union all
        select "show", coalesce(doubles.position, later_first_edition), 'returning_' || population,
            if(doubles.position is null, chance, -chance)
        from doubles
        where "show" is not null
    )
    group by "show", position, measure
),

audiences as (
    select "show", count(*) as people, count(tickets) as visitors, sum(bookings) as registrations, sum(tickets) as admissions
    from (
        select "show", sum(registrations) as bookings, sum(admissions) filter (standing = 'visitor') as tickets
        from {{ ref('attendances') }}
        group by grouping sets (("show", person_id), (person_id)))
    group by "show"
),

-- `linked` is how far linking has already moved the count, and `most` is the most that it could be.
counts as (
    {%- for measure, linked, most in [
        ('people', 'people - registrations', 'registrations'), ('returning_people', 'returning_people', 'people'),
        ('visitors', '-unnamed_admissions', 'admissions'), ('returning_visitors', 'returning_visitors', 'visitors')] %}
    select "show", edition, position, '{{ measure }}' as measure, {{ measure }} as counted, {{ linked }} as linked,
        {{ most }} as most
    from {{ ref('edition_attendance') }}
    union all
    {%- endfor %}
    select "show", null, null, 'people', people, people - registrations, registrations from audiences
    union all
    select "show", null, null, 'visitors', visitors, coalesce(visitors - admissions, 0), coalesce(admissions, 0) from audiences
),

mistakes as (
    select counts.*,
        coalesce(shift, 0) + {{ unseen }} * linked as missed,
        linked * wrong_share as wrong,
        1.96 * sqrt(abs(missed) + abs(wrong) + {{ spread }} ** 2 * (missed ** 2 + wrong ** 2)) as margin
    from counts
    cross join (select coalesce(avg(1 - match_probability), 0) as wrong_share from {{ source('linkage', 'merges') }})
    left join shifts on shifts.measure = counts.measure
        and shifts.show is not distinct from counts.show and shifts.position is not distinct from counts.position
    where counted is not null
)

select
    "show", edition, measure, counted,
    {%- for name, offset in [('expected', ''), ('low', ' - margin'), ('high', ' + margin')] %}
    greatest(least(round(counted + missed - wrong{{ offset }}), most), 0)::bigint as {{ name }},
    {%- endfor %}
from mistakes
order by "show" nulls first, position nulls first, measure
