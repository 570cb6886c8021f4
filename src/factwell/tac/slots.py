"""The 41 base slots of TAC KBP, and the 24 that exist only as inverses."""

from dataclasses import dataclass

STRING = "STRING"


@dataclass(frozen=True, slots=True)
class Slot:
    name: str
    fillers: tuple[str, ...]
    """PER, ORG, GPE or STRING."""
    single: bool = False
    inverse: str | None = None
    """Without its prefix, which is the filler's type."""
    base: bool = True

    @property
    def subject(self) -> str:
        return self.name[:3].upper()

    def inverse_for(self, filler_type: str) -> str | None:
        return f"{filler_type.lower()}:{self.inverse}" if self.inverse and filler_type in self.fillers else None


def _base_slots() -> list[Slot]:
    one_string = (
        "per:age per:cause_of_death per:date_of_birth per:date_of_death per:religion "
        "org:date_founded org:date_dissolved org:number_of_employees_members org:website"
    )
    strings = (
        "per:alternate_names per:charges per:origin per:title org:alternate_names org:political_religious_affiliation"
    )
    slots = [Slot(name, (STRING,), single=True) for name in one_string.split()]
    slots += [Slot(name, (STRING,)) for name in strings.split()]
    for level, levels in (("city", "cities"), ("stateorprovince", "statesorprovinces"), ("country", "countries")):
        slots += [
            Slot(f"per:{level}_of_birth", ("GPE",), True, f"births_in_{level}"),
            Slot(f"per:{level}_of_death", ("GPE",), True, f"deaths_in_{level}"),
            Slot(f"per:{levels}_of_residence", ("GPE",), False, f"residents_of_{level}"),
            Slot(f"org:{level}_of_headquarters", ("GPE",), True, f"headquarters_in_{level}"),
        ]
    return [
        *slots,
        Slot("per:employee_or_member_of", ("ORG", "GPE"), inverse="employees_or_members"),
        Slot("per:schools_attended", ("ORG",), inverse="students"),
        Slot("per:children", ("PER",), inverse="parents"),
        Slot("per:parents", ("PER",), inverse="children"),
        Slot("per:spouse", ("PER",), inverse="spouse"),
        Slot("per:siblings", ("PER",), inverse="siblings"),
        Slot("per:other_family", ("PER",), inverse="other_family"),
        Slot("org:founded_by", ("PER", "ORG", "GPE"), inverse="organizations_founded"),
        Slot("org:shareholders", ("PER", "ORG", "GPE"), inverse="holds_shares_in"),
        Slot("org:top_members_employees", ("PER",), inverse="top_member_employee_of"),
        Slot("org:members", ("ORG", "GPE"), inverse="member_of"),
        Slot("org:member_of", ("ORG",), inverse="members"),
        Slot("org:parents", ("ORG", "GPE"), inverse="subsidiaries"),
        Slot("org:subsidiaries", ("ORG",), inverse="parents"),
    ]


def _all_slots() -> dict[str, Slot]:
    slots = {slot.name: slot for slot in _base_slots()}
    for slot in list(slots.values()):
        for filler_type in slot.fillers:
            if name := slot.inverse_for(filler_type):
                slots.setdefault(name, Slot(name, (slot.subject,), inverse=slot.name[4:], base=False))
    return slots


SLOTS = _all_slots()

_OLD_NAMES = {
    "per:employee_of": "per:employee_or_member_of",
    "per:member_of": "per:employee_or_member_of",
    "per:stateorprovinces_of_residence": "per:statesorprovinces_of_residence",
    "org:founded": "org:date_founded",
    "org:dissolved": "org:date_dissolved",
    "org:top_members/employees": "org:top_members_employees",
    "org:number_of_employees/members": "org:number_of_employees_members",
    "org:political/religious_affiliation": "org:political_religious_affiliation",
    "org:employees": "org:employees_or_members",
    "org:membership": "org:employees_or_members",
    "gpe:employees": "gpe:employees_or_members",
    "gpe:membership": "gpe:employees_or_members",
}


def slot_name(written: str) -> str:
    """A slot's current name, from that or an older one in any case."""
    name = written.strip().lower()
    name = _OLD_NAMES.get(name, name)
    if name not in SLOTS:
        raise ValueError(f"{written[:60]!r} is not a TAC slot, such as per:spouse")
    return name
