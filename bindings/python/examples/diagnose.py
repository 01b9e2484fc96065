"""Prints a line of JSON for each workload in a file, as `jobcond why FILE -o json --now TIME` does.

python diagnose.py FILE TIME [RULES]
"""

import json
import sys
from datetime import datetime
from pathlib import Path

import jobcond


def main(file: str, time: str, rule_file: str | None = None) -> None:
    # Python 3.10 doesn't read the `Z`.
    now = datetime.fromisoformat(time.replace("Z", "+00:00"))
    rules = jobcond.RuleSet()
    if rule_file:
        rules = rules.with_file(rule_file)
    for each in rules.diagnose(Path(file).read_bytes(), now=now):
        print(json.dumps(each.to_dict()))


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    main(*sys.argv[1:])
