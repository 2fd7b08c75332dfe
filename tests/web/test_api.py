import asyncio
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

pytest.importorskip("fastapi_offline")
pytest.importorskip("httpx")

from fastapi.testclient import TestClient

from lexarbor import sememes
from lexarbor.errors import UsageError
from lexarbor.lexicon import Lexicon, Sense
from lexarbor.web import Workspace, create_app, serve
from lexarbor.web.batcher import Batcher

TEACHER = {"id": "a/b?"}
TOKEN = "a-token-for-this-test"


@pytest.fixture
def client(path):
    with TestClient(create_app(Workspace(path, threads=1)), base_url="http://localhost:8000") as made:
        yield made


def test_predictions_are_the_librarys(client):
    expected = sememes.predict("a young dog", top=3)
    one = client.post("/api/predict", json={"definition": "a young dog", "top": 3}).json()
    assert [found["kdml"] for found in (one, *one["alternatives"])] == [
        p.kdml for p in (expected, *expected.alternatives)
    ]
    assert client.post("/api/predict", json={"definition": "a young dog"}).json()["kdml"] == expected.kdml
    rows = client.post("/api/predict/batch", json={"entries": [{"definition": "?"}, {"definition": "a young dog"}]})
    assert rows.json() == [
        {"error": "'?' is no definition"},
        {"kdml": expected.kdml, "confidence": expected.confidence},
    ]
    pairs = [{"hyponym": "dog", "hypernym": "animal"}, {"hyponym": "animal", "hypernym": "dog"}]
    assert [row["is_a"] for row in client.post("/api/hierarchy/score", json={"pairs": pairs}).json()] == [True, False]
    asked = [{"term": "poodle"}, {"term": "Gift", "language": "sw"}]
    poodle, lost = client.post("/api/hierarchy/discover", json={"terms": asked}).json()
    assert poodle["hypernyms"][0] == poodle["path"][0] == "dog" and "'sw'" in lost["error"]
    terms = [{"term": f"{kind} function"} for kind in ("hash", "loss", "anonymous")]
    (lacking,) = client.post("/api/hierarchy/missing", json={"terms": terms}).json()
    assert (lacking["term"], len(lacking["children"])) == ("function", 3)


def test_waiting_requests_share_a_batch_and_get_their_own_answers():
    batches = []

    def work(items):
        batches.append(items)
        return [1 / item for item in items]

    async def ask():
        batched = Batcher(work)
        with pytest.raises(ZeroDivisionError):
            await batched([0])
        return await asyncio.gather(batched([1, 2]), batched([]), batched([4]))

    assert asyncio.run(ask()) == [[1, 0.5], [], [0.25]]
    assert batches == [[0], [1, 2, 4]]


def test_queries(client):
    def get(route, **query):
        return client.get(f"/api/{route}", params=query).raise_for_status().json()

    assert [entry["id"] for entry in get("entries", status="predicted", order="confidence", limit=1)] == ["a/b?"]
    assert get("entry", **TEACHER)["paths"][0][0]["children"] == 1
    assert get("lookup", word="學校")[0]["id"] == get("children")[0]["id"] == "school"
    assert get("nearest", word="{human|人}", count=1)[0]["entry"]["id"] == "person"
    assert get("similarity", word1="person", word2="people") == {"similarity": 1}
    assert "human|人" in get("vocabulary")["labels"]
    assert "/api/entry" in client.get("/openapi.json").json()["paths"]
    assert "http" not in client.get("/docs").text


def test_of_many_who_edit_one_revision_only_one_succeeds(client):
    def edit(number):
        return client.patch("/api/entry", params=TEACHER, json={"revision": 1, "definition": f"edit {number}"})

    with ThreadPoolExecutor(8) as pool:
        statuses = [reply.status_code for reply in pool.map(edit, range(8))]
    assert sorted(statuses) == [200] + [409] * 7
    assert client.get("/api/entry", params=TEACHER).json()["entry"]["definition"] == f"edit {statuses.index(200)}"


@pytest.mark.parametrize(
    "body, status, message",
    [
        (b'{"status": "accepted"}', 422, "revision"),
        (b'{"revision": 1, "kdlm": "{a}"}', 422, "kdlm"),
        (b'{"revision": 1, "kdml": "{a"}', 422, "character 3"),
        (b'{"revision": 1, "trees": [{"head": "a:b={c}"}]}', 422, "punctuation"),
        (b'{"revision": 1, "definition": "\\ud800"}', 422, "definition"),
        (b'{"revision": 1, "parents": ["nobody"]}', 404, "nobody"),
        (b'{"revision": 1, "trees": [' + b'{"head": "a", "children": [' * 200 + b"]}" * 201, 422, ""),
        (b"[" * 100_000, 400, ""),
        (b" " * 2_000_001, 413, "larger than 2 MB"),
        (iter([b" " * 1_500_000] * 2), 413, "larger than 2 MB"),
    ],
    ids=range(10),
)
def test_bad_edits_are_refused(client, body, status, message):
    reply = client.patch("/api/entry", params=TEACHER, content=body, headers={"content-type": "application/json"})
    assert reply.status_code == status and message in reply.json()["detail"]
    assert client.get("/api/entry", params=TEACHER).json()["entry"]["revision"] == 1


