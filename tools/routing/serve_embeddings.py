#!/usr/bin/env python3
"""Serve a sentence-embedding model from a folder as an OpenAI-compatible /v1/embeddings, on loopback only."""

from __future__ import annotations

import argparse
import json
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from encoder import Encoder

MAX_BODY_BYTES = 1 << 20
MAX_TEXTS = 64


def texts_in(body: bytes) -> list[str]:
    request = json.loads(body)
    given = request.get("input") if isinstance(request, dict) else None
    texts = [given] if isinstance(given, str) else given
    if not isinstance(texts, list) or not 0 < len(texts) <= MAX_TEXTS or not all(isinstance(it, str) for it in texts):
        raise ValueError(f"`input` must be a text, or a list of 1 to {MAX_TEXTS} texts")
    return texts


def server_for(folder: Path, port: int) -> ThreadingHTTPServer:
    encoder = Encoder(folder)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            if self.path != "/v1/embeddings":
                return self.answer(HTTPStatus.NOT_FOUND, {"error": {"message": "the only route is /v1/embeddings"}})
            try:
                length = int(self.headers.get("Content-Length", "0"))
                if not 0 <= length <= MAX_BODY_BYTES:
                    raise ValueError(f"the body may have at most {MAX_BODY_BYTES} bytes")
                vectors = encoder.sentence_vectors(texts_in(self.rfile.read(length))).tolist()
            except ValueError as error:
                return self.answer(HTTPStatus.BAD_REQUEST, {"error": {"message": str(error)}})
            data = [{"object": "embedding", "index": at, "embedding": vector} for at, vector in enumerate(vectors)]
            return self.answer(HTTPStatus.OK, {"object": "list", "model": folder.name, "data": data})

        def answer(self, status: HTTPStatus, content: object) -> None:
            body = json.dumps(content).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
            """A line for each request would say nothing of use."""

    return ThreadingHTTPServer(("127.0.0.1", port), Handler)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", metavar="MODEL_FOLDER", type=Path)
    parser.add_argument("--port", type=int, default=8082)
    args = parser.parse_args()
    server = server_for(args.model, args.port)
    print(f"--embedding-url http://127.0.0.1:{server.server_port}/v1 --embedding-model {args.model.name}", flush=True)
    server.serve_forever()


if __name__ == "__main__":
    main()
