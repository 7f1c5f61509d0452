"""What people type about themselves: the same facts, spelt differently each time, and often somebody else's."""

import zlib
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from anyascii import anyascii

from badgelink.app.simulator.careers import Careers
from badgelink.app.simulator.chance import Dice
from badgelink.app.simulator.employers import Employers
from badgelink.app.simulator.mixes import Mix
from badgelink.app.simulator.people import People
from badgelink.app.simulator.text import digits, each_distinct, initial, join, spelt_out, where
from badgelink.app.simulator.vocabulary import FUNCTIONS, SENIORITIES, Vocabulary


@dataclass(frozen=True)
class World:
    rng: np.random.Generator
    mix: Mix
    words: Vocabulary
    employers: Employers
    people: People
    careers: Careers


class Forms:
    """One form for each of these people, filled in during that year."""

    def __init__(self, world: World, person: np.ndarray, year: int) -> None:
        self.world, self.mix, self.person, self.year = world, world.mix, person, year
        self.dice = Dice(world.rng, len(person))
        self.country = world.people.country[person]
        self.job = world.careers.job[year][person]
        self.employer = world.careers.employer[self.job]
        self.era = world.employers.era(self.employer, year)
        self.is_freelance = world.careers.is_freelance[self.job]
        self.seniority = world.careers.seniority[year][person]
        self.function = world.careers.function[person]
        self.is_buyer = self.function == FUNCTIONS.index("purchasing")
        self.language = np.where(self.habit(7) < 0.25, world.words.english, self.country)
        central_rate = np.where(world.employers.books_centrally[self.employer], 0.45, 0.01)
        self.is_booked_centrally = self.dice.chance(central_rate) & ~self.is_freelance

    def habit(self, which: int) -> np.ndarray:
        """Luck that is mostly the same for a person. Each `which` is a habit of its own."""
        usual = self.world.people.habit[self.person] * 10**which % 1
        return np.where(self.dice.chance(0.7), usual, self.dice.luck())

    def local(self, key: str) -> pa.Array:
        return self.dice.word(self.world.words.local(key), self.country)

    def typed(self, *texts: pa.Array) -> list[pa.Array]:
        """With one keyboard and one attitude to capitals."""
        keyboard, case = self.dice.weighted([80, 11, 9]), self.dice.weighted([89, 6, 5])
        spelt = [pc.choose(keyboard, t, each_distinct(t, anyascii), each_distinct(t, spelt_out)) for t in texts]
        slipped = [self.dice.mistype(text, self.mix.typo) for text in spelt]
        return [pc.choose(case, text, pc.utf8_upper(text), pc.utf8_lower(text)) for text in slipped]

    def names(self) -> tuple[pa.Array, pa.Array]:
        people, dice = self.world.people, self.dice
        given = where(self.habit(1) < 0.55, people.nickname.take(self.person), people.given.take(self.person))
        middle = people.middle.take(self.person)
        middle = dice.vary(middle, (0.6, initial(middle)))
        given = where(self.habit(2) < 0.2, pc.coalesce(join(given, " ", middle), given), given)
        given = dice.vary(
            given, (0.012, join(self.local("honorifics"), " ", given)), (0.008, join(initial(given), "."))
        )
        surname = people.surname_in(self.person, self.year)
        double = join(surname, people.second_surname.take(self.person), by=dice.one_of([" ", " ", " ", "-"]))
        first, last = self.typed(given, where(self.habit(3) < 0.6, pc.coalesce(double, surname), surname))
        is_swapped = dice.chance(self.mix.swapped_names)
        return self._oddly_put(where(is_swapped, last, first), where(is_swapped, first, last))

    def _oddly_put(self, first: pa.Array, last: pa.Array) -> tuple[pa.Array, pa.Array]:
        """With Sr or Jr, with a nickname in brackets, or all run together in one box."""
        people, dice = self.world.people, self.dice.aside()
        given, nickname = people.given.take(self.person), people.nickname.take(self.person)
        last = dice.vary(last, (0.7, pc.coalesce(join(last, " ", people.generation.take(self.person)), last)))
        has_nickname = pc.not_equal(given, nickname).to_numpy(zero_copy_only=False)
        is_one_word = dice.chance(self.mix.one_word_name)
        one_word = pc.utf8_lower(pc.replace_substring(join(first, last), " ", ""))
        first = dice.vary(first, (0.05 * has_nickname, join(given, " (", nickname, ")")))
        return where(is_one_word, "", first), where(is_one_word, one_word, last)

    def email(self) -> pa.Array:
        world, dice = self.world, self.dice
        booker = world.careers.mailbox.take(world.careers.booker[self.employer])
        shared = where(self.employer % 2 == 0, world.employers.inbox.take(self.employer), booker)
        mailbox = where(self.is_booked_centrally, shared, world.careers.mailbox.take(self.job))
        at_work = join(mailbox, "@", world.employers.domain.take(self.era))
        is_webmail = dice.chance(world.people.webmail_rate[self.person]) & ~self.is_booked_centrally
        webmail, aside = world.people.webmail.take(self.person), dice.aside()
        relay = join("r", digits(aside.below(10**9), 9), "@privaterelay.appleid.com")
        webmail = aside.vary(webmail, (0.02, pc.replace_substring(webmail, "@", "+expo@")), (0.02, relay))
        email = where(is_webmail | self.is_freelance, webmail, at_work)
        email = dice.mistype(email, self.mix.typo / 2)
        filler = join(self.local("no_email"), "@onsite.example")
        return dice.vary(email, (0.03, pc.utf8_capitalize(email)), (0.008, filler), (self.mix.no_email, None))

    def phone(self) -> pa.Array:
        world, dice = self.world, self.dice
        job = np.where(self.is_booked_centrally & dice.chance(0.5), world.careers.booker[self.employer], self.job)
        is_switchboard = dice.chance(np.where(self.is_booked_centrally, 0.5, 0.08)) & ~self.is_freelance
        number = np.where(is_switchboard, world.employers.switchboard[self.employer], world.careers.mobile[job])
        prefix = where(is_switchboard, self.local("landline_prefix"), self.local("mobile_prefix"))
        spaced = join(
            prefix, digits(number // 10**4, 4), digits(number % 10**4, 4), by=dice.one_of(["", " ", " ", "-"])
        )
        code = self.local("dialling_code")
        return dice.vary(
            join(self.local("trunk_prefix"), spaced),
            (0.5, join("+", code, " ", spaced)),
            (0.06, join("00", code, spaced)),
            (0.005, dice.one_of(["0000000000", "1111111111", "-"])),
            (self.mix.no_phone, None),
        )

    def company(self) -> pa.Array:
        employers, dice = self.world.employers, self.dice
        brand, trade = employers.brand.take(self.era), employers.trade.take(self.employer)
        legal_form = employers.legal_form.take(self.employer)
        name = join(brand, " ", trade)
        spelling = dice.vary(
            join(name, " ", legal_form),
            (0.36, name),
            (0.05, join(name, " ", pc.replace_substring(legal_form, ".", ""))),
            (0.10, brand),
            (0.03, join(brand, " ", legal_form)),
            (0.02, join(brand, " ", self.local("group"))),
            (0.02, join(name, " ", self.local("country"))),
            (0.01, join(brand, trade)),
        )
        (company,) = self.typed(where(self.is_freelance, self.local("freelance"), spelling))
        return dice.vary(company, (np.where(self.is_freelance, 0.35, self.mix.no_company), None))

    def job_title(self) -> pa.Array:
        title = self.world.words.title(self.language, self.function, self.seniority, self.habit(4))
        return self.dice.vary(title, (0.05, pc.utf8_lower(title)), (self.mix.no_title, None))

    def place(self) -> tuple[pa.Array, pa.Array]:
        """A city and a postcode in it: the office's, or the home's."""
        careers = self.world.careers
        city = careers.city.take(self.job)
        street = np.where(self.habit(5) < 0.15, self.world.people.street[self.person], careers.street[self.job])
        district = each_distinct(city, lambda name: str(100 + zlib.crc32(name.encode()) % 900))
        area, unit = pc.utf8_upper(each_distinct(city, lambda name: anyascii(name)[:2])), digits(street % 100, 2)
        letters = pa.array([a + b for a in "ABDEFGHJLN" for b in "PQRSTUWXYZ"]).take(street // 100 % 100)
        styles = {
            "digits": join(district, unit),
            "british": join(area, digits(1 + street % 20), " ", digits(street // 10**5), letters),
            "dutch": join(district, digits(street % 10), " ", letters),
        }
        style = np.array([list(styles).index(country["postcode"]) for country in self.world.words.countries])
        is_blank = self.dice.chance(self.mix.no_address)
        postcode = self.dice.vary(pc.choose(style[self.country], *styles.values()), (0.12, None))
        return where(is_blank, None, self.typed(city)[0]), where(is_blank, None, postcode)

    def declarations(self) -> dict[str, pa.Array]:
        dice = self.dice
        seniority = self.world.words.declared_seniority(self.language, self.seniority, dice.luck())
        other = dice.vary("Visitor", (0.12, "Exhibitor"), (0.01, "Press"), (0.01, "Speaker"))
        consent = where(self.habit(6) < 0.7, "Yes", "No")
        return {
            "Attendee Type": dice.vary(where(self.is_buyer, dice.vary("Visitor", (0.6, "Buyer")), other), (0.1, None)),
            "Seniority": dice.vary(seniority, (0.55, None)),
            "Consent": dice.vary(consent, (0.1, None)),
        }

    def true_standing(self) -> dict[str, pa.Array]:
        return {
            "true_seniority": pa.array(SENIORITIES).take(self.seniority),
            "true_role": where(self.is_buyer, "buyer", "other"),
        }