def test_a_batch_has_a_limit(client):
    reply = client.post("/api/predict/batch", json={"entries": [{"definition": "a dog"}] * 1001})
    assert reply.status_code == 422 and "at most 1000" in reply.json()["detail"]


# These requests go to the application in this process; no socket is opened.
@pytest.mark.parametrize(
    "headers, status",
    [
        ({"host": "127.0.0.1:8000", "origin": "http://127.0.0.1:8000"}, 200),
        ({"host": "[::1]:8000"}, 200),
        ({"host": "other.example"}, 403),
        ({"host": "localhost.other.example", "origin": "http://localhost.other.example"}, 403),
        ({"origin": "http://other.example"}, 403),
        ({"origin": "http://localhost:9000"}, 403),
        ({"origin": "null"}, 403),
        ({"sec-fetch-site": "cross-site"}, 403),
    ],
)
def test_foreign_hosts_and_origins_are_refused(client, headers, status):
    assert client.get("/api/info", headers=headers).status_code == status


def test_a_token_guards_the_api(path):
    client = TestClient(create_app(Workspace(path), TOKEN), base_url="http://lab.example")
    right = {"authorization": f"Bearer {TOKEN}"}
    tries = ({}, {"authorization": "Bearer other"}, right | {"origin": "http://other.example"}, right)
    assert [client.get("/api/info", headers=headers).status_code for headers in tries] == [401, 401, 403, 200]
    assert client.get("/").status_code == 200


def test_off_loopback_there_is_always_a_token(path, monkeypatch):
    def stop(workspace, token):
        raise LookupError(token)

    monkeypatch.setattr("lexarbor.web.app.create_app", stop)  # before anything listens
    for host, needed in (("lab.example", True), ("0.0.0.0", True), ("", True), ("127.0.0.1", False)):
        with pytest.raises(LookupError) as stopped:
            serve(None, host)
        assert bool(stopped.value.args[0]) == needed
    with pytest.raises(UsageError, match="at least 16"):
        serve(None, token="short")


def test_an_import_is_tried_reported_and_undone(client):
    concept = "<urn:a> a skos:Concept; skos:prefLabel 'Hund'@de, 'dog'@en; skos:notation 'A1' ."
    body = f"@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n{concept}\n".encode()
    tried = client.post("/api/import", params={"name": "v.ttl", "dry_run": True}, content=body).json()
    assert (tried["run"], tried["changes"][0]["fields"]["word@de"]) == (None, [None, ["Hund"]])
    assert client.get("/api/runs").json() == []
    done = client.post("/api/import", params={"name": "v.ttl"}, content=body).json()
    assert client.get("/api/run", params={"number": done["run"]}).json() == done["changes"] == tried["changes"]
    entry = client.get("/api/entry", params={"id": "urn:a"}).json()["entry"]
    assert (entry["status"], entry["source"], entry["labels"]["de"]) == ("imported", "v.ttl", ["Hund"])
    assert client.get("/api/export", params={"format": "skos"}).content.startswith(body)
    left_out = client.get("/api/export", params={"format": "obo"}).headers["lexarbor-left-out"]
    assert '"statements of v.ttl: skos:notation": 1' in left_out
    assert client.post("/api/run/undo", params={"number": 9}).status_code == 422
    assert client.post("/api/run/undo", params={"number": done["run"]}).json()["removed"] == 1

    client.post("/api/grow", params={"name": "a.csv", "dry_run": True}, content=b"word,definition\ndog,a pet\n")
    while (job := client.get("/api/grow").json())["state"] == "running":
        time.sleep(0.05)
    assert job["outcome"]["changes"][0]["word"] == "dog" and len(client.get("/api/entries").json()) == 4


def test_upload_export_and_import(tmp_path):
    client = TestClient(create_app(Workspace(path := tmp_path / "new.db", threads=1)), base_url="http://localhost")
    refused = client.post("/api/grow", params={"name": "../词表.csv"}, content=b"meaning\na pet\n")
    assert refused.json()["detail"].startswith("../词表.csv, line 1: the header has no column")
    assert client.get("/api/entries").json() == [] and not path.exists()

    rows = b"word,definition\ndog,a pet\ncat,123\n"
    client.post("/api/grow", params={"name": "a.csv"}, content=rows).raise_for_status()
    while (job := client.get("/api/grow").json())["state"] == "running":
        time.sleep(0.05)
    assert job["outcome"]["added"] == 2 and job["outcome"]["messages"][0].startswith("a.csv, line 3")
    sheet = client.get("/api/export", params={"format": "csv"}).content.replace(b"a pet", b"a hound")
    assert client.post("/api/import", params={"name": "b.csv"}, content=sheet).json()["updated"] == 1
    assert client.get("/api/lookup", params={"word": "dog"}).json()[0]["definition"] == "a hound"


