from pathlib import Path

import pytest

pytest.importorskip("fastapi_offline")
pytest.importorskip("httpx")

from fastapi.testclient import TestClient

from lexarbor.web import Workspace, create_app

SAVED = Path(__file__).parents[1] / "records" / "libreoffice"


@pytest.fixture
def client(tmp_path):
    with TestClient(create_app(Workspace(tmp_path / "a.db", threads=1)), base_url="http://localhost:8000") as made:
        yield made


@pytest.mark.parametrize("name", ["stray.xlsx", "stray.xls", "stray.ods"])
def test_an_upload_says_what_was_skipped(client, name):
    outcome = client.post("/api/import", params={"name": name}, content=(SAVED / name).read_bytes()).json()
    assert outcome["added"] == 6
    assert f"{name}, sheet 'Terms': cells outside the table are skipped: IV65536" in outcome["notes"]
    assert "'Read me'" in outcome["notes"][0]


@pytest.mark.parametrize("route", ["/api/import", "/api/grow"])
def test_an_upload_names_its_columns(client, route):
    body = "Vokabel,Erklärung\nkettle,a pot\n".encode("cp1252")
    query = {"name": "a.csv", "encoding": "cp1252", "column": ["word=Vokabel", "definition=Erklärung"]}
    refused = client.post(route, params=query | {"column": "word"}, content=body)
    assert refused.is_client_error and "NAME=HEADER" in refused.text
    assert client.post(route, params=query, content=body).is_success
    while client.get("/api/grow").json()["state"] == "running":
        pass
    assert client.get("/api/grow").json()["newest"][0]["definition"] == "a pot"
