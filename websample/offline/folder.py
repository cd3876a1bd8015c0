"""A folder of files as a site."""

import mimetypes
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from websample.errors import UserError
from websample.offline.web import NOT_FOUND, OfflineWeb, Response, redirect


class FolderWeb(OfflineWeb):
    """Serves nothing hidden (such as `.git`), and nothing that a link leads to outside `folder`."""

    def __init__(self, folder: Path | str, host: str = "site.test") -> None:
        self._folder, self._host = Path(folder).resolve(), host
        index = self._folder / "index.html"
        first = index if index.is_file() else min(self._folder.rglob("*.htm*"), default=None)
        if first is None:
            raise UserError(f"{folder} holds no HTML file: name the folder of a built site")
        path = "" if first == index else quote(first.relative_to(self._folder).as_posix())
        self.seeds = [f"http://{host}/{path}"]

    def respond(self, url: str) -> Response:
        parts = urlsplit(url)
        name = unquote(parts.path) + "index.html" * parts.path.endswith("/")
        if parts.netloc != self._host or "/." in name:
            return NOT_FOUND
        try:
            path = (self._folder / name.lstrip("/")).resolve()
            if not path.is_relative_to(self._folder):
                return NOT_FOUND
            if path.is_dir():
                return redirect(parts._replace(path=f"{parts.path}/").geturl())
            body = path.read_bytes()
        except (OSError, ValueError):
            return NOT_FOUND
        content_type, packed = mimetypes.guess_type(name)
        return Response(200, body, (not packed and content_type) or "application/octet-stream")
