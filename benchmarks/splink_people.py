"""The peer: Splink, end to end, on a file from `benchmarks.people`.

The model is written by hand for that file. It counts street, ZIP and phone as one piece of evidence, since apart
they merge households. The output has the columns id and cluster_id.
"""

import logging
import sys
from typing import Any

import duckdb
import splink.comparison_level_library as levels
import splink.comparison_library as compare
from splink import DuckDBAPI, Linker, SettingsCreator
from splink import block_on as on

_INITIAL = "left(first_name,1)"
_BLOCKING = [
    ("first_name", "last_name"),
    ("dob", "left(last_name,2)"),
    ("dob", "first_name"),
    ("zip", "last_name", _INITIAL),
    ("zip", "dob"),
    ("street", "zip", _INITIAL),
    ("tel", _INITIAL),
    ("tel", "dob"),
    ("email",),
]


def settings() -> SettingsCreator:
    street = "jaro_winkler_similarity(street_l, street_r)"
    conditions = [f"(zip_l = zip_r and {street} >= 0.88) or tel_l = tel_r", "zip_l = zip_r", f"{street} >= 0.95"]
    home = compare.CustomComparison(
        [*map(levels.CustomLevel, conditions), levels.ElseLevel()], output_column_name="home"
    )
    return SettingsCreator(
        link_type="dedupe_only",
        retain_matching_columns=False,
        comparisons=[
            compare.NameComparison("first_name"),
            compare.NameComparison("last_name"),
            compare.DateOfBirthComparison("dob", input_is_string=True),
            home,
            compare.JaroWinklerAtThresholds("email", [0.95]),
        ],
        blocking_rules_to_generate_predictions=[on(*keys) for keys in _BLOCKING],
    )


def main(records: str, output: str) -> None:
    connection = duckdb.connect()
    connection.read_csv(records, header=True, all_varchar=True).create_view("records")
    texts = ("first_name", "last_name", "dob", "street", "zip", "email")
    cleaned = ", ".join(f"nullif(lower(trim({name})), '') as {name}" for name in texts)
    connection.sql(f"""create table people as
        select id::int as unique_id, {cleaned}, nullif(regexp_replace(phone, '[^0-9]', '', 'g'), '') as tel
        from records""")
    linker = Linker(DuckDBAPI(connection=connection).register("people"), settings(), log_level=logging.ERROR)
    sure: list[Any] = [on("first_name", "last_name", "dob"), on("email", "dob"), on("tel", "dob")]
    linker.training.estimate_probability_two_random_records_match(sure, recall=0.7)
    linker.training.estimate_u_using_random_sampling(max_pairs=1e7, seed=1)
    for rule in (on("first_name", "last_name"), on("email")):
        linker.training.estimate_parameters_using_expectation_maximisation(rule, estimate_without_term_frequencies=True)
    scored = linker.inference.predict(threshold_match_weight=-10)
    clusters = linker.clustering.cluster_pairwise_predictions_at_threshold(scored, threshold_match_probability=0.95)
    connection.sql(f"select unique_id as id, cluster_id from {clusters.physical_name}").write_csv(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
