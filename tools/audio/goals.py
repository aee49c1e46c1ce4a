"""What callers of each example flow want, drawn from a seed."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from random import Random

import wishes
from line import Json
from wishes import Wish, option, yes_or_no

NOW = datetime.fromisoformat("2027-03-08T09:00:00-06:00")
TODAY = NOW.date()

FIRST_NAMES = (
    "James Maria Robert Linda David Susan Carlos Priya Ahmed Emily Kevin Grace Thomas Nina Omar Laura Daniel Rosa "
    "Peter Hannah Victor Alice Samuel Megan Wei Fatima Brian Olivia Marcus Julia"
).split()
SURNAMES = (
    "Smith Johnson Garcia Miller Davis Lopez Wilson Anderson Taylor Moore Jackson Martin Thompson White Harris Clark "
    "Lewis Robinson Walker Young Patel Nguyen Kim Chen Okafor Novak Murphy Cohen Rivera Brooks"
).split()
MEDICINES = ["metformin", "lisinopril", "atorvastatin", "omeprazole", "amlodipine", "sertraline"]


@dataclass(frozen=True)
class Goal:
    flow: str
    values: dict[str, Wish]
    """By field. The flow must end with each of them stored."""
    ending: str
    """Words of the message that tells the caller that it is done."""
    answers: dict[str, Wish] = field(default_factory=dict)
    """To questions that store nothing to score, by field or else by a pattern of the question."""
    summary: dict[str, str] = field(default_factory=dict)
    """For a question that sums up: the pattern of each field's place in it."""
    secrets: dict[str, str] = field(default_factory=dict)
    """Keys for a SECURE_INPUT."""
    tools: Callable[[str, Json], Json] = lambda _name, _args: {}


def request(*wordings: str) -> Wish:
    return option(None, *wordings)


def account_line(rng: Random) -> Goal:
    reading = wishes.count(rng.randint(100, 99_999), "It shows {}.", "It says {}.", "The reading is {}.")
    return Goal("account-line", {"account": wishes.code(rng, 8), "reading": reading}, "is saved")


def bill_payment(rng: Random) -> Goal:
    account, due = wishes.code(rng, 6), rng.randint(2_000, 30_000) / 100

    def tools(name: str, args: Json) -> Json:
        if name == "find_bill":
            return {"found": args["account"] == account.stored, "due": due}
        return {"state": "approved", "receipt": "R-5521"}

    pay_now = yes_or_no(True, "Yes.", "Yes, please.", "Sure.", "Yeah, let's do that.", "Okay.", "I would, yes.")
    secrets = {"number": "4242424242424242#", "expiry": "0931", "code": "737#"}
    return Goal("bill-payment", {"account": account, "pay_now": pay_now}, "is paid", secrets=secrets, tools=tools)


def broadband_desk(rng: Random) -> Goal:
    values = {"customer": wishes.code(rng, 5, "BB")}
    if rng.random() < 0.4:
        values["need"] = option("copy", "A copy, please.", "I'd like a copy.", "Just a copy of the bill.")
        opening = request("It's about my bill.", "A bill.", "I need my last invoice.", "Billing, please.")
        return Goal("broadband-desk", values, "I have sent", {"a fault": opening})
    values["fixed"] = yes_or_no(False, "No.", "No, it's still red.", "No, it isn't.", "Nope.")
    values["day"] = wishes.day(TODAY, rng.randint(1, 14))
    opening = request("A fault.", "My internet is down.", "The line is really slow.", "My broadband is not working.")
    return Goal("broadband-desk", values, "An engineer will come", {"a fault": opening})


def clinic_line(rng: Random) -> Goal:
    values = {
        "number": wishes.code(rng, 6),
        "name": wishes.name(rng.choice(FIRST_NAMES), rng.choice(SURNAMES)),
        "born": wishes.birth_date(date(1940, 1, 1) + timedelta(rng.randrange(59 * 365))),
    }
    starts = [
        datetime.combine(TODAY + timedelta(ahead), time(rng.choice([9, 10, 11, 14, 15, 16]), rng.choice([0, 30])))
        for ahead in sorted(rng.sample(range(1, 5), 3))
    ]
    slots = [{"id": f"s{n}", "start": f"{at:%Y-%m-%dT%H:%M}", "doctor": "Dr. Lind"} for n, at in enumerate(starts)]
    medicines = rng.sample(MEDICINES, 3)
    place = rng.randrange(3)
    by_place = f"The {['first', 'second', 'last'][place]} one."
    if rng.random() < 0.5:
        weekday, at = f"{starts[place]:%A}", f"{starts[place].hour % 12} {starts[place].minute or ''}".strip()
        ways = [f"{weekday}, please.", f"The {weekday} one.", f"{weekday} at {at}.", by_place]
        values["slot"] = option(f"s{place}", *ways, heard_as=weekday.lower())
        opening = request("I'd like to book an appointment.", "I need to see a doctor.", "Can I get a checkup?")
        ending = "will see you"
    else:
        wanted = medicines[place]
        ways = [f"{wanted}.", f"The {wanted}, please.", f"I need my {wanted}.", by_place]
        values["medicines"] = option([wanted], *ways, heard_as=wanted)
        opening = request("I need a refill.", "I'm running out of my pills.", "Can you refill my prescription?")
        ending = "Your pharmacy will have"

    def tools(name: str, args: Json) -> Json:
        record = {"name": values["name"].stored, "born": values["born"].stored}
        results: dict[str, Json] = {
            "find_patient": record if args.get("number") == values["number"].stored else {},
            "find_slots": {"slots": slots},
            "book_slot": {"booked": True, **next((slot for slot in slots if slot["id"] == args.get("slot")), {})},
            "find_medicines": {"medicines": medicines},
            "order_refills": {"ready": "2027-03-09"},
        }
        return results[name]

    answers = {
        "What else": request("That's all, thanks.", "Nothing else.", "No, that's it."),
        "is_done": yes_or_no(True, "Yes.", "Yes, thank you.", "That's everything."),
        "How can I help|Which do you need": opening,
    }
    return Goal("clinic-line", values, ending, answers, tools=tools)


