"""`mine` on code and product documents as people really write them."""

from pathlib import Path

import pytest

from support.command import claims_from, result

pytestmark = pytest.mark.usefixtures("here")

GO = """package seats

func Pick(preferredRow *Row, rows []Row) *Row {
	if preferredRow != nil {
		rows = append(rows, *preferredRow)
	}
	return &rows[0]
}

func Load(name string) ([]Row, []string, error) {
	rows, warnings, err := parse(name)
	if err != nil {
		return nil, warnings, err
	}
	return rows, warnings, nil
}
"""


def test_a_word_inside_a_name_makes_no_handler_and_no_logging():
    Path("seats.go").write_text(GO)
    found = claims_from("mine", "errors", "seats.go")
    assert len(found) == 1, found
    assert "logs" not in found[0]


def test_the_lines_under_a_prd_title_describe_the_feature_in_the_title():
    Path("prd.md").write_text(
        "# PRD: Gift Vouchers\n\n"
        "**Tracker**: 481\n**Status**: Draft\n**Priority**: High\n**Opened**: 2031-02-03\n\n"
        "## Problem\n\nCustomers cannot give a present.\n"
    )
    features = [fact["details"] for fact in result("mine", "features", "prd.md")["facts"]]
    assert len(features) == 1, features
    assert "Gift Vouchers" in features[0]["name"]
    assert (features[0]["status"], features[0]["priority"]) == ("Draft", "High")


def test_features_nested_under_a_group_are_listed():
    Path("roadmap.md").write_text(
        "# Roadmap\n\n"
        "* **Payments**\n  * [x] Bank transfer\n  * [ ] Split bills\n"
        "* **Reports**\n  * [ ] Weekly digest\n"
    )
    found = " ".join(claims_from("mine", "features", "roadmap.md"))
    assert all(name in found for name in ("Bank transfer", "Split bills", "Weekly digest")), found
