import pytest

from factwell.schema import names, places


@pytest.mark.parametrize(
    ("country", "words"),
    [
        ("Denmark", ["Danish", "Danes", "DENMARK", "Kingdom of Denmark", "Denmark’s"]),
        ("United States", ["U.S.", "the US", "U. S.", "USA", "Americans"]),
        ("United Kingdom", ["UK", "Britain", "Britons"]),
        ("Scotland", ["Scottish", "Scots"]),
        ("England", ["English", "Englishmen"]),
        ("Israel", ["Israelis"]),
        ("Ivory Coast", ["Côte d’Ivoire", "Ivorian"]),
        ("Soviet Union", ["USSR", "Soviet"]),
        ("Korea", ["Korean"]),
        (None, ["us", "Ohio", "Basque", "European", "Island", ""]),
    ],
)
def test_country_of(country, words):
    assert {places.country_of(word) for word in words} == {country}


def test_every_word_in_the_table_leads_to_its_own_country():
    for country in places.countries():
        assert {places.country(word) for word in (country.name, *country.other_names, *country.demonyms)} == {country}


def test_demonyms():
    assert places.demonyms("Denmark") == ("Dane", "Danish")
    assert places.is_demonym("Danish") and not places.is_demonym("Denmark")


def test_fold():
    assert names.fold("José  Muñoz-Peña") == "jose munoz pena"
    assert names.fold("Søren O’Brien & Co.") == "soren obrien and co"
    assert names.fold("U.S. Steel") == "us steel"
    assert names.fold("Москва") == "москва"
