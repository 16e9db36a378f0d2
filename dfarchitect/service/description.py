"""Describes a served job in OpenAPI, with its own columns."""

from typing import Any

from dfarchitect import __version__
from dfarchitect.columns import names
from dfarchitect.service.json_values import json_type
from dfarchitect.service.prepared import PreparedJob

RECORDS, HEALTH = "/records", "/health"
_SAMPLES_SHOWN = 5
_REFUSALS = {
    "400": "The body is not JSON.",
    "401": "The token is missing or wrong.",
    "403": "The Origin is not allowed.",
    "408": "The body came too slowly.",
    "413": "The request is too large, or takes too long.",
    "415": "The content type is not application/json.",
    "421": "The Host is not allowed.",
    "422": "The records do not fit the job.",
    "429": "The service is busy.",
}


def describe(job: PreparedJob, title: str, *, needs_token: bool) -> dict[str, Any]:
    limits = job.limits
    batch = {"type": "array", "items": _named("Record"), "maxItems": limits.rows}
    # The description is open to all, so a service with a token keeps the job's samples out of it.
    examples = _examples(job, [] if needs_token else job.samples[:_SAMPLES_SHOWN])
    refusals = {status: text for status, text in _REFUSALS.items() if needs_token or status != "401"}
    unready = {"description": "The job is not ready for today's date.", **_json(_named("Refusal"))}
    operation = {
        "operationId": "records",
        "summary": "Send one record or a batch through the job",
        "requestBody": {"required": True, **_json({"oneOf": [_named("Record"), batch]}, examples=examples)},
        "responses": {
            "200": {"description": "The records, and those that were rejected.", **_json(_named("Answer"))},
            "4XX": {
                "description": "\n".join(f"- {status}: {text}" for status, text in refusals.items()),
                **_json(_named("Refusal")),
            },
            **({"503": unready} if job.part.follows_the_date else {}),
        },
        "security": [{"token": []}] if needs_token else [],
    }
    healthy = {"description": "It is ready.", **_json(_object({"status": {"type": "string", "const": "ok"}}))}
    return {
        "openapi": "3.1.0",
        "info": {
            "title": title,
            "version": __version__,
            "description": f"A DF Architect job. A request may have {limits.rows:,} records and {limits.body_bytes:,} "
            f"bytes, and take {limits.seconds:g} seconds.",
        },
        "paths": {
            RECORDS: {"post": operation},
            HEALTH: {"get": {"operationId": "health", "summary": "Check the service", "responses": {"200": healthy}}},
        },
        "components": {
            "schemas": _schemas(job),
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        }
        if needs_token
        else {"schemas": _schemas(job)},
    }


def _schemas(job: PreparedJob) -> dict[str, Any]:
    text = {"type": ["string", "null"], "maxLength": job.limits.value_characters}
    needed = {**text, "description": "A record without this is rejected."}
    fields = {name: needed if name in job.required else text for name in names(job.fields)}
    rejected = {
        "index": {"type": ["integer", "null"], "description": "Its place in the request, from 0, if that is known."},
        "reason": {"type": "string"},
        "record": {"type": "object", "description": "Its columns at the node that rejected it."},
    }
    parts = {"records": "Result", "rejected": "Rejected"}
    return {
        "Record": {**_object(fields), "required": list(job.required), "additionalProperties": False},
        "Result": _object({column.name: {"type": [json_type(column), "null"]} for column in job.columns}),
        "Rejected": _object(rejected),
        "Answer": _object({part: {"type": "array", "items": _named(name)} for part, name in parts.items()}),
        "Refusal": _object({"error": {"type": "string"}}),
    }


def _examples(job: PreparedJob, samples: list[list[str | None]]) -> dict[str, Any]:
    records = [dict(zip(names(job.fields), row, strict=True)) for row in samples]
    records = records or [dict.fromkeys(names(job.fields), "")]
    return {"one": {"summary": "One record", "value": records[0]}, "batch": {"summary": "A batch", "value": records}}


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties)}


def _named(name: str) -> dict[str, str]:
    return {"$ref": f"#/components/schemas/{name}"}


def _json(schema: object, **more: object) -> dict[str, Any]:
    return {"content": {"application/json": {"schema": schema, **more}}}
