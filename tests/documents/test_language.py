import pytest

from factwell.documents.language import is_foreign


@pytest.mark.parametrize(
    "text",
    [
        "Hello",
        "She was a fencer, and she won the cup in 1908. " + "Она родилась в Орхусе и живёт в Лионе. " * 20,
        "ADA VOLE NAMED CHIEF EXECUTIVE; BRIGHTWATER SHARES RISE SHARPLY IN LYON TRADING",
        "Jan van der Berg, José de la Cruz, Ngozi Okonkwo, Zoë von Müller, Omar bin Said, Nguyễn Văn An, " * 20,
        "Vole: engineer, founder, chief executive. Reed: cartographer, author, teacher, keen cyclist, amateur baker.",
        "Vera Ivanova (Вера Николаевна Иванова) is a chemist.",
        "The prize went to 山田太郎, who said that his team (東京水道技術研究所) had done the work.",
    ],
)
def test_short_loud_or_name_heavy_english_is_read(text):
    assert not is_foreign(text)


@pytest.mark.parametrize(
    "text",
    [
        "Ada Vole wurde in Aarhus geboren und lebt seit vielen Jahren mit ihrem Mann in Lyon, wo sie eine kleine "
        "Firma leitet, die undichte Rohre findet.",
        "Ada Vole es una ingeniera danesa que vive en Lyon con su marido y dirige una empresa que fabrica sensores "
        "para encontrar fugas.",
        "Ada Vole on tanskalainen insinööri, joka asuu miehensä kanssa Lyonissa ja johtaa pientä yritystä siellä.",
        "Ада Воле родилась в Орхусе и живёт в Лионе.",
        "艾达是一位丹麦工程师，她和丈夫住在里昂，经营一家公司。",
    ],
)
def test_other_languages_are_noticed(text):
    assert is_foreign(text)
