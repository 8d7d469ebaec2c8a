"""The sizes past which a corpus is refused. Text is streamed, so its total size has no limit."""

MAX_SPEECH_CHARACTERS = 20_000_000
MAX_DISTINCT_WORDS = 5_000_000
MAX_SPEAKER_PERIODS = 200_000
MAX_COUNTS = 500_000_000
MAX_PARTIES = 40
MAX_PERIODS_EVALUATED = 60
