from dataclasses import replace

from linking.sketches import linked, repeated, sketch, subjects


def test_the_name_is_the_full_one_most_used_and_not_in_capitals():
    readings = repeated(3, "[PER MIRIAM VOSS|Voss]") + repeated(1, "[PER Miriam Voss|Voss]")
    entity = subjects(*readings, sketch("[PER Miriam K. Voss]"))[0]
    assert (entity.id, entity.name, entity.documents) == ("miriam-voss", "Miriam Voss", 5)
    assert entity.aliases == ("Voss", "MIRIAM VOSS", "Miriam K. Voss")


def test_a_name_in_use_goes_before_its_acronym():
    assert subjects(*repeated(2, "[ORG Glass Union|GU]"), *repeated(3, "[ORG GU]"))[0].name == "Glass Union"


def test_an_acronym_in_another_letter_case_is_no_fuller_name():
    readings = [*repeated(3, "[ORG Glass Union|GU]"), *repeated(3, "[ORG GU|Gu]"), *repeated(2, "[ORG GU]")]
    assert subjects(*readings)[0].name == "Glass Union"


def test_an_id_never_passes_to_a_namesake_and_outlasts_later_documents():
    def keller(born, date):
        return sketch("[PER John Keller]", f"John Keller > date_of_birth > {born}", date=date)

    pianist, player = keller(1931, "2001"), keller(1994, "2002")
    assert subjects(pianist)[0].id == "john-keller"
    ids = [entity.id for entity in subjects(pianist, player)]
    assert all(own.startswith("john-keller-") for own in ids)
    assert [entity.id for entity in subjects(pianist, player, keller(1994, "2003"))[:2]] == ids


def test_a_rare_long_form_is_not_the_name():
    readings = repeated(12, "[ORG Democrats] [COUNTRY US]") + repeated(1, "[ORG Democratic Party] [COUNTRY US]")
    slip = sketch("[ORG American Democrat]")
    assert {entity.name for entity in subjects(*readings, slip)} == {"Democratic Party"}


def test_another_entitys_name_is_no_alias():
    readings = [sketch("[STATE Ohio|Iowa]"), *repeated(2, "[STATE Iowa]")]
    assert subjects(*readings)[0].aliases == ()


def test_a_mistyped_name_takes_its_usual_type_unless_a_claim_relies_on_it():
    team = sketch("[ORG Graz] signed [PER Tom Reed]", "Tom Reed > employer > Graz")
    entities = subjects(team, sketch("[PER Graz]"), *repeated(4, "[CITY Graz]"))
    assert [entity.id for entity in entities[:3]] == ["graz-org", "graz", "graz"]


def test_a_copy_is_not_a_second_document():
    reading = sketch("[PER Miriam Voss]")
    linking = linked(reading, replace(reading, document="copy"))
    assert linking.ids == {reading.document: ("miriam-voss",), "copy": ("miriam-voss",)}
    assert linking.entities["miriam-voss"].documents == 1