@pytest.mark.parametrize(
    "method, route, query, body, name",
    [
        ("POST", "predict", {}, {"definition": "a dog", "tops": 3}, "tops"),
        ("POST", "predict/batch", {}, {"entries": [{"definition": "a dog", "wrd": "dog"}]}, "wrd"),
        ("POST", "hierarchy/score", {}, {"pairs": [{"hyponym": "a", "hypernym": "b", "gloss": "c"}]}, "gloss"),
        ("GET", "entries", {"stauts": "predicted"}, None, "stauts"),
        ("POST", "import", {"name": "a.csv", "dryrun": True}, None, "dryrun"),
    ],
)
def test_a_misspelt_name_is_refused_in_the_shape_that_the_schema_gives(client, method, route, query, body, name):
    reply = client.request(method, f"/api/{route}", params=query, json=body)
    assert reply.status_code == 422 and name in reply.json()["detail"]
    schema = client.get("/openapi.json").json()
    documented = schema["paths"][f"/api/{route}"][method.lower()]["responses"]["422"]["content"]["application/json"]
    shape = schema["components"]["schemas"][documented["schema"]["$ref"].rpartition("/")[2]]
    assert shape["properties"]["detail"]["type"] == "string"


def test_an_entry_is_added_once_and_comes_back_from_an_export(client):
    puppy = {"word": "puppy, pup", "definition": "a young dog", "pos": "noun"}
    added = client.post("/api/entries", params={"reviewer": "Ada"}, json=puppy).raise_for_status().json()
    entry, (change,) = added["entry"], added["history"]
    assert (entry["words"], entry["status"], entry["tree_by"]) == (["puppy", "pup"], "predicted", "model")
    assert (change["action"], change["reviewer"]) == ("add", "Ada")
    own = client.post("/api/entries", json={"word": "Hund", "definition": "ein Tier", "language": "de", "kdml": "{a}"})
    assert [own.json()["entry"][name] for name in ("status", "tree_by", "language")] == ["accepted", "person", "de"]
    for bad in (puppy | {"definition": "A young dog."}, puppy | {"word": " "}, puppy | {"word": "x", "kdml": "{~}"}):
        assert client.post("/api/entries", json=bad).status_code == 422
    for format, name in (("csv", "a.csv"), ("skos", "a.ttl")):
        exported = client.get("/api/export", params={"format": format}).content
        again = client.post("/api/import", params={"name": name}, content=exported).json()
        assert (again["added"], again["updated"], again["errors"]) == (0, 0, 0)


def test_a_bulk_decision_is_refused_if_the_count_has_changed(client):
    assert client.get("/api/queue/confident", params={"confidence": 0.5}).json() == {"entries": 2}
    client.patch("/api/entry", params={"id": "person"}, json={"revision": 1, "status": "rejected"})
    assert client.post("/api/queue/accept", json={"confidence": 0.5, "expected": 2}).status_code == 422
    assert client.post("/api/queue/accept", json={"confidence": 0.5, "expected": 1}).json()["entries"] == 1
    assert client.get("/api/info").json()["counts"] == {"predicted": 2, "accepted": 1, "edited": 0, "rejected": 1}


def test_the_queues_pages_hold_each_entry_once_whatever_is_decided_meanwhile(client, path):
    senses = [Sense(f"e{n}", (f"e{n}",), kdml="{a}", confidence=(None, 0.2, 0.5)[n % 3]) for n in range(12)]
    with Lexicon(path) as lexicon:
        lexicon.save([(None, sense) for sense in senses], "grow")
        expected, seen, place = [sense.id for sense in lexicon.queue()], [], {}
        while page := client.get("/api/queue", params={"limit": 3, **place}).json():
            seen += [entry["id"] for entry in page]
            place = {"after": seen[-1]} | ({"score": page[-1]["confidence"]} if page[-1]["confidence"] else {})
            lexicon.update(seen[-1], kdml="{b}")
    assert seen == expected


def test_a_search_ranks_the_word_first_and_its_pages_join_up(client, path):
    words = ["outran", "ranch", "other", "run", "rank", "ran"]
    with Lexicon(path) as lexicon:
        lexicon.save([(None, Sense(f"#{word}", (word,), definition="a prank")) for word in words], "grow")
        expected = ["ran", "ranch", "rank", "outran", "other", "run"]
        assert [sense.name for sense in lexicon.find(text="ran")] == expected
        lexicon.reject("#ran")  # so that it is a form of "run"
    pages = [client.get("/api/entries", params={"text": "ran", "limit": 2, "offset": at}).json() for at in (0, 2, 4, 6)]
    assert [entry["words"][0] for page in pages for entry in page] == ["run", "ranch", "rank", "outran", "other"]
