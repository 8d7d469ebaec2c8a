"""Sphinx's settings. The site is made of the README, docs/, the notebooks and the docstrings."""

from pathlib import Path

from docutils import nodes
from docutils.utils.math.latex2mathml import tex2mathml
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator

project = html_title = "idealpoint"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]

# The source folder is the repository, so that one link works both here and on GitHub.
root_doc = "README"
include_patterns = ["README.md", "CHANGELOG.md", "docs/*.md", "docs/api.rst", "notebooks/*.ipynb"]
exclude_patterns = [".*", "site"]

myst_enable_extensions = ["dollarmath"]
myst_fence_as_directive = ["math"]
myst_heading_anchors = 4
nb_execution_mode = "off"

autodoc_member_order = "bysource"
autodoc_typehints = "none"
autodoc_preserve_defaults = True
default_role = "literal"
napoleon_use_ivar = True
napoleon_attr_annotations = napoleon_use_param = False

html_theme = "furo"
html_math_renderer = "mathml"
html_show_copyright = html_copy_source = False
html_show_search_summary = False  # browsers refuse to fetch the excerpts from a local folder
html_static_path = ["theme/static"]
html_css_files = ["manual.css"]
html_extra_path = ["theme/index.html"]


def add_contents(app: Sphinx, name: str, source: list[str]) -> None:
    """Give the README the site's menu, which GitHub would show as code."""
    if name == root_doc:
        menu = Path(app.confdir, "theme", "menu.txt").read_text(encoding="utf-8")
        source[0] += f"\n```{{eval-rst}}\n{menu}```\n"


def write_mathml(page: HTML5Translator, node: nodes.Element) -> None:
    """Browsers draw MathML themselves, whereas Sphinx's default fetches MathJax from the web."""
    is_block = isinstance(node, nodes.math_block)
    markup = tex2mathml(node.astext(), as_block=is_block)
    page.body.append(f'<div class="math">{markup}</div>' if is_block else markup)
    raise nodes.SkipNode


def setup(app: Sphinx) -> None:
    """Sphinx calls this."""
    app.connect("source-read", add_contents)
    app.add_html_math_renderer("mathml", (write_mathml, None), (write_mathml, None))