def funds_transfer(rng: Random) -> Goal:
    source, target = rng.sample(["checking", "savings", "brokerage"], 2)
    dollars = rng.choice([rng.randint(11, 99), rng.randint(10, 99) * 10, rng.randint(100, 9_999)])
    values = {
        "from_account": option(source, f"{source}.", f"From {source}.", f"My {source} account."),
        "to_account": option(target, f"{target}.", f"To {target}.", f"Into my {target} account, please."),
        "amount": wishes.amount(dollars, rng.choice([0, 0, rng.randint(10, 99)])),
        "day": wishes.day(TODAY, rng.randint(0, 30)),
    }
    summary = {"amount": r"(.*) from", "from_account": r"from (\w+)", "to_account": r"(\w+) on ", "day": r" on (.*)"}
    return Goal("funds-transfer", values, "is scheduled", summary=summary)


def insurance_claim(rng: Random) -> Goal:
    incident = rng.choice(
        [
            option("collision", "A collision.", "I was in a crash.", "It was an accident."),
            option("theft", "A theft.", "My car was stolen.", "It was theft."),
            option("glass", "Broken glass.", "The windshield is cracked.", "It's the glass."),
        ]
    )
    first, last = rng.choice(FIRST_NAMES).lower(), rng.choice(SURNAMES).lower()
    words, number = rng.choice([([first, last], ""), ([first], str(rng.randint(10, 99))), ([last], "")])
    values = {
        "policy": wishes.code(rng, 6, "CA", "-"),
        "incident": incident,
        "day": wishes.day(TODAY, -rng.randint(1, 14)),
        "injuries": yes_or_no(False, "No.", "No, nobody was hurt.", "No, thankfully.", "No, everyone is fine."),
        "email": wishes.email(words, number, rng.choice(["example.com", "example.org", "example.net"])),
    }
    if incident.stored == "theft":
        values["police_report"] = wishes.code(rng, 8)
    return Goal("insurance-claim", values, "We will write")


def parcel_redelivery(rng: Random) -> Goal:
    may_leave = rng.choice(
        [
            yes_or_no(True, "Yes.", "Yes, leave it.", "Leave it, please.", "Sure, that's fine."),
            yes_or_no(False, "No.", "No, take it to the depot.", "The depot, please."),
        ]
    )
    values = {
        "tracking": wishes.code(rng, 7, "PK"),
        "day": wishes.day(TODAY, rng.randint(1, 14)),
        "may_leave": may_leave,
    }
    opening = request("I missed a delivery.", "I'd like my parcel delivered again.", "I was out when you came.")
    return Goal("parcel-redelivery", values, "We will bring", {"How can I help": opening})


def table_booking(rng: Random) -> Goal:
    seating = rng.choice(
        [
            option("inside", "Inside.", "Inside, please.", "We'd like to sit inside."),
            option("patio", "The patio.", "On the patio, please.", "Patio."),
        ]
    )
    first, last = rng.choice(FIRST_NAMES), rng.choice(SURNAMES)
    values = {
        "guests": wishes.count(rng.randint(2, 10), "{} people.", "There will be {} of us.", "A table for {}, please."),
        "day": wishes.day(TODAY, rng.randint(0, 21)),
        "time": wishes.clock(time(rng.choice([12, 13, 17, 18, 19, 20, 21]), rng.choice([0, 0, 15, 30, 30, 45]))),
        "seating": seating,
        "name": wishes.name(*rng.choice([[first], [last], [first, last]])),
    }
    summary = {"guests": r"table (?:for )?(\w+)", "seating": r"(.*)", "day": r"(.*)", "time": r" at (.*)"}
    return Goal("table-booking", values, "You are booked", summary=summary)


GOALS = [
    account_line,
    bill_payment,
    broadband_desk,
    clinic_line,
    funds_transfer,
    insurance_claim,
    parcel_redelivery,
    table_booking,
]
