from chemu.chemistry.names import default_resolver
from chemu.chemistry.similarity import Similarity, similarity


def compare(candidate, product):
    return similarity(*default_resolver().resolve_all([candidate, product]))


def test_a_compound_is_wholly_like_itself_and_unlike_a_salt():
    assert compare("aniline", "aniline") == Similarity(1.0, 1.0)
    assert compare("NaCl", "aniline") == Similarity(0.0, 0.0)


def test_tversky_asks_how_much_of_the_candidate_is_in_the_product():
    part, whole = "chlorobenzene", "N-benzyl-4-chlorobenzamide"
    forward, backward = compare(part, whole), compare(whole, part)
    assert forward.tanimoto == backward.tanimoto
    assert forward.tversky > 0.6 > backward.tversky


def test_a_starting_material_is_more_like_the_product_than_a_base_is():
    material, base = (compare(name, "N-(4-chlorophenyl)acetamide") for name in ("4-chloroaniline", "Et3N"))
    assert material.tanimoto > base.tanimoto and material.tversky > base.tversky
