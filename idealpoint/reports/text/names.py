"""How models and protocols are named and drawn."""

from idealpoint.reports.style import INK, MARKERS, MUTED, PALETTE

MODEL_NAMES = {
    "tree": "Tree",
    "naive_bayes": "Naive Bayes",
    "svm": "SVM",
    "lasso": "Lasso",
    "default": "Default, whole chamber",
    "default_alone": "Default, speaker alone",
    "lasso_by_party": "Lasso, told the party",
}
PROTOCOL_NAMES = {
    "rows": "Folds over rows",
    "person": "Persons kept apart",
    "transfer": "Pairs of periods",
    "forward": "Forward in time",
}
MODEL_COLORS = dict(zip(MODEL_NAMES, (*PALETTE[2:6], INK, MUTED), strict=False))
MODEL_MARKERS = dict(zip(MODEL_NAMES, reversed(MARKERS[:6]), strict=False))
