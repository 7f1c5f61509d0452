from tests.linkage.harness import STEPS, row, stage, write


def test_a_calling_code_counts_only_where_two_differ(tmp_path):
    numbers = {
        "dutch": "+31 6 55501984",
        "french": "+33 6 55 50 19 84",
        "long": "+44 7700 900123",
        "short": "07700 900123",
    }
    rows = [row(name, "Ann Holm", Mobile=number) for name, number in numbers.items()]
    write(tmp_path / "expo/2026/registrations.csv", rows)
    db, _ = stage(tmp_path)
    [coded] = [table for table in STEPS["profiles"](db, extra={}).values() if "phone" in table.column_names]
    db.register("coded", coded)
    phone = dict(
        db.sql("select registration_id, coded.phone from coded join registrations using (registration_key)").fetchall()
    )
    assert phone["dutch"] != phone["french"]
    assert phone["long"] == phone["short"] >= 0
