from .data.votes import Votes as Votes
from .errors import InputError as InputError
