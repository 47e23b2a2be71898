"""Whether what was typed is an answer."""

import pytest

from springtable.games.trivia import matching
from springtable.games.trivia.cards import Answer, ListCard, OpenCard, OrderCard, starter_deck


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("  sao PAULO ", "São Paulo"),
        ("cote divoire", "Côte d'Ivoire"),
        ("Tromso", "Tromsø"),
        ("the pacific", "Pacific"),
        ("Jupitre", "Jupiter"),
        ("Missisipi", "Mississippi"),
        ("1000", "1,000"),
        ("1000000", "1,000,000"),
        (".5", "0.5"),
        ("0,125", "0.125"),
        ("1/2", "½"),
        ("10^2", "10²"),
        ("H2O", "H₂O"),
        ("f#", "F♯"),
        ("o-", "O\u2212"),
        ("eight", "8"),
        ("0", "Zero"),
        ("46", "Forty-six"),
        ("a hundred and one", "101"),
        ("three thousand six hundred", "3,600"),
        ("two million fifty thousand and nineteen", "2050019"),
        ("nineteen eighty-four", "1984"),
        ("Formla 1", "Formula One"),
        ("onedirection", "One Direction"),
        ("москва", "Москва"),
        ("東京", "東京"),
    ],
)
def test_case_accents_and_small_slips_are_forgiven(typed, answer):
    assert matching.find(typed, [Answer(answer)]) == 0


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("Iraq", "Iran"),
        ("Zambia", "Gambia"),
        ("Austria", "Australia"),
        ("Henry VII", "Henry VIII"),
        ("Apollo 12", "Apollo 11"),
        ("Vitamin D", "Vitamin C"),
        ("eighty", "Eight"),
        ("sixth", "Sixty"),
        ("one billion", "One million"),
        ("1.2 million USD", "1.2 billion USD"),
        ("one hundred and ten", "One hundred and two"),
        ("314", "3.14"),
        ("40", "-40"),
        (".5", "5"),
        ("102", "10²"),
        ("O", "O-"),
        ("AB", "AB-"),
        ("C", "C++"),
        ("かき", "かぎ"),
        ("?", "!"),
    ],
)
def test_another_answer_is_not_a_slip(typed, answer):
    assert matching.find(typed, [Answer(answer)]) is None


def test_an_alias_counts_and_a_name_from_another_card_is_no_slip():
    answers = [Answer("Iceland"), Answer("Netherlands", ("Holland",))]
    assert matching.find("holand", answers) == 1
    assert matching.find("Ireland", answers, matching.Vocabulary(starter_deck())) is None


@pytest.mark.parametrize(
    "name", ["An elk", "Trondheimsøy", "R&B", "Straße", "10² m", ".5 l", "Москва", "1,000", "?"]
)
def test_a_vocabulary_holds_a_names_key_and_not_its_tail(name):
    known = matching.Vocabulary([OrderCard("In order?", (name, *"VWXY"))])
    assert matching.key(name) in known
    assert matching.key(name)[1:] not in known


def test_judging_a_slip_keys_only_the_names_that_it_could_be(monkeypatch):
    keyed, key = [], matching.key
    monkeypatch.setattr(matching, "key", lambda text: keyed.append(text) or key(text))
    assert matching.find("Icelnd", [Answer("Iceland")], matching.Vocabulary(starter_deck())) == 0
    assert {text for text in keyed if text.isalpha() and len(text) > 1} == {"Icelnd", "Iceland"}


def test_every_typed_answer_in_the_starter_deck_finds_itself():
    lists = [card.answers for card in starter_deck() if isinstance(card, ListCard)]
    lists += [[q.answer] for c in starter_deck() if isinstance(c, OpenCard) for q in c.questions]
    for answers in lists:
        for n, answer in enumerate(answers):
            assert {matching.find(name, answers) for name in (answer.text, *answer.aliases)} == {n}
