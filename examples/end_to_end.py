#!/usr/bin/env python3
"""From a CSV file of payments through a frame, a graph and a boosted model to a plot, all on one device.

Some accounts pass money round in rings. Their own payments look ordinary, but their places in the graph do not.
It makes payments.csv, and writes rings.png. It needs `pip install '.[frame,ml,graph]' matplotlib`.
"""

import matplotlib.pyplot as plt
import numpy as np

import sateen.array as xp
import sateen.frame as pd
from sateen import boost, graph

ACCOUNTS, PAYMENTS, RING = 20_000, 200_000, 10


def make_payments() -> None:
    random = np.random.default_rng(0)
    is_known = random.random(ACCOUNTS // RING).repeat(RING) < 0.1
    payer = np.concatenate([np.arange(ACCOUNTS), random.integers(ACCOUNTS, size=PAYMENTS - ACCOUNTS)])
    stays = random.random(PAYMENTS) < np.where(is_known[payer], 0.35, 0.1)
    payee = np.where(
        stays,
        payer // RING * RING + (payer + random.integers(1, RING, PAYMENTS)) % RING,
        random.integers(ACCOUNTS, size=PAYMENTS),
    )
    amounts = random.lognormal(3, 1, PAYMENTS).round(2)
    pd.DataFrame({"payer": payer, "payee": payee, "amount": amounts, "in_ring": is_known[payer]}).to_csv(
        "payments.csv", index=False
    )


def main() -> None:
    make_payments()
    payments = pd.read_csv("payments.csv")
    accounts = payments.groupby("payer").agg(
        count=("amount", "size"), mean=("amount", "mean"), in_ring=("in_ring", "max")
    )
    labels = xp.asarray(accounts.pop("in_ring"))

    # A column is an array and an array is a column, in the same memory.
    others = payments[payments.payer != payments.payee]
    network = graph.from_edges(xp.asarray(others.payer), xp.asarray(others.payee), nodes=ACCOUNTS)
    with_graph = accounts.assign(
        triangles=graph.triangles(network, as_array=True),
        clustering=graph.clustering(network, as_array=True),
        rank=graph.pagerank(network, as_array=True),
    )

    half, shares = ACCOUNTS // 2, {}
    for name, features in {"the account alone": accounts, "with the graph": with_graph}.items():
        model = boost.XGBClassifier(n_estimators=40, max_depth=3).fit(features.iloc[:half], labels[:half])
        suspects = xp.argsort(model.predict_proba(features.iloc[half:])[:, 1], descending=True)
        found = xp.cumulative_sum(labels[half:][suspects]) / xp.sum(labels[half:])
        shares[name] = float(found[half // 10])
        print(f"{name}: a tenth of the accounts holds {shares[name]:.0%} of the rings' members, on {found.device.name}")
        plt.plot(np.linspace(0, 1, half), found.get(), label=name)
    plt.xlabel("share of the accounts that is looked at")
    plt.ylabel("share of the rings' members that is found")
    plt.legend()
    plt.savefig("rings.png")
    if not shares["with the graph"] > 2 * shares["the account alone"]:
        raise SystemExit("the graph should have helped more")


if __name__ == "__main__":
    main()
