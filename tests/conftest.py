import signal

import pytest

import real_data

# A run that a script starts in the background inherits an ignored SIGINT, and so has no Ctrl-C.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def data():
    """The module that reads the public tables. A test that asks for it skips without them."""
    if not real_data.FOLDER.is_dir():
        pytest.skip(f"the public data are not in {real_data.FOLDER}; set GRANK_DATA")
    return real_data
