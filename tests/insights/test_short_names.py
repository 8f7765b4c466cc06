from absq_core.insights.wording import told_apart

STEM = "Acme 14 Laptop, 12th Gen Processor/"


def test_names_that_start_alike_show_where_they_differ():
    names = [f"{STEM} 8GB Black", f"{STEM} 16GB Black", f"{STEM} 16GB Silver", "x" * 40, "Short"]
    assert told_apart(names, 26) == [
        "Acme 14…8GB Black",
        "Acme 14…Black",
        "Acme 14…Silver",
        "x" * 25 + "…",
        "Short",
    ]
