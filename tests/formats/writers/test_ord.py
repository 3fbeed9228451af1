import pytest

pytest.importorskip("ord_schema")

from ord_schema import message_helpers, validations
from ord_schema.proto import dataset_pb2, reaction_pb2

CREATOR = "Test Suite <tests@example.org>"


def load(path, **options):
    dataset = message_helpers.load_message(path, dataset_pb2.Dataset)
    validations.validate_datasets({path.name: dataset}, options=validations.ValidationOptions(**options))
    return dataset


def components(reaction):
    inputs = [*reaction.inputs.values(), *(workup.input for workup in reaction.workups)]
    return {each.identifiers[0].value: each for input in inputs for each in input.components}


@pytest.mark.parametrize("name", ["out.pbtxt", "out.pb", "out.pb.gz", "out.json"])
def test_a_dataset_passes_validation(example, write, name):
    notes = []
    extractions = [example({"number": "US1234567", "kind": "B2"}), example()]
    first, _ = load(write("ord", extractions, name, notes, creator=CREATOR)).reactions
    assert notes == []
    assert (first.provenance.patent, first.provenance.is_mined) == ("US1234567B2", True)
    assert first.conditions.temperature.setpoint.value == 90
    assert first.conditions.pressure.atmosphere.type == first.conditions.pressure.atmosphere.NITROGEN
    assert first.outcomes[0].reaction_time.value == 4
    assert message_helpers.get_product_yield(first.outcomes[0].products[0]) == 84
    assert components(first)["Potassium carbonate"].amount.mass.value == pytest.approx(0.553)
    assert components(first)["brine"].amount.WhichOneof("kind") == "unmeasured"
    assert reaction_pb2.ReactionWorkup.WASH in [workup.type for workup in first.workups]


def test_without_a_creator_the_program_is_named(example, write):
    [reaction] = load(write("ord", [example()], "out.pbtxt")).reactions
    person = reaction.provenance.record_created.person
    assert person.name == "en_chemu_trf"
    assert person.email.endswith(".invalid")


@pytest.mark.parametrize("creator", ["Test Suite", "<tests@example.org>", "Test Suite <tests>", ""])
def test_a_malformed_creator_is_refused(write, creator):
    with pytest.raises(ValueError, match="Name <e-mail address>"):
        write("ord", [], creator=creator)


def test_what_ord_cannot_hold_is_left_out_and_said(example, write):
    notes, impossible = [], example()
    impossible.reactions[0]["inputs"][0]["amounts"][0]["value"] = -1
    extractions = [
        impossible,
        example(status="prophetic"),
        example(inputs=[]),
        example(status="failed", products=[], smiles=None),
    ]
    [failed] = load(write("ord", extractions, "out.pb", notes, creator=CREATOR)).reactions
    assert not failed.outcomes[0].products
    for note, words in zip(notes, ("non-negative", "only proposes", "without inputs"), strict=True):
        assert words in note


def test_every_portion_is_kept_and_a_range_has_a_precision(example, write):
    [solvent] = [each for each in example().reactions[0]["inputs"] if each["name"] == "1,4-dioxane"]
    solvent["amounts"].append({**solvent["amounts"][0], "value": 2.0, "upper": 4.0})
    [reaction] = load(write("ord", [example(inputs=[solvent])], "out.pb", creator=CREATOR)).reactions
    volumes = [each.amount.volume for each in reaction.inputs["1 solvent"].components]
    assert [(volume.value, volume.precision) for volume in volumes] == [(8, 0), (3, 1)]
