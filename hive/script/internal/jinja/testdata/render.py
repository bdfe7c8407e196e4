"""Reads variables and templates as JSON, and prints what Jinja2 makes of each, or null where it fails."""

import datetime
import json
import sys
import types
import warnings

import dateutil.relativedelta
import jinja2
import pendulum

warnings.simplefilter("ignore")
# A date that is given prints as it was given, whatever the release of pendulum.
pendulum.DateTime.__str__ = pendulum.DateTime.isoformat
request = json.load(sys.stdin)

context = {"params": {}, "dag_run": {"conf": {}}, "var": {"value": {}}}
for name, text in request["variables"].items():
    *owners, member = name.split(".")
    place = context
    for owner in owners:
        place = place.setdefault(owner, {})
    place[member] = pendulum.parse(text) if name in ("logical_date", "data_interval_end") else text

context["ds_nodash"] = context["ds"].replace("-", "")
context["macros"] = types.SimpleNamespace(
    datetime=datetime.datetime,
    timedelta=datetime.timedelta,
    dateutil=dateutil,
    ds_add=lambda ds, days: (datetime.date.fromisoformat(ds) + datetime.timedelta(days)).isoformat(),
    ds_format=lambda ds, input_format, output_format: datetime.datetime.strptime(ds, input_format).strftime(output_format),
)

environment = jinja2.Environment(undefined=jinja2.StrictUndefined, keep_trailing_newline=True)
environment.filters.update(
    ds=lambda date: date.strftime("%Y-%m-%d"),
    ds_nodash=lambda date: date.strftime("%Y%m%d"),
    ts=lambda date: date.isoformat(),
    ts_nodash=lambda date: date.strftime("%Y%m%dT%H%M%S"),
    ts_nodash_with_tz=lambda date: date.isoformat().replace("-", "").replace(":", ""),
)


def render(template):
    try:
        return environment.from_string(template).render(context)
    except Exception:
        return None


json.dump([render(template) for template in request["templates"]], sys.stdout)
