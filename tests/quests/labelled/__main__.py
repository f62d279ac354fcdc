from tests.quests.labelled import FILES, judged

for path in FILES:
    true, misleading = judged(path)
    refused = [line for line, passes in true.items() if not passes]
    missed = [line for line, passes in misleading.items() if passes]
    print(f"{path.name}: wrongly refused {len(refused)} of {len(true)}", *refused, sep="\n  ")
    print(f"{path.name}: missed {len(missed)} of {len(misleading)}", *missed, sep="\n  ")
