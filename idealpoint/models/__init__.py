"""The vote model as PyMC declares it: priors, hierarchy and likelihood."""
