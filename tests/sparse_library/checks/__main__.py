"""`python -m sparse_library.checks MODULE...`, from tests/, runs each check_ function on the current device."""

import importlib
import sys
import traceback

failed = False
for module in sys.argv[1:]:
    for name, check in vars(importlib.import_module(f"sparse_library.checks.{module}")).items():
        if name.startswith("check_"):
            try:
                check()
                print(f"{module}.{name} passed")
            except Exception:
                traceback.print_exc()
                failed = True
sys.exit(failed)
