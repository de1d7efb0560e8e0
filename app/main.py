"""The app's entry: streamlit run app/main.py"""

import sys
from importlib.util import find_spec
from pathlib import Path

if find_spec("gadcore") is None:  # a checkout that was not installed
    sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from gadcore.app.navigation import show_app

show_app()
