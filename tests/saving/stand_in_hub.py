"""The part of the Hub's HTTP API that uploads and downloads use, on loopback and in memory."""

import base64
import hashlib
import json
import re
import socket
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

OWNER, TOKEN = "tester", "hf_throwaway"


class StandInHub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.branches = defaultdict(dict)  # {repository: {branch: {name: content}}}
        self.private, self.large_files, self.received = {}, {}, []
        self.drops = lambda path: False  # which requests lose their connection

    def files(self, repository, revision="main"):
        branches = self.branches[repository]
        return next((files for files in branches.values() if commit_of(files) == revision), branches.get(revision))


def commit_of(files):
    return hashlib.sha1(
        repr([(name, len(data), hash(data)) for name, data in sorted(files.items())]).encode()
    ).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def route(self):
        path = unquote(urlsplit(self.path).path)
        if self.server.drops(path):
            return self.connection.shutdown(socket.SHUT_RDWR)
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.command != "PUT" and self.headers.get("Authorization") != f"Bearer {TOKEN}":
            return self.reply({"error": "Invalid credentials"}, 401)
        for pattern, answer in ROUTES.items():
            if match := re.fullmatch(pattern.replace("REPO", r"([^/]+/[^/]+)"), path):
                if "REPO" in pattern and match[1] not in self.server.private:
                    return self.reply({"error": "Repository not found"}, 404, {"X-Error-Code": "RepoNotFound"})
                return answer(self, *match.groups())
        return self.reply({"error": "Not found"}, 404, {"X-Error-Code": "EntryNotFound"})

    do_GET = do_HEAD = do_POST = do_PUT = route

    def log_message(self, *arguments):
        pass

    def reply(self, content, status=200, headers=()):
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        kind = "application/octet-stream" if data is content else "application/json"
        self.send_response(status)
        for name, value in {"Content-Length": len(data), "Content-Type": kind, **dict(headers)}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data)

    def create(self):
        request = json.loads(self.body)
        if (request["organization"] or OWNER) != OWNER:
            return self.reply({"error": "You cannot create a model under this namespace"}, 403)
        repository = f"{OWNER}/{request['name']}"
        status = 409 if repository in self.server.private else 200
        self.server.private.setdefault(repository, request.get("visibility") == "private")
        self.server.branches[repository].setdefault("main", {})
        return self.reply({"url": f"{self.server.url}/{repository}"}, status)

    def branch(self, repository, name):
        self.server.branches[repository].setdefault(name, dict(self.server.files(repository)))
        self.reply({})

    def info(self, repository, revision):
        files = self.server.files(repository, revision or "main")
        self.reply({"id": repository, "sha": commit_of(files), "siblings": [{"rfilename": name} for name in files]})

    def tree(self, repository, revision):
        files = self.server.files(repository, revision).items()
        self.reply([{"type": "file", "path": name, "size": len(data), "oid": etag(data)} for name, data in files])

    def preupload(self, repository):
        names = [file["path"] for file in json.loads(self.body)["files"]]
        modes = {name: "lfs" if name.endswith((".safetensors", ".bin")) else "regular" for name in names}
        self.reply({"files": [{"path": name, "uploadMode": modes[name], "shouldIgnore": False} for name in names]})

    def batch(self, repository):
        objects = json.loads(self.body)["objects"]
        for item in objects:
            if item["oid"] not in self.server.large_files:
                item["actions"] = {"upload": {"href": f"{self.server.url}/large/{item['oid']}"}}
        self.reply({"objects": objects})

    def store(self, oid):
        self.server.large_files[hashlib.sha256(self.body).hexdigest()] = self.body
        self.server.received.append(oid)
        self.reply({})

    def commit(self, repository, revision):
        files = self.server.files(repository, revision)
        for line in map(json.loads, self.body.splitlines()):
            kind, value = line["key"], line["value"]
            if kind == "file":
                files[value["path"]] = base64.b64decode(value["content"])
            elif kind == "lfsFile":
                files[value["path"]] = self.server.large_files[value["oid"]]
            elif kind == "deletedFile":
                del files[value["path"]]
        oid = commit_of(files)
        self.reply({"commitUrl": f"{self.server.url}/{repository}/commit/{oid}", "commitOid": oid})

    def download(self, repository, revision, name):
        files = self.server.files(repository, revision)
        headers = {"X-Repo-Commit": commit_of(files)}
        if name not in files:
            return self.reply({"error": "Entry not found"}, 404, {**headers, "X-Error-Code": "EntryNotFound"})
        return self.reply(files[name], 200, {**headers, "ETag": etag(files[name])})


def etag(data):
    return f"{hash(data) % 2**64:040x}"


ROUTES = {
    "/api/repos/create": Handler.create,
    "/api/validate-yaml": lambda handler: handler.reply({}),
    "/api/models/REPO(?:/revision/([^/]+))?": Handler.info,
    "/api/models/REPO/branch/([^/]+)": Handler.branch,
    "/api/models/REPO/tree/([^/]+)": Handler.tree,
    "/api/models/REPO/preupload/[^/]+": Handler.preupload,
    "/api/models/REPO/commit/([^/]+)": Handler.commit,
    "/REPO.git/info/lfs/objects/batch": Handler.batch,
    "/large/([0-9a-f]+)": Handler.store,
    "/REPO/resolve/([^/]+)/(.+)": Handler.download,
}


def client_environment(hub, home):
    """All that a process needs to talk to the stand-in, and to nothing else."""
    settings = {"HF_ENDPOINT": hub.url, "HF_HOME": str(home), "HF_TOKEN": TOKEN, "NO_PROXY": "127.0.0.1"}
    return settings | {"HF_HUB_DISABLE_XET": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_PROGRESS_BARS": "1"}
