import pytest

from cutline.models.text.language import language_of


@pytest.mark.parametrize(
    "text",
    [
        "The keeper dives to her left and saves a penalty.",
        "Engineer Testa Q. Exemplar, 1996 TRAINEE/pilot.",
        "Peru vs Ghana",
        "Paris, France",
        "Testa Exemplar, Dummy Fakeson and Mocka Stubb at Valles Marineris",
        "HARBOUR CREW AT WORK ON THE NORTH QUAY",
        "2022-10-05",
        "",
    ],
)
def test_english_names_and_scraps_count_as_english(text):
    assert language_of(text) == "en"


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("La alcaldesa inaugura el nuevo mercado de la ciudad.", "es"),
        ("Visita de trabajo a Perú", "es"),
        ("Les enfants jouent dans le jardin de l'école.", "fr"),
        ("Dans mon jardin", "fr"),
        ("Els castellers aixequen una torre a la plaça de la vila.", "ca"),
        ("Os estudantes recebem os diplomas na sessão de encerramento.", "pt"),
        ("Die Kinder spielen im Garten der Schule.", "de"),
        ("EL EQUIPO CELEBRA LA VICTORIA EN EL ESTADIO", "es"),
        ("Дети играют в школьном саду.", "ru"),
        ("子どもたちが庭で遊んでいる。", "ja"),
    ],
)
def test_other_languages_are_named(text, code):
    assert language_of(text) == code
