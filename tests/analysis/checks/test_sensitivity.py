import numpy as np
import pandas as pd
import pymc as pm
import pytest

import idealpoint as ip
from idealpoint.analysis.checks.sensitivity import judged
from idealpoint.analysis.checks.variants import variants
from idealpoint.models.extension import Extension

SHARES = ["share Beta(1, 1)", "share Beta(0.1, 0.9)"]


def test_each_variant_differs_in_one_choice_and_keeps_the_users_priors(model):
    own = model.with_priors(intercept=ip.Prior("Laplace")).specification
    before, differences = own.hierarchy.descriptions(), {}
    for name, variant in variants(own)[0].items():
        after = variant.hierarchy.descriptions()
        differences[name] = {key for key in after if after[key] != before.get(key)}
        assert (variant.link.name == "probit") == (name == "probit link")
    assert differences == {
        "probit link": set(),
        **{name: {"share_changing"} for name in SHARES},
        "wide hyperpriors": {"ideal_point_mean", "ideal_point_variance"},
        "increments": {"increment", "increment_variance"},
    }


def test_variants_fit_around_what_the_user_chose(chamber):
    priors = {
        "share_changing": 0.2,
        "ideal_point": ip.Prior("Normal", mu=0, sigma=1),
        "increment_variance": 0.1,
    }
    model = ip.BridgeModel(chamber.votes, every="quarter", link="probit", priors=priors)
    expected = ["logit link", "share Beta(1, 9)", *SHARES, "independent draws"]
    models, notes = variants(model.specification)
    assert list(models) == expected and notes[0].startswith("Not tried: wide hyperpriors")


def test_the_break_model_varies_breaks_stances_and_drift(chamber):
    own = ip.BreakModel(chamber.votes, split=151, dims=2, priors={"drift_scale": 0.3}).specification
    models, notes = variants(own)
    before = own.hierarchy.descriptions().items()
    differences = {
        name: {key for key, _ in model.hierarchy.descriptions().items() - before}
        for name, model in models.items()
    }
    assert not notes and differences == {
        "probit link": set(),
        **{name: {"share_changing"} for name in SHARES},
        **{name: {"increment", "increment_variance"} for name in ("small breaks", "large breaks")},
        "heavy-tailed stances": {"stance"},
        "little drift": {"drift_scale"},
    }


def test_variants_that_an_extension_rules_out_are_noted(chamber):
    model = ip.BridgeModel(chamber.votes, split=151, change_prior="increment")
    with model.build() as extended:
        pm.Potential("small steps", -(extended["increment"] ** 2).sum())
    extended = pm.do(extended, {"share_changing": extended["share_relevant"][0] / 2})
    models, notes = variants(Extension(extended).applied(model.specification))
    assert list(models) == ["probit link", "wide hyperpriors"]
    assert all(model.extension for model in models.values())
    assert [note.split(". Your")[0] for note in notes] == [
        f"Not tried: {name}" for name in (*SHARES, "independent draws")
    ]


def test_in_two_dimensions_the_wide_prior_replaces_the_users_wishart(chamber):
    priors = {"ideal_point_precision": ip.Prior("Wishart", nu=9, V=np.eye(2))}
    model = ip.BridgeModel(chamber.votes, every="year", dims=2, priors=priors)
    wide = variants(model.specification)[0]["wide hyperpriors"].hierarchy.priors
    assert wide["ideal_point_precision"] == ip.Prior("Wishart", nu=5, V=np.eye(2) / 50)


def test_a_model_that_cannot_test_someone_has_no_say():
    table = judged(pd.DataFrame({"own": [0.9, np.nan, 0.1], "other": [np.nan, 0.9, 0.6]}))
    assert table["verdict"].to_dict() == {0: "changed", 2: "depends"}


def test_only_the_choice_that_hides_a_changer_is_blamed(model, chamber, planted, twins, quick):
    few = chamber.votes.take(motions=np.arange(147, 153))
    also = {"six votes": ip.BridgeModel(few, split="2002-01-01")}
    check = ip.sensitivity(model, also=also, anchors=[("M01", "M02"), twins], **quick)
    depends = check.with_verdict("depends").set_index("id")["depends_on"]
    assert set(depends[list(planted)]) == {"six votes"}
    assert "Some choices lose 3 changers. By choice, six votes: 3" in check.verdict
    assert len(check.anchors) >= 2 and check.anchors["largest_difference"].max() == 0
    assert "too close" in check.notes[0]


def test_models_and_anchors_that_do_not_belong_are_refused(model, chamber):
    with pytest.raises(ip.InputError, match="other legislators or groups"):
        ip.sensitivity(model, also={"quarters": ip.BridgeModel(chamber.votes, every="quarter")})
    with pytest.raises(ip.InputError, match="is taken"):
        ip.sensitivity(model, also={"party": model})
    with pytest.raises(ip.InputError, match="sets of anchors"):
        ip.sensitivity(model, anchors=["M01", "M02"])
