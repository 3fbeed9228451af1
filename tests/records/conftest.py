import pytest


@pytest.fixture
def only(nlp):
    def reaction_of(text):
        (reaction,) = nlp(text)._.reactions
        return reaction

    return reaction_of


@pytest.fixture
def roles():
    return lambda reaction: {each.name: each.role for each in reaction.inputs}
