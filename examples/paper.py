"""From nothing to the findings of Uiterwijk and Barton (arXiv:1506.03949), in a table each.

Run it as `python examples/paper.py [FOLDER]`, after `pip install ./bindings/python pandas`.
"""

import sys

import domtb

tables = domtb.generate(sys.argv[1] if len(sys.argv) > 1 else None, cells=15)
sizes = (1, 15)

hottest = tables.group("temperature", cells=sizes, min_temperature="7/4")
nimbers = tables.group("value", cells=sizes, kind="nimber")
tinies = tables.group("value", cells=sizes, kind="tiny")

for groups in (hottest, nimbers, tinies):
    frame = groups.to_pandas()
    frame["reachable"] = [domtb.reach(region).reachable for region in frame["position"]]
    print(frame.to_string(index=False), end="\n\n")

print(f"{hottest[0]['count']} region has temperature {hottest[0]['temperature']}, the most.")
print(f"Nimbers reach *{max(domtb.Value(group['value']).nimber or 0 for group in nimbers)}.")
print(f"There are {len(tinies)} tinies.")
