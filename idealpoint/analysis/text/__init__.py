"""What words reveal of party and ideology. Nothing here imports PyMC."""
