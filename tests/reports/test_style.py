import matplotlib as mpl

from idealpoint.reports.style import BLUE, RED, new_figure, party_styles, styled


def test_american_parties_keep_their_colours_and_all_markers_differ():
    styles = party_styles(["R", "Independent", "Democrat", "Green", "R"])
    assert (styles["Democrat"].color, styles["R"].color) == (BLUE, RED)
    assert len({style.marker for style in styles.values()}) == 4


def test_thirty_parties_all_look_different():
    assert len(set(party_styles(f"party {number}" for number in range(30)).values())) == 30


def test_the_style_leaves_the_users_settings_alone():
    @styled
    def draw():
        return new_figure(2).subplots().figure

    assert not draw().axes[0].spines["top"].get_visible()
    assert mpl.rcParams["axes.spines.top"]
