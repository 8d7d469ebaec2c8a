"""The results of checks as users meet them: tables, figures, verdicts and reports."""
